"""What a log showed, as DataFrames, text, JSON, CSV and a page."""

from __future__ import annotations

from collections.abc import Sequence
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
from .page import terminal_page, web_page
from .unusual import METRIC_COLUMNS

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas as pd


class Playtest:
    """The findings from one log, or from several. A table that does not apply to them is empty.

    Attributes:
        games, totals: how many games; and turns, busts, spins, rolls or guesses in all.
        findings, notes: the sentences, and what was assumed.
        pace_seconds: how long these people took for a spin, roll or guess, or None if the log does not tell.
        flags: what makes `report` and `tune` model these people, as "--strategy wavering:6 --pace 13".
        strategies, readings: what the model played most, and the rules that would clear a log that has problems.
    """

    def __init__(self, files: Sequence[str], seed: int, findings: Findings) -> None:
        self.file, self.seed, self.version = ", ".join(files), seed, VERSION
        self.game, self.games, self.totals = findings.game, findings.games, findings.totals
        self.strategies, self.readings = tuple(findings.strategies), tuple(findings.readings)
        self.pace_seconds, self.flags = findings.pace.value if findings.pace else None, findings.flags
        self.notes = tuple(map(str, findings.notes))
        self._findings = findings
        self._parts = [each for part in findings.parts for each in (part, *part.parts)]
        self.findings = tuple(text for part in self._parts for text in (part.answer, *part.details, *part.hints))
        self._listings = {
            "metrics": Listing("metrics", METRIC_COLUMNS, [], {}),
            "problems": Listing("problems", PROBLEM_COLUMNS, [], {}),
        }
        self._listings |= {listing.name: listing for part in findings.parts for listing in part.listings}
        if findings.pace:
            metrics = self._listings["metrics"]
            row = dict.fromkeys(METRIC_COLUMNS) | {"metric": "pace_seconds", **findings.pace._asdict()}
            self._listings["metrics"] = metrics._replace(rows=[*metrics.rows, row])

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
        """One row for each game: whether it was finished, its length, winner, scores, tension and fun."""
        return self._frame("results")

    @cached_property
    def opinions(self) -> pd.DataFrame:
        """What people said of each game: their `fun`, from 1 to 5, and their `notes`."""
        return self._frame("opinions")

    @cached_property
    def review(self) -> pd.DataFrame:
        """In a push-your-luck game, each player's score in each game, and the parts of luck and choice in it."""
        return self._frame("review")

    @cached_property
    def chances(self) -> pd.DataFrame:
        """In a push-your-luck game, each player's chance to win after each turn. Turn 0 is the start."""
        return self._frame("chances")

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
        """Draw the observed figures on their ranges, and the chances in the first few games."""
        from .._output.drawing import draw  # late, since matplotlib is slow to load

        panels = [panel for part in self._findings.parts for each in (part, *part.parts[:3]) for panel in each.panels]
        if not panels:
            raise InputError("There is nothing to plot: no game was played to its end with no problem.")
        return draw(Chart(panels, footer=[self._origin()], columns=1))

    def to_json(self) -> str:
        """The findings as JSON text, with the rules, the strategies and the seed."""
        document = {
            "game": self._findings.name,
            "file": self.file,
            "rules": self.game.rules if self.game else {},
            "strategies": self.strategies,
            "seed": self.seed,
            "version": self.version,
            "games": self.games,
            "totals": self.totals,
            "pace_seconds": self.pace_seconds,
            "flags": self.flags,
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

        Args:
            folder: where to write them. A file of yours that is in the way is kept under another name.
            overwrite: it changes nothing, since no file of yours is ever replaced.

        Example:
            >>> ds.playtest("hells", "examples/logs/hells.csv").save("evening")[0].name
            'index.html'
        """
        from .._output.drawing import draw
        from .._output.figures import png

        files = {f"{name}.csv": csv_bytes(each.rows, each.columns) for name, each in self._listings.items()}
        files["metrics.csv"] = csv_bytes(*self._tidy())
        pictures = {}
        for part in self._parts:
            if part.panels:
                name = f"{part.listings[0].name}.png"
                files[name] = png(draw(Chart(part.panels, columns=1)))
                pictures[part.question] = Picture(files[name], ", ".join(panel.title for panel in part.panels))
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
