"""The rules that the designers left open, ranked by how much reading each another way would change."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.measurement import Measurement
from .._core.metrics import Metric
from .._core.statistics import is_real
from .._output.page import Bullets, Folded, Table
from .._output.words import capital
from .._studies.comparing import MATTERS
from .._studies.sides import flips
from .chapter import Parts, question
from .facts import Fact, fact
from .runs import Runs
from .words import as_declared

READINGS_TITLE = "Which readings of the rules matter?"


class Effect(NamedTuple):
    """How one figure moves."""

    metric: Metric
    before: Fact
    after: Fact

    @property
    def size(self) -> float:
        """For a share, the difference. For an amount, the difference as a share of what it was."""
        return round(abs(self.after.value - self.before.value) / (1 if self.metric.share else self.before.value), 10)


class Reading(NamedTuple):
    wording: str
    largest: Effect | None  # None if no figure was seen to move


def _real_effects(base: Measurement, other: Measurement) -> Iterator[Effect]:
    metrics = {metric.name: metric for metric in base.metrics}
    for name, seat in base.estimates:
        metric, before, after = metrics[name], fact(base, name, seat), fact(other, name, seat)
        # An amount that may be near zero, such as net winnings, would move by any percentage at all.
        has_a_size = metric.share or (metric.unit and not metric.by_seat and before.value > 0)
        if has_a_size and is_real(after.less(before).estimate, comparisons=len(base.estimates)):
            yield Effect(metric, before, after)


def _measure(runs: Runs[Any]) -> tuple[Game, list[Reading]]:
    """Each other reading, with the one that changes most first."""
    found = []
    for name, reading in flips(runs.game):
        other = runs.game.with_rules(**{name: reading})
        with runs.attempt(other.rule_wording(name)):
            effects = _real_effects(runs.as_played, runs.measure(other))
            found.append(Reading(other.rule_wording(name), max(effects, key=lambda each: each.size, default=None)))
    return runs.game, sorted(found, key=lambda each: -each.largest.size if each.largest else 0)


def _in_words(effect: Effect | None) -> str:
    if effect is None:
        return "none seen"
    metric, before, after = effect
    amount = f"{100 * effect.size:.{1 if effect.size >= 0.001 else 3}f}" + (" points" if metric.share else "%")
    verb = "raises" if after.value > before.value else "lowers"
    what = f"the {metric.words}" if before.seat is None else f"the {metric.words} of seat {before.seat}"
    return f"{verb} {what} by {amount}, from {as_declared(before, metric)} to {as_declared(after, metric)}"


def _tell(found: tuple[Game, list[Reading]]) -> Parts:
    game, ranked = found
    if ranked:
        wording, largest = ranked[0]
        opening = "The designers' text leaves some rules open."
        if largest and largest.size >= MATTERS:
            yield f"{opening} Decide first whether to play with {wording}, which {_in_words(largest)}."
        else:
            yield f"{opening} No other reading was found to move any figure by {MATTERS:.0%} or more."
        rows = [(capital(wording), capital(_in_words(largest))) for wording, largest in ranked]
        yield Folded("Every other reading", [Table(("Reading", "Its largest effect"), rows)])
    assumed = [f"Play with {game.rule_wording(name)}." for name, option in game.options().items() if option.unsettled]
    yield Folded("What this report assumes", [Bullets([*assumed, *game.assumptions])])


readings = question(_measure, _tell)
