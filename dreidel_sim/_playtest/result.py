"""What a log showed, as DataFrames, text, JSON, CSV and a page."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._core.game import describe_rules
from .._core.measurement import Run
from .._output.charts import Chart
from .._output.errors import InputError
from .._output.files import PathLike, write_files
from .._output.page import Picture
from .._output.tables import csv_bytes, csv_text, data_frame, json_text
from .._version import VERSION
from .findings import Findings, Listing
from .misplays import PROBLEM_COLUMNS
from .page import check_replaceable, terminal_page, web_page
from .unusual import METRIC_COLUMNS

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd


class Playtest:
    """The findings from one log. `games` is how many it holds; a table that does not apply to it is empty."""

    def __init__(self, path: Path, seed: int, findings: Findings) -> None:
        self.file, self.seed, self.version = path.name, seed, VERSION
        self.game, self.games, self.totals = findings.game, findings.games, findings.totals
        self.strategies, self.readings = tuple(findings.strategies), tuple(findings.readings)
        self.notes = tuple(map(str, findings.notes))
        self.findings = tuple(text for part in findings.parts for text in (part.answer, *part.details, *part.hints))
        self._path = path.absolute()
        self._findings = findings
        self._listings = {
            "metrics": Listing("metrics", METRIC_COLUMNS, [], {}),
            "problems": Listing("problems", PROBLEM_COLUMNS, [], {}),
        }
        self._listings |= {listing.name: listing for part in findings.parts for listing in part.listings}

    def _frame(self, name: str) -> pd.DataFrame:
        if name not in self._listings:
            return data_frame([])
        return data_frame(self._listings[name].rows, self._listings[name].columns)

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """Each observed `value`, and the model's range from `low` to `high`; or a tally's test and shares."""
        return self._frame("metrics")

    @cached_property
    def problems(self) -> pd.DataFrame:
        """Each misplay, with its `row` as a spreadsheet counts them."""
        return self._frame("problems")

    @cached_property
    def results(self) -> pd.DataFrame:
        """One row for each game: whether it was finished, its length and its winner."""
        return self._frame("results")

    @cached_property
    def players(self) -> pd.DataFrame:
        """In a push-your-luck game, the strategy that fits each player, and what their choices cost."""
        return self._frame("players")

    @cached_property
    def guesses(self) -> pd.DataFrame:
        """In a guessing game, each guess and the candidates left after it."""
        return self._frame("guesses")

    @cached_property
    def faces(self) -> pd.DataFrame:
        """The test of fairness and each face's share, where a game's log records the faces."""
        return self._frame("faces")

    def plot(self) -> matplotlib.figure.Figure:
        """Draw the observed figures on their ranges."""
        from .._output.drawing import draw  # late, since matplotlib is slow to load

        panels = [panel for part in self._findings.parts for panel in part.panels]
        if not panels:
            raise InputError("There is nothing to plot: no game was played to its end with no problem.")
        return draw(Chart(panels, footer=[self._origin()], columns=1))

    def to_json(self) -> str:
        document = {
            "game": self._findings.name,
            "file": self.file,
            "rules": self.game.rules if self.game else {},
            "strategies": self.strategies,
            "seed": self.seed,
            "version": self.version,
            "games": self.games,
            "totals": self.totals,
            "findings": self.findings,
            "readings": self.readings,
            "notes": self.notes,
        }
        return json_text(document | {name: listing.rows for name, listing in self._listings.items()})

    def to_csv(self) -> str:
        """The metrics, as one tidy table."""
        return csv_text(*self._tidy())

    def save(self, folder: PathLike, *, overwrite: bool = False) -> list[Path]:
        """Write index.html, with each table's CSV and each chart's PNG beside it.

        An index.html that is not a playtest's is replaced only with `overwrite`.
        """
        from .._output.drawing import draw
        from .._output.figures import png

        if not overwrite:
            check_replaceable(Path(folder).expanduser())
        files = {f"{name}.csv": csv_bytes(each.rows, each.columns) for name, each in self._listings.items()}
        files["metrics.csv"] = csv_bytes(*self._tidy())
        for name in files:
            if Path(folder, name).expanduser().resolve() == self._path.resolve():
                raise InputError(f"Writing {name} to {folder} would wipe the log itself. Choose another folder.")
        pictures = {}
        for part in self._findings.parts:
            if part.panels:
                name = part.listings[0].name
                files[f"{name}.png"] = png(draw(Chart(part.panels, columns=1)))
                about = ", ".join(panel.title for panel in part.panels)
                pictures[part.question] = Picture(files[f"{name}.png"], about)
        page = web_page(self._findings, self._origin(), pictures, list(files))
        return write_files(folder, {"index.html": page.html(), **files})

    def _tidy(self) -> tuple[list[dict[str, Any]], list[str]]:
        """The metrics' rows, each led by the columns of the run; and all their columns."""
        run: dict[str, Any] = {"game": self._findings.name, "strategies": "", "seed": self.seed, "version": VERSION}
        if self.game:
            run = Run(self.game, self.strategies, seed=self.seed).columns()
            del run["method"], run["trials"]  # the figures are observed, neither simulated nor exact
        metrics = self._listings["metrics"]
        return [run | dict(row) for row in metrics.rows], list(dict.fromkeys([*run, *metrics.columns]))

    def _origin(self) -> str:
        """The small print: what was read, and how."""
        if not self.game:
            return f"Log: {self.file}; dreidel-sim {self.version}"
        rules = describe_rules(self.game)
        return f"Log: {self.file}; rules: {rules}; model seed {self.seed}; dreidel-sim {self.version}"

    def __repr__(self) -> str:
        return terminal_page(self._findings, self._origin()).text(wrap=False)

    def _repr_html_(self) -> str:
        return web_page(self._findings, self._origin(), {}, []).notebook_html()
