"""What a designer wants of a figure: a bound that it must keep, or a target that it should come near."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.measurement import Measurement
from .._core.metrics import MetricKey
from .._core.options import Number
from .._core.requests import find_metric, read_figure, read_goals
from .._core.settings import MAX_TRIALS, Goals, one_or_many
from .._core.statistics import ROUNDING, Estimate
from .._output.errors import InputError
from .._output.interface import either
from .._output.words import as_text

_REQUIREMENT = re.compile(r"(?P<figure>[^<>=≤≥]*)(?P<bound>.*)", re.DOTALL)


class Span(NamedTuple):
    """A distance, and the least and most that a figure's interval allows it to be."""

    low: float
    value: float
    high: float


ENDLESS = Span(math.inf, math.inf, math.inf)  # for a figure that is undefined


class Bound(NamedTuple):
    """The values that a figure may take. A simulated figure keeps it only if its whole interval does."""

    least: float = -math.inf
    most: float = math.inf

    def __str__(self) -> str:
        if math.isinf(self.least):
            return f"at most {self.most:g}"
        if math.isinf(self.most):
            return f"at least {self.least:g}"
        return f"{self.least:g}" if self.least == self.most else f"{self.least:g} to {self.most:g}"

    def _outside(self, lowest: float, highest: float) -> float:
        """How far the nearest value from `lowest` to `highest` lies outside."""
        distance = 0.0
        if highest < self.least:
            distance = self.least - highest
        elif lowest > self.most:
            distance = lowest - self.most
        return distance if distance > ROUNDING else 0.0

    def excess(self, estimate: Estimate) -> Span:
        """How far a figure lies outside. It fails if `low` is above 0, and holds if `high` is 0."""
        value, _, low, high = estimate
        if math.isnan(value):
            return ENDLESS
        farthest = max(self._outside(low, low), self._outside(high, high))
        return Span(self._outside(low, high), self._outside(value, value), farthest)

    def nearer_end(self, value: float) -> float:
        return self.least if value - self.least < self.most - value else self.most

    def slack(self, value: float) -> float:
        """How far inside a value lies: 1 in the middle of a range, 0 at an end, and less outside."""
        end = self.nearer_end(value)
        half_width = (self.most - self.least) / 2
        unit = half_width if 0 < half_width < math.inf else abs(end) or 1
        return min(value - self.least, self.most - value) / unit

    def fault(self, estimate: Estimate) -> str:
        """Which end a figure is past, as "above the max of 0.03"."""
        if estimate.value < self.least:
            return f"below the min of {self.least:g}"
        return f"above the max of {self.most:g}"

    def doubt(self, estimate: Estimate, metric: str, trials: int, game: Game) -> str:
        """What would settle a figure whose interval reaches to both sides of an end."""
        if any(each.method for each in game.metrics() if each.name == metric):  # it has trials of its own
            return f"a finer precision for {metric} may settle it"
        unit = game.unit
        end = self.nearer_end(estimate.value)
        distance = abs(estimate.value - end)
        arm = estimate.high - estimate.value if estimate.value < end else estimate.value - estimate.low
        # An interval narrows as the root of the trials. Twice what would just reach gives four chances in five.
        needed = 2 * trials * max(1, arm / distance) ** 2 if distance else math.inf
        if math.isinf(arm):
            return f"more {unit} would settle it"
        if needed > MAX_TRIALS:
            return f"it is so near {end:g} that more {unit} may never settle it, though an exact method would"
        return f"about {float(f'{needed:.2g}'):,.0f} {unit} would settle it"


