"""Two games with the same players, measured at each size of table on the metrics that they share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.measurement import Measurement
from .._core.metrics import SEAT_GAP, Metric
from .._core.requests import MINUTES, find_metric
from .._core.strategies import Strategy, assign
from .._output.errors import InputError
from .._output.progress import STEPS, progress
from .._studies.cell import Settings
from .chapter import chapter_of
from .facts import Fact, average, by_seat, fact
from .runs import Runs
from .seats import WIN_METRICS


class Pair(NamedTuple):
    before: Fact
    after: Fact

    @property
    def direction(self) -> str:
        if self.after.exceeds(self.before):
            return "Higher"
        if self.before.exceeds(self.after):
            return "Lower"
        return "No change seen" if self.before.run.trials or self.after.run.trials else "No change"


class Shift(NamedTuple):
    """What becomes of one metric."""

    metric: Metric
    pairs: dict[int | None, Pair]  # by the number of players, or under None if the games do not both have that option
    whose: str  # for a metric with a figure for each seat, which of them is given


def with_the_same_players(
    original: Game, game: Game, strategies: Sequence[Strategy], settings: Settings
) -> tuple[Runs[Any], Runs[Any]]:
    """Both games get the players that were given, or else the original's. One that cannot seat them keeps its own."""
    before = Runs(original, _if_they_fit(original, strategies), settings, chapter_of(original).setup)
    players = strategies or _if_they_fit(game, before.strategies)
    return before, Runs(game, players, settings, chapter_of(game).setup)


def _if_they_fit(game: Game, players: Sequence[Strategy]) -> Sequence[Strategy]:
    roles = game.roles()
    if not players or not roles:
        return []
    for role, player in zip(roles, players, strict=False):
        if player.function is None and type(player) not in role.catalogue:
            return []
    try:
        seated = assign(game.name, roles, players[: len(roles)])
        game.bind(seated)
    except InputError:
        return []
    return seated


def shifts(before: Runs[Any], after: Runs[Any]) -> list[Shift]:
    """Fairness and length come first."""
    results = _at_each_table(before, after)
    old, new = _metrics(before), _metrics(after)
    found = []
    for name in dict.fromkeys([SEAT_GAP.name, MINUTES, *new]):
        if name in old and name in new:
            pairs = {
                players: Pair(_figure(was, old[name]), _figure(now, new[name]))
                for players, (was, now) in results.items()
            }
            found.append(Shift(new[name], pairs, _whose(after.as_played, new[name])))
    return found


def _at_each_table(before: Runs[Any], after: Runs[Any]) -> dict[int | None, tuple[Measurement, Measurement]]:
    sizes = after.table_sizes if before.table_sizes else []
    results: dict[int | None, tuple[Measurement, Measurement]] = {}
    with progress("Handout", len(sizes) + 1, STEPS, logged=True) as advance:
        as_played = before.as_played, after.as_played  # rules that cannot be played at all stop the handout here
        advance(1)
        for players in sizes:
            with after.attempt(f"{players} players"):
                was = before.measure(before.with_players(players))
                results[players] = was, after.measure(after.with_players(players))
            advance(1)
    return results or {None: as_played}


def _metrics(runs: Runs[Any]) -> dict[str, Metric]:
    metrics = {metric.name: metric for metric in runs.as_played.metrics}
    if runs.game.draws:
        metrics[MINUTES] = find_metric(runs.game, MINUTES, runs.settings.pace)
    return metrics


def _whose(result: Measurement, metric: Metric) -> str:
    if (metric.source.name, None) in result.estimates:
        return ""
    return "for the first seat" if metric.name in WIN_METRICS else "for the average player"


def _figure(result: Measurement, metric: Metric) -> Fact:
    """The whole table's figure. Shares of wins always have the same average, so they give the first seat's."""
    name = metric.source.name
    if (name, None) in result.estimates:
        figure = fact(result, name)
    elif name in WIN_METRICS:
        figure = fact(result, name, 1)
    else:
        figure = average(by_seat(result, name))
    return figure.scaled(metric.derivation.factor, metric.name) if metric.derivation else figure
