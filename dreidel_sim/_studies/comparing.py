"""compare: the rules as given against the same rules with some changes, or against another game."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.measurement import Measurement
from .._core.metrics import Key, MetricKey
from .._core.settings import Goals
from .._core.statistics import Estimate, difference, is_real
from .._output.charts import Chart, Panel
from .._output.errors import InputError
from .._output.interface import flag
from .._output.tables import Row, aligned, rounded
from .._output.words import as_text, rule_text
from .cell import Cell
from .grid import Question, Rules, given_rules
from .panels import Factor, panels_for, study_chart
from .runner import Runner
from .sides import BASELINE, NO_CHANGE, Side, changed_rules, lengths_hint, two_games
from .study import Study, condition_lines, conditions, scale

MATTERS = 0.01  # a smaller effect would not be felt at the table
REAL, UNCLEAR, CHANCE, SAME = "real", "too close to call", "could be chance", "no difference"


class Shift(NamedTuple):
    """What a change does to one figure at one table."""

    before: Estimate
    after: Estimate
    gap: Estimate
    verdict: str
    size: float  # as a share of the figure's scale, or 0 unless it is real


class Change(NamedTuple):
    side: Side
    results: list[Measurement]  # for each table
    shifts: dict[tuple[int, Key], Shift]  # by table and figure

    @property
    def effect(self) -> float:
        return max((shift.size for shift in self.shifts.values()), default=0.0)

    @property
    def is_idle(self) -> bool:
        return all(shift.verdict == SAME for shift in self.shifts.values())


def _verdict(gap: Estimate, comparisons: int) -> str:
    if gap.low == gap.high == 0:
        return SAME
    if is_real(gap, comparisons):
        return REAL
    return UNCLEAR if is_real(gap) else CHANCE


class Comparison(Study):
    kind = "compare"
    extra_columns = ("change", "difference", "difference_low", "difference_high", "verdict", "effect", "rank")

    def __init__(self, question: Question, against: Goals | None = None, other: Game | None = None) -> None:
        if isinstance(against, Game):
            raise InputError("against takes the changes and not a whole game. For two games, use compare(a, b).")
        given = given_rules("against", against)
        if given and other is not None:
            raise InputError(f"compare takes a second game or {flag('against')}, and not both.")
        self._of_games = other is not None
        self._of_readings = not given and other is None
        self.sides, self.tables = changed_rules(question, given) if other is None else two_games(question, other)
        super().__init__(question, [cell for side in self.sides for cell in side.cells])
        self.baseline: list[Measurement] = []
        self.changes: list[Change] = []

    def _measure(self, runner: Runner) -> None:
        runner.check(self.cells)
        self.results = runner.measure(self.cells, "Comparing")
        count = len(self.tables)
        self.baseline = self.results[:count]
        changed = range(count, len(self.results))
        uncertain = [index for index in changed if self.results[index].trials or self._before(index).trials]
        comparisons = sum(len(self.shown(self.results[index]).estimates) for index in uncertain)

        # Noise hides that a change does nothing at all. On the baseline's own draws it shows.
        faint = [index for index in changed if _might_be_the_same(self._before(index), self.results[index])]
        repeats = runner.measure([self.cells[index]._replace(stream=0) for index in faint], "Looking closer")
        for index, repeat in zip(faint, repeats, strict=True):
            if _are_identical(self._before(index), repeat):
                self.results[index] = repeat

        for number, side in enumerate(self.sides[1:], 1):
            results = self.results[number * count : (number + 1) * count]
            self.changes.append(Change(side, results, dict(self._shifts(results, comparisons))))
        if self._of_games and not self.changes[0].shifts:
            raise InputError(
                f"{self.game.name} and {self.sides[1].name} have no figure to set side by side: what one counts "
                f"seat by seat, the other counts for the whole table.{lengths_hint(self.game, self.cells[-1].game)}"
            )
        self.changes.sort(key=lambda change: (-round(change.effect, 9), change.is_idle))

    def _before(self, index: int) -> Measurement:
        """The baseline at the table of the cell with this number."""
        return self.results[index % len(self.tables)]

    def _shifts(self, results: Sequence[Measurement], comparisons: int) -> Iterator[tuple[tuple[int, Key], Shift]]:
        for table, (base, result) in enumerate(zip(self.baseline, results, strict=True)):
            before, after = self.shown(base).estimates, self.shown(result).estimates
            identical = _are_identical(base, result)
            for key in after:
                if key in before:
                    gap = difference(after[key], before[key])
                    verdict = SAME if identical else _verdict(gap, comparisons)
                    size = abs(gap.value) / scale(key[0], before, after) if verdict == REAL else 0.0
                    yield (table, key), Shift(before[key], after[key], gap, verdict, size)

    def shown(self, result: Measurement) -> Measurement:
        """Of two games, only the metrics that they share."""
        if self.picked or not self._of_games:
            return super().shown(result)
        first, second = ({name for name, _ in each.estimates} for each in (self.results[0], self.results[-1]))
        return result.only([MetricKey(name) for name, _ in self.results[0].estimates if name in first & second])

    def row_names(self) -> Iterator[Row]:
        names = [side.name for side in self.sides for _ in side.cells]
        return ({**row, "change": name} for row, name in zip(super().row_names(), names, strict=True))

    def rows(self) -> Iterator[Row]:
        for result in self.baseline:
            yield from (row | {"change": BASELINE} for row in self.shown(result).tidy_rows())
        for rank, change in enumerate(self.changes, 1):
            standing = {"change": change.side.name, "effect": change.effect, "rank": rank}
            for table, result in enumerate(change.results):
                for row in self.shown(result).tidy_rows():
                    shift = change.shifts.get((table, (row["metric"], row["seat"])))
                    yield {**row, **standing, **_shift_columns(shift)}

    def heading(self) -> list[str]:
        lines = super().heading()
        if self._of_games:
            lines[0] = f"{self.sides[1].cells[0].game.title} against {lines[0]}"
        return lines

    def _conditions(self) -> list[str]:
        """The baseline in full, and how a second game differs from it."""
        first = _steady_conditions(self.sides[0].cells)
        lines = condition_lines(self.game, first)
        if self._of_games:
            cells = self.sides[1].cells
            steady = _steady_conditions(cells)
            own = {name: value for name, value in steady.items() if first.get(name) != value}
            lines += condition_lines(cells[0].game, own, f" of {self.sides[1].name}, where they differ")
            for name in cells[0].game.options():
                if name not in steady and name not in self.tables[0]:
                    values = ", ".join(as_text(cell.game.rules[name]) for cell in cells)
                    lines.append(f"Its {name}, table by table: {values}")
        return lines

    def label(self, result: Measurement) -> str:
        label = super().label(result)
        return f"{result.game.name}, {label}" if self._of_games else label

    def _finding(self, change: Change) -> str:
        if change.side.name == NO_CHANGE:
            return "was made: these are the rules as given."
        if change.is_idle:
            trials = max(result.trials or 0 for result in change.results)
            if trials:
                return f"had no effect at all in {trials:,} {self.game.unit} on the same random numbers."
            return "has no effect under these rules and strategies."
        (table, key), shift = max(change.shifts.items(), key=lambda each: round(each[1].size, 9))
        if shift.verdict != REAL:
            return "makes no difference that this run can tell from chance; more trials would look closer."
        where = f" with {rule_text(self.tables[table])}" if self.tables[table] else ""
        before, after = rounded(shift.before)[0], rounded(shift.after)[0]
        moves = f"most of all, it moves {MetricKey(*key)} from {before} to {after}{where}."
        if change.effect < MATTERS:
            return f"makes a real but small difference; {moves}"
        if self._of_readings:
            return f"makes a real difference, so settle it; {moves}"
        return f"makes a real difference; {moves}"

    def _body(self) -> list[str]:
        if self._of_games:
            change = self.changes[0]
            return [f"{change.side.name} {self._finding(change)}", "", self._side_by_side(change)]
        lines = ["Readings that the text leaves open, by effect:" if self._of_readings else "Changes, by effect:"]
        for rank, change in enumerate(self.changes, 1):
            lines.append(f"{rank:>2}. {change.side.name} {self._finding(change)}")
        if self._of_readings:
            lines += [f"Assumed, and not measured: {text}" for text in self.game.assumptions]
        for change in self.changes:
            if not (change.is_idle and self._of_readings):
                lines += ["", change.side.name, self._side_by_side(change)]
        return lines

    def _side_by_side(self, change: Change) -> str:
        sides = (self.game.name, change.side.name) if self._of_games else ("as given", "changed")
        header = ("metric", "seat", *self.tables[0], *sides, "difference", "95% interval", "verdict")
        by_metric: dict[str, list[tuple[Any, ...]]] = {}
        for (table, key), shift in change.shifts.items():
            figures = rounded(shift.before)[0], rounded(shift.after)[0], *rounded(shift.gap)
            by_metric.setdefault(key[0], []).append((*key, *self.tables[table].values(), *figures, shift.verdict))
        return aligned(header, [row for rows in by_metric.values() for row in rows])

    def plot(self) -> Chart:
        changes = [each for each in self.changes if not (each.is_idle and self._of_readings)]
        results = [*self.baseline, *(result for change in changes for result in change.results)]
        sides = [self.sides[0], *(change.side for change in changes)]
        names = [side.words for side in sides for _ in self.tables]
        tables = self.tables * len(sides)
        x = None
        if self.tables[0]:  # the first thing that it goes across runs along the bottom
            first, *others = self.tables[0]
            x = Factor(first, [table[first] for table in tables])
            names = [
                ", ".join([name, *(as_text(table[each]) for each in others)])
                for name, table in zip(names, tables, strict=True)
            ]
        panels: list[Panel] = []
        for metric in map(self.metric, self.plotted(results)):
            points = [self.point(result, metric) for result in results]
            panels += panels_for(metric, points, x, Factor("", names), self.marks.get(metric.name, ()))
        if self._of_games:
            title = f"{self.sides[1].words} against {self.sides[0].words}"
        else:
            title = f"{self.game.title}: what {'other readings' if self._of_readings else 'the changes'} would do"
        return study_chart(title, panels, self.heading())


def _are_identical(first: Measurement, second: Measurement) -> bool:
    return repr(first.estimates) == repr(second.estimates)  # as text, NaN equals NaN


def _might_be_the_same(first: Measurement, second: Measurement) -> bool:
    """Whether two simulations differ nowhere by more than luck could ever make them."""
    if not (first.trials and second.trials) or first.estimates.keys() != second.estimates.keys():
        return False
    gaps = (difference(second.estimates[key], before) for key, before in first.estimates.items())
    return not any(is_real(gap, comparisons=10**7) for gap in gaps)


def _shift_columns(shift: Shift | None) -> Row:
    if shift is None:
        return {"verdict": "nothing to compare with"}
    gap = shift.gap
    return {"difference": gap.value, "difference_low": gap.low, "difference_high": gap.high, "verdict": shift.verdict}


def _steady_conditions(cells: Sequence[Cell]) -> Rules:
    """The rules and strategies that are the same in all these cells."""
    first, *others = (conditions(cell.game, cell.labels) for cell in cells)
    return {name: value for name, value in first.items() if all(other.get(name) == value for other in others)}