class Goal(NamedTuple):
    """A requirement, or a target, whose bound is a single value."""

    figure: MetricKey
    bound: Bound

    def keys(self, result: Measurement) -> list[MetricKey]:
        """The figures that it speaks of. With no seat it means the table's, or else every seat's."""
        if self.figure in result.estimates:
            return [self.figure]
        return [MetricKey(*key) for key in result.estimates if self.figure.covers(key)]

    def distance(self, result: Measurement) -> Span:
        """That of its worst seat. An end beyond ±1 is the unit of the distance from it, so that goals weigh alike."""
        spans = []
        for key in self.keys(result):
            estimate = result.estimates[key]
            unit = max(1, abs(self.bound.nearer_end(estimate.value)))
            excess = self.bound.excess(estimate)
            spans.append(excess if excess == ENDLESS else Span(*(each / unit for each in excess)))
        return worst(spans) if spans else ENDLESS

    def worst_figure(self, results: Sequence[Measurement]) -> tuple[Measurement, MetricKey] | None:
        """The result and the figure that are furthest from meeting it."""

        def badness(found: tuple[Measurement, MetricKey]) -> tuple[float, bool, float]:
            result, key = found
            estimate = result.estimates[key]
            excess = self.bound.excess(estimate)
            return round(excess.value, 9), excess.high > 0, -round(self.bound.slack(estimate.value), 9)

        return max(((result, key) for result in results for key in self.keys(result)), key=badness, default=None)


def worst(spans: Iterable[Span]) -> Span:
    return Span(*map(max, zip(*spans, strict=True)))


def overall_distance(goals: Sequence[Goal], result: Measurement) -> Span:
    """The root mean square of the distances from the goals, each counted once."""
    if not goals:
        return Span(0, 0, 0)
    spans = [goal.distance(result) for goal in goals]
    return Span(*(math.hypot(*column) / math.sqrt(len(goals)) for column in zip(*spans, strict=True)))


def read_targets(game: Game, targets: Goals | None) -> list[Goal]:
    values = read_goals(game, "target", targets, Number())
    return [Goal(figure, Bound(value, value)) for figure, value in values.items()]


def read_requirements(game: Game, require: Goals | None) -> list[Goal]:
    """From texts such as "seat_gap<=0.03", or from a mapping such as {"seat_gap": "<=0.03", "minutes": (10, 15)}."""
    goals = []
    for name, given in _requirement_pairs(require):
        figure = read_figure(game, name)
        goals.append(Goal(figure, _read_bound(figure, given, find_metric(game, figure.metric).share)))
    return goals


def _forms() -> str:
    examples = 'as in "seat_gap<=0.03", "win_share>=0.2" or "minutes=10..15"'
    return either(f"{examples}. In a shell, < and > need the quotes", examples)


def _requirement_pairs(require: Goals | None) -> Iterator[tuple[str, Any]]:
    if isinstance(require, Mapping):
        yield from require.items()
        return
    for text in one_or_many(require):
        parts = _REQUIREMENT.fullmatch(str(text))
        if not parts or not parts["figure"].strip() or not parts["bound"]:
            raise InputError(f"'{text}' is no requirement. Give a metric and its bound, {_forms()}.")
        yield parts["figure"], parts["bound"]


def _ends(given: object) -> tuple[Any, Any] | None:
    """The least and the most as they were typed, with None for an open end."""
    if isinstance(given, list | tuple):
        return (given[0], given[1]) if len(given) == 2 else None
    text = str(given).replace("≤", "<=").replace("≥", ">=").strip().removeprefix("=").strip()
    if text.startswith("<="):
        return None, text.removeprefix("<=")
    if text.startswith(">="):
        return text.removeprefix(">="), None
    least, dots, most = text.partition("..")
    return (least, most) if dots and not most.startswith(".") else None


def _read_bound(figure: MetricKey, given: object, is_share: bool) -> Bound:
    ends = _ends(given)
    if ends is None or ends == (None, None):
        raise InputError(f"The requirement on {figure} takes <=, >= or a range, not '{as_text(given)}': {_forms()}.")
    least = -math.inf if ends[0] is None else _read_end(figure, ends[0], is_share)
    most = math.inf if ends[1] is None else _read_end(figure, ends[1], is_share)
    if least > most:
        raise InputError(f"The range for {figure} runs downwards: write {most:g}..{least:g}.")
    return Bound(least, most)


def _read_end(figure: MetricKey, given: object, is_share: bool) -> float:
    text, what = str(given).strip(), f"A bound on {figure}"
    if is_share and text.endswith("%"):
        return float(Number().check(what, text.removesuffix("%"))) / 100
    end: float = Number().check(what, text)
    if is_share and end > 1:
        raise InputError(f"{figure} is a share, from 0 to 1. If {end:g} means {end:g}%, give {end / 100:g}.")
    return end
