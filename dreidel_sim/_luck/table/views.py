"""A *view* is all of a table that can decide its play. Finding a view's play is quick enough for a kernel.

A view's *key* adds up its numbers, each times a random 64-bit weight. What a seat does not read has a weight of 0,
so that more tables share a key. Two views that differ in what is read share one about once in 10**19.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, inner, lean, unsigned
from ..arrays import NOT_FOUND, first_slot
from .rules import NOBODY, Rules, lead, records, seats_in


class View(NamedTuple):
    """The score, the lead and `player_kept` are those of the seat to play."""

    seat: int
    pot: int
    score: int
    lead: int
    round: int
    lap: int
    waiting: int
    closing: int
    player_kept: int
    table_kept: int
    seats_in: int


# The rows of an array of views, which has a column for each table.
VIEW = View._fields
SEAT, POT, SCORE, LEAD, ROUND, LAP, WAITING, CLOSING, PLAYER_KEPT, TABLE_KEPT, SEATS_IN = range(len(VIEW))


@lean
def _fill_views(rules: Rules, tables: Array, views: Array) -> None:
    for index in range(len(tables)):
        table, view = tables[index], views[:, index]
        view[SEAT], view[POT], view[ROUND], view[LAP] = table.seat, table.pot, table.round, table.lap
        view[WAITING], view[CLOSING], view[TABLE_KEPT] = table.waiting, table.closing, table.table_kept
        view[SEATS_IN] = seats_in(rules, table)
        if table.seat != NOBODY:
            view[SCORE], view[PLAYER_KEPT] = table.scores[table.seat], table.player_kept[table.seat]
            view[LEAD] = lead(rules, table)


def views_of(rules: Rules, tables: Array) -> Array:
    views = np.zeros((len(VIEW), len(tables)), np.int32)
    _fill_views(rules, records(tables), views)
    return views


def new_weights(players: Sequence[int], reads: Sequence[set[str]], draws_lots: bool) -> Array:
    """The weight of `[row, seat]`. That of the seat itself names its player, so seats that have one share keys."""
    weights = np.zeros((len(VIEW), NOBODY + 1), np.uint64)
    random = np.random.SeedSequence(0).generate_state(weights.size, np.uint64).reshape(weights.shape) | np.uint64(1)
    for seat, (player, names) in enumerate(zip(players, reads, strict=True)):
        rows = [VIEW.index(name) for name in ("seat", "pot", *names)]
        weights[rows, seat] = random[rows, player]
    if draws_lots:
        weights[SEATS_IN, NOBODY] = random[SEATS_IN, NOBODY]
    return weights


class KnownPlays(NamedTuple):
    """The arrays of a `Numbering` of keys, and the play of each."""

    weights: Array
    is_read: Array  # [row]: by any seat
    reads_scores: bool  # or anything else for which all the seats must be looked at
    keys: Array
    slots: Array
    plays: Array


def keys_of(known: KnownPlays, views: Array) -> Array:
    """As a column. `fill_keys` restates this, and would never find a key if it differed."""
    keys: Array = known.weights[SEAT].take(views[SEAT])
    for row in np.flatnonzero(known.is_read[POT:]) + POT:
        keys += known.weights[row].take(views[SEAT]) * views[row].astype(np.uint64)
    return keys.reshape(-1, 1)


@inner
def fill_keys(known: KnownPlays, views: Array, count: int, keys: Array) -> None:
    seats, players, pot_weights = views[SEAT], known.weights[SEAT], known.weights[POT]
    for index in range(count):
        seat = unsigned(seats[index])
        keys[index] = players[seat] + pot_weights[seat] * unsigned(views[POT, index])
    for row in range(POT + 1, len(known.weights)):
        if known.is_read[row]:
            weights, numbers = known.weights[row], views[row]
            for index in range(count):
                keys[index] += weights[unsigned(seats[index])] * unsigned(numbers[index])


@inner
def find_play(known: KnownPlays, key: np.uint64) -> int:
    """NOT_FOUND if it is not known, or another thread is still adding it."""
    slot = first_slot(known.slots, key)
    while 0 <= known.slots[slot] < len(known.plays):
        if known.keys[known.slots[slot]] == key:
            return int(known.plays[known.slots[slot]])
        slot = (slot + unsigned(1)) & unsigned(len(known.slots) - 1)
    return NOT_FOUND
