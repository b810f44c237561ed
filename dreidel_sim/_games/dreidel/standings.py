"""Numbering the ways in which gelt can stand among the seats.

A standing is kept as running totals: seat 1's gelt, then seats 1 and 2 together, and so on. Its rank is
its place in the combinatorial number system, which sorts standings by the gelt banked in all. Play only
ever adds gelt, so a solver can take them in that order.
"""

from functools import lru_cache
from math import comb

import numpy as np

from ..._core.jit import Array, jit


def count_below(total: int, seats: int) -> int:
    """How many standings hold less than `total` gelt. It is also the rank of the first that holds `total`."""
    return comb(total + seats - 1, seats)


@lru_cache(maxsize=8)
def rank_terms(most: int, seats: int) -> Array:
    """A standing's rank is the sum over seats of `terms[seat, running total]`."""
    return np.array([[count_below(total, seat + 1) for total in range(most + 1)] for seat in range(seats)])


@jit
def rank_after(terms: Array, standings: Array, rank: int, seat: int, banked: int) -> int:
    after = 0
    for each in range(standings.shape[1]):
        after += terms[each, standings[rank, each] + (banked if each >= seat else 0)]
    return after


@jit
def _enumerate(standings: Array) -> None:
    seats = standings.shape[1]
    for rank in range(1, len(standings)):
        raised = 0
        while raised < seats - 1 and standings[rank - 1, raised] == standings[rank - 1, raised + 1]:
            raised += 1
        for seat in range(raised, seats):
            standings[rank, seat] = standings[rank - 1, seat] + (seat == raised)


def all_standings(most: int, seats: int) -> Array:
    """Every standing of up to `most` gelt, by rank."""
    standings = np.zeros((count_below(most + 1, seats), seats), np.int32)
    _enumerate(standings)
    return standings


def gelt_of(standings: Array) -> Array:
    return np.diff(standings, axis=1, prepend=0)


def leads_of(scores: Array, seat: int) -> Array:
    leads: Array = scores[:, seat] - np.delete(scores, seat, axis=1).max(axis=1)
    return leads


def shares_of(scores: Array) -> Array:
    """Each seat's share of the win, for each row of final scores."""
    top = scores == scores.max(axis=1, keepdims=True)
    shares: Array = top / top.sum(axis=1, keepdims=True)
    return shares
