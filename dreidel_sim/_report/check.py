"""The closing check: the simulator and the solver share no results, so their agreement is evidence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .._core.measurement import Measurement
from .._core.statistics import ROUNDING
from .._output.page import Block, Folded, Line, Table
from .._output.tables import csv_bytes
from .._output.words import capital, many
from .chapter import Attachment, Checked, Parts
from .facts import Fact, fact
from .words import number

CHECK_TITLE = "Can these numbers be trusted?"
_ALARM = 2.3  # margins, or 4.5 standard errors: chance does that to one figure in 150,000
_SHOWN = 3  # figures of each run in its table; the CSV file has them all


class Pair(NamedTuple):
    words: str
    simulated: Fact
    exact: Fact

    @property
    def miss(self) -> float:
        """How far off the simulation is, in arms of its own interval."""
        value, _, low, high = self.simulated.estimate
        arm = high - value if self.exact.value > value else value - low
        return abs(self.exact.value - value) / (arm + ROUNDING)


def _pairs(simulated: Measurement, exact: Measurement) -> list[Pair]:
    """Every figure but those that are unknown, or zero both ways."""
    words = {metric.name: metric.words for metric in simulated.metrics}
    pairs = []
    for name, seat in simulated.estimates:
        label = words[name] if seat is None else f"{words[name]}, seat {seat}"
        pair = Pair(capital(label), fact(simulated, name, seat), fact(exact, name, seat))
        values = pair.simulated.value, pair.exact.value
        if any(values) and all(map(math.isfinite, values)):
            pairs.append(pair)
    return pairs


def check(checked: Sequence[Checked]) -> Parts:
    compared = [(each, _pairs(each.simulated, each.exact) if each.exact else []) for each in checked]
    pairs = [pair for _, some in compared for pair in some]
    if pairs:
        agree = all(pair.miss <= _ALARM for pair in pairs)
        if not agree:
            yield Line("Check", "Failed", "Simulated and exact figures disagree, so do not rely on this report.", "bad")
        outcome = "They agree" if agree else "They DISAGREE by more than chance explains"
        inside = sum(pair.miss <= 1 for pair in pairs)
        yield (
            f"Where it is quick, simulated figures were also worked out exactly, by a separate method. {outcome}: "
            f"of {many(len(pairs), 'figure')}, {inside} have the exact value inside their 95% interval. "
            "About 19 in 20 should, and related figures tend to miss together."
        )
        rows = [pair.simulated.row() | {"exact_value": pair.exact.value} for pair in pairs]
        yield Attachment("_exact.csv", csv_bytes(rows))
    else:
        yield "No exact answer is within quick reach, so the simulated figures were not checked against one."
    yield Folded("Each main simulation", [_shown(each, some) for each, some in compared])


def _shown(checked: Checked, pairs: Sequence[Pair]) -> Block:
    run = checked.simulated
    caption = f"{run.game.title}: {run.trials:,} {run.game.unit}. {checked.players}".strip()
    varied = [pair for pair in pairs if pair.simulated.seat in (None, 1) and pair.simulated.estimate.stderr > 0]
    rows = [(pair.words, number(pair.simulated, 4), number(pair.exact, 4)) for pair in varied[:_SHOWN]]
    if rows:
        return Table(("Figure", "Simulated", "Exact"), rows, caption)
    return caption if checked.exact else f"{caption} No exact answer is within quick reach."
