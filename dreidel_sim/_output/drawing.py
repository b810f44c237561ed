"""The one place that draws a chart. It loads matplotlib, which is slow, so import it late."""

import io
import math
import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.ticker import MaxNLocator

from .charts import Bars, Chart, Columns, Dots, HeatMap, Lines, Mark, Number, Panel, Point, by_series
from .figures import GREY, ShownFigure, style

# Okabe and Ito's palette for colour-blind readers, less the yellow that is faint on white.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_DASHES = ("-", "--", ":", "-.")
_SMALL = 9  # points
_MOST_PANELS = 24
_MOST_ROWS = 40
_MOST_TICKS = 12
_MOST_WRITTEN = 8  # rows or columns of a heat map that has its figures written in


def draw(chart: Chart) -> Figure:
    panels = chart.panels[:_MOST_PANELS]
    columns = min(chart.columns, 2 if len(panels) == 4 else len(panels))
    width = 5.8 if columns == 1 else 5.0 * columns  # inches: narrow, so that the labels stay legible on a phone
    heights = [max(map(_height, panels[start : start + columns])) for start in range(0, len(panels), columns)]
    title = textwrap.wrap(chart.title, int(width * 9.6))
    footer = [line for text in chart.footer for line in textwrap.wrap(text, int(width * 16))]
    with style():
        height = sum(heights) + 0.25 * len(title) + 0.14 * len(footer)
        figure = ShownFigure(figsize=(width, height), layout="constrained")
        FigureCanvasAgg(figure)
        if footer:
            figure.supxlabel("\n".join(footer), x=0.01, ha="left", fontsize=7.5, color=GREY)
        if title:
            figure.suptitle("\n".join(title), x=0.01, ha="left", fontsize=10 + columns, fontweight="bold")
        grid = figure.add_gridspec(len(heights), columns, height_ratios=[each - 0.8 for each in heights])
        scales: dict[tuple[type, str], list[Axis]] = {}
        for index, panel in enumerate(panels):
            axes = figure.add_subplot(grid[index])
            axes.set_title(textwrap.fill(panel.title, 34 if isinstance(panel, Bars | Dots) else 42))
            if isinstance(panel, Number):
                _number(axes, panel)
            elif isinstance(panel, HeatMap):
                _heat_map(axes, panel)
            else:
                axis = _on_a_scale(axes, panel)
                scales.setdefault((type(panel), panel.scale or str(index)), []).append(axis)
        for same in scales.values():
            ends = [end for axis in same for end in axis.get_view_interval()]
            for axis in same:
                axis.set_view_interval(min(ends), max(ends))
    return figure


def with_and_without_footer(chart: Chart) -> tuple[bytes, bytes]:
    """Two PNG files from one drawing. A page shows the second, and folds the small print away."""
    with style():
        figure = draw(chart)
        canvas: Any = figure.canvas
        canvas.draw()  # once, where `savefig` would lay the chart out by drawing it twice
        pixels = np.asarray(canvas.buffer_rgba())
        footer_height = math.ceil(figure.texts[0].get_window_extent().y1) + 2
        return _encoded(pixels), _encoded(pixels[:-footer_height])


def _encoded(pixels: Any) -> bytes:
    buffer = io.BytesIO()
    no_software: Any = {"Software": None}
    imsave(buffer, pixels, format="png", dpi=130, metadata=no_software, pil_kwargs={"compress_level": 3})
    return buffer.getvalue()


def _height(panel: Panel | Number) -> float:
    """In inches, with its labels and its key."""
    if isinstance(panel, Number):
        return 2.0
    if isinstance(panel, Bars | Dots):
        names = panel.places[:_MOST_ROWS]
        lines = max((len(_wrapped(name).splitlines()) for name in names), default=1)
        has_key = len(panel.series) > 1 or panel.marks or (isinstance(panel, Dots) and panel.span)
        return (1.3 if has_key else 1.0) + len(names) * max(0.1 + 0.24 * len(panel.series), 0.19 * lines)
    return 3.6 + 0.2 * len(panel.picks) if isinstance(panel, Lines) else 3.2


def _on_a_scale(axes: Axes, panel: Panel) -> Axis:
    """Draw a panel that has its figures along one axis, and return that axis."""
    level = isinstance(panel, Bars | Dots)
    match panel:
        case Lines():
            _lines(axes, panel)
        case Columns():
            _columns(axes, panel)
        case Bars():
            _bars(axes, panel)
        case Dots():
            _dots(axes, panel)
    places, figures = (axes.yaxis, axes.xaxis) if level else (axes.xaxis, axes.yaxis)
    places.set_label_text(textwrap.fill(panel.xlabel, 50))
    _label_scale(figures, panel, 46 if level else 32)
    figures.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    figures.grid(True)
    if panel.from_zero:
        (axes.axvline if level else axes.axhline)(0, color=GREY, linewidth=0.8).set_zorder(1)
    _marks(axes, panel.marks, level)
    sides = ("left",) if len(panel.x_marks) == 1 else ("right", "left")  # back to back, they cannot collide
    for mark, side in zip(panel.x_marks, sides, strict=False):
        axes.axvline(mark.at, color=GREY, linestyle=":", linewidth=1.2)
        above = axes.get_xaxis_transform()
        axes.text(mark.at, 1, f" {mark.label} ", transform=above, ha=side, va="top", size=_SMALL, color=GREY)
    _key(axes, panel.series_title)
    return figures


