"""Sparing the guesses that split the candidates just as a lower guess does."""

from typing import Any

import numpy as np

from ..._core.jit import Array, jit, unsigned
from .board import Board

_SEEN = 16  # a partial guess is its number shifted by this, over a bit for each layer that it has used


@jit
def scramble(word: int) -> Any:
    """SplitMix64's finaliser. Sums of these tell two sets apart, but for one chance in 2**64."""
    mixed = unsigned(word) + unsigned(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> unsigned(30))) * unsigned(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> unsigned(27))) * unsigned(0x94D049BB133111EB)
    return mixed ^ (mixed >> unsigned(31))


@jit
def _swappable(places: Array, low: int, high: int, field: int) -> bool:
    """Whether exchanging the layers at bits `low` and `high` leaves this set of codes as it is."""
    change = unsigned(0)
    for word in places:
        differing = ((word >> low) ^ (word >> high)) & field
        change += scramble(word ^ (differing << low) ^ (differing << high)) - scramble(word)
    return bool(change == unsigned(0))


@jit
def _precedence(board: Board, places: Array) -> Array:
    """For each layer, the bit of a lower one that plays the same part and so must come first, or 0."""
    length, field = board.length, (1 << board.length) - 1
    weights, follows = np.zeros(board.layers, np.int64), np.zeros(board.layers, np.int64)
    for layer in range(board.layers):
        for word in places:
            weights[layer] += (word >> (layer * length)) & field
        for lower in range(layer - 1, -1, -1):
            if weights[lower] == weights[layer] and _swappable(places, lower * length, layer * length, field):
                # Layers in no candidate are all blanks: if it may repeat, the lowest serves for them all.
                follows[layer] = 1 << (board.layers if board.repeats and not weights[layer] else lower)
                break
    return follows


@jit
def distinct_guesses(board: Board, places: Array) -> Array:
    """Ascending, the lowest of each family of guesses that are alike to the candidates with these words."""
    follows = _precedence(board, places)
    partial, longer = np.empty(len(board.places) + 1, np.int64), np.empty(len(board.places) + 1, np.int64)
    partial[0], count = 0, 1
    for _ in range(board.length):
        grown = 0
        for index in range(count):
            number, seen = partial[index] >> _SEEN, partial[index] & ((1 << _SEEN) - 1)
            spent = 0 if board.repeats else seen
            for layer in range(board.layers):
                longer[unsigned(grown)] = (number * board.layers + layer) << _SEEN | seen | 1 << layer
                grown += ((follows[layer] & ~seen) | (spent & 1 << layer)) == 0
        partial, longer, count = longer, partial, grown
    for index in range(count):
        partial[index] = board.ranks[unsigned(partial[index] >> _SEEN)]
    return partial[:count]
