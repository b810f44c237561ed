"""What every study is: cells to measure, and a table, a text and a plot to make of their results."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from .._core.game import Game, describe_rules, file_stem
from .._core.measurement import METRIC_COLUMNS, PACE_COLUMN, RUN_COLUMNS, Measurement
from .._core.metrics import SEAT_GAP, Key, Metric, MetricKey, pace_of
from .._core.requests import MINUTES, Names, find_metric, read_figures, read_precision
from .._core.settings import Goals, one_or_many, read_pace
from .._core.statistics import ROUNDING, Estimate
from .._output.charts import Chart
from .._output.errors import InputError
from .._output.files import write_files
from .._output.progress import note
from .._output.tables import Row, csv_bytes, csv_text, data_frame
from .._output.words import listing, rule_text
from .._version import VERSION
from .cell import Cell
from .goals import Bound
from .grid import Question, Rules, line_up_text
from .panels import Figures, NamedBound
from .runner import Runner

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_CHUNK = 50_000  # rows held as dictionaries at one time
_MOST_NOTES = 10
_MOST_NAMED = 3  # cells, in one note
_DEFAULT_PLOTS = 4  # metrics, when none was named


def conditions(game: Game, labels: Sequence[str]) -> Rules:
    """All that can differ between two cells of one game."""
    if not labels:
        return game.rules
    return game.rules | {"strategies": line_up_text(labels)}


def condition_lines(game: Game, values: Rules, whose: str = "") -> list[str]:
    """Some of a game's `conditions`, for a heading."""
    rules = [name for name in game.options() if name in values]
    lines = [f"Rules{whose}: {describe_rules(game, rules)}"] if rules else []
    if "strategies" in values:
        lines.append(f"Strategies{whose}: {values['strategies']}")
    return lines


def scale(metric: str, *sides: Mapping[Key, Estimate]) -> float:
    """What a change is a share of: 1 for a rate, and the largest figure for anything larger."""
    values = (abs(each.value) for side in sides for (name, _), each in side.items() if name == metric)
    return max([1.0, *filter(math.isfinite, values)])


