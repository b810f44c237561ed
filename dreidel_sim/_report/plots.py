"""A chart of the report. Its picture, its small print and its CSV file come from the same points."""

from dataclasses import replace
from typing import NamedTuple

from .._core.measurement import Run
from .._core.result_chart import binned
from .._core.statistics import Histogram
from .._output.charts import Chart, Columns, Mark, Panel, Point
from .._output.page import Folded, Picture
from .._output.tables import csv_bytes
from .facts import Fact
from .small_print import small_print


class Plot(NamedTuple):
    """The figure of each of its points is a `Fact`."""

    name: str  # of its files, after the game's
    panel: Panel
    caption: str = ""
    folded: str = ""  # a title to fold it away under

    def drawn(self, stem: str) -> tuple[Picture | Folded, dict[str, bytes]]:
        """What the page shows, and the files beside it."""
        from .._output.drawing import with_and_without_footer

        panel, name = self.panel, f"{stem}_{self.name}"
        facts = [(point, point.y) for point in panel.points if isinstance(point.y, Fact)]
        rows = [fact.row() | {"chart_series": point.series, "chart_x": point.x} for point, fact in facts]
        footer = small_print([fact.run for _, fact in facts])
        whole, bare = with_and_without_footer(Chart([replace(panel, title="")], panel.title, footer))
        files = {f"{name}.csv": csv_bytes(rows), f"{name}.png": whole}
        picture = Picture(bare, panel.title, self.caption, list(files), footer)
        return Folded(self.folded, [picture]) if self.folded else picture, files


def histogram(
    name: str, title: str, xlabel: str, run: Run, metric: str, outcomes: Histogram, unit: float = 1, spacing: int = 1
) -> Plot:
    """Simulated outcomes, each `unit` wide, with their median and 90th percentile."""
    step, shares = binned(outcomes.counts, run.trials, spacing)
    points = [Point(start * unit, Fact(run, f"{metric}_probability", None, share)) for start, share in shares.items()]
    marks = [Mark(label, outcomes.percentile(at).value * unit) for label, at in (("half", 50), ("9 in 10", 90))]
    ylabel = f"Share of {run.game.unit}"
    return Plot(name, Columns(title, xlabel, ylabel, points, percent=True, x_marks=marks, step=step * unit, unit=unit))
