"""The one way to describe a chart. It is plain data, which drawing.py draws.

points = [Point(turn, Span.at(chance), "Ann") for turn, chance in enumerate(chances, 1)]
draw(Chart([Lines("Chances", "Turn", "Chance to win", points, percent=True)]))
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple, Protocol


class Measured(Protocol):
    """A figure with its interval, such as an `Estimate`."""

    @property
    def value(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


class Span(NamedTuple):
    """A figure with a range of any kind."""

    value: float
    low: float
    high: float

    @classmethod
    def at(cls, value: float) -> "Span":
        return cls(value, value, value)


class Point(NamedTuple):
    """Names and series are drawn in the order in which they first come."""

    x: float | str
    y: Measured
    series: str = ""


class Mark(NamedTuple):
    """A line at one value. With `up_to` it is a tinted range, and either end may be infinite."""

    label: str
    at: float
    up_to: float | None = None


@dataclass(frozen=True)
class Panel:
    """One pair of axes. `x` always tells the points apart and `y` holds their figures, whichever way they lie."""

    title: str
    xlabel: str
    ylabel: str
    points: Sequence[Point]
    _: KW_ONLY
    percent: bool = False  # the figures are shares
    from_zero: bool = True  # a scale without 0 makes any difference look large
    marks: Sequence[Mark] = ()  # on the scale of the figures
    x_marks: Sequence[Mark] = ()  # one or two lines at values of x
    series_title: str = ""
    scale: str = ""  # panels of one kind that give the same name here share a scale

    @property
    def series(self) -> dict[str, list[Point]]:
        return by_series(self.points)

    @property
    def places(self) -> list[float | str]:
        return list(dict.fromkeys(point.x for point in self.points))


@dataclass(frozen=True, kw_only=True)
class Lines(Panel):
    """A curve for each series, in the band of its interval. Where x is a name, the points are not joined."""

    guides: Sequence[Point] = ()  # a dotted line for each series, to hold the curves against
    picks: Sequence[Point] = ()  # points that stand out, each named in the key by its series


@dataclass(frozen=True, kw_only=True)
class Columns(Panel):
    """Upright columns. Each stands for the values from `x - unit / 2`, for the length of a `step`."""

    step: float = 1
    unit: float = 1


class Bars(Panel):
    """A level bar for each name and series, with its figure beside it."""


@dataclass(frozen=True, kw_only=True)
class Dots(Panel):
    """A row for each name, with a dot on its range."""

    span: str = ""  # what the ranges are, if the dots are observed and the key should say so


class HeatMap(Panel):
    """A row of cells for each series, from the top down."""


class Number(NamedTuple):
    """A figure that has nothing to be drawn against, in large type."""

    title: str
    text: str
    note: str = ""


class Chart(NamedTuple):
    panels: Sequence[Panel | Number]
    title: str = ""
    footer: Sequence[str] = ()  # small print
    columns: int = 3  # of panels, at most


def by_series(points: Sequence[Point]) -> dict[str, list[Point]]:
    series: dict[str, list[Point]] = {}
    for point in points:
        series.setdefault(point.series, []).append(point)
    return series
