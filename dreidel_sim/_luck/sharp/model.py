"""A player's chance to win from each summary of a table, as learned from how games went on from there.

The log-odds of the chance are held on a grid. They begin as a straight line in the lead. Then what the games show
beyond that is added, smoothed over a window that is halved at each step, as in multilevel approximation. Each
addition is a step of Newton's method for logistic regression, shrunk by how much of it is likely to be noise
(empirical Bayes). So the chances are sharp where games are many, and smooth where they are few.
"""

import math

import numpy as np
from scipy.ndimage import map_coordinates, uniform_filter1d
from scipy.special import expit

from ..._core.jit import Array
from .summary import LEAD, MOMENT, PLAYER_KEPT, POT, TABLE_KEPT

_MOST_LABELS = {MOMENT: 200, PLAYER_KEPT: 6, TABLE_KEPT: 6}  # the rarer ones count as one
_AMOUNTS = range(POT, LEAD + 1)
_TAIL = 0.0005  # of an amount, on each side, that is left off the grid
NOISE = 1.5  # the turns of one game share its outcome, so they tell less than their number says
FADING = 0.4  # what the games of one round of learning count for in the next


class _Labels:
    """Numbers the commonest labels of a sample. It does so by where each is first seen, whatever its own value."""

    def __init__(self, sample: Array, most: int) -> None:
        labels, firsts, counts = np.unique(sample, return_index=True, return_counts=True)
        commonest = labels[np.lexsort((firsts, -counts))][:most]
        self.size = len(commonest)
        # A label that is rarer, or was never seen, counts as the last of these.
        self._numbers = np.full(labels[-1] + 2, self.size - 1)
        self._numbers[commonest] = np.arange(self.size)

    def __call__(self, labels: Array) -> Array:
        return self._numbers.take(labels, mode="clip")


class WinModel:
    def __init__(self, sample: Array, players: int, most_cells: int) -> None:
        """The sample of summaries decides the grid."""
        self._labels = [_Labels(sample[:, column], most) for column, most in _MOST_LABELS.items()]
        self._lowest, highest = np.quantile(sample[:, POT:], [_TAIL, 1 - _TAIL], axis=0, method="nearest")
        self._steps = np.maximum(1, np.gcd.reduce(sample[:, POT:] - self._lowest, axis=0))
        label_sizes = [each.size for each in self._labels]
        while True:
            sizes = -((self._lowest - highest) // self._steps) + 1
            if math.prod([*label_sizes, *sizes.tolist()]) <= most_cells or sizes.max() <= 8:
                break
            self._steps[sizes.argmax()] *= 2
        self._shape = (*label_sizes, *sizes.tolist())
        self._line = -math.log(players - 1), 1.5 / max(1.0, float(sample[:, LEAD].std())), sample[:, LEAD].mean()
        self._sums = np.zeros((3, *self._shape))  # of 1, the outcomes and their squares
        self._beyond_line = np.zeros(self._shape)

    def _on_line(self, leads: Array) -> Array:
        even, slope, usual_lead = self._line
        odds: Array = even + slope * (leads - usual_lead)
        return odds

    def _places(self, summaries: Array) -> tuple[list[Array], Array]:
        labels = [number(summaries[:, column]) for column, number in enumerate(self._labels)]
        return labels, ((summaries[:, POT:] - self._lowest) / self._steps).T

    def chances(self, summaries: Array) -> Array:
        labels, amounts = self._places(summaries)
        grid, places = (
            self._beyond_line.reshape(-1, *self._shape[POT:]),
            np.ravel_multi_index(labels, self._shape[:POT]),
        )
        varied = np.array(grid.shape) > 1
        beyond = (
            map_coordinates(grid.squeeze(), np.array([places, *amounts])[varied], order=1, mode="nearest")
            if varied.any()
            else grid.item()
        )
        chances: Array = expit(self._on_line(summaries[:, LEAD]) + beyond)
        return chances

    def cells(self, summaries: Array) -> Array:
        labels, amounts = self._places(summaries)
        cells: Array = np.ravel_multi_index([*labels, *np.rint(amounts).astype(np.int64)], self._shape, mode="clip")
        return cells

    def sums_with(self, cells: Array, outcomes: Array) -> Array:
        new = [np.bincount(cells, each, math.prod(self._shape)) for each in (None, outcomes, outcomes**2)]
        return FADING * self._sums + np.reshape(new, self._sums.shape)

    def learn(self, cells: Array, outcomes: Array, keep: bool = True) -> Array:
        """Fit the grid afresh, to these outcomes and the faded earlier ones. Returns the chance in each cell."""
        sums = self.sums_with(cells, outcomes)
        if keep:
            self._sums = sums
        line = self._on_line(self._lowest[-1] + self._steps[-1] * np.arange(self._shape[LEAD]))
        odds = np.zeros(self._shape) + line
        poolings = [(), (PLAYER_KEPT, TABLE_KEPT), (MOMENT,)] if max(self._shape[MOMENT + 1 : POT]) > 1 else [()]
        widest = max(self._shape[POT:]).bit_length()
        for width in [2**power for power in (widest, widest, *range(widest - 1, -1, -1), 0)]:
            for pooled in reversed(poolings):
                odds += _correction(sums, expit(odds), width, pooled)
        self._beyond_line = odds - line
        chances: Array = expit(odds).ravel()
        return chances


def _window(grid: Array, width: int) -> Array:
    """The sum around each cell, over its amounts, with weights that fall from 1 to 0 at a distance of `width`."""
    for axis in _AMOUNTS:
        if width > 1 and grid.shape[axis] > 1:
            padding = [(width, width) if each == axis else (0, 0) for each in range(grid.ndim)]
            padded = uniform_filter1d(np.pad(grid, padding), width, axis, mode="constant")
            padded = uniform_filter1d(padded, width, axis, mode="constant", origin=-1)
            grid = width * padded.take(np.arange(width, width + grid.shape[axis]), axis)
    return grid


def _correction(sums: Array, chances: Array, width: int, pooled: tuple[int, ...]) -> Array:
    """What to add to the log-odds. It is the same for all the labels on the axes that are `pooled`."""
    count, wins, squares = sums
    parts = wins - count * chances, count * chances * (1 - chances), squares - (2 * wins - count * chances) * chances
    surplus, information, scatter = (each.sum(axis=pooled, keepdims=True) for each in parts)

    def total(grid: Array) -> Array:
        summed: Array = grid.sum(axis=tuple(_AMOUNTS), keepdims=True) + 1e-12
        return summed

    # The variance of a surplus is noise × information, plus the variance of the true correction × information².
    varied = sum(chances.shape[axis] > 1 for axis in _AMOUNTS) if width > 1 else 0
    noise = NOISE * (2 / 3) ** varied * total(scatter) / total(information)
    surplus, information = _window(surplus, width), np.maximum(_window(information, width), 0)
    weights = 1 / (1 + information)
    variance = np.maximum(0, total(weights * (surplus**2 - noise * information)) / total(weights * information**2))
    correction: Array = np.clip(variance * surplus / (variance * information + noise + 1e-9), -2, 2)
    return correction
