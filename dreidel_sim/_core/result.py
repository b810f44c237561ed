"""The result of one simulation or exact solution."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import unknown
from .files import PathLike, write_files
from .game import Game, Key
from .options import Scalar, as_text
from .settings import Figure
from .statistics import Estimate, wilson
from .tables import aligned, csv_bytes, csv_text, data_frame, html_table, json_text, rounded
from .version import VERSION

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd

RUN_COLUMNS = ("strategies", "method", "trials", "seed", "version")
METRIC_COLUMNS = ("metric", "seat", "value", "stderr", "low", "high")
DISTRIBUTION_COLUMNS = ("metric", "outcome", "probability", "low", "high", "seat")


def describe_rules(game: Game, names: Iterable[str] = ()) -> str:
    """The rules named, or else all, with ◆ on the readings that the designers left open."""
    options, values = game.options(), game.rules
    rules = (f"{name}={as_text(values[name])}{'◆' * options[name].unsettled}" for name in names or values)
    return " ".join(rules) or "none"


def file_stem(game: Game) -> str:
    return re.sub(r"[^\w-]", "_", game.name.rpartition(":")[2])


@dataclass(frozen=True, repr=False, kw_only=True)
class Result:
    """Every metric of one game under one set of strategies. `trials` and `seed` are None when it is exact."""

    game: Game
    strategies: tuple[str, ...]
    trials: int | None
    seed: int | None
    notes: tuple[str, ...]
    details: Mapping[str, Scalar]
    version: str = VERSION
    _estimates: Mapping[Key, Estimate]
    _outcomes: Mapping[Key, Mapping[int, float]]  # counts when simulated, probabilities when exact

    @property
    def method(self) -> str:
        return "exact" if self.trials is None else "simulated"

    @property
    def rules(self) -> dict[str, Scalar]:
        return self.game.rules

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """One row for each metric and seat, with its 95% interval."""
        return data_frame(self._metric_rows(), METRIC_COLUMNS)

    @cached_property
    def distributions(self) -> pd.DataFrame:
        """One row for each outcome of the metrics that are counts."""
        return data_frame(self._distribution_rows(), DISTRIBUTION_COLUMNS)

    def estimate(self, metric: str, seat: int | None = None) -> Estimate:
        """One figure: its `value`, `stderr`, `low` and `high`."""
        if (metric, seat) not in self._estimates:
            raise unknown("metric and seat", Figure(metric, seat), (str(Figure(*key)) for key in self._estimates))
        return self._estimates[metric, seat]

    def plot(self) -> matplotlib.figure.Figure:
        """Draw the figures by seat and the distributions."""
        from .result_plot import plot_result

        return plot_result(self)

    def to_json(self) -> str:
        run = {**self._run(), "strategies": self.strategies}
        tables = {"metrics": self._metric_rows(), "distributions": self._distribution_rows()}
        head = {"game": self.game.name, "rules": self.rules, **run, **self.details, "notes": self.notes}
        return json_text(head | tables)

    def to_csv(self) -> str:
        return csv_text(self._tidy_rows())

    def save(self, folder: PathLike) -> list[Path]:
        """Write the metrics and distributions as CSV and the plot as PNG, named after the game."""
        from .charts import png

        stem, context = file_stem(self.game), self._context()
        files = {f"{stem}.csv": csv_bytes(self._tidy_rows()), f"{stem}.png": png(self.plot())}
        if self._outcomes:
            files[f"{stem}_distributions.csv"] = csv_bytes([context | row for row in self._distribution_rows()])
        return write_files(folder, files)

    def _run(self) -> dict[str, Any]:
        run = (" | ".join(self.strategies), self.method, self.trials, self.seed, self.version)
        return dict(zip(RUN_COLUMNS, run, strict=True))

    def _context(self) -> dict[str, Any]:
        return {"game": self.game.name, **self.rules, **self._run()}

    def _metric_rows(self) -> list[dict[str, Any]]:
        return [dict(zip(METRIC_COLUMNS, (*key, *each), strict=True)) for key, each in self._estimates.items()]

    def _tidy_rows(self) -> list[dict[str, Any]]:
        context = self._context()
        return [context | row for row in self._metric_rows()]

    def _distribution_rows(self) -> list[dict[str, Any]]:
        rows = []
        for (metric, seat), weights in self._outcomes.items():
            for outcome in sorted(weights):
                chance = weights[outcome] / (self.trials or 1)
                interval = wilson(chance, self.trials) if self.trials else (chance, chance)
                rows.append(dict(zip(DISTRIBUTION_COLUMNS, (metric, outcome, chance, *interval, seat), strict=True)))
        return rows

    def _heading(self) -> list[str]:
        """What was measured, and how."""
        how = f"{self.trials:,} simulated {self.game.unit}, seed {self.seed}" if self.trials else "exact"
        lines = [
            f"{self.game.title}: {how}, dreidel-sim {self.version}",
            f"Rules: {describe_rules(self.game)}",
        ]
        return lines + [f"Strategies: {' | '.join(self.strategies)}"] * bool(self.strategies)

    def _table(self) -> tuple[tuple[str, ...], list[tuple[Any, ...]]]:
        helps = {metric.name: metric.help for metric in self.game.metrics()}
        rows = [(name, seat, *rounded(each), helps.pop(name, "")) for (name, seat), each in self._estimates.items()]
        return ("metric", "seat", "value", "95% interval", "meaning"), rows

    def _footnotes(self) -> list[str]:
        unsettled = any(option.unsettled for option in self.game.options().values())
        return [*self.notes] + ["◆ One reading of a rule that the text leaves open; compare ranks them."] * unsettled

    def __repr__(self) -> str:
        return "\n".join([*self._heading(), "", aligned(*self._table()), "", *self._footnotes()]).rstrip()

    def _repr_html_(self) -> str:
        heading, footnotes = ("<br>".join(map(html.escape, part)) for part in (self._heading(), self._footnotes()))
        return f"<p>{heading}</p>{html_table(*self._table())}<p>{footnotes}</p>"
