"""The model's ranges for an evening's figures. In 19 evenings of 20, every figure is within its range at once.

A range of 95% for each figure would not do: one of several figures lies outside far more often than that. So all
ranges are widened by the same rank, until one simulated evening in twenty has a figure outside. This is the global
rank envelope of Myllymäki and others (2017).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._core.game import Array, Match
from .._core.metrics import Key, Metric
from .._output.progress import progress

BLOCKS = 1000  # of games, which are played once and then dealt into evenings at random
_BLOCKS_IN_PYTHON = 400  # for a model that is not compiled
_SPARE = 50  # the blocks hold at least this many times an evening's games, so that their own luck counts for little
_EVENINGS_FOR_EACH_BLOCK = 20
_FALSE_ALARMS = 0.05

Games = Sequence[tuple[Match, int]]  # so many games by each match


class Observable(NamedTuple):
    """A figure that both a log and the model give."""

    metric: Metric
    seat: int | None = None
    per: str | None = None  # the metric that it is a share of, as "turns"; None if it is a mean over the games

    @property
    def key(self) -> Key:
        return self.metric.name, self.seat


class Range(NamedTuple):
    expected: float
    low: float
    high: float


def evenings(games: Games, figures: Sequence[Observable], seed: np.random.SeedSequence) -> Array:
    """[figure, evening]. Whole games keep what formulas lose: ties, skew, and busts that lengthen their own game."""
    rng = np.random.default_rng(seed)
    sums = np.zeros((2, len(figures), _EVENINGS_FOR_EACH_BLOCK * BLOCKS))
    pools = []  # each a match, its number of blocks, their size, and how many of them an evening gets
    for match, count in games:
        blocks = BLOCKS if match.compiled else min(BLOCKS, _BLOCKS_IN_PYTHON)
        size = math.ceil(count * _SPARE / max(blocks, _SPARE))
        pools += [(match, blocks, *each) for each in ((size, count // size), (count % size, 1)) if each[0]]
    with progress("Playing the model's evenings", sum(pool[1] * pool[2] for pool in pools), "games") as advance:
        for match, blocks, size, dealt in pools:
            played = np.empty((*sums.shape[:2], blocks))
            for block, stream in enumerate(seed.spawn(blocks)):
                played[..., block] = _block(match, size, figures, stream)
                advance(size)
            for _ in range(dealt):
                sums += played[..., rng.integers(blocks, size=sums.shape[-1])]
    values: Array = np.round(sums[0] / sums[1], 10)  # so that equal figures are equal however they were summed
    return values


def _block(match: Match, games: int, figures: Sequence[Observable], seed: np.random.SeedSequence) -> Array:
    """Each figure's sum over these games, and the sum of what it is a share of."""
    evidence = match.evidence(match.run_block(seed, games, np.zeros(1, np.int64)), games)
    means = {figure.key: evidence[figure.key].estimate().value for figure in figures}
    wholes = games * np.array([means[figure.per, None] if figure.per else 1 for figure in figures])
    return np.array([wholes * list(means.values()), wholes])


def ranges(values: Array, judged: Sequence[bool]) -> list[Range]:
    """From the figures of many evenings. Those that are not `judged` have no say in how wide the ranges are."""
    ends = np.concatenate([values, -values])  # each range has two, which are both found as lower bounds
    counted, allowed = np.flatnonzero([*judged, *judged]), int(_FALSE_ALARMS * values.shape[1])
    ordered = np.sort(ends, axis=1)
    # An evening's depth is how many evenings, itself among them, are as far out as it is on its most extreme figure.
    depths = np.min([np.searchsorted(ordered[end], ends[end], "right") for end in counted], axis=0)
    bounds = ordered[:, min(np.sort(depths)[allowed] - 1, allowed)]

    # A figure that takes few values may leave some of the false alarms unused. The others share them.
    is_inside = (ends[counted] >= bounds[counted, None]).all(axis=0)
    for ends_left, end in reversed(list(enumerate(counted, 1))):
        unused = allowed - np.count_nonzero(~is_inside)
        if unused >= ends_left:
            bounds[end] = np.sort(ends[end, is_inside])[unused // ends_left]
        is_inside &= ends[end] >= bounds[end]
    lows, highs = bounds[: len(values)], 0 - bounds[len(values) :]
    return list(map(Range, values.mean(axis=1).tolist(), lows.tolist(), highs.tolist()))
