"""The rules that the designers left open, ranked by how much reading each another way would change."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._core.measurement import Measurement
from .._core.metrics import Metric
from .._core.statistics import Estimate, is_real
from .._output.charts import Bars, Point
from .._output.page import Bullets, Table
from .._output.words import capital
from .._studies.comparing import MATTERS
from .._studies.sides import flips
from .chapter import Parts
from .facts import Fact, fact, level
from .plots import Plot
from .runs import Runs
from .words import as_declared

READINGS_TITLE = "Which readings of the rules matter?"


class Effect(NamedTuple):
    """How much one figure moves. The chart and the sentence both quote `amount`."""

    size: Fact  # for a share, the difference; for an amount, the difference as a share of what it was
    amount: str
    story: str


def _effect(metric: Metric, before: Fact, after: Fact) -> Effect:
    gap = after.less(before).distance_from(0)
    size = gap.scaled(1 if metric.share else 1 / before.value, f"{metric.name}_effect")
    digits = 1 if size.value >= 0.001 else 3
    amount = f"{100 * size.value:.{digits}f}" + (" points" if metric.share else "%")
    verb = "raises" if after.value > before.value else "lowers"
    what = f"the {metric.words}" if before.seat is None else f"the {metric.words} of seat {before.seat}"
    span = f"from {as_declared(before, metric)} to {as_declared(after, metric)} {metric.unit}".strip()
    return Effect(size, amount, f"{verb} {what} by {amount}, {span}")


def _real_effects(base: Measurement, other: Measurement) -> Iterator[Effect]:
    metrics = {metric.name: metric for metric in base.metrics}
    for name, seat in base.estimates:
        metric, before, after = metrics[name], fact(base, name, seat), fact(other, name, seat)
        # An amount that may be near zero, such as net winnings, would move by any percentage at all.
        has_a_size = metric.share or (metric.unit and not metric.by_seat and before.value > 0)
        if has_a_size and is_real(after.less(before).estimate, comparisons=len(base.estimates)):
            yield _effect(metric, before, after)


def largest_effect(base: Measurement, other: Measurement) -> Effect:
    effects = list(_real_effects(base, other))
    if effects:
        return max(effects, key=lambda effect: level(effect.size))
    if base.trials is None and other.trials is None:
        return Effect(Fact(other.run, "effect", None, Estimate.exact(0)), "none", "changes nothing under these rules")
    unseen = Estimate(0, math.nan, 0, math.nan)
    return Effect(Fact(other.run, "effect", None, unseen), "none seen", "changes nothing that this many games can show")


def readings(runs: Runs[Any]) -> Parts:
    game = runs.game
    effects = {}
    for name, reading in flips(game):
        other = game.with_rules(**{name: reading})
        with runs.attempt(other.rule_wording(name)):
            effects[other.rule_wording(name)] = largest_effect(runs.as_played, runs.measure(other))
    ranked = sorted(effects.items(), key=lambda item: -level(item[1].size))
    if ranked:
        wording, largest = ranked[0]
        opening = "The designers' text leaves some rules open, and each was read the other ways in turn."
        if largest.size.value >= MATTERS:
            yield f"{opening} The one to settle first is whether to play with {wording}, which {largest.story}."
        else:
            yield f"{opening} None was found to move any figure by {MATTERS:.0%} or more."
        yield Plot(
            "readings",
            Bars(
                "How much each other reading would change",
                "",
                "Largest change in any figure",
                [Point(capital(wording), effect.size, label=effect.amount) for wording, effect in ranked],
                percent=True,
            ),
            "A share moves by percentage points. An amount moves by a percentage of what it is as played.",
        )
        rows = [(capital(wording), capital(effect.story)) for wording, effect in ranked]
        yield Table(("Other reading", "Its largest effect"), rows)
    assumed = [f"Play with {game.rule_wording(name)}." for name, option in game.options().items() if option.unsettled]
    yield "This report assumes the following."
    yield Bullets([*assumed, *game.assumptions])
