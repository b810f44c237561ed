"""A draft is one set of rules at each size of table. It is judged against the game as played, one figure at a time."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.metrics import SEAT_GAP
from .._core.requests import MINUTES, find_metric
from .._core.strategies import StrategyLike
from .._core.tension import DEAD_ENDINGS_BOUND, HOPELESS_BOUND, MINDLESS_BOUND
from .._studies.goals import Bound
from .bounds import FAIR_GAP, HOPELESS, LONG_MINUTES, SHORT_MINUTES, TENSION
from .facts import Fact, fact, highest
from .runs import Runs
from .seats import mean_minutes
from .tension import tension_rate

OTHERS_GAP = 0.05  # for players other than the table's own: no head start in whole points suits them all as closely
WORSE = 0.03  # a rate or a ratio that rises by more than this has been made worse
_WELL_PAST = 0.05  # the bound of a rate or a ratio
_SHARES = (16, 4, 0.5)  # how many runs cost as much as one side run: for a first look, and for ever closer calls
_SLOW_SHARES = (1, 0.125)  # for a gap, in a game that runs in plain Python
_TENSION_AND_SKILL = {
    "dead_ending_rate": DEAD_ENDINGS_BOUND,
    "hopeless_rate": HOPELESS_BOUND,
    "mindless_ratio": MINDLESS_BOUND,
}
_VERDICT_SCALES = {"dead_ending_rate": TENSION, "hopeless_rate": HOPELESS}


class Players(NamedTuple):
    """A kind of player, with whom a whole table is filled."""

    words: str  # as "chasing"
    strategy: StrategyLike | None  # None if it would take too long to try
    is_costly: bool = False


class Criterion(NamedTuple):
    metric: str
    bound: Bound
    players: Players | None = None  # None for the table's own

    @property
    def is_relative(self) -> bool:
        """A change need not keep such a bound, as long as it makes the figure no worse."""
        return self.metric in _TENSION_AND_SKILL

    @property
    def is_costly(self) -> bool:
        return self.players is not None and self.players.is_costly


def criteria_for(runs: Runs[Any], others: Sequence[Players]) -> list[Criterion]:
    """The first two are fairness for the table's own players, and length."""
    # A change should keep the game's character, so it may not take it far from the length that it has.
    lengths = [mean_minutes(each, runs.settings.pace).value for each in runs.by_players().values()]
    shortest, longest = min(SHORT_MINUTES, math.floor(min(lengths))), max(LONG_MINUTES, math.ceil(1.25 * max(lengths)))
    metrics = {metric.name for metric in runs.game.metrics()} - set(runs.setup.unjudged(runs.game))
    return [
        Criterion(SEAT_GAP.name, Bound(most=FAIR_GAP)),
        Criterion(MINUTES, Bound(shortest, longest)),
        *(Criterion(SEAT_GAP.name, Bound(most=OTHERS_GAP), players) for players in others if players.strategy),
        *(Criterion(name, Bound(most=most)) for name, most in _TENSION_AND_SKILL.items() if name in metrics),
    ]


class Shift(NamedTuple):
    """One figure with a change, and as played."""

    criterion: Criterion
    after: Fact
    before: Fact | None = None


