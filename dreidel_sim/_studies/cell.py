"""One cell of a study or a report, and how it is measured: solved where that is cheap, and simulated otherwise.

Work is estimated from sizes, never from the clock, so a seed gives the same figures on any machine.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from .._core.game import Game, Match
from .._core.measure import USUAL_MARGIN, exact_cost, offering_a_way_out, simulate_match, solve_if_cheap, solve_match
from .._core.measurement import Measurement
from .._core.metrics import Metric, MetricKey
from .._core.requests import find_metrics, on_request
from .._core.settings import DEFAULT_PACE
from .._core.strategies import Strategy

_FEWEST_TRIALS = 200  # a low effort cuts no cell below this
_ROUGHEST_MARGIN = 0.07
_BESIDE_OWN_GAMES = 10_000  # trials, where each figure plays games of its own. Fewer would loosen its margin
_PILOT_TRIALS = 30
_PILOT_STREAM = 2


class Settings(NamedTuple):
    """What holds for every cell of a run. All but `threads` bear on its results."""

    n: int | None
    seed: int
    threads: int
    pace: float = DEFAULT_PACE  # seconds for a spin, roll or guess
    method: str = "auto"
    precision: Mapping[MetricKey, float] = {}
    figures: tuple[MetricKey, ...] = ()  # those that were asked for by name
    distributions: bool = False  # whether an exact result must have them


class Budget(NamedTuple):
    """What a cell may cost, unless `n` says how many trials to play."""

    trials: float = 1  # as a multiple of its match's default
    steps: float = 3e8  # of arithmetic, at about a nanosecond each: a cell that needs no more is solved
    draw_cost: Callable[[Game], float] | None = None  # steps for a spin, roll or guess: a long game gets fewer trials

    def divided(self, parts: float) -> "Budget":
        """What each of several cells gets, if they are to cost as much as one."""
        return self._replace(trials=self.trials / parts, steps=self.steps / parts)


class Cell(NamedTuple):
    """One set of rules with one line-up of strategies."""

    game: Game
    strategies: tuple[Strategy, ...]
    stream: int = 0  # cells on different streams are independent; `simulate` uses stream 0
    budget: Budget = Budget()
    effort: float = 1  # multiplies the trials, given or budgeted: less for a first look, more for a close call

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(strategy.label for strategy in self.strategies)

    def asked(self, settings: Settings) -> tuple[Metric, ...]:
        return find_metrics(self.game, settings.figures, settings.pace)

    def bind(self, settings: Settings) -> Match:
        """Prepare the strategies, and refuse what the method cannot do."""
        asked = self.asked(settings)
        if settings.method != "exact":
            return self.game.bind(self.strategies, on_request(asked))
        with offering_a_way_out(self.game, self.labels, asked):
            self.game.check_solvable()
            match = self.game.bind(self.strategies, on_request(asked))
            exact_cost(match, asked)
        return match

    def is_small(self, match: Match, settings: Settings) -> bool:
        """Whether it is sure to be over in a moment."""
        if settings.method == "exact":
            return exact_cost(match, self.asked(settings)) <= self.budget.steps
        if settings.n is None and self._precision(settings):
            return False
        return self.effort <= 1 and (settings.n or 0) * self.effort <= match.default_trials

    def measure(self, match: Match, settings: Settings) -> Measurement:
        exact = None if settings.method == "simulated" else self.solve(match, settings)
        return exact or self.simulate(match, settings)

    def solve(self, match: Match, settings: Settings) -> Measurement | None:
        """None if that is over the budget, unless the method insists."""
        if settings.method == "exact":
            return solve_match(match, settings.distributions, self.asked(settings))
        return solve_if_cheap(match, self.budget.steps * self.effort, settings.distributions, self.asked(settings))

    def simulate(self, match: Match, settings: Settings) -> Measurement:
        precision, asked = self._precision(settings), self.asked(settings)
        trials = None if settings.n is None and precision else self._trials(match, settings)
        # The cost of a metric that is measured apart, such as dead_ending_rate, goes as 1 ÷ its margin cubed.
        margin = min(_ROUGHEST_MARGIN, USUAL_MARGIN / math.cbrt(self.budget.trials * self.effort))
        return simulate_match(match, trials, settings.seed, settings.threads, precision, self.stream, asked, margin)

    def _trials(self, match: Match, settings: Settings) -> int:
        usual = settings.n or self._affordable(match, settings)
        fewest = max(_FEWEST_TRIALS, round(match.default_trials * self.budget.trials / 1000))
        return max(round(usual * self.effort), min(usual, fewest))

    def _affordable(self, match: Match, settings: Settings) -> int:
        trials = match.default_trials * self.budget.trials
        if self.budget.draw_cost is None:
            return max(1, int(trials))
        pilot = simulate_match(match, _PILOT_TRIALS, settings.seed, settings.threads, stream=_PILOT_STREAM)
        trials = min(trials, self.budget.steps / (self.budget.draw_cost(self.game) * draws_in_a_trial(pilot)))
        if settings.figures and all(metric.method for metric in self.asked(settings)):
            trials = min(trials, _BESIDE_OWN_GAMES)
        return max(_PILOT_TRIALS, int(float(f"{trials:.2g}")))

    def _precision(self, settings: Settings) -> dict[MetricKey, float]:
        if self.effort < 1:  # a first look is meant to be rough
            return {}
        return {key: margin / math.sqrt(self.effort) for key, margin in settings.precision.items()}


def draws_in_a_trial(result: Measurement) -> float:
    return max(1.0, result.estimate(str(result.game.draws)).value)
