"""A player's chance to win from each summary of a table, as learned from how games went on from there.

The log-odds of the chance are held on a grid. They begin as a straight line in the lead. Then what the games show
beyond that is added, smoothed over a window that is halved at each step. Each addition is a step of Newton's
method for logistic regression, shrunk by how much of it is likely to be noise (empirical Bayes). So the chances
are detailed where games are many, and smooth where they are few.
"""

import math

import numpy as np
from scipy.ndimage import map_coordinates, uniform_filter1d
from scipy.special import expit

from ..._core.jit import Array
from .summary import LEAD, MOMENT, PLAYER_KEPT, POT, TABLE_KEPT

_MOST_LABELS = {MOMENT: 200, PLAYER_KEPT: 6, TABLE_KEPT: 6}
_AMOUNTS = tuple(range(POT, LEAD + 1))
_FEWEST_STEPS = 8  # that an amount is cut down to
_TAIL = 0.0005  # of an amount, on each side, that is left off the grid
_CAUTION = 6  # times the noise. The turns of one game share its outcome, and a bump misleads more than a blur does
_FADING = 0.4  # what the games of one round of learning count for in the next


class _Labels:
    """Numbers the commonest labels of a sample. Any other counts as the rarest of those."""

    def __init__(self, sample: Array, most: int) -> None:
        # A kept value's label depends on what was explored before, so equals go by where they are first seen.
        labels, firsts, counts = np.unique(sample, return_index=True, return_counts=True)
        commonest = labels[np.lexsort((firsts, -counts))][:most]
        self.size = len(commonest)
        self._numbers = np.full(labels[-1] + 2, self.size - 1)
        self._numbers[commonest] = np.arange(self.size)

    def __call__(self, labels: Array) -> Array:
        return self._numbers.take(labels, mode="clip")


class WinModel:
    def __init__(self, sample: Array, players: int, most_cells: int) -> None:
        """The grid is laid over a sample of summaries."""
        self._labels = [_Labels(sample[:, column], most) for column, most in _MOST_LABELS.items()]
        self._lowest, highest = np.quantile(sample[:, POT:], [_TAIL, 1 - _TAIL], axis=0, method="nearest")
        self._steps = np.maximum(1, np.gcd.reduce(sample[:, POT:] - self._lowest, axis=0))
        while True:
            sizes = 1 + np.ceil((highest - self._lowest) / self._steps).astype(np.int64)
            self._shape = (*(each.size for each in self._labels), *sizes.tolist())
            if math.prod(self._shape) <= most_cells or sizes.max() <= _FEWEST_STEPS:
                break
            self._steps[sizes.argmax()] *= 2
        self._even_odds = -math.log(players - 1)
        self._usual_lead, self._spread = sample[:, LEAD].mean(), max(1.0, sample[:, LEAD].std())
        self._sums = np.zeros((3, *self._shape))  # of 1, the outcomes and their squares
        self._beyond_line = np.zeros(self._shape)

    def _line(self, leads: Array) -> Array:
        odds: Array = self._even_odds + 1.5 * (leads - self._usual_lead) / self._spread
        return odds

    def _places(self, summaries: Array) -> list[Array]:
        """Where each summary lies on each axis. An amount may lie between two steps, or off the grid."""
        labels = [number(summaries[:, column]) for column, number in enumerate(self._labels)]
        return [*labels, *((summaries[:, POT:] - self._lowest) / self._steps).T]

    def chances(self, summaries: Array) -> Array:
        places = self._places(summaries)
        label = np.ravel_multi_index(places[:POT], self._shape[:POT])
        amounts = [axis for axis in _AMOUNTS if self._shape[axis] > 1]  # each one doubles the work
        grid = self._beyond_line.reshape(-1, *(self._shape[axis] for axis in amounts))
        beyond = map_coordinates(grid, [label, *(places[axis] for axis in amounts)], order=1, mode="nearest")
        chances: Array = expit(self._line(summaries[:, LEAD]) + beyond)
        return chances

    def cells(self, summaries: Array) -> Array:
        nearest = [np.rint(each).astype(np.int64) for each in self._places(summaries)]
        return np.asarray(np.ravel_multi_index(nearest, self._shape, mode="clip"))

    def _sums_with(self, cells: Array, outcomes: Array) -> Array:
        new = [np.bincount(cells, each, math.prod(self._shape)) for each in (None, outcomes, outcomes**2)]
        sums: Array = _FADING * self._sums + np.reshape(new, self._sums.shape)
        return sums

    def foresee(self, cells: Array, outcomes: Array) -> Array:
        """The chance at each of these cells, were the model to learn these outcomes."""
        chances: Array = expit(self._fit(self._sums_with(cells, outcomes))).ravel()[cells]
        return chances

    def learn(self, cells: Array, outcomes: Array) -> None:
        self._sums = self._sums_with(cells, outcomes)
        self._beyond_line = self._fit(self._sums) - self._grid_line()

    def _grid_line(self) -> Array:
        return self._line(self._lowest[-1] + self._steps[-1] * np.arange(self._shape[LEAD]))

    def _fit(self, sums: Array) -> Array:
        odds = np.zeros(self._shape) + self._grid_line()
        # What a kept value is worth is first learned over all moments, and the moments over all kept values.
        has_kept = self._shape[PLAYER_KEPT] * self._shape[TABLE_KEPT] > 1
        poolings: list[tuple[int, ...]] = [(MOMENT,), (PLAYER_KEPT, TABLE_KEPT), ()] if has_kept else [()]
        widest = max(self._shape[POT:]).bit_length()
        for power in (widest, *range(widest, -1, -1), 0):
            for pooled in poolings:
                odds += _correction(sums, expit(odds), 2**power, pooled)
        return odds