def _lines(axes: Axes, panel: Lines) -> None:
    names, series = panel.places, panel.series
    is_named = any(isinstance(name, str) for name in names)

    def places(points: Sequence[Point]) -> Any:
        return np.array([names.index(point.x) if is_named else point.x for point in points], float)

    def plot(points: Sequence[Point], pattern: str, **look: Any) -> None:
        axes.plot(places(points), _figures(points)[0], pattern, label=textwrap.fill(points[0].series, 62), **look)

    for index, (name, points) in enumerate(series.items()):
        values, lows, highs = _figures(points)
        colour, lap = _colour(index), index // len(_COLOURS)  # shapes change once the colours run out
        if is_named:  # a line would suggest values between the named ones
            shifted = places(points) + 0.5 * _offset(index, len(series))
            look: dict[str, Any] = {"fmt": "s" if lap else "o", "color": colour, "label": textwrap.fill(name, 62)}
            axes.errorbar(shifted, values, _arms(points), capsize=2, **look)
        else:
            pattern = _DASHES[lap % len(_DASHES)] + ("o" if len(points) <= 25 else "")
            plot(points, pattern, color=colour, markersize=3.5, zorder=2 - index / 1000)  # the first lies on top
            axes.fill_between(places(points), lows, highs, color=colour, alpha=0.2, linewidth=0)
    for points in by_series(panel.guides).values():
        plot(points, ":", color="black")
    for index, pick in enumerate(panel.picks):
        plot([pick], "osD^"[index % 4], markersize=8, color=_colour(len(series) + index), markeredgecolor="white")
    if is_named:
        _name_ticks(axes.xaxis, names, slant=True)
        axes.set_xlim(-0.5, len(names) - 0.5)
    else:
        _number_ticks(axes, names)


def _columns(axes: Axes, panel: Columns) -> None:
    middles = np.array([point.x for point in panel.points], float) + (panel.step - panel.unit) / 2
    values, arms = _figures(panel.points)[0], _arms(panel.points)
    axes.bar(middles, values, 0.85 * panel.step, yerr=arms, color=_COLOURS[0], error_kw={"linewidth": 0.8})
    axes.margins(y=0.15)
    _number_ticks(axes, panel.places)


def _bars(axes: Axes, panel: Bars) -> None:
    names, series = panel.places, panel.series
    largest = max(abs(point.y.value) for point in panel.points)
    for index, (name, points) in enumerate(series.items()):
        rows = [names.index(point.x) + 0.76 * _offset(index, len(series)) for point in points]
        look: dict[str, Any] = {"xerr": _arms(points), "color": _colour(index), "label": name}
        bars = axes.barh(rows, _figures(points)[0], 0.76 / len(series), **look)
        labels = [_written(point.y.value, largest, panel.percent) for point in points]
        axes.bar_label(bars, labels, padding=3, size=_SMALL)
    axes.margins(x=0.25)
    if not any(point.y.low or point.y.high for point in panel.points):
        axes.set_xlim(0, 1)
    _name_rows(axes, names)


def _dots(axes: Axes, panel: Dots) -> None:
    points = panel.points[:_MOST_ROWS]
    values, lows, highs = _figures(points)
    rows = range(len(points))
    axes.use_sticky_edges = False
    axes.barh(rows, highs - lows, 0.5, lows, color=_COLOURS[5], edgecolor=_COLOURS[5], label=panel.span)
    axes.plot(values, rows, "o", color="black", label="observed" if panel.span else "")
    _name_rows(axes, [point.x for point in points])


def _heat_map(axes: Axes, panel: HeatMap) -> None:
    values, lows, highs = np.stack([_figures(row) for row in panel.series.values()], axis=1)
    image = axes.imshow(values, aspect="auto", cmap="cividis")
    bar = axes.figure.colorbar(image)
    _label_scale(bar.ax.yaxis, panel, 32)
    margin = np.nan_to_num(highs - lows).max() / 2
    if margin:
        shown = f"{100 * margin:.2g} points" if panel.percent else f"{margin:.2g}"
        bar.set_label(f"{panel.ylabel} (± {shown} at most)".strip())
    if max(values.shape) <= _MOST_WRITTEN:
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                text = _written(value, np.nanmax(abs(values)), panel.percent)
                colour = "black" if value > (np.nanmin(values) + np.nanmax(values)) / 2 else "white"
                axes.text(column, row, text, ha="center", va="center", fontsize=8, color=colour)
    for mark in panel.marks:
        least, most = _ends(mark)
        rows, columns = np.nonzero((lows >= least) & (highs <= most))
        axes.scatter(columns, rows + 0.3, s=10, color="white", edgecolors="black", linewidths=0.5, label=mark.label)
    axes.set(xlabel=panel.xlabel, ylabel=panel.series_title)
    _name_ticks(axes.xaxis, panel.places, slant=True)
    _name_ticks(axes.yaxis, list(panel.series))
    _key(axes, "")


