"""Where a chapter gets its numbers: its game and the variants of it, measured as cells, each at most once.

No result depends on what was measured before it. So a seed gives the same page, whichever process answers a
question and in whatever order.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from .._core.game import Game
from .._core.measurement import Measurement, Run
from .._core.metrics import MetricKey
from .._core.strategies import Strategies, Strategy, assign
from .._output.errors import InputError
from .._output.progress import note
from .._studies.cell import Budget, Cell, Settings, draws_in_a_trial

MAIN_TRIALS = 1_000_000  # -n replaces this, and scales the other runs in proportion
_MAIN = Budget(trials=1, steps=2e9)
_SIDE = Budget(trials=0.4, steps=1.5e8)
_SOLVING = 0.7  # of a side run's steps, since those of a large solve miss the processor's cache
_TRACED_GAMES = 2_000
_TRACED_DRAWS = 60_000
_FEW_TRACED_GAMES = 200  # a small -n traces no fewer
_TABLE_SIZES = range(2, 7)

Rules = TypeVar("Rules", bound=Game)


@dataclass(frozen=True)
class Setup:
    """What a chapter says about measuring its game."""

    draw_cost: Callable[[Any], float] | None = None  # nanoseconds for one spin, roll or guess of a game
    millions: int = 1  # of trials in the main run
    players: Callable[[Any], Strategies] | None = None  # given the `Runs`, who plays unless the user says
    resets: Mapping[str, Any] = field(default_factory=dict)  # undoes rules that fit only one number of players
    unjudged: Callable[[Any], Sequence[str]] = lambda _game: ()  # metrics by which no change is judged
    refused: Mapping[str, str] = field(default_factory=dict)  # strategies that the table may not play, and why


class Runs(Generic[Rules]):
    """One game with the players at its table, and everything measured about it and its variants."""

    def __init__(self, game: Rules, given: Sequence[Strategy], settings: Settings, setup: Setup) -> None:
        self.game, self.given, self.settings, self.setup = game, given, settings, setup
        self.omissions: list[str] = []
        self.effort = (settings.n or MAIN_TRIALS) / MAIN_TRIALS
        self._kept: dict[object, Any] = {}

    @cached_property
    def strategies(self) -> Sequence[Strategy]:
        """The players at the table, seat by seat."""
        if self.given:
            return self.given
        name, roles = self.game.name, self.game.roles()
        defaults = assign(name, roles, None)
        if self.setup.players is None:
            return defaults
        with_defaults = Runs(self.game, defaults, self.settings, self.setup)
        with_defaults._kept = self._kept  # later questions ask for the runs by which the players are chosen
        return assign(name, roles, self.setup.players(with_defaults))

    @cached_property
    def is_compiled(self) -> bool:
        """If not, the user's own code is called as the games are played, which is far slower."""
        return self.game.bind(self.strategies).compiled

    @cached_property
    def simulated(self) -> Measurement:
        """The main run of the game itself, which has every distribution."""
        return self.simulate_in_full(self.game, self.strategies, self.setup.millions)

    @cached_property
    def exact(self) -> Measurement | None:
        return self.solve(self.game, self.strategies)

    @property
    def as_played(self) -> Measurement:
        """The one source of every mean that is quoted for these rules and players."""
        return self.exact or self.simulated

    def simulate_in_full(self, game: Game, strategies: Strategies, millions: int = 1) -> Measurement:
        cell = self._cell(game, strategies, _MAIN._replace(trials=millions))
        settings = self.settings._replace(n=self.settings.n and self.settings.n * millions)
        match = cell.bind(settings)
        if match.caution:
            note(match.caution)
        return cell.simulate(match, settings)

    def solve(self, game: Game, strategies: Strategies) -> Measurement | None:
        """The exact figures, if they are within quick reach."""
        cell = self._cell(game, strategies, _MAIN)
        return cell.solve(cell.bind(self.settings), self.settings)

    def measure(
        self,
        game: Game,
        strategies: Strategies = None,
        *,
        distributions: bool = False,
        requested: tuple[str, ...] = (),
        among: float = 1,
    ) -> Measurement:
        """With no strategies named, the table's players play. `among` runs share the trials of one."""
        cell = self._cell(game, strategies or self.strategies[: len(game.roles())], _SIDE)
        is_own_game = (game.name, game.rules) == (self.game.name, self.game.rules)
        if is_own_game and not distributions and not requested and cell.strategies == tuple(self.strategies):
            return self.as_played
        key = (game.name, repr(game.rules), cell.strategies, distributions, requested, among)
        if key not in self._kept:
            figures = tuple(map(MetricKey, requested))
            settings = self.settings._replace(n=None, figures=figures, distributions=distributions)
            match = cell.bind(settings)
            # An exact figure is worth more than its share of the trials, and a small -n does not forgo it.
            exact = cell._replace(effort=_SOLVING * among**-0.5).solve(match, settings)
            sample = cell._replace(budget=cell.budget.divided(among), effort=self.effort)
            self._kept[key] = exact or sample.simulate(match, settings)
        result: Measurement = self._kept[key]
        return result

    def with_players(self, players: int) -> Rules:
        """The game at another size of table."""
        if players == self.game.rules["players"]:
            return self.game
        try:
            return self.game.with_rules(players=players)
        except InputError:
            return self.game.with_rules(players=players, **self.setup.resets)

    @property
    def table_sizes(self) -> list[int]:
        """From 2 to 6 players, and the game's own number. A game without that option has none."""
        players = self.game.rules.get("players")
        return sorted({*_TABLE_SIZES, players}) if type(players) is int else []

    def by_players(self) -> dict[int, Measurement]:
        results = {}
        for players in self.table_sizes:
            with self.attempt(f"{players} players"):
                results[players] = self.measure(self.with_players(players))
        return results

    def trace(self, summary: Callable[[Rules, list[Any]], Any]) -> tuple[Run, list[Any]]:
        """A summary of each game's events, for the first games that `trace` gives with this seed."""
        if summary not in self._kept:
            most = min(_TRACED_GAMES, _TRACED_DRAWS / draws_in_a_trial(self.simulated))
            n = round(max(most * min(self.effort, 10), min(most, _FEW_TRACED_GAMES), 10))
            match, rng = self.game.bind(self.strategies), np.random.default_rng(self.settings.seed)
            run = Run(self.game, match.strategies, n, self.settings.seed)
            self._kept[summary] = run, [summary(self.game, list(match.play(rng))) for _ in range(n)]
        traced: tuple[Run, list[Any]] = self._kept[summary]
        return traced

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Leave out a variant that is illegal or endless, and keep the reason for the page."""
        try:
            yield
        except InputError as error:
            self.omissions.append(f"Not shown, {what}: {error}")

    def _cell(self, game: Game, strategies: Strategies, budget: Budget) -> Cell:
        seated = tuple(assign(game.name, game.roles(), strategies))
        return Cell(game, seated, budget=budget._replace(draw_cost=self.setup.draw_cost))
