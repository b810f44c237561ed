"""What one simulation or exact solution found, as the toolkit passes it around. Users get it as a `Result`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .._output.errors import unknown
from .._version import VERSION
from .game import Game, describe_rules
from .intervals import wilson
from .metrics import Key, Metric, MetricKey, pace_of
from .options import Scalar
from .statistics import Estimate, Histogram

RUN_COLUMNS = ("strategies", "method", "trials", "seed", "version")
PACE_COLUMN = "pace_seconds"
METRIC_COLUMNS = ("metric", "seat", "value", "stderr", "low", "high")
DISTRIBUTION_COLUMNS = ("metric", "outcome", "probability", "low", "high", "seat")


class Run(NamedTuple):
    """What was measured, and how. `trials` and `seed` are None when it is exact."""

    game: Game
    strategies: tuple[str, ...]
    trials: int | None = None
    seed: int | None = None

    @property
    def method(self) -> str:
        return "exact" if self.trials is None else "simulated"

    def columns(self) -> dict[str, Any]:
        """The columns that identify the run in every CSV file."""
        run = (" | ".join(self.strategies), self.method, self.trials, self.seed, VERSION)
        return {"game": self.game.name, **self.game.rules, **dict(zip(RUN_COLUMNS, run, strict=True))}


@dataclass(frozen=True, kw_only=True)
class Measurement:
    game: Game
    strategies: tuple[str, ...]
    trials: int | None
    seed: int | None
    estimates: Mapping[Key, Estimate]
    outcomes: Mapping[Key, Mapping[int, float]]  # counts when simulated, probabilities when exact
    notes: tuple[str, ...] = ()
    details: Mapping[str, Scalar] = field(default_factory=dict)
    asked: tuple[Metric, ...] = ()  # the metrics that were asked for by name, which may be derived ones

    @property
    def metrics(self) -> list[Metric]:
        """The metrics that it has figures for, in their order."""
        known = {metric.name: metric for metric in (*self.game.metrics(), *self.asked)}
        names = dict.fromkeys(name for name, _ in self.estimates)
        return [known[name] for name in names]

    def only(self, keys: Sequence[MetricKey]) -> "Measurement":
        """Just these figures, in this order, and the distributions that they come from."""
        estimates = {key: each for wanted in keys for key, each in self.estimates.items() if wanted.covers(key)}
        sources = {metric.name: metric.source.name for metric in self.metrics}
        needed = {(sources[name], seat) for name, seat in estimates}
        outcomes = {key: counts for key, counts in self.outcomes.items() if key in needed}
        return replace(self, estimates=estimates, outcomes=outcomes)

    def histogram(self, metric: str, seat: int | None = None) -> Histogram:
        """The outcomes of a metric that has a distribution."""
        counts = self.outcomes[metric, seat]
        floor = 0 if min(counts, default=0) >= 0 else -math.inf
        return Histogram(counts, floor, exact=self.trials is None)

    @property
    def run(self) -> Run:
        return Run(self.game, self.strategies, self.trials, self.seed)

    @property
    def rules(self) -> dict[str, Scalar]:
        return self.game.rules

    def columns(self) -> dict[str, Any]:
        """The columns that identify the run, and the pace if any figure is in minutes."""
        columns = self.run.columns()
        pace = pace_of(self.asked)
        if pace is not None:
            columns.setdefault(PACE_COLUMN, pace)
        return columns

    def estimate(self, metric: str, seat: int | None = None) -> Estimate:
        if (metric, seat) not in self.estimates:
            raise unknown("metric and seat", MetricKey(metric, seat), (str(MetricKey(*key)) for key in self.estimates))
        return self.estimates[metric, seat]

    def metric_rows(self) -> list[dict[str, Any]]:
        return [dict(zip(METRIC_COLUMNS, (*key, *each), strict=True)) for key, each in self.estimates.items()]

    def tidy_rows(self) -> list[dict[str, Any]]:
        """The metric rows, each led by the columns of the run."""
        columns = self.columns()
        return [columns | row for row in self.metric_rows()]

    def distribution_rows(self) -> list[dict[str, Any]]:
        rows = []
        for (metric, seat), weights in self.outcomes.items():
            for outcome in sorted(weights):
                chance = min(1.0, weights[outcome] / (self.trials or 1))  # an exact one can pass 1 by rounding
                interval = wilson(chance, self.trials) if self.trials else (chance, chance)
                rows.append(dict(zip(DISTRIBUTION_COLUMNS, (metric, outcome, chance, *interval, seat), strict=True)))
        return rows

    def heading(self) -> list[str]:
        """What was measured, and how, in words."""
        how = f"{self.trials:,} simulated {self.game.unit}, seed {self.seed}" if self.trials else "exact"
        lines = [f"{self.game.title}: {how}, dreidel-sim {VERSION}", f"Rules: {describe_rules(self.game)}"]
        if self.strategies:
            lines.append(f"Strategies: {' | '.join(self.strategies)}")
        return lines
