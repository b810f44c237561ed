"""From tallies to estimates, each with a 95% interval that suits its kind. docs/methods.md has the reasons."""

import heapq
import math
import operator
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .._output.errors import Unsolvable
from .intervals import Z95, binomial_quantile, student, wilson

ROUNDING = 1e-9  # exact figures that are closer than this are the same
_FAR = 50  # standard deviations
FEW = 10  # trials; in a run of under 1,000, "a few" is one in a hundred


class Estimate(NamedTuple):
    """NaN stands for a figure that the trials cannot give, such as the spread of a single game."""

    value: float
    stderr: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(value, 0.0, value, value)

    @property
    def margin(self) -> float:
        """The longer arm of the interval."""
        return max(self.high - self.value, self.value - self.low)

    def scaled(self, factor: float) -> "Estimate":
        """The same figure in another unit. `factor` is positive."""
        return Estimate(self.value * factor, self.stderr * factor, self.low * factor, self.high * factor)


def difference(after: Estimate, before: Estimate, *, independent: bool = True) -> Estimate:
    """`after` less `before`, with a 95% interval that is lopsided if theirs are.

    The errors of independent runs add in squares (Newcombe's method). Figures from one run, or from runs on one
    stream, are not `independent`: their errors are simply added, which holds however they align.
    """
    combine = math.hypot if independent else operator.add
    value = after.value - before.value
    below = combine(after.value - after.low, before.high - before.value)
    above = combine(after.high - after.value, before.value - before.low)
    if below == above == 0 and abs(value) <= ROUNDING:
        value = 0.0
    return Estimate(value, combine(after.stderr, before.stderr), value - below, value + above)


def is_real(gap: Estimate, comparisons: int = 1) -> bool:
    """Whether a `difference` is more than chance or rounding explains.

    One interval in twenty misses zero by luck. So when it is one of several `comparisons`, its interval is first
    widened until all of them would hold at once (Bonferroni).
    """
    widening = NormalDist().inv_cdf(1 - 0.025 / max(1, comparisons)) / Z95
    arm_towards_zero = gap.value - gap.low if gap.value > 0 else gap.high - gap.value
    return abs(gap.value) > widening * arm_towards_zero + ROUNDING


def exceeds(higher: Estimate, lower: Estimate, *, independent: bool = True) -> bool:
    """Whether the first figure really is above the second."""
    gap = difference(higher, lower, independent=independent)
    return gap.value > 0 and is_real(gap)


class Evidence(Protocol):
    def estimate(self) -> Estimate: ...


def _bounded(value: float, stderr: float, n: int, floor: float, ceiling: float) -> Estimate:
    """Wilson's interval on the number of yes-or-no trials that would give the same standard error."""
    span = ceiling - floor
    if n < 2 or not span:
        return Estimate(value, stderr, floor, ceiling)
    share = min(1.0, max(0.0, (value - floor) / span))
    if stderr and 0 < share < 1:
        low, high = wilson(share, share * (1 - share) * (span / stderr) ** 2, student(n))
    else:  # all alike so far: a rare trial could still land anywhere
        unseen = wilson(0.0, n)[1]
        low, high = share * (1 - unseen), share + (1 - share) * unseen
    return Estimate(value, stderr, min(value, floor + low * span), max(value, floor + high * span))


@dataclass(frozen=True)
class Rate:
    """A yes-or-no outcome, worth `no` or `yes`."""

    hits: int
    n: int
    no: float = 0.0
    yes: float = 1.0

    def estimate(self) -> Estimate:
        share = self.hits / self.n
        stderr = (self.yes - self.no) * math.sqrt(share * (1 - share) / self.n)
        low, high = wilson(share, self.n)
        return Estimate(self._worth(share), stderr, self._worth(low), self._worth(high))

    def _worth(self, share: float) -> float:
        return self.no * (1 - share) + self.yes * share


def extremes(values: Iterable[Any]) -> list[Any]:
    """The `FEW` lowest and the `FEW` highest, with none taken twice."""
    ordered = sorted(values)
    return ordered if len(ordered) <= 2 * FEW else ordered[:FEW] + ordered[-FEW:]


