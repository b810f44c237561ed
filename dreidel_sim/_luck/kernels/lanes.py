"""Many games side by side, each in a *lane*.

They are stored as an array with a row for each field and a column for each lane, so that one vector instruction
can work on the same field of several lanes. A kernel sees a column as a record: `lane_at(lanes, 3).pot`.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from ..._core.jit import Array, aligned_zeros
from ..table.rules import MAX_PLAYERS, Rules
from ..table.views import VIEW
from .turn_kernel import BATCH

_LANE_FIELDS = (
    *VIEW,  # of the turn to come
    *("game", "draws", "over", "winners", "opener", "full_pot"),
    *("playing", "pending", "gained"),  # as bits: who is still in, has yet to play in this lap, and has banked above 0
    "reached",  # whether a score is at the target
    *("leader", "lead_changes"),  # the last sole leader as a bit, or 0 before there was one
    *("amount", "bust", "opens_round", "best", "best_seats", "best_place"),  # what one step hands to the next
)
# `granted` is what `after_turn` has added to the score, and `worst_gap` the most by which the seat has trailed.
_SEAT_FIELDS = ("points", "turns", "busts", "kept", "out_from", "granted", "worst_gap")

ROW_OF = {name: row for row, name in enumerate(_LANE_FIELDS)}  # for a seat's field, that of seat 0
ROW_OF |= {name: len(_LANE_FIELDS) + MAX_PLAYERS * place for place, name in enumerate(_SEAT_FIELDS)}
_ROWS = len(_LANE_FIELDS) + MAX_PLAYERS * len(_SEAT_FIELDS)
_CELL = np.dtype(np.int32)
_ROW_BYTES = BATCH * _CELL.itemsize

Lane = Any  # a record with the fields of a lane. The first lane stands for them all


def _record(names: tuple[str, ...]) -> Any:
    fields: Any = {name: (_CELL, ROW_OF[name] * _ROW_BYTES) for name in names}
    return numba.from_dtype(np.dtype(fields, align=True))


def _stepping(record: Any, step_bytes: int) -> Callable[[Any, int], Any]:
    """A function that gives the record so many steps on from another."""

    def typed(_context: Any, start: Any, _steps: Any) -> Any:
        def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            cells = builder.bitcast(args[0], context.get_value_type(numba.int32).as_pointer())
            count = builder.mul(args[1], args[1].type(step_bytes // _CELL.itemsize), flags=["nsw"])
            return builder.bitcast(builder.gep(cells, [count], inbounds=True), context.get_value_type(record))

        return record(start, numba.int64), emit

    stepping: Callable[[Any, int], Any] = intrinsic(typed)
    return stepping


_LANE, _SEAT = _record(_LANE_FIELDS), _record(_SEAT_FIELDS)
_LANE_DTYPE = _LANE.dtype  # Numba takes a millisecond to make it
lane_at = _stepping(_LANE, _CELL.itemsize)  # (lanes, index)
seat_at = _stepping(_SEAT, _ROW_BYTES)  # (lane, seat)


def new_lanes(sets: int) -> tuple[Array, Array]:
    """Several sets of lanes, as `[set, row, lane]`, and the first lane of each."""
    rows = aligned_zeros(sets * _ROWS * BATCH, _CELL).reshape(sets, _ROWS, BATCH)
    return rows, np.ndarray(sets, _LANE_DTYPE, rows, strides=rows.strides[:1])


def rows_that_last(rules: Rules, has_kept_fields: bool, games_differ: bool, follows_lead: bool) -> Array:
    """The rows that can change in a game, and outlast a pass. Only these are copied out of a lane, and set afresh."""
    names = ["seat", "pot", "round", "lap", "draws", "over", "pending", "gained", "points", "turns", "busts"]
    for is_used, more in (
        (rules.rounds > 1 or rules.last_turn or games_differ, ["opener"]),
        (rules.target, ["reached", "closing"]),
        (rules.purse, ["playing", "seats_in", "full_pot", "out_from"]),
        (has_kept_fields, ["kept", "table_kept"]),
        (games_differ, ["game", "granted"]),
        (follows_lead, ["leader", "lead_changes", "worst_gap"]),
    ):
        if is_used:
            names += more
    rows = [ROW_OF[name] + seat for name in names for seat in range(rules.players if name in _SEAT_FIELDS else 1)]
    return np.array(rows, np.uint8)
