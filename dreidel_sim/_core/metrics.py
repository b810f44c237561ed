"""Metrics, declared once: tables, charts, sentences and goals all read these."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from numpy.random import SeedSequence

from .statistics import Estimate

Key = tuple[str, int | None]  # a metric's name, and its seat or None for the table


class MetricKey(NamedTuple):
    """A `Key` with named fields. It reads as users type it: `win_share:1` or `turns`."""

    metric: str
    seat: int | None = None

    def __str__(self) -> str:
        return self.metric if self.seat is None else f"{self.metric}:{self.seat}"

    def covers(self, key: Key) -> bool:
        """Whether this asks for `key`. With no seat, it asks for every seat."""
        metric, seat = key
        return metric == self.metric and self.seat in (None, seat)


class Derivation(NamedTuple):
    """How a figure such as `minutes_p90` is worked out from a metric that the game measures."""

    source: "Metric"
    percent: int | None = None  # the percentile, or None for the mean
    pace: float | None = None  # seconds for each draw, if the source is to be turned into minutes

    @property
    def factor(self) -> float:
        return 1 if self.pace is None else self.pace / 60


class Method(Protocol):
    """The code of a metric that is measured apart, by runs of its own. So asking for it changes no other figure."""

    def exact_cost(self, match: Any) -> int:
        """As a match's."""

    def solve(self, match: Any) -> float: ...

    def simulate(self, match: Any, margin: float, seeds: SeedSequence, threads: int) -> Estimate:
        """It runs until its interval is within the margin, if it can be."""


class Metric(NamedTuple):
    name: str
    help: str
    by_seat: bool = False
    distribution: bool = False
    share: bool = False  # it lies between 0 and 1 and reads as a percentage; any other metric is an amount
    unit: str = ""  # of an amount, as "gelt" or "spins"
    title: str = ""  # its name in a sentence or over a chart, as "gap between the seats"
    on_request: bool = False  # measured only when asked for, since it slows a run
    method: Method | None = None  # None for a metric that the match itself measures
    derivation: Derivation | None = None  # None for every metric that a game declares

    @property
    def words(self) -> str:
        return self.title or self.name.replace("_", " ")

    @property
    def source(self) -> "Metric":
        """What the game must measure to give this metric."""
        return self.derivation.source if self.derivation else self

    @property
    def percent(self) -> int | None:
        """Which percentile of its source it is, if it is one."""
        return self.derivation.percent if self.derivation else None


def pace_of(metrics: Iterable[Metric]) -> float | None:
    """The pace at which these metrics count minutes, or None if none of them does."""
    for metric in metrics:
        if metric.derivation and metric.derivation.pace:
            return metric.derivation.pace
    return None


SEAT_GAP = Metric("seat_gap", "highest win share less the lowest", share=True, title="gap between the seats")
