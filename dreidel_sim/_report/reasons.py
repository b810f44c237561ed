"""Why each rule changed: what the figures would be if that change alone were undone."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any, NamedTuple

from .._core.card import without
from .._core.game import Game
from .._core.metrics import SEAT_GAP, Metric
from .._core.strategies import assign
from .._core.tension import DEAD_ENDING_RATE
from .._output.errors import InputError
from .before_after import Pair, Shift, shifts, with_the_same_players
from .chapter import chapter_of
from .facts import fact
from .runs import Runs

_CLEAR_POINTS = 0.01  # a share must move by this much to be a reason
_CLEAR_RATIO = 0.05  # and an amount by this much of its larger value
_MOST_EFFECTS = 2
_BETTER_LOW = (SEAT_GAP.name, DEAD_ENDING_RATE.name, "bust_rate", "shutout_rate")


class Effect(NamedTuple):
    """A figure that a change moves, at the table where it moves it most."""

    metric: Metric
    players: int | None
    pair: Pair  # without the change, and with it


class Reason(NamedTuple):
    needed_by: list[str]  # the other changes that had to be undone with it
    effects: list[Effect]
    by_chasers: bool = False  # the handout's own players showed no effect, so the chapter's chasers were tried


def reason(name: str, changed: Collection[str], original: Game, after: Runs[Any], metrics: Collection[str]) -> Reason:
    """For the change `name`, among all those `changed`, in terms of the `metrics` named."""
    game = after.game
    needed_by, undone = next(_undoings(name, changed, game, original), ([], None))
    if undone is None:
        raise InputError("No game without it can be played.")
    effects = _effects(undone, after, metrics)
    chasers = chapter_of(game).chasers
    if effects or chasers is None:
        return Reason(needed_by, effects)
    chasing = Runs(game, assign(game.name, game.roles(), chasers(after)), after.settings, after.setup)
    return Reason(needed_by, _effects(undone, chasing, metrics), by_chasers=True)


def handout_shifts(before: Runs[Any], after: Runs[Any]) -> list[Shift]:
    """What becomes of each figure. Dead endings take long to measure, so they are for the game's own table alone."""
    found = [_as_written(shift, after.game) for shift in shifts(before, after)]
    if all(DEAD_ENDING_RATE in runs.game.metrics() for runs in (before, after)):
        name, players = DEAD_ENDING_RATE.name, after.game.seats
        with after.attempt(DEAD_ENDING_RATE.words):
            results = [runs.measure(runs.with_players(players), requested=(name,)) for runs in (before, after)]
            found.append(Shift(DEAD_ENDING_RATE, {players: Pair(*(fact(each, name) for each in results))}, ""))
    return found


def _as_written(shift: Shift, game: Game) -> Shift:
    """Less the tables at which these rules cannot be played, as a head start for four cannot by three."""
    pairs = {}
    for players, pair in shift.pairs.items():
        with suppress(InputError):
            if players is not None:
                game.with_rules(players=players)
            pairs[players] = pair
    return shift._replace(pairs=pairs)


def _undoings(name: str, changed: Collection[str], game: Game, original: Game) -> Iterator[tuple[list[str], Game]]:
    """The playable games that lack this change, beginning with those that lack the fewest others."""
    others = [each for each in changed if each != name]
    for count in range(len(changed)):
        for together in combinations(others, count):
            try:
                yield list(together), without([name, *together], game, original)
            except InputError:
                continue


def _effects(undone: Game, after: Runs[Any], metrics: Collection[str]) -> list[Effect]:
    before, _ = with_the_same_players(undone, after.game, after.strategies, after.settings)
    effects = []
    for shift in handout_shifts(before, after):
        at_each_table = [Effect(shift.metric, *each) for each in shift.pairs.items()]
        if shift.metric.name in metrics and at_each_table:
            effects.append(max(at_each_table, key=_size))
    largest = sorted(effects, key=_size, reverse=True)[:_MOST_EFFECTS]
    return [effect for effect in effects if effect in largest and _size(effect) >= 1]


def _size(effect: Effect) -> float:
    """How far the figure surely moves, as a multiple of the least that counts. A move for the worse is no reason."""
    before, after = effect.pair
    moved = after.less(before).distance_from(0).estimate.low
    if not round(moved, 9) or (effect.metric.name in _BETTER_LOW and after.value > before.value):
        return 0
    return moved / (_CLEAR_POINTS if effect.metric.share else _CLEAR_RATIO * max(abs(before.value), abs(after.value)))