class Draft:
    """`original` is the game as played, or None for that game itself."""

    def __init__(self, runs: Runs[Any], games: dict[int, Game], original: "Draft | None" = None) -> None:
        self._runs, self.games, self.original = runs, games, original
        self.figures: dict[Criterion, dict[int, Fact]] = {}  # those measured so far, by the size of the table

    def measure(self, criterion: Criterion, sizes: Iterable[int]) -> None:
        """A figure that is too close to call gets a longer run."""
        for size in sizes:
            if size not in self.figures.get(criterion, {}):
                for among in self._shares(criterion):
                    figure = self._run(criterion, size, among)
                    if not self._is_a_close_call(criterion, size, figure):
                        break
                self.figures.setdefault(criterion, {})[size] = figure

    def fails_at_a_glance(self, criterion: Criterion, size: int) -> bool:
        """Whether a short run is enough to show that it is well past the bound."""
        return criterion.bound.excess(self._run(criterion, size, _SHARES[0]).estimate).low > _WELL_PAST

    def _shares(self, criterion: Criterion) -> Sequence[float]:
        if not self._runs.is_compiled:  # its runs are short: too short for a gap, and still slow for tension
            return _SHARES[1:2] if criterion.is_relative else _SLOW_SHARES
        if criterion.metric == "mindless_ratio" and not self.original:
            return _SHARES[2:]  # every change is held against this one figure
        # A first look tells nothing of tension or skill, and saves little once sharp players have learned.
        return _SHARES[1:] if criterion.is_relative or criterion.is_costly else _SHARES

    def _run(self, criterion: Criterion, size: int, among: float) -> Fact:
        runs, game = self._runs, self.games[size]
        if game is runs.game and criterion.metric in _VERDICT_SCALES:  # as the verdict has it
            return tension_rate(runs, find_metric(game, criterion.metric), _VERDICT_SCALES[criterion.metric])
        if criterion.is_relative:
            return fact(runs.measure(game, requested=(criterion.metric,), among=among), criterion.metric)
        if criterion.players:
            return fact(runs.measure(game, criterion.players.strategy, among=among), criterion.metric)
        result = runs.measure(game, among=among) if self.original else runs.measure(game)  # as the page has it
        return mean_minutes(result, runs.settings.pace) if criterion.metric == MINUTES else fact(result, SEAT_GAP.name)

    def _is_a_close_call(self, criterion: Criterion, size: int, figure: Fact) -> bool:
        if not criterion.is_relative:
            excess = criterion.bound.excess(figure.estimate)
            return excess.low == 0 < excess.high
        if not self.original:
            return False
        self.original.measure(criterion, [size])
        rise = figure.less(self.original.figures[criterion][size])
        return abs(rise.value - WORSE) < rise.estimate.margin / 2

    def worst(self, criterion: Criterion) -> Fact:
        return min(self.figures[criterion].values(), key=lambda each: round(criterion.bound.slack(each.value), 9))

    def worst_table(self, criterion: Criterion) -> int:
        return self.worst(criterion).run.game.seats

    def changed(self, other: "Draft") -> list[str]:
        """The rules in which the two differ at any table."""
        pairs = [(game.rules, other.games[size].rules) for size, game in self.games.items()]
        return [name for name in pairs[0][0] if any(ours[name] != theirs[name] for ours, theirs in pairs)]

    def varied(self, other: "Draft") -> list[str]:
        """The changed rules that are not the same at every table."""
        return [name for name in self.changed(other) if len({game.rules[name] for game in self.games.values()}) > 1]

    @property
    def faults(self) -> list[Criterion]:
        """The bounds that it clearly breaks at some table."""
        return [
            criterion
            for criterion, figures in self.figures.items()
            if any(criterion.bound.excess(each.estimate).low > 0 for each in figures.values())
        ]

    @property
    def gains(self) -> list[Criterion]:
        """The original's faults that it clearly lessens. To narrow one gap and open a wider one is no gain."""
        if not self.original:
            return []
        gains, widens = [], self._widest_gap.exceeds(self.original._widest_gap)
        for criterion in self.original.faults:
            shifts = self._shifts(criterion)
            if shifts and criterion.metric != MINUTES and not (widens and criterion.metric == SEAT_GAP.name):
                before = highest(each.before for each in shifts if each.before)
                after = highest(each.after for each in shifts)
                is_lower = before.exceeds(after) or after.high <= criterion.bound.most < before.low
                if is_lower and (not criterion.is_relative or before.value - after.value > WORSE):
                    gains.append(criterion)
        return gains

    @property
    def _widest_gap(self) -> Fact:
        """For any kind of player."""
        return highest(self.worst(criterion) for criterion in self.figures if criterion.metric == SEAT_GAP.name)

    @property
    def losses(self) -> list[Shift]:
        """Why it cannot be recommended: the bounds that it is not shown to keep, and what it makes worse."""
        losses = []
        for criterion, figures in self.figures.items():
            if criterion.is_relative:
                losses += sorted((each for each in self._shifts(criterion) if _is_worse(each)), key=_rise)[-1:]
            elif any(criterion.bound.excess(each.estimate).high > 0 for each in figures.values()):
                losses.append(Shift(criterion, self.worst(criterion)))
        return losses

    def _shifts(self, criterion: Criterion) -> list[Shift]:
        """At each table where both have been measured."""
        before = self.original.figures.get(criterion, {}) if self.original else {}
        after = self.figures.get(criterion, {})
        return [Shift(criterion, after[size], before[size]) for size in after if size in before]


def _is_worse(shift: Shift) -> bool:
    """Where the figures are rough, the rise must also be more than luck would likely give."""
    luck = (shift.after.estimate.margin + shift.before.estimate.margin) / 2 if shift.before else 0
    return _rise(shift) > max(WORSE, luck)


def _rise(shift: Shift) -> float:
    return shift.after.value - shift.before.value if shift.before else 0
