"""Which kind of panel suits a study's figures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from .._core.metrics import Metric
from .._core.statistics import Estimate
from .._output.charts import Chart, Dots, HeatMap, Lines, Mark, Panel, Point, Span
from .._output.words import as_text, capital
from .goals import Bound

MOST_CURVES = 7  # past this, a second factor is shown as a heat map
_MOST_GROUP_PANELS = 3
_EVEN = "even share"
MISSING = Estimate(math.nan, math.nan, math.nan, math.nan)


class Factor(NamedTuple):
    """Something that a study varies, and its value for each cell."""

    name: str
    values: Sequence[str | float]

    @property
    def is_numeric(self) -> bool:
        return not any(isinstance(value, str | bool) for value in self.values)

    @property
    def levels(self) -> list[str | float]:
        levels = list(dict.fromkeys(self.values))
        return sorted(levels) if self.is_numeric else levels

    @property
    def places(self) -> dict[str | float, str | float]:
        """Where each level lies along the bottom: at its number, or under its name."""
        return {level: level if self.is_numeric else as_text(level) for level in self.levels}

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")


class NamedBound(NamedTuple):
    """A target or a bound, to be drawn in."""

    label: str
    bound: Bound


class Figures(NamedTuple):
    """One cell's figures for one metric."""

    by_seat: Mapping[int | None, Estimate]  # None is the whole table
    even_share: float | None = None  # if the metric is a share of the wins


def study_chart(title: str, panels: Sequence[Panel], heading: Sequence[str]) -> Chart:
    return Chart(panels, title, [*heading, "Bands and bars are 95% intervals; an exact figure has none."])


def dots(
    title: str,
    metric: Metric,
    rows: Iterable[tuple[str, Estimate]],
    marks: Sequence[NamedBound],
    even: float | None = None,
) -> Dots:
    points = [Point(name, estimate) for name, estimate in rows]
    return Dots(title, "", points=points, marks=_marks(metric, marks, even), from_zero=not even, **_scale(metric))


def heat_map(
    title: str, metric: Metric, x: Factor, y: Factor, rows: Sequence[Sequence[Estimate]], marks: Sequence[NamedBound]
) -> HeatMap:
    named = list(zip(y.levels, rows, strict=True))
    points = [
        Point(place, figure, as_text(level))
        for level, row in (reversed(named) if y.is_numeric else named)  # numbers rise up the side
        for place, figure in zip(x.places.values(), row, strict=True)
    ]
    return HeatMap(title, x.words, points=points, marks=_marks(metric, marks), series_title=y.words, **_scale(metric))


def panels_for(
    metric: Metric, cells: Sequence[Figures], x: Factor | None, group: Factor | None, marks: Sequence[NamedBound] = ()
) -> list[Panel]:
    """The panels for one metric. `x` runs along the bottom, and `group` tells the curves or the dots apart."""
    title = capital(metric.title or metric.help or metric.words)
    seats = _seats(cells)
    if len(seats) > 1 and x is None:
        return [_seats_along_the_bottom(title, metric, cells, group, marks)]
    if len(seats) > 1 and x and not group:
        return [_curve_for_each_seat(title, metric, cells, x, marks)]
    if len(seats) > 1 and x and group and None not in seats and len(group.levels) <= _MOST_GROUP_PANELS:
        panels: list[Panel] = []
        for level in group.levels:
            chosen = [index for index, value in enumerate(group.values) if value == level]
            part = Factor(x.name, [x.values[index] for index in chosen])
            name = f"{group.name} {level}".strip()
            panels.append(_curve_for_each_seat(f"{title}: {name}", metric, [cells[i] for i in chosen], part, marks))
        return panels

    seat = None if None in seats else _first_lively_seat(seats, cells)
    if seat:
        title += f", seat\N{NO-BREAK SPACE}{seat}"
    figures = [cell.by_seat.get(seat, MISSING) for cell in cells]
    if x is None:
        names = map(str, group.values if group else ["as given"])
        return [dots(title, metric, zip(names, figures, strict=True), marks, _even_share(cells))]
    group = group or Factor("", [""] * len(cells))
    found = dict(zip(zip(group.values, x.values, strict=True), figures, strict=True))
    series = {str(level): [found.get((level, each), MISSING) for each in x.levels] for level in group.levels}
    if len(series) > MOST_CURVES:
        return [heat_map(title, metric, x, group, list(series.values()), marks)]
    return [_curves(title, metric, x, series, marks, _even_shares(cells, x), group.words)]


