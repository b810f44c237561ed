"""What a guess costs in the end: a depth-first search of the most promising guesses below it.

Totals are over all the candidates. No part of n codes can take fewer than 2n − 1 guesses, so a running
total starts from that floor for every part, and rises by each part's excess as it is searched.
"""

from functools import lru_cache

import numpy as np

from ..._core.jit import Array, halted, jit, unsigned
from .board import Board, split
from .ranking import UNIT, Yardstick, best_guesses
from .symmetry import scramble

_UNKNOWN = 1 << 30
_EXCESS_BITS = 20  # a slot of the memo holds a set's hash above its excess
# Mean guesses for each code in a part of this size, as measured at 4 × 9. It only orders the search.
_MEANS = {1: 1, 2: 1.5, 3: 1.74, 4: 1.87, 5: 1.96, 9: 2.17, 17: 2.44, 35: 2.77, 134: 3.36, 1078: 4.35, 6561: 5.3}
_WINDOW = 0.7  # times the root of a part's size: a guess forecast to be this much worse is not tried


@lru_cache(maxsize=4)
def forecast(codes: int) -> Yardstick:
    """The guesses that a part is likely to need, beyond one for each code."""
    sizes = np.arange(codes + 1)
    known, means = zip(*_MEANS.items(), strict=True)
    totals = sizes * (np.interp(np.log(np.maximum(sizes, 1)), np.log(known), means) - 1)
    return Yardstick(np.diff(np.rint(totals * UNIT).astype(np.int64)), handicap=UNIT)


@jit
def total_guesses(
    board: Board, yardstick: Yardstick, candidates: Array, width: int, allowance: int, halt: Array, guess: int
) -> tuple[int, int]:
    """The fewest guesses found for all the candidates, starting with `guess`; and the work it took.

    It tries up to `width` guesses at each position, or just one once the work has passed `allowance`.
    The stack is explicit because Numba cannot cache a recursive function.
    """
    memo = np.zeros(min(1 << 18, 4 * width * len(candidates)) + 1, np.uint64)
    options = np.full(1, guess, np.int64)
    grouped, bounds = candidates, options
    tried = part = work = 0
    best = total = _UNKNOWN
    key = unsigned(0)
    stack = [(candidates, key, options, tried, best, grouped, bounds, part, total)][:0]
    while not halted(halt):
        if total < best and part < len(bounds) - 1:  # search the next part
            members = grouped[bounds[part] : bounds[part + 1]]
            part += 1
            if len(members) <= 2:
                continue
            digest = unsigned(0)
            for member in members:
                digest += scramble(member)
            known = memo[digest % unsigned(len(memo))] ^ (digest << unsigned(_EXCESS_BITS))
            if known >> unsigned(_EXCESS_BITS) == unsigned(0):
                total += int(np.int64(known))
                continue
            stack.append((candidates, key, options, tried, best, grouped, bounds, part, total))
            window = int(UNIT * _WINDOW * np.sqrt(len(members)))
            options, spent = best_guesses(board, members, yardstick, width if work < allowance else 1, window)
            candidates, key, tried, best, total, work = members, digest, 0, _UNKNOWN, _UNKNOWN, work + spent + 300
        elif total < best:
            best = total
        elif tried < len(options):  # try the next guess
            grouped, bounds, _ = split(board, options[tried], candidates)
            total = len(candidates) + 2 * len(grouped) - (len(bounds) - 1)
            if stack and len(bounds) == 2 and len(grouped) == len(candidates):  # it tells nothing
                total = _UNKNOWN
            tried, part = tried + 1, 0
        elif stack:  # hand this part's excess back
            excess = best - (2 * len(candidates) - 1)
            memo[key % unsigned(len(memo))] = key << unsigned(_EXCESS_BITS) | unsigned(excess)
            candidates, key, options, tried, best, grouped, bounds, part, total = stack.pop()
            total += excess
        else:
            break
    return best, work
