"""Ranking guesses by the sizes of the parts into which their answers split the candidates."""

from typing import Any, NamedTuple

import numpy as np

from ..._core.jit import Array, inner, jit, unsigned
from .board import Board, score
from .symmetry import distinct_guesses, scramble

UNIT = 1 << 40  # costs are whole multiples of 1/UNIT, so that their sums do not depend on the order
_NEVER = 1 << 62
_FEW = 40  # below this many candidates, trying them all is cheaper than looking for symmetry
_MANY = 100  # above this many, guesses of equal cost are mirror images of each other


class SplitCost(NamedTuple):
    """The cost of a split: 0 if every part is a single code, and never falling as a part grows."""

    steps: Array  # what a part of each size adds by growing by one
    largest: bool = False  # whether only the dearest step counts, in place of their sum
    tolerance: int = 0  # costs within this much for each candidate are tied
    handicap: int = 0  # added for a guess that cannot be the secret


@inner
def _enlist(guesses: Array, costs: Array, shapes: Array, guess: int, cost: int, shape: Any) -> None:
    """Insert a guess in a shortlist by its cost, after its equals, unless one that splits alike is there."""
    for row in range(len(guesses)):
        if costs[row] == cost and shapes[row] == shape:
            return
    row = len(guesses) - 1
    while row and costs[row - 1] > cost:
        guesses[row], costs[row], shapes[row] = guesses[row - 1], costs[row - 1], shapes[row - 1]
        row -= 1
    guesses[row], costs[row], shapes[row] = guess, cost, shape


@jit
def best_guesses(board: Board, candidates: Array, rule: SplitCost, width: int, window: int) -> tuple[Array, int]:
    """Up to `width` guesses that cost less than `window` over the best, best first; and the work it took.

    Candidates are tried first and codes in ascending order, and a tie never displaces: that is the tie rule.
    Every array is made by `np.empty` and holds int64, since each other way costs a compilation of its own.
    """
    size, marked, steps, largest = len(candidates), board.marked, rule.steps, rule.largest
    places = np.empty(size, np.int64)
    offers = np.empty(size, np.int64)
    for index in range(size):
        places[index] = board.places[unsigned(candidates[index])]
        offers[index] = board.offers[unsigned(candidates[index])]
    heard = np.empty(size, np.int64)  # each candidate's answer to the guess in hand
    parts = np.empty(board.answers, np.int64)  # how many candidates gave each answer
    parts[:] = 0
    best, costs, shapes = np.empty(width, np.int64), np.empty(width, np.int64), np.empty(width, np.int64)
    costs[:] = _NEVER

    cutoff, work = _NEVER, 0
    guesses, by_symmetry = candidates, False
    for outsiders in range(2):  # the candidates, and then the other codes
        floor = outsiders * rule.handicap
        if costs[0] <= floor:
            break
        if not by_symmetry and (outsiders or size > _FEW):
            guesses, by_symmetry = distinct_guesses(board, places), True
        nearest = 0  # the first candidate that is not below the guess
        for guess in guesses:
            while nearest < size - 1 and candidates[unsigned(nearest)] < guess:
                nearest += 1
            is_outsider = candidates[unsigned(nearest)] != guess
            if is_outsider != outsiders:
                continue

            guess_places, asks = board.places[unsigned(guess)], board.asks[unsigned(guess)]
            cost, tried = floor, 0
            while tried < size and cost < cutoff:  # costs only rise, so most guesses are dropped part way
                at = unsigned(tried)
                heard[at] = score(marked, guess_places, asks, places[at], offers[at])
                part = unsigned(heard[at])
                step = steps[unsigned(parts[part])]
                cost = max(cost, step) if largest else cost + step
                parts[part] += 1
                tried += 1
            work += tried + 10

            if cost < cutoff:
                shape = np.int64(0)  # a hash of the size of each candidate's part
                for index in range(size if size <= _MANY else 0):
                    shape ^= np.int64(scramble(index * size + parts[unsigned(heard[index])]))
                _enlist(best, costs, shapes, guess, cost, shape)
                cutoff = min(costs[width - 1], costs[0] + window) - rule.tolerance * size
            if tried < len(parts):  # clear the counts by whichever way is shorter
                for index in range(tried):
                    parts[unsigned(heard[index])] = 0
            else:
                parts[:] = 0
            if costs[0] <= floor:  # a perfect split
                break

    count = 0
    while count < width and costs[count] < costs[0] + window:
        count += 1
    return best[:count], work
