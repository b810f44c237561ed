"""The result of one simulation or exact solution, as users get it.

pandas and matplotlib are slow to import, so each is loaded only when a frame or a picture is asked for.
"""

from __future__ import annotations

import html
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._output.files import PathLike, write_files
from .._output.tables import aligned, csv_bytes, csv_text, data_frame, html_table, json_text, rounded
from .._version import VERSION
from .game import file_stem
from .measurement import DISTRIBUTION_COLUMNS, METRIC_COLUMNS, PACE_COLUMN, RUN_COLUMNS, Measurement
from .options import Scalar
from .result_chart import result_chart
from .statistics import Estimate

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd


class Result:
    """Every metric of one game under one set of strategies, as `simulate` and `solve` give it. It prints as a table.

    Attributes:
        metrics, distributions: the figures, as DataFrames.
        game, rules, strategies: what was measured.
        method, trials, seed, version: how. `trials` and `seed` are None where `method` is "exact".
        notes, details: caveats in words, and the figures in them.

    Example:
        >>> result = ds.solve("dreidel-turn")
        >>> list(result.metrics.metric)
        ['banked', 'bust_rate', 'spins']
    """

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement
        self.game = measurement.game
        self.strategies = measurement.strategies
        self.trials = measurement.trials
        self.seed = measurement.seed
        self.version = VERSION
        self.notes = measurement.notes
        self.details = measurement.details

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._measurement == other._measurement

    @property
    def method(self) -> str:
        return self._measurement.run.method

    @property
    def rules(self) -> dict[str, Scalar]:
        return self.game.rules

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """One row for each metric and seat, with its 95% interval."""
        return data_frame(self._measurement.metric_rows(), METRIC_COLUMNS)

    @cached_property
    def distributions(self) -> pd.DataFrame:
        """One row for each outcome of the metrics that are counts."""
        return data_frame(self._measurement.distribution_rows(), DISTRIBUTION_COLUMNS)

    def estimate(self, metric: str, seat: int | None = None) -> Estimate:
        """One figure: its `value`, `stderr`, `low`, `high` and `margin`.

        Args:
            metric: its name.
            seat: counted from 1, for a metric that goes by seat.

        Example:
            >>> round(ds.solve(ds.Dreidel(players=3)).estimate("win_share", seat=1).value, 2)
            0.46
        """
        return self._measurement.estimate(metric, seat)

    def plot(self) -> matplotlib.figure.Figure:
        """Draw the figures by seat and the distributions."""
        from .._output.drawing import draw

        return draw(result_chart(self._measurement))

    def to_json(self) -> str:
        """The text that the command line prints as JSON."""
        columns = self._measurement.columns()
        run = {name: columns[name] for name in (*RUN_COLUMNS, PACE_COLUMN) if name in columns}
        run["strategies"] = self.strategies
        tables = {"metrics": self._measurement.metric_rows(), "distributions": self._measurement.distribution_rows()}
        head = {"game": self.game.name, "rules": self.rules, **run, **self.details, "notes": self.notes}
        return json_text(head | tables)

    def to_csv(self) -> str:
        """The text that the command line prints as CSV."""
        return csv_text(self._measurement.tidy_rows())

    def save(self, folder: PathLike) -> list[Path]:
        """Write the figures as CSV files and the plot as a PNG, named after the game, and give their paths.

        Args:
            folder: where to write them. A file of yours that is in the way is kept under another name.

        Example:
            >>> ds.solve("dreidel-turn").save("one-turn")[0].name
            'dreidel-turn.csv'
        """
        from .._output.figures import png

        measurement, stem = self._measurement, file_stem(self.game)
        files = {f"{stem}.csv": csv_bytes(measurement.tidy_rows()), f"{stem}.png": png(self.plot())}
        if measurement.outcomes:
            run = measurement.run.columns()
            files[f"{stem}_distributions.csv"] = csv_bytes(run | row for row in measurement.distribution_rows())
        return write_files(folder, files)

    def _table(self) -> tuple[tuple[str, ...], list[tuple[Any, ...]]]:
        helps = {metric.name: metric.help for metric in self._measurement.metrics}
        rows = []
        for (name, seat), estimate in self._measurement.estimates.items():
            meaning = helps.pop(name, "")  # only on a metric's first row
            rows.append((name, seat, *rounded(estimate), meaning))
        return ("metric", "seat", "value", "95% interval", "meaning"), rows

    def _footnotes(self) -> list[str]:
        footnotes = list(self.notes)
        if any(option.unsettled for option in self.game.options().values()):
            footnotes.append("◆ One reading of a rule that the text leaves open; compare ranks them.")
        return footnotes

    def __repr__(self) -> str:
        return "\n".join([*self._measurement.heading(), "", aligned(*self._table()), "", *self._footnotes()]).rstrip()

    def _repr_html_(self) -> str:
        heading = "<br>".join(map(html.escape, self._measurement.heading()))
        footnotes = "<br>".join(map(html.escape, self._footnotes()))
        return f"<p>{heading}</p>{html_table(*self._table())}<p>{footnotes}</p>"
