"""Finding a table's play at the speed of a kernel.

A table's *key* adds up all that decides its play, each part times a random 64-bit weight. A part that the seat
does not read has a weight of 0, so that more tables share a key. Two tables that differ in what is read share one
only by chance, of about 1 in 10**19.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, inlined, lean, unsigned
from ..arrays import NOT_FOUND, first_slot
from .rules import NOBODY, Rules, TableRecord, lead, records, seats_in

WHOLE_TABLE = "table"  # as what a seat reads: all of it, but for the lap

_READ = ("score", "lead", "round", "lap", "waiting", "closing", "kept", WHOLE_TABLE)
_WEIGHTS = np.dtype([(name, np.uint64) for name in ("player", "pot", "reads_any", *_READ)], align=True)
_STEP = np.uint64(0xD1342543DE82EF95)  # its powers turn one weight into many


def new_weights(players: Sequence[int], reads: Sequence[set[str]]) -> Array:
    """The weights of each seat, and those for drawing lots. Seats that have one player share their keys."""
    count = len(_WEIGHTS.names or ())
    random = np.random.SeedSequence(0).generate_state((NOBODY + 1) * count, np.uint64) | np.uint64(1)
    weights: Array = random.view(_WEIGHTS).copy()
    weights[: len(players)] = weights[players]
    for seat, names in enumerate(reads):
        weights["reads_any"][seat] = bool(names)
        for name in set(_READ) - names:
            weights[name][seat] = 0
    return weights


@inlined
def _all_of(rules: Rules, table: TableRecord) -> np.uint64:
    total = unsigned(table.seat + (table.opener << 8) + (table.waiting << 16) + (table.closing << 24))
    total = (total * _STEP + unsigned(table.round)) * _STEP + unsigned(table.table_kept)
    for place in range(table.waiting):
        total = total * _STEP + unsigned(table.queue[place])
    for seat in range(rules.players):
        total = (total * _STEP + unsigned(table.scores[seat])) * _STEP + unsigned(table.player_kept[seat])
        total = total * _STEP + unsigned(table.out_from[seat])
    result: np.uint64 = total * _STEP
    return result


@inlined
def key_of(rules: Rules, weights: Array, table: TableRecord) -> np.uint64:
    weight = weights[table.seat]
    key: np.uint64 = weight.player + weight.pot * unsigned(table.pot)
    if table.seat == NOBODY:
        key = weight.player * unsigned(seats_in(rules, table))
    elif weight.reads_any:
        key += weight.score * unsigned(table.scores[table.seat])
        key += weight.round * unsigned(table.round) + weight.lap * unsigned(table.lap)
        key += weight.waiting * unsigned(table.waiting) + weight.closing * unsigned(table.closing)
        if weight.lead:
            key += weight.lead * unsigned(lead(rules, table))
        if weight.kept:
            key += weight.kept * (unsigned(table.player_kept[table.seat]) * _STEP + unsigned(table.table_kept))
        if weight.table:
            key += weight.table * _all_of(rules, table)
    return key


@lean
def _fill_keys(rules: Rules, weights: Array, tables: Array, keys: Array) -> None:
    for index in range(len(tables)):
        keys[index, 0] = key_of(rules, weights, tables[index])


def keys_of(rules: Rules, weights: Array, tables: Array) -> Array:
    keys = np.empty((len(tables), 1), np.uint64)
    _fill_keys(rules, weights, records(tables), keys)
    return keys


class KnownPlays(NamedTuple):
    """The arrays of a `Numbering` of keys, and the play of each."""

    weights: Array
    keys: Array
    slots: Array
    plays: Array


@inlined
def known_play(rules: Rules, known: KnownPlays, table: TableRecord) -> int:
    """The number of this table's play, or NOT_FOUND. A key that another thread is adding counts as not found."""
    key = key_of(rules, known.weights, table)
    slot = first_slot(known.slots, key)
    while unsigned(known.slots[slot]) < unsigned(len(known.plays)):
        if known.keys[unsigned(known.slots[slot])] == key:
            return int(known.plays[unsigned(known.slots[slot])])
        slot = (slot + unsigned(1)) & unsigned(len(known.slots) - 1)
    return NOT_FOUND
