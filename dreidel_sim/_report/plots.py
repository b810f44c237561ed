"""The report's three kinds of chart. A chart's picture and its CSV come from the same points."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from .._core.charts import COLOURS, GREY, chart, curve, error_arms, png, whole_ticks
from .._core.options import as_text
from .._core.tables import csv_bytes
from .._core.version import VERSION
from .facts import Fact, Run, Spread
from .words import seating

_WIDTH = 5.6  # inches: narrow, so that the labels stay legible on a phone
_LABEL = 9  # points
_MOST_BINS = 40


class Point(NamedTuple):
    x: Any
    fact: Fact
    series: str = ""


@dataclass(frozen=True)
class Plot(ABC):
    name: str  # of its files, after the game's
    title: str
    xlabel: str
    ylabel: str
    points: Sequence[Point]
    percent: bool = False
    caption: str = ""
    marks: Sequence[tuple[float, str]] = ()  # labelled lines across the chart

    @abstractmethod
    def _draw(self, axes: Axes) -> None: ...

    @property
    def _height(self) -> float:
        return 3.5

    def csv(self) -> bytes:
        return csv_bytes([p.fact.row() | {"chart_series": p.series, "chart_x": p.x} for p in self.points])

    def png(self) -> bytes:
        footer = [_provenance([point.fact.run for point in self.points])]
        with chart(size=(_WIDTH, self._height), footer=footer) as (figure, [axes]):
            figure.suptitle(textwrap.fill(self.title, 56), x=0.01, ha="left", weight="bold", fontsize=11)
            axes.set(xlabel=textwrap.fill(self.xlabel, 50), ylabel=textwrap.fill(self.ylabel, 34))
            self._draw(axes)
        return png(figure)

    def _series(self) -> dict[str, list[Point]]:
        series: dict[str, list[Point]] = {}
        for point in self.points:
            series.setdefault(point.series, []).append(point)
        return series

    def _upright(self, axes: Axes) -> None:
        axes.set_ylim(bottom=0)
        whole_ticks(axes)
        if self.percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        for x, label in self.marks:
            axes.axvline(x, color=GREY, linestyle=":", linewidth=1)
            place: dict[str, Any] = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
            axes.annotate(label, (x, 1), (2, 0), rotation=90, va="top", size=_LABEL, color=GREY, **place)


@dataclass(frozen=True)
class Lines(Plot):
    """A curve for each series, in its band, named at its end."""

    levels: Sequence[Point] = ()  # a dashed level for some of the series

    def csv(self) -> bytes:
        return Plot.csv(Lines(self.name, "", "", "", [*self.points, *self.levels]))

    def _draw(self, axes: Axes) -> None:
        ends = []
        for index, (name, points) in enumerate(self._series().items()):
            value, low, high = _intervals(points)
            curve(axes, [point.x for point in points], value, low, high, index)
            colour = COLOURS[index % len(COLOURS)]
            ends.append((points[-1].x, round(value[-1], 3), value.mean(), name, colour))
            for level in self.levels:
                if level.series == name:
                    axes.axhline(level.fact.value, color=colour, linestyle="--", linewidth=1)
        self._upright(axes)
        top, floor = axes.get_ylim()[1], {}
        for x, y, _, name, colour in sorted(ends, reverse=True):  # crowded labels stack downwards
            floor[x] = min(y, floor.get(x, np.inf) - 0.065 * top)
            place: dict[str, Any] = {"textcoords": "offset points", "annotation_clip": False}
            axes.annotate(name, (x, floor[x]), (6, 0), color=colour, size=_LABEL, va="center", **place)


class Bars(Plot):
    """Named bars with their figures written beside them. Each series has a colour."""

    @property
    def _height(self) -> float:
        return 1.5 + 0.3 * len(self.points) + 0.12 * len({point.x for point in self.points})

    def _draw(self, axes: Axes) -> None:
        names, series = list(dict.fromkeys(point.x for point in self.points)), self._series()
        thickness = 0.76 / len(series)
        for index, (label, points) in enumerate(series.items()):
            value, low, high = _intervals(points)
            y = [names.index(point.x) + (index - (len(series) - 1) / 2) * thickness for point in points]
            arms = error_arms(value, low, high)
            colour = COLOURS[index % len(COLOURS)]
            bars = axes.barh(
                y, value, thickness, xerr=arms if arms.any() else None, color=colour, label=label
            )
            texts = [f"{each:z.1%}" if self.percent else f"{each:z,.4g}" for each in value]
            axes.bar_label(bars, texts, padding=3, size=_LABEL)
        labels = [textwrap.fill(str(name), 22, break_on_hyphens=False) for name in names]
        axes.set_yticks(range(len(names)), labels, size=_LABEL + 0.5)
        axes.invert_yaxis()
        axes.margins(x=0.18)
        axes.grid(axis="y", visible=False)
        axes.grid(axis="x")
        axes.locator_params(axis="x", nbins=5)
        if all(point.fact.value >= 0 for point in self.points):
            axes.set_xlim(left=0)
        if self.percent:
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        if len(series) > 1:
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=_LABEL, borderaxespad=0)
        for x, label in self.marks:
            axes.axvline(x, color=GREY, linestyle=":", linewidth=1, zorder=0)
            axes.text(x, 1.01, label, transform=axes.get_xaxis_transform(), ha="center", size=_LABEL, c=GREY)


@dataclass(frozen=True)
class Columns(Plot):
    """A histogram, or a figure for each seat. A column starts half a unit before its x."""

    step: float = 1
    unit: float = 1

    def _draw(self, axes: Axes) -> None:
        value, low, high = _intervals(self.points)
        x = [point.x + (self.step - self.unit) / 2 for point in self.points]
        arms, thin = error_arms(value, low, high), {"linewidth": 0.8}
        axes.bar(x, value, 0.85 * self.step, yerr=arms, color=COLOURS[0], error_kw=thin)
        self._upright(axes)
        if self.unit < 1:
            axes.locator_params(axis="x", integer=False)
        if (value < 0).any():
            axes.autoscale(axis="y")


def histogram(
    name: str, title: str, xlabel: str, spread: Spread, unit: float = 1, caption: str = ""
) -> Columns:
    """The middle 99% or so of a distribution, with its median and 90th percentile. An outcome is `unit` wide."""
    first, last = spread.reaching(0.0005), spread.reaching(0.995)
    # Spins come in threes, so bins that ignored the set would be ragged; wide ones are a multiple of 3.
    step = 1 if last - first < _MOST_BINS else 3 * ((last - first) // (3 * _MOST_BINS) + 1)
    shares = dict.fromkeys(range(first, last + 1, step), 0.0)
    for outcome, share in spread.shares.items():
        if (start := outcome - (outcome - first) % step) in shares:
            shares[start] += share
    metric = f"{spread.metric}_probability"
    points = [Point(start * unit, spread.run.chance(metric, share)) for start, share in shares.items()]
    marks = {spread.reaching(0.9) * unit: "9 in 10", spread.reaching(0.5) * unit: "median"}
    ylabel = f"Share of {spread.run.game.unit}"
    return Columns(name, title, xlabel, ylabel, points, True, caption, [*marks.items()], step * unit, unit)


def _intervals(points: Sequence[Point]) -> Any:
    """Values, lows and highs. An unbounded end is drawn at the value."""
    value, _, low, high = np.array([point.fact.estimate for point in points], float).T
    return value, np.where(np.isfinite(low), low, value), np.where(np.isfinite(high), high, value)


def _provenance(runs: Sequence[Run]) -> str:
    """The small print: rules, strategies, trials, seed and version. What varies is in the CSV."""

    def few(values: Sequence[str], joint: str) -> str:
        distinct = list(dict.fromkeys(values))
        return joint.join(distinct if len(distinct) <= 5 else [*distinct[:2], "…", distinct[-1]])

    game = runs[0].game
    tables = [run.game.rules for run in runs if run.game.name == game.name]
    rules = " ".join(f"{name}={few([as_text(each[name]) for each in tables], ',')}" for name in game.rules)
    strategies = few([seating(run.strategies) for run in runs], ", ") or "none"
    trials = sorted({run.trials for run in runs if run.trials})
    how = ["exact (no trials, no seed)"] * any(not run.trials for run in runs)
    if trials:
        sizes = " to ".join(dict.fromkeys(f"{n:,}" for n in (trials[0], trials[-1])))
        seed = next(run.seed for run in runs if run.trials)
        how.append(f"{sizes} simulated {game.unit} a run, seed {seed}, with 95% intervals")
    return (
        f"{game.name}: {rules}. Strategies: {strategies}. Method: {' or '.join(how)}. dreidel-sim {VERSION}"
    )