def _number(axes: Axes, number: Number) -> None:
    axes.text(0.5, 0.55, number.text, ha="center", fontsize=22, color=_COLOURS[0])
    axes.text(0.5, 0.42, number.note, ha="center", va="top", fontsize=_SMALL, color=GREY)
    axes.set_axis_off()


def _marks(axes: Axes, marks: Sequence[Mark], level: bool) -> None:
    """A broken line at each end, and a tint between. The scale widens to show them, so draw the figures first."""
    line, tint = (axes.axvline, axes.axvspan) if level else (axes.axhline, axes.axhspan)
    limits, set_limits = (axes.get_xlim, axes.set_xlim) if level else (axes.get_ylim, axes.set_ylim)
    ends = [end for mark in marks for end in _ends(mark) if math.isfinite(end)]
    if not ends:
        return
    low, high = limits()
    margin = 0.08 * (max(high, *ends) - min(low, *ends))
    low, high = min(low, min(ends) - margin), max(high, max(ends) + margin)
    for mark, dashes in zip(marks, cycle(_DASHES[1:])):
        least, most = _ends(mark)
        lines = [line(end, color=GREY, linestyle=dashes, linewidth=1.2) for end in {least, most} if math.isfinite(end)]
        lines[0].set_label(mark.label)
        if least < most:
            tint(max(low, least), min(high, most), color="#E3F1E8", linewidth=0, zorder=0)
    set_limits(low, high)


def _key(axes: Axes, title: str) -> None:
    """Under the panel, where it can cover nothing."""
    handles, labels = axes.get_legend_handles_labels()
    if not labels:
        return
    columns = max(1, min(4, 60 // (max(map(len, labels)) + 6)))
    below = axes.xaxis.get_tightbbox() or axes.bbox
    gap_in_letters = (axes.bbox.y0 - below.y0) * 72 / axes.figure.dpi / _SMALL
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": gap_in_letters}
    axes.legend(handles, labels, title=title or None, ncols=columns, columnspacing=1.2, **place)


def _label_scale(axis: Axis, panel: Panel, letters: int) -> None:
    axis.set_label_text(textwrap.fill(panel.ylabel, letters))
    if panel.percent:
        axis.set_major_formatter(_percent)


def _number_ticks(axes: Axes, places: Sequence[float | str]) -> None:
    whole = all(float(place).is_integer() for place in places)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))


def _name_ticks(axis: Axis, names: Sequence[object], slant: bool = False) -> None:
    step = math.ceil(len(names) / _MOST_TICKS)
    labels = [name if len(name) <= 28 else f"…{name[-27:]}" for name in map(str, names[::step])]
    look: dict[str, Any] = {"rotation": 35, "ha": "right"} if slant and sum(map(len, labels)) > 45 else {}
    axis.set_ticks(range(0, len(names), step), labels, fontsize=8.5, **look)


def _name_rows(axes: Axes, names: Sequence[object]) -> None:
    axes.set_yticks(range(len(names)), map(_wrapped, names), size=_SMALL + 0.5)
    axes.set_ylim(len(names) - 0.45, -0.55)


def _figures(points: Sequence[Point]) -> Any:
    """Values, lows and highs, with NaN for what is unbounded. Unrounded, the dust in exact figures would show."""
    table = np.array([(point.y.value, point.y.low, point.y.high) for point in points], float).reshape(-1, 3)
    return np.where(np.isfinite(table), table.round(10), np.nan).T


def _arms(points: Sequence[Point]) -> Any:
    """Intervals in the form that error bars take, or None if there are none to draw."""
    values, lows, highs = _figures(points)
    arms = np.nan_to_num([values - lows, highs - values]).clip(0)
    return arms if arms.any() else None


def _ends(mark: Mark) -> tuple[float, float]:
    return mark.at, mark.at if mark.up_to is None else mark.up_to


def _offset(index: int, count: int) -> float:
    """Where one of several series stands beside the others, between -0.5 and 0.5."""
    return (index - (count - 1) / 2) / count


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _written(value: float, largest: float, percent: bool) -> str:
    if percent:
        return f"{value:z.1%}"
    if not 0.1 <= largest < 1e9:
        return f"{value:z.3g}"
    digits = sum(largest < size for size in (1, 20, 200))
    return f"{value:z,.{digits}f}"


def _percent(share: float, _place: float) -> str:
    return f"{round(100 * share, 8):zg}%"


def _wrapped(name: object) -> str:
    return textwrap.fill(str(name), 28, break_on_hyphens=False, max_lines=5)