def _scale(metric: Metric) -> dict[str, Any]:
    ylabel = "" if metric.share else metric.unit or metric.words
    return {"ylabel": ylabel, "percent": metric.share, "scale": metric.name}


def _marks(metric: Metric, bounds: Sequence[NamedBound], even_share: float | None = None) -> list[Mark]:
    marks = [Mark(_EVEN, even_share)] if even_share else []
    for label, bound in bounds:
        shown = f"{Bound(100 * bound.least, 100 * bound.most)}%" if metric.share else str(bound)
        marks.append(Mark(f"{label}: {shown}", *bound))
    return marks


def _curves(
    title: str,
    metric: Metric,
    x: Factor,
    series: Mapping[str, Sequence[Estimate]],
    marks: Sequence[NamedBound],
    even_shares: Sequence[float | None],
    series_title: str = "",
) -> Lines:
    """Each series has a figure for every level of x. An even share is drawn if every level has one."""
    places = list(x.places.values())
    points = [Point(*pair, name) for name, row in series.items() for pair in zip(places, row, strict=True)]
    varies = all(even_shares) and len(set(even_shares)) > 1
    guides = [Point(at, Span.at(even), _EVEN) for at, even in zip(places, even_shares, strict=True) if varies and even]
    return Lines(
        title,
        x.words,
        points=points,
        guides=guides,
        marks=_marks(metric, marks, even_shares[0] if len(set(even_shares)) == 1 else None),
        series_title=series_title,
        from_zero=not all(even_shares),
        **_scale(metric),
    )


def _seats(cells: Sequence[Figures]) -> list[int | None]:
    return sorted({seat for cell in cells for seat in cell.by_seat}, key=lambda seat: seat or math.inf)


def _first_lively_seat(seats: Sequence[int | None], cells: Sequence[Figures]) -> int | None:
    """Colour is taken, so a panel shows one seat: the first for which the figure is not always 0."""
    for seat in seats:
        if any(cell.by_seat[seat].value for cell in cells if seat in cell.by_seat):
            return seat
    return seats[0]


def _seats_along_the_bottom(
    title: str, metric: Metric, cells: Sequence[Figures], group: Factor | None, marks: Sequence[NamedBound]
) -> Lines:
    seats = [seat for seat in _seats(cells) if seat]
    names = group.values if group else [""]
    series = {
        str(name): [cell.by_seat.get(seat, MISSING) for seat in seats] for name, cell in zip(names, cells, strict=True)
    }
    return _curves(title, metric, Factor("seat", seats), series, marks, [_even_share(cells)] * len(seats))


def _curve_for_each_seat(
    title: str, metric: Metric, cells: Sequence[Figures], x: Factor, marks: Sequence[NamedBound]
) -> Lines:
    at = dict(zip(x.values, cells, strict=True))
    series = {
        f"seat {seat}" if seat else "whole table": [at[level].by_seat.get(seat, MISSING) for level in x.levels]
        for seat in _seats(cells)
    }
    return _curves(title, metric, x, series, marks, _even_shares(cells, x))


def _even_share(cells: Iterable[Figures]) -> float | None:
    """The even share, if these cells all have the same."""
    shares = {cell.even_share for cell in cells}
    return shares.pop() if len(shares) == 1 else None


def _even_shares(cells: Sequence[Figures], x: Factor) -> list[float | None]:
    return [_even_share(cell for cell, at in zip(cells, x.values, strict=True) if at == level) for level in x.levels]
