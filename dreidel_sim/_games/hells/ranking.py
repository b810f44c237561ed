"""Ranking guesses by the sizes of the parts into which their answers split the candidates."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..._core.jit import Array, jit, unsigned
from .board import Board, score
from .symmetry import distinct_guesses, scramble

UNIT = 1 << 40  # costs are whole multiples of 1/UNIT, so that their sums do not depend on the order
_NEVER = 1 << 62
_FEW = 40  # below this many candidates, trying them all is cheaper than looking for symmetry
_MANY = 100  # above this many, guesses of equal cost are mirror images of each other


class Yardstick(NamedTuple):
    """The cost of a split: 0 if every part is a single code, and never falling as a part grows."""

    steps: Array  # what a part of each size adds by growing by one
    largest: bool = False  # whether only the dearest step counts, in place of their sum
    level: int = 0  # costs within this much for each candidate are tied
    handicap: int = 0  # added for a guess that cannot be the secret


@lru_cache(maxsize=16)
def yardstick(guesser: str, codes: int) -> Yardstick:
    sizes = np.arange(codes + 1, dtype=np.int64)
    if guesser == "entropy":  # the entropy is log2(n) less this sum over n
        costs = np.rint(sizes * np.log2(np.maximum(sizes, 1)) * UNIT).astype(np.int64)
        return Yardstick(np.diff(costs), level=round(1e-9 * UNIT))
    if guesser == "most-parts":
        return Yardstick(np.minimum(sizes, 1))
    return Yardstick(sizes, largest=guesser == "minimax")  # summed, these rise with the squares of the sizes


@jit
def _sift(guesses: Array, candidates: Array, wanted: bool) -> Array:
    """The guesses that are candidates, or those that are not. Both are ascending."""
    kept, count, at = np.empty(len(guesses), np.int64), 0, 0
    for guess in guesses:
        while at < len(candidates) - 1 and candidates[at] < guess:
            at += 1
        kept[count] = guess
        count += (candidates[at] == guess) == wanted
    return kept[:count]


@jit
def _enlist(shortlist: Array, guess: int, cost: int, shape: int) -> None:
    """Insert a row in order of cost, after its equals, unless a guess that splits alike is there."""
    for row in range(len(shortlist)):
        if shortlist[row, 1] == cost and shortlist[row, 2] == shape:
            return
    row = len(shortlist) - 1
    while row and shortlist[row - 1, 1] > cost:
        for column in range(3):
            shortlist[row, column] = shortlist[row - 1, column]
        row -= 1
    shortlist[row, 0], shortlist[row, 1], shortlist[row, 2] = guess, cost, shape


@jit
def best_guesses(board: Board, candidates: Array, yardstick: Yardstick, width: int, window: int) -> tuple[Array, int]:
    """Up to `width` guesses that cost less than `window` over the best, best first; and the work it took.

    Candidates are tried first and codes in ascending order, and a tie never displaces: that is the tie rule.
    """
    size, marked, steps, largest = len(candidates), board.marked, yardstick.steps, yardstick.largest
    places, offers, heard = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint64)
    for index in range(size):
        places[index], offers[index] = board.places[candidates[index]], board.offers[candidates[index]]
    parts = np.zeros(board.answers, np.int64)
    shortlist = np.full((width, 3), _NEVER, np.int64)
    cutoff, work = _NEVER, 0
    for outsiders in range(2):
        floor = outsiders * yardstick.handicap
        if shortlist[0, 1] <= floor:
            break
        guesses = candidates
        if outsiders or size > _FEW:
            guesses = _sift(distinct_guesses(board, places), candidates, not outsiders)
        for guess in guesses:
            guess_places, asks = board.places[unsigned(guess)], board.asks[unsigned(guess)]
            cost, tried = floor, 0
            while tried < size and cost < cutoff:  # costs only rise, so most guesses are dropped part way
                at = unsigned(tried)
                heard[at] = part = unsigned(score(marked, guess_places, asks, places[at], offers[at]))
                step = steps[unsigned(parts[part])]
                cost = max(cost, step) if largest else cost + step
                parts[part] += 1
                tried += 1
            work += tried + 10
            if cost < cutoff:
                shape = np.int64(0)
                for index in range(size if size <= _MANY else 0):
                    shape ^= np.int64(scramble(index * size + parts[heard[index]]))
                _enlist(shortlist, guess, cost, int(shape))
                cutoff = min(shortlist[width - 1, 1], shortlist[0, 1] + window) - yardstick.level * size
            for index in range(min(tried, len(parts))):
                parts[heard[index] if tried < len(parts) else unsigned(index)] = 0
            if shortlist[0, 1] <= floor:  # a perfect split
                break
    best, count = np.empty(width, np.int64), 0
    for row in range(width):
        best[row] = shortlist[row, 0]
        count += shortlist[row, 1] < shortlist[0, 1] + window
    return best[:count], work
