"""The chart of one result: a panel for each figure by seat, each distribution, and the table's other figures."""

from collections.abc import Mapping
from itertools import accumulate

from .._output.charts import Chart, Columns, Mark, Number, Point
from .._output.tables import rounded, with_interval
from .._output.words import capital
from .measurement import Measurement
from .metrics import SEAT_GAP, Metric
from .statistics import Estimate, Rate

_TAIL = 0.001  # a distribution's long thin tails are left off the picture
_MOST_COLUMNS = 50


def result_chart(result: Measurement) -> Chart:
    metrics = [metric for metric in result.metrics if _is_worth_drawing(result, metric)] or result.metrics
    return Chart([_panel(result, metric) for metric in metrics], footer=result.heading())


def binned(outcomes: Mapping[int, float], trials: int | None, spacing: int = 1) -> tuple[int, dict[int, Estimate]]:
    """How many outcomes a column holds, and each column's share by its first outcome.

    Outcomes that cluster on multiples of `spacing` get columns of such a width, which would be ragged otherwise.
    """
    values = sorted(outcomes)
    reached = list(accumulate(outcomes[value] for value in values))
    first, last = (
        next(value for value, so_far in zip(values, reached, strict=True) if so_far >= share * reached[-1])
        for share in (_TAIL, 1 - _TAIL)
    )
    step = spacing * ((last - first) // (spacing * _MOST_COLUMNS) + 1)
    columns = dict.fromkeys(range(first, last + 1, step), 0.0)
    for outcome, weight in outcomes.items():
        start = outcome - (outcome - first) % step
        if start in columns:
            columns[start] += weight
    if trials is None:
        return step, {start: Estimate.exact(chance) for start, chance in columns.items()}
    return step, {start: Rate(round(count), trials).estimate() for start, count in columns.items()}


def _by_seat(result: Measurement, metric: Metric) -> list[Point]:
    return [Point(seat, each) for (name, seat), each in result.estimates.items() if name == metric.name and seat]


def _is_worth_drawing(result: Measurement, metric: Metric) -> bool:
    """A row of empty columns is drawn only if it was asked for."""
    return (
        not metric.by_seat or metric in result.asked or any(abs(y.value) > 0 for _, y, *_ in _by_seat(result, metric))
    )


def _panel(result: Measurement, metric: Metric) -> Columns | Number:
    title = capital(metric.title or metric.help or metric.words)
    if metric.by_seat:
        shares_wins = metric.name == "win_share" and SEAT_GAP in result.game.metrics()
        marks = [Mark("an even share", 1 / result.game.seats)] if shares_wins else []
        return Columns(title, "Seat", capital(metric.unit), _by_seat(result, metric), percent=metric.share, marks=marks)
    if result.outcomes.get((metric.source.name, None)):
        return _distribution(title, result, metric)
    return _number(title, result.estimate(metric.name), metric)


def _distribution(title: str, result: Measurement, metric: Metric) -> Columns:
    """The outcomes that a figure comes from, with a line at the figure: their mean, or a percentile."""
    unit = metric.derivation.factor if metric.derivation else 1
    step, shares = binned(result.outcomes[metric.source.name, None], result.trials)
    estimate, marks = result.estimate(metric.name), []
    if estimate.value <= 2 * abs(max(shares) + step) * unit:  # a rare jackpot can put the mean far off the picture
        marks = [Mark(f"{'' if metric.percent else 'mean '}{with_interval(estimate)}", estimate.value)]
    xlabel, ylabel = capital(metric.unit or metric.source.words), f"Share of {result.game.unit}"
    points = [Point(start * unit, share) for start, share in shares.items()]
    return Columns(title, xlabel, ylabel, points, percent=True, x_marks=marks, step=step * unit, unit=unit)


def _number(title: str, estimate: Estimate, metric: Metric) -> Number:
    value, interval = rounded(estimate.scaled(100) if metric.share else estimate)
    sign = "%" if metric.share and interval else ""
    if interval == "exact":
        value = f"{float(value):.4g}" if metric.share else f"{float(value):.6g}"
    elif interval:
        interval = f"95% interval: {interval}{sign}"
    return Number(title, value + sign, interval)
