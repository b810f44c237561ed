"""Compiled turns, a batch at a time.

A batch goes set by set: every turn still going spins one set, and those that end are squeezed out of the
list. No branch depends on a spin, and no turn waits for the one before, so the processor never stalls.
"""

from typing import NamedTuple

import numpy as np

from ..._core.errors import MAX_DRAWS
from ..._core.jit import Array, halted, jit, signed, unsigned
from ..._core.streams import fill
from . import rules
from .rules import NUN

spin = jit(rules.spin)

# A turn is one word, so that one addition moves it on. From the lowest bit:
#   while it goes, its row in the table of sets; once over, the gelt banked plus 1, or 0 for a bust
#   whether it is still going; its spins; its slot in the batch
GOING_BIT, SPINS_BIT, SLOT_BIT = 20, 21, 42
ROW_MASK, SPINS_MASK = (1 << GOING_BIT) - 1, (1 << (SLOT_BIT - SPINS_BIT)) - 1
MAX_SETS = 1 << GOING_BIT

# The rows of `Batch.turns`. The caller fills the first three.
START, POT, LEAD, WINNINGS, ASIDE, SPINS, SLOT = range(7)


class Spinner(NamedTuple):
    """The rules of a turn, and the seats' tables end to end."""

    set_size: int
    bust_at: int
    reclaim: int
    cuts: Array  # a 53-bit draw gives the face whose number is the count of these that it reaches
    banks: Array
    margins: Array  # each seat's low and span
    sets: Array  # see `tabulate_sets`; empty where turns must go spin by spin


class Batch(NamedTuple):
    turns: Array
    live: Array
    ends: Array  # the result: each slot's last word
    words: Array


def new_batch(size: int) -> Batch:
    live, ends = np.empty((2, size), np.int64)
    return Batch(np.zeros((7, size), np.int32), live, ends, np.empty(size, np.uint64))


@jit
def tabulate_sets(spinner: Spinner, began_with: Array, winnings: Array, aside: Array) -> None:
    """For a fair dreidel and strategies blind to the scores: for each position and each of the equally
    likely sets, what to add to a turn's word. The choice to bank is part of it.
    """
    set_size, bust_at, reclaim, _, banks, _, sets = spinner
    bits = 2 * set_size
    for row in range(len(banks)):
        own = row % len(winnings)
        start = row - winnings[own] * bust_at - aside[own]
        if banks[row] and row != start:
            continue
        for faces in range(1 << bits):
            won, put_aside = winnings[own], aside[own]
            pot, spins = began_with[own] - won - put_aside, 0
            while spins < set_size and put_aside < bust_at:
                won, put_aside, pot = spin(won, put_aside, pot, (faces >> 2 * spins) & 3, reclaim)
                spins += 1
            after = start + won * bust_at + put_aside
            word = 0 if put_aside == bust_at else won + 1 if banks[after] else MAX_SETS + (after << bits)
            sets[(row << bits) + faces] = word + (spins << SPINS_BIT) - MAX_SETS - (row << bits)


@jit
def _by_sets(spinner: Spinner, stream: Array, batch: Batch, count: int) -> None:
    sets, bits = spinner.sets, 2 * spinner.set_size
    turns, live, ends, words = batch
    faces, face_mask = words.view(np.uint8), (1 << bits) - 1
    for slot in range(count):
        live[slot] = (slot << SLOT_BIT) + MAX_SETS + (turns[START, slot] << bits)
    while count:
        fill(stream, words, (count + 7) >> 3)
        kept = signed(0)
        for index in range(count):
            turn = live[index]
            turn += sets[unsigned((turn & ROW_MASK) + (faces[index] & face_mask))]
            live[unsigned(kept)] = ends[unsigned(turn >> SLOT_BIT)] = turn
            kept += (turn >> GOING_BIT) & 1
        count = kept


@jit
def _spin_all(spinner: Spinner, words: Array, turns: Array, count: int) -> None:
    bust_at, reclaim = spinner.bust_at, spinner.reclaim
    gimel, hey, shin = spinner.cuts[0], spinner.cuts[1], spinner.cuts[2]
    winnings, aside, pot, spins = turns[WINNINGS], turns[ASIDE], turns[POT], turns[SPINS]
    for index in range(count):
        draw = np.int64(words[index] >> unsigned(11))
        going = aside[index] < bust_at
        face = (draw >= gimel) + (draw >= hey) + (draw >= shin) if going else NUN
        winnings[index], aside[index], pot[index] = spin(winnings[index], aside[index], pot[index], face, reclaim)
        spins[index] += going


@jit
def _by_spins(spinner: Spinner, seat: int, stream: Array, batch: Batch, count: int, halt: Array) -> bool:
    bust_at, banks = spinner.bust_at, spinner.banks
    low, span = spinner.margins[seat, 0], spinner.margins[seat, 1]
    turns, _, ends, words = batch
    for slot in range(count):
        turns[WINNINGS, slot] = turns[ASIDE, slot] = turns[SPINS, slot] = 0
        turns[SLOT, slot] = slot
    while count:
        if turns[SPINS, 0] > MAX_DRAWS or halted(halt):
            return False
        for _ in range(spinner.set_size):
            fill(stream, words, count)
            _spin_all(spinner, words, turns, count)
        kept = signed(0)
        for index in range(count):
            winnings, aside, slot = turns[WINNINGS, index], turns[ASIDE, index], turns[SLOT, index]
            safe = aside < bust_at
            margin = min(max(turns[LEAD, unsigned(slot)] + winnings - low, 0), span - 1)
            cell = turns[START, unsigned(slot)] + (winnings * bust_at + aside * safe) * span + margin
            ends[unsigned(slot)] = (turns[SPINS, index] << SPINS_BIT) + (winnings + 1) * safe
            for row in (POT, WINNINGS, ASIDE, SPINS, SLOT):
                turns[row, unsigned(kept)] = turns[row, index]
            kept += safe & (banks[unsigned(cell)] == 0)
        count = kept
    return True


@jit
def play_turns(spinner: Spinner, seat: int, stream: Array, batch: Batch, count: int, halt: Array) -> bool:
    """Play the batch's first `count` turns to their ends. False if one is endless, or the run is halted."""
    if len(spinner.sets):
        _by_sets(spinner, stream, batch, count)
        return not halted(halt)
    return _by_spins(spinner, seat, stream, batch, count, halt)


@jit
def with_room(counts: Array, outcome: int) -> Array:
    """The histogram, grown if need be to hold this outcome."""
    if outcome < len(counts):
        return counts
    grown = np.zeros(2 * outcome, np.int64)
    for index in range(len(counts)):
        grown[index] = counts[index]
    return grown


@jit
def simulate_turns(
    spinner: Spinner, pot: int, stream: Array, batch: Batch, n: int, halt: Array, results: Array
) -> Array:
    """Count each result (bust, then 0 gelt and up) and return the count of each length, or nothing if endless."""
    turns, _, ends, _ = batch
    lengths = np.zeros(64, np.int64)
    for done in range(0, n, len(ends)):
        count = min(len(ends), n - done)
        for slot in range(count):
            turns[POT, slot] = pot
        if not play_turns(spinner, signed(0), stream, batch, count, halt):
            return lengths[:0]
        longest = signed(0)
        for slot in range(count):
            longest |= ends[slot]
        lengths = with_room(lengths, (longest >> SPINS_BIT) & SPINS_MASK)
        for slot in range(count):
            end = ends[slot]
            results[end & ROW_MASK] += 1
            lengths[(end >> SPINS_BIT) & SPINS_MASK] += 1
    return lengths