def column_extremes(column: NDArray[Any]) -> list[float]:
    """`extremes`, without making a Python number of every value."""
    ordered = np.sort(column)
    if len(ordered) > 2 * FEW:
        ordered = np.concatenate([ordered[:FEW], ordered[-FEW:]])
    return [float(value) for value in ordered]


@dataclass(frozen=True)
class Mean:
    """A number from each trial, between `floor` and `ceiling`. The sums are of each value less `origin`."""

    n: int
    total: float
    squares: float
    floor: float = -math.inf
    ceiling: float = math.inf
    origin: float = 0
    extremes: Sequence[float] = ()  # the `FEW` lowest and highest values, which tell of a heavy tail

    @property
    def open_ended(self) -> bool:
        """Whether it has no bound, or one so far off that a rare value within it could still throw the mean."""
        deviation = math.sqrt(max(0, self.n * self.squares - self.total**2)) / self.n
        return self.ceiling - self.floor > _FAR * deviation

    @property
    def heavy_tailed(self) -> bool:
        """Whether a few trials carry over half the variance. Larger ones may then be unseen, or seen too seldom."""
        few = min(FEW, self.n // 100)
        deviations = [((value - self.origin) * self.n - self.total) / self.n for value in self.extremes]
        all_squares = (self.n * self.squares - self.total**2) / self.n
        largest_squares = heapq.nlargest(few, (each**2 for each in deviations))
        return self.open_ended and 0 < all_squares < 2 * sum(largest_squares)

    def estimate(self) -> Estimate:
        n = self.n
        value = self.origin + self.total / n
        spread = max(0, n * self.squares - self.total**2)
        stderr = math.sqrt(spread / (n * n * (n - 1))) if n > 1 else math.nan
        if math.isfinite(self.ceiling - self.floor):
            return _bounded(value, stderr, n, self.floor, self.ceiling)
        if n < 2:
            return Estimate(value, stderr, self.floor, self.ceiling)
        # If all were alike so far, a rare trial could still differ by 1.
        margin = student(n) * stderr if stderr else wilson(0.0, n)[1]
        return Estimate(value, stderr, max(self.floor, value - margin), min(self.ceiling, value + margin))


@dataclass(frozen=True)
class Histogram:
    """A whole number from each trial, kept as a count of each outcome: its mean and percentiles.

    An `exact` one holds each outcome's chance in place of a count, and may lack its tail.
    """

    counts: Mapping[int, float]
    floor: float = -math.inf
    ceiling: float = math.inf
    exact: bool = False

    @classmethod
    def of(cls, counts: NDArray[Any], floor: float = 0, ceiling: float = math.inf) -> "Histogram":
        """From an array of counts indexed by outcome."""
        seen = np.flatnonzero(counts)
        return cls(dict(zip(seen.tolist(), counts[seen].tolist(), strict=True)), floor, ceiling)

    @classmethod
    def counted(cls, outcomes: Iterable[int]) -> "Histogram":
        """From a column that holds one outcome for each trial."""
        return cls(Counter(outcomes), floor=0)

    @property
    def n(self) -> int:
        """The number of trials, or 1 if it is exact."""
        return 1 if self.exact else int(sum(self.counts.values()))

    def estimate(self) -> Estimate:
        """The mean."""
        if not self.exact:
            return self.as_mean().estimate()
        self._reaching(1)  # a mean needs the whole tail
        return Estimate.exact(sum(chance * outcome for outcome, chance in self.counts.items()))

    def as_mean(self) -> Mean:
        total = sum(count * outcome for outcome, count in self.counts.items())
        squares = sum(count * outcome**2 for outcome, count in self.counts.items())
        ends = extremes(self.counts)
        repeated = [outcome for outcome in ends for _ in range(min(FEW, int(self.counts[outcome])))]
        return Mean(self.n, total, squares, self.floor, self.ceiling, extremes=repeated)

    def at_most(self, limit: float) -> Estimate:
        """The share of trials whose outcome is no more than `limit`."""
        hits = sum(count for outcome, count in self.counts.items() if outcome <= limit)
        if not self.exact:
            return Rate(int(hits), self.n).estimate()
        if limit > max(self.counts, default=-1):
            self._reaching(1)  # the limit may lie in a tail that is missing
        return Estimate.exact(min(1.0, hits))

    def percentile(self, percent: int) -> Estimate:
        """The least outcome whose cumulative chance reaches `percent` in 100.

        A simulated one lies between two order statistics, and has no standard error.
        """
        if self.exact:
            return Estimate.exact(self._reaching(percent / 100))
        n = self.n
        rank = -(-n * percent // 100)  # rounded up, in whole numbers so that it is right for any n
        low_rank = binomial_quantile(0.025, n, percent / 100)
        high_rank = binomial_quantile(0.975, n, percent / 100) + 1
        low = self._reaching(low_rank) if low_rank >= 1 else self.floor
        high = self._reaching(high_rank) if high_rank <= n else self.ceiling
        return Estimate(self._reaching(rank), math.nan, low, high)

    def _reaching(self, weight: float) -> float:
        """The least outcome at which the running total of the counts reaches `weight`."""
        total = 0.0
        for outcome in sorted(self.counts):
            total += self.counts[outcome]
            if total >= weight - ROUNDING:
                return float(outcome)
        raise Unsolvable(f"The exact distribution is too long to hold: only its first {total:.2%} is known.")


@dataclass(frozen=True)
class Ratio:
    """A share of chances taken, when each trial holds several: busts ÷ turns.

    The chances within a game are not independent, so the error comes from whole games (the delta method).
    """

    n: int
    hits: int
    chances: int
    hits_squared: int
    chances_squared: int
    product: int

    def estimate(self) -> Estimate:
        n, hits, chances = self.n, self.hits, self.chances
        if not chances:
            return Estimate(math.nan, math.nan, 0.0, 1.0)
        # The sum over games of (its hits − the ratio × its chances)², times chances² so that it stays whole.
        residuals = self.hits_squared * chances**2 - 2 * self.product * hits * chances + self.chances_squared * hits**2
        stderr = math.sqrt(residuals * n / (n - 1)) / chances**2 if n > 1 else math.nan
        return _bounded(hits / chances, stderr, min(n, chances), 0.0, 1.0)


@dataclass(frozen=True)
class Gap:
    """The highest of several shares less the lowest. `products` sums share × share for each pair of seats."""

    n: int
    totals: Sequence[float]
    products: Sequence[Sequence[float]]

    def estimate(self) -> Estimate:
        n = self.n
        pairs = list(combinations(range(len(self.totals)), 2))
        gaps = []  # each pair's gap, with its standard error
        for a, b in pairs:
            gap = abs(self.totals[a] - self.totals[b]) / n
            square = (self.products[a][a] + self.products[b][b] - 2 * self.products[a][b]) / n
            # One imaginary win for each side keeps the error above zero in a short or lopsided run.
            gaps.append((gap, math.sqrt(max(0.0, square - gap**2 + 2 / n) / n)))
        value, stderr = max(gaps)
        if n < 2:
            return Estimate(value, math.nan, 0.0, 1.0)
        # The widest pair is picked after the fact, so every pair's interval must hold at once (Bonferroni).
        z = student(n, 1 - 0.05 / len(pairs))
        low = max(gap - z * error - 1 / n for gap, error in gaps)
        high = max(gap + z * error + 1 / n for gap, error in gaps)
        return Estimate(value, stderr, max(0.0, low), min(1.0, high))


def win_shares(wins: NDArray[Any], seats: int) -> dict[tuple[str, int | None], Evidence]:
    """`win_share` and `seat_gap`, from the count of games won by each set of seats (a bit for each)."""
    winners = np.flatnonzero(wins)
    is_winner = (winners[:, None] >> np.arange(seats)) & 1  # [set of winners, seat]
    shares = is_winner / np.maximum(1, is_winner.sum(axis=1, keepdims=True))  # a tie is split evenly
    weighted = shares * wins[winners, None]
    n = int(wins.sum())
    totals = weighted.sum(axis=0).tolist()
    products = (weighted[:, :, None] * shares[:, None, :]).sum(axis=0).tolist()
    evidence: dict[tuple[str, int | None], Evidence] = {("seat_gap", None): Gap(n, totals, products)}
    for seat in range(seats):
        evidence["win_share", seat + 1] = Mean(n, totals[seat], products[seat][seat], 0, 1)
    return evidence
