"""Figures that remember how they were measured, so that every sentence, chart and CSV file can say so."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from .._core.measurement import METRIC_COLUMNS, Measurement, Run
from .._core.statistics import Estimate, Histogram, Rate, difference, exceeds


class Fact(NamedTuple):
    run: Run
    metric: str
    seat: int | None
    estimate: Estimate

    @property
    def value(self) -> float:
        return self.estimate.value

    @property
    def low(self) -> float:
        return self.estimate.low

    @property
    def high(self) -> float:
        return self.estimate.high

    def row(self) -> dict[str, Any]:
        figures = (self.metric, self.seat, *self.estimate)
        return self.run.columns() | dict(zip(METRIC_COLUMNS, figures, strict=True))

    def scaled(self, factor: float, metric: str) -> "Fact":
        return self._replace(metric=metric, estimate=self.estimate.scaled(factor))

    def less(self, other: "Fact") -> "Fact":
        """The difference. A report's runs share their random numbers, so they are not independent."""
        gap = difference(self.estimate, other.estimate, independent=False)
        return self._replace(metric=f"{self.metric}_difference", estimate=gap)

    def exceeds(self, other: "Fact") -> bool:
        return exceeds(self.estimate, other.estimate, independent=False)

    def over(self, other: "Fact") -> "Fact":
        """The ratio of two positive figures, with an interval that holds however their errors align."""
        ratio = Estimate(self.value / other.value, math.nan, self.low / other.high, self.high / other.low)
        return self._replace(metric=f"{self.metric}_ratio", estimate=ratio)

    def distance_from(self, level: float) -> "Fact":
        """How far it lies from `level`, on either side."""
        value, stderr, low, high = self.estimate
        nearest = max(0.0, low - level, level - high)
        furthest = max(high - level, level - low)
        return self._replace(estimate=Estimate(abs(value - level), stderr, nearest, furthest))


def fact(result: Measurement, metric: str, seat: int | None = None) -> Fact:
    return Fact(result.run, metric, seat, result.estimate(metric, seat))


def by_seat(result: Measurement, metric: str) -> list[Fact]:
    return [fact(result, name, seat) for name, seat in result.estimates if name == metric]


def rate_of(run: Run, metric: str, outcomes: Sequence[bool]) -> Fact:
    return Fact(run, metric, None, Rate(sum(outcomes), len(outcomes)).estimate())


def mean_of(run: Run, metric: str, outcomes: Iterable[int]) -> Fact:
    return Fact(run, metric, None, Histogram.counted(outcomes).estimate())


def percentile_of(run: Run, metric: str, outcomes: Histogram, percent: int) -> Fact:
    return Fact(run, f"{metric}_p{percent}", None, outcomes.percentile(percent))


def average(facts: Sequence[Fact]) -> Fact:
    """The mean over seats, with an interval that holds however their errors align."""
    columns = zip(*(each.estimate for each in facts), strict=True)
    estimate = Estimate(*(sum(column) / len(facts) for column in columns))
    least_sure = min(facts, key=lambda each: each.run.trials or math.inf)
    return Fact(least_sure.run, f"{least_sure.metric}_over_seats", None, estimate)


def level(figure: Fact) -> float:
    """What to sort by, so that rounding errors do not break ties."""
    return round(figure.value, 10)


def highest(facts: Iterable[Fact]) -> Fact:
    return max(facts, key=level)


def highest_of_all(facts: Sequence[Fact]) -> Fact:
    """The highest, with an interval that allows for another being higher in truth."""
    top = highest(facts)
    low, high = max(each.estimate.low for each in facts), max(each.estimate.high for each in facts)
    return top._replace(estimate=top.estimate._replace(low=low, high=high))


def lowest(facts: Iterable[Fact]) -> Fact:
    return min(facts, key=level)
