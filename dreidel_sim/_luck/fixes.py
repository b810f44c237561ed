"""Where tune and the report look for better table rules. Each fix is one kind of change, and is small."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from .._core.game import Fix
from .base import TableGameRules
from .table.options import TABLE_OPTIONS, TableOptions

_ORDERS = ("snake", "leader-first")
_LAPS = (*range(1, 11), 12, 15, 20)
# Lengths are tried at these multiples of the game's own. Near it, a step is smaller than a band of 10 to 15 minutes.
_STEPS = (0.125, 0.2, 0.3, 0.4, 0.5, 0.625, 0.8, 1, 1.25, 1.6, 2, 3)
# Targets as multiples of the pot. If a whole number of pots just reaches the target, never stopping does well.
_POTS_TO_WIN = (1.25, 1.5, 2.25, 2.5, 3.25, 4.25)


def fixes(game: TableGameRules) -> list[Fix]:
    table = game.table
    if table.target and game.has_large_turn:
        return [_for_a_large_turn(table)]
    if table.target:
        return _for_a_race(table)
    if game.has_pot:
        return [{"order": _ORDERS}, *_for_a_pot(table)]
    return [{"order": (table.order, *_ORDERS), "laps": _scaled("laps", table.laps or 5)}]


def even_head_start(game: Any) -> list[int]:
    """Each seat begins later than the first by some part of a lap, and gets that part of what a turn earns."""
    earned = max(0, game.turn().bind("best-ev").solve(False).values["banked", None])
    return [round(earned * seat / game.seats) for seat in range(game.seats)]


def _with_equal_turns(table: TableOptions) -> Fix:
    """A race that ends so needs neither a last turn nor a head start."""
    return {"equal_turns": (True,), "head_start": (None,), **_without_last_turn(table)}


def _without_last_turn(table: TableOptions) -> Fix:
    return {"last_turn": (False,)} if table.last_turn else {}  # a designer's own option may have that name


def _for_a_race(table: TableOptions) -> list[Fix]:
    """The first seat is the first to reach the target, unless the order changes, the lap is played out or the
    others start ahead.
    """
    targets = _scaled("target", table.target or 0)
    return [
        *({"order": (order,)} for order in _ORDERS),
        {"target": targets},
        {"order": ("snake",), "target": targets, "head_start": (None,)},
        {**_with_equal_turns(table), "target": targets},
        {**_with_equal_turns(table), "order": ("leader-first",), "target": targets},
        {"equal_turns": (False,), **_without_last_turn(table), "target": targets, "head_start": even_head_start},
    ]


def _for_a_large_turn(table: TableOptions) -> Fix:
    """Each new limit would have the turn explored again, and the limit follows the target unless it is set.

    Without equal turns, each score near the target needs a plan of its own, which takes seconds a cell.
    """

    def same_limit(game: Any) -> int | None:
        return None if table.limit is None and game.table.turn_limit == table.turn_limit else table.turn_limit

    return {**_with_equal_turns(table), "target": _scaled("target", table.target or 0), "limit": same_limit}


def _for_a_pot(table: TableOptions) -> list[Fix]:
    """The first seat meets the fullest pot, unless it is refilled or each seat opens a round."""
    antes = _scaled("ante", table.ante)
    laps: Fix = {"refill": ("turn",), "laps": _LAPS, "pot": (table.pot, round(1.6 * table.ante))}
    race: Fix = {"refill": ("turn",), "laps": (None,), "order": ("around",)}
    if table.rounds != 1:  # the first round of a race never ends, so no rule of later ones would apply
        race = {**race, "rounds": (1,), "starter": ("same",), "purse": (None,)}
    targets = _scaled("target", table.full_pot, _POTS_TO_WIN)
    return [
        {"ante": antes},
        {"rounds": range(2, 7), "starter": (table.starter, "rotate")},
        {"rounds": ("players",), "starter": ("rotate",), "ante": antes},
        laps,
        {**laps, "order": ("leader-first",)},
        {**race, **_with_equal_turns(table), "target": _scaled("target", 5 * table.ante, _STEPS[3:])},
        {**race, "pot": (table.full_pot,), "target": targets, "head_start": even_head_start},
        {**race, "pot": (table.full_pot,), "target": targets, "order": ("snake",), "head_start": (None,)},
    ]


def _scaled(option: str, value: int, steps: Iterable[float] = _STEPS) -> list[int]:
    """Multiples of an option's value, less those that the option does not take."""
    values = []
    for candidate in dict.fromkeys(round(value * step) for step in steps):
        with suppress(ValueError):
            values.append(TABLE_OPTIONS[option].kind.read(candidate))
    return values
