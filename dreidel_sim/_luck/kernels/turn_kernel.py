"""Compiled turns, a batch at a time.

Every turn still going takes one stride, and those that go on are listed for the next. No branch depends on a
draw, and no turn waits for the one before, so the processor never stalls.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, halted, inlined, inner, lean, signed, unsigned
from ..._core.streams import fill
from ..._output.errors import MAX_DRAWS
from .strides import DRAWS_BIT, GOING_BIT, PLACE_BIT, PLACE_MASK, Strides

# Large enough that the last few turns of a batch cost little, and small enough to stay in the cache.
# Not a power of two, at which a batch's arrays would compete for the same cache lines.
BATCH = 2000
SHORT = 63  # most turns have fewer draws
KEPT_BITS = -(1 << DRAWS_BIT)  # a step replaces the bits below the draws
_CHECK_EVERY = 256  # strides between looks for an endless turn


class Batch(NamedTuple):
    states: Array  # [slot]: the caller puts in each turn's first, and finds its last
    going: Array  # the slots of the turns that are not over
    randoms: Array  # random numbers of 64 bits
    halves: Array  # the same, 32 bits at a time


def new_batch(size: int = BATCH) -> Batch:
    randoms = np.empty((size + 1) // 2, np.uint64)
    return Batch(np.empty(size, np.int64), np.empty(size, np.int64), randoms, randoms.view(np.uint32))


@inlined
def draws_of(turn: Any) -> Any:
    return turn >> DRAWS_BIT


@inlined
def place_of(turn: Any) -> Any:
    return (turn >> PLACE_BIT) & PLACE_MASK


@inlined
def _take_stride(strides: Strides, turn: int, draw: int) -> int:
    cell = place_of(turn) + (draw >> (turn & 63))
    return int((turn & KEPT_BITS) + strides.steps[unsigned(2 * cell + (draw >= strides.cuts[unsigned(cell)]))])


@inner
def play_turns(strides: Strides, stream: Array, batch: Batch, count: int, halt: Array) -> bool:
    """Play the batch's first `count` turns to their ends. False if one is endless, or the run is halted."""
    states, going, halves = batch.states, batch.going, batch.halves
    # Most turns need one stride. It has a loop of its own, which saves looking their slots up.
    fill(stream, batch.randoms, (count + 1) >> 1)
    kept = signed(0)
    for slot in range(count):
        states[slot] = turn = _take_stride(strides, states[slot], signed(halves[slot]))
        going[unsigned(kept)] = slot
        kept += (turn >> GOING_BIT) & 1
    passes = 0
    while kept:
        count, kept = kept, signed(0)
        fill(stream, batch.randoms, (count + 1) >> 1)
        for index in range(count):
            listed = unsigned(going[index])
            states[listed] = turn = _take_stride(strides, states[listed], signed(halves[index]))
            going[unsigned(kept)] = listed
            kept += (turn >> GOING_BIT) & 1
        passes += 1
        if passes % _CHECK_EVERY == 0:
            for index in range(kept):
                if draws_of(states[going[index]]) > MAX_DRAWS or halted(halt):
                    return False
    return True


@lean
def simulate_turns(
    strides: Strides, start: int, stream: Array, batch: Batch, n: int, halt: Array, counts: Array, long_turns: Array
) -> bool:
    """Play `n` turns from the state `start`, and count them by `[result, draws]`, which is quicker than two counts.

    Those of SHORT draws or more go in the last column, and in `long_turns` by their draws. False if one outgrows that.
    """
    flat_counts, states, counters = counts.reshape(-1), batch.states, batch.going
    for done in range(0, n, BATCH):
        count = min(BATCH, n - done)
        for slot in range(count):
            states[slot] = start
        if not play_turns(strides, stream, batch, count, halt):
            return False
        any_long = False
        for slot in range(count):  # apart from the counting, this loop vectorises
            counters[slot] = place_of(states[slot]) * (SHORT + 1) + min(draws_of(states[slot]), SHORT)
            any_long |= draws_of(states[slot]) >= SHORT
        for slot in range(count):
            flat_counts[unsigned(counters[slot])] += 1
        if not any_long:
            continue
        for slot in range(count):
            if draws_of(states[slot]) >= len(long_turns):
                return False
            long_turns[draws_of(states[slot])] += draws_of(states[slot]) >= SHORT
    return True