def _window(grid: Array, width: int) -> Array:
    """The sum around each cell, along the amounts, with weights that fall from 1 to 0 at a distance of `width`."""
    for axis in _AMOUNTS:
        if width > 1 and grid.shape[axis] > 1:
            padded = np.pad(grid, [(width, width) if each == axis else (0, 0) for each in range(grid.ndim)])
            for origin in (0, -1):  # two boxes make a triangle
                padded = uniform_filter1d(padded, width, axis, mode="constant", origin=origin)
            grid = width * padded.take(np.arange(width, width + grid.shape[axis]), axis)
    return grid


def _total(grid: Array) -> Array:
    """For each label. It is never quite 0, so that it can divide."""
    total: Array = grid.sum(axis=_AMOUNTS, keepdims=True) + 1e-12
    return total


def _correction(sums: Array, chances: Array, width: int, pooled: tuple[int, ...]) -> Array:
    """What to add to the log-odds. It is the same for all the labels of the axes that are `pooled`."""
    count, wins, squares = sums
    surplus = (wins - count * chances).sum(axis=pooled, keepdims=True)
    information = (count * chances * (1 - chances)).sum(axis=pooled, keepdims=True)
    scatter = (squares - 2 * wins * chances + count * chances**2).sum(axis=pooled, keepdims=True)

    # A window's surplus has a variance of noise × information + signal × information². The squares of a window's
    # weights add up to 2/3 of the weights, along each axis.
    axes = sum(chances.shape[axis] > 1 for axis in _AMOUNTS) if width > 1 else 0
    noise = _CAUTION * (2 / 3) ** axes * _total(scatter) / _total(information) + 1e-9
    surplus, information = _window(surplus, width), np.maximum(_window(information, width), 0)
    weights = 1 / (1 + information)
    signal = np.maximum(0, _total(weights * (surplus**2 - noise * information)) / _total(weights * information**2))
    correction: Array = np.clip(signal * surplus / (signal * information + noise), -2, 2)
    return correction