class Study(ABC):
    """Making one checks its arguments and lays out its cells. `conduct` does the work."""

    kind: str
    extra_columns: tuple[str, ...] = ()

    def __init__(self, question: Question, cells: Sequence[Cell]) -> None:
        self.cells, self.game = cells, cells[0].game
        self.results: list[Measurement] = []
        self.rule_names = list(dict.fromkeys(name for game in self.smallest_games() for name in game.options()))
        for name in self.rule_names:
            if name in self.extra_columns:
                raise InputError(f"{self.kind} adds a column '{name}', so rename your game's option of that name.")

        first = conditions(self.game, cells[0].labels)
        varied = {name for cell in cells for name, _ in conditions(cell.game, cell.labels).items() - first.items()}
        self.varied = [name for name in first if name in varied]
        self.fixed = {name: value for name, value in first.items() if name not in varied}

        self.pace = read_pace(question.pace)
        self.picked = self.read_figures(question.metrics)  # if there are any, the other figures are left out
        # As in simulate, a pace alone asks for the minutes beside the usual figures.
        self._added = self.read_figures(MINUTES) if question.pace is not None and not self.picked else []
        self.watched: list[MetricKey] = []  # those that a target, a requirement or an expectation names
        self.marks: dict[str, list[NamedBound]] = {}  # by metric
        self._warnings: set[str] = set()
        self.doubts: list[str] = []  # an experiment's expectations that the run could not decide

    @abstractmethod
    def _measure(self, runner: Runner) -> None:
        """Fill `results`."""

    @abstractmethod
    def rows(self) -> Iterator[Row]: ...

    @abstractmethod
    def _body(self) -> list[str]:
        """The findings, for people."""

    @abstractmethod
    def plot(self) -> Chart: ...

    def conduct(self, name: str | None = None, precision: Goals | None = None, **settings: Any) -> Self:
        """Measure the cells, under a `Runner`'s settings. The batch and the files are called `name`."""
        name = name or f"{file_stem(self.game)}_{self.kind}"
        margins = {}
        for game in self.smallest_games():
            margins = read_precision(game, precision)
        runner = Runner(name, self._to_measure(), pace=self.pace, precision=margins, **settings)
        self._measure(runner)
        self._warnings = runner.warnings
        if runner.folder:
            from .._output.figures import png

            files = {f"{name}{ending}": content for ending, content in self._tables().items()}
            files[f"{name}.png"] = png(self.chart())
            note(f"wrote {', '.join(map(str, write_files(runner.folder, files)))}")
        return self

    def chart(self) -> Figure:
        from .._output.drawing import draw  # matplotlib is slow to load, and most runs draw nothing

        return draw(self.plot())

    # Which figures are measured and shown

    def smallest_games(self) -> list[Game]:
        """Each game at its smallest table. A goal must name a seat that all of them have."""
        return [min(games, key=lambda game: game.seats) for games in self._games_by_name()]

    def _games_by_name(self) -> list[list[Game]]:
        games: dict[str, list[Game]] = {}
        for cell in self.cells:
            games.setdefault(cell.game.name, []).append(cell.game)
        return list(games.values())

    def read_figures(self, names: Names | None) -> list[MetricKey]:
        """Every game of the study must have these figures, at its largest table at least."""
        names = one_or_many(names)
        figures = []
        for games in self._games_by_name():
            figures = read_figures(max(games, key=lambda game: game.seats), names)
        return figures

    def watch(self, figure: MetricKey, bound: Bound | None, word: str) -> None:
        """Have a figure measured and shown. A bound on it is drawn in, with `word` beside it."""
        self.watched.append(figure)
        if bound is not None:
            label = f"{word} of seat {figure.seat}" if figure.seat else word
            self.marks.setdefault(figure.metric, []).append(NamedBound(label, bound))

    def _to_measure(self) -> list[MetricKey]:
        return list(dict.fromkeys([*self.picked, *self.watched, *self._added]))

    def shown(self, result: Measurement) -> Measurement:
        return result.only([*self.picked, *self.watched]) if self.picked else result

    def metric(self, name: str) -> Metric:
        return find_metric(self.game, name, self.pace)

    def plotted(self, results: Sequence[Measurement]) -> list[str]:
        """The metrics that were named, or else the game's chief ones and then those that the study moves most."""
        named = [figure.metric for figure in self.picked or self.watched]
        if named:
            return list(dict.fromkeys(named))
        values: dict[Key, list[float]] = {}
        for result in results:
            for key, estimate in result.estimates.items():
                values.setdefault(key, []).append(estimate.value)
        movement: dict[str, float] = {}
        for (name, _), found in values.items():
            finite = list(filter(math.isfinite, found)) or [0]
            spread = (max(finite) - min(finite)) / max(1, *map(abs, finite))
            movement[name] = max(movement.get(name, 0), spread)
        shared = [name for name in movement if all(_has(result, name) for result in results)]
        chief = [name for name in (self.game.score, SEAT_GAP.name, self.game.draws) if name and name in shared]
        moving = sorted((name for name in shared if movement[name] > ROUNDING), key=lambda name: -movement[name])
        return list(dict.fromkeys([*chief, *moving] or shared))[:_DEFAULT_PLOTS]

    def point(self, result: Measurement, metric: Metric) -> Figures:
        """What a plot shows of one metric in one cell."""
        result = result.only(self.picked) if self.picked else result
        by_seat = {seat: each for (name, seat), each in result.estimates.items() if name == metric.name}
        return Figures(by_seat, even_share(result.game, metric))

    # The table

    @property
    def columns(self) -> list[str]:
        pace = [] if self._pace_in_use() is None or PACE_COLUMN in self.rule_names else [PACE_COLUMN]
        return ["game", *self.rule_names, *RUN_COLUMNS, *pace, *METRIC_COLUMNS, *self.extra_columns]

    def _pace_in_use(self) -> float | None:
        return pace_of(self.results[0].asked) if self.results else None

    def row_names(self) -> Iterator[Row]:
        """The rules and labels that the table's rows can have, as far as they are known before any work."""
        for cell in self.cells:
            yield {"game": cell.game.name} | conditions(cell.game, cell.labels)

    def trials_behind(self, row: Row) -> int:
        """The `n` that gave a row's interval its width."""
        return row["trials"] or max(result.trials or 0 for result in self.results)

    def _tables(self) -> dict[str, bytes]:
        """The CSV files, by the ends of their names."""
        return {".csv": csv_bytes(self.rows(), self.columns)}

    def to_csv(self) -> str:
        return csv_text(self.rows(), self.columns)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        rows, frames = self.rows(), []
        while chunk := list(islice(rows, _CHUNK)):
            frames.append(data_frame(chunk, self.columns))
        frame = pd.concat(frames, ignore_index=True)
        if "rank" in self.extra_columns:
            frame["rank"] = frame["rank"].astype("Int64")
        frame.attrs["notes"] = [*self.doubts, *self.remarks()]
        return frame

    # The text

    def to_text(self) -> str:
        return "\n".join([*self.heading(), "", *self._body(), "", *self.notes()]).rstrip()

    def label(self, result: Measurement) -> str:
        """What sets a cell apart from the others."""
        values = conditions(result.game, result.strategies)
        return rule_text({name: values[name] for name in self.varied if name in values}) or "the rules as given"

    def warnings(self) -> list[str]:
        """What the user must hear, even one who gets only a DataFrame."""
        return self._cell_notes(lambda text: text in self._warnings)

    def notes(self) -> list[str]:
        """What follows the findings in the text."""
        return self._cell_notes(lambda _text: True)

    def remarks(self) -> list[str]:
        """All that goes with a bare table."""
        return list(dict.fromkeys([*self.warnings(), *self.notes()]))

    def _cell_notes(self, is_wanted: Callable[[str], bool]) -> list[str]:
        """What the cells have to say, each thing once, and which cells say it unless all do."""
        speakers: dict[str, list[Measurement]] = {}
        for result in self.results:
            for text in filter(is_wanted, result.notes):
                speakers.setdefault(text, []).append(result)
        notes = []
        for text, results in speakers.items():
            labels = [self.label(result) for result in results[:_MOST_NAMED]]
            if len(results) > _MOST_NAMED:
                labels.append(f"{len(results) - _MOST_NAMED:,} more")
            notes.append(text if len(results) == len(self.results) else f"With {listing(labels)}: {text}")
        if len(notes) > _MOST_NOTES:
            more = len(notes) - _MOST_NOTES
            notes[_MOST_NOTES:] = [f"{more:,} more notes; simulate or solve shows each cell's."]
        return notes

    def heading(self) -> list[str]:
        """What was measured, and how."""
        lines = [f"{self.game.title}, {self.kind}. Cells: {self._effort()}, dreidel-sim {VERSION}"]
        lines += self._conditions()
        pace = self._pace_in_use()
        if pace is not None:
            lines.append(f"Minutes: at a pace of {pace:g} seconds")
        return lines

    def _conditions(self) -> list[str]:
        """What all the cells have in common."""
        return condition_lines(self.game, self.fixed)

    def _effort(self) -> str:
        simulated = [result for result in self.results if result.trials]
        parts = []
        if len(simulated) < len(self.results):
            parts.append(f"{len(self.results) - len(simulated):,} exact")
        if simulated:
            trials = [result.trials or 0 for result in simulated]
            each = " to ".join(f"{count:,}" for count in sorted({min(trials), max(trials)}))
            parts.append(f"{len(simulated):,} simulated with {each} {self.game.unit}, seed {simulated[0].seed}")
        return " and ".join(parts)


def even_share(game: Game, metric: Metric) -> float | None:
    """What each seat would get of a metric that shares out the wins."""
    shares_out_wins = metric.by_seat and metric.name in (game.score, "win_share", "wins")
    return 1 / game.seats if shares_out_wins and metric.share else None


def _has(result: Measurement, metric: str) -> bool:
    return any(name == metric for name, _ in result.estimates)
