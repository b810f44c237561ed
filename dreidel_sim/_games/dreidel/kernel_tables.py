"""The rules of a turn as tables of what to add to a turn's word: see `turn_kernel`."""

from functools import lru_cache

import numpy as np

from ..._core.jit import Array, jit
from . import rules
from .choices import positions
from .turn_kernel import GOING, ONE_SPIN, ROW_MASK, Spinner

spin = jit(rules.spin)


@jit
def _fill_spins(winnings: Array, aside: Array, left: Array, bust_at: int, reclaim: int, spins: Array) -> None:
    for index in range(len(left)):
        for face in range(4 if left[index] >= 0 else 0):
            won, put_aside, _ = spin(winnings[index], aside[index], left[index], face, reclaim)
            move = (won - winnings[index]) * bust_at + put_aside - aside[index]
            spins[4 * (index + 1) + face] = ONE_SPIN + (move if put_aside < bust_at else -GOING - index - 1)


@lru_cache(maxsize=16)
def spin_tables(pots: range, bust_at: int, reclaim: int) -> tuple[Array, Array, Array]:
    """`first_rows`, `results` and `spins`. The rows are the bust, and then the positions in order."""
    where = positions(pots, bust_at, reclaim)
    spins = np.zeros(4 * (len(where.left) + 1), np.int32)
    _fill_spins(where.winnings, where.aside, where.left, bust_at, reclaim, spins)
    return where.starts + 1, np.concatenate([[0], where.winnings + 1]), spins


@jit
def fill_sets(spinner: Spinner) -> None:
    """For strategies blind to the scores: a row for each of their choices, and in it an entry for each stride."""
    results, spins, sets, banks = spinner.results, spinner.spins, spinner.sets, spinner.banks
    bits = 2 * spinner.stride
    for choice in range(len(banks)):
        row = choice % (len(results) - 1) + 1
        if banks[choice] and results[row] > 1:  # with no winnings, it may be where a turn begins
            continue
        for faces in range(1 << bits):
            turn, shift, over = GOING + row, 0, False
            while shift < bits and not over:
                for _ in range(spinner.set_size):
                    turn += spins[4 * (turn & ROW_MASK) + (faces >> shift & 3)]
                    shift += 2
                end = turn & ROW_MASK
                over = not end or banks[choice + end - row] != 0
            word = results[end] if over else GOING + ((choice + end - row) << bits)
            sets[(choice << bits) + faces] = (turn & -ONE_SPIN) + word - GOING - (choice << bits)
