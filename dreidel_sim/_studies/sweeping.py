"""sweep: every combination of rules and strategies, in one table."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from .._core.options import Number, Parts
from .._core.strategies import Strategy
from .._output.charts import Chart, Panel
from .._output.interface import flag
from .._output.tables import Row, aligned, rounded
from .._output.words import as_text, listing
from .cell import Cell
from .grid import Question, by_seat, count_line_ups, given_rules, legal_grid, line_ups, read_across, seated
from .panels import Factor, panels_for, study_chart
from .runner import Runner
from .study import Study, conditions

_LONG = 40  # rows
_BLANKS = "xyzuvw"


class Sweep(Study):
    kind = "sweep"

    def __init__(self, question: Question) -> None:
        """Nothing is chosen in a sweep, so what it goes across is simply more alternatives."""
        across = read_across(question)
        seats = [across.strategies] if across.strategies else by_seat(question.strategies)
        rules = across.rules | given_rules("rule", question.rules)
        games = [game for _, game in legal_grid(question.game, rules, count_line_ups(seats)).legal]
        choices = line_ups(games, seats, question.folder)
        super().__init__(question, [seated(game, line_up) for game in games for line_up in choices])
        self._across = list(across.rules)
        # A variant's own rules may follow these, as its laps follow the players. They are no axis of the plot.
        self._swept = [name for name in self.varied if name in rules or name not in self.rule_names]

    def _measure(self, runner: Runner) -> None:
        runner.check(self.cells)
        self.results = runner.measure(self.cells, "Sweeping")

    def rows(self) -> Iterator[Row]:
        for result in self.results:
            yield from self.shown(result).tidy_rows()

    def _body(self) -> list[str]:
        # One figure's rows stand together, so that the eye can run down a curve.
        by_metric: dict[str, list[tuple[Any, ...]]] = {}
        for result in self.results:
            values = conditions(result.game, result.strategies)
            place = [values[name] for name in self.varied]
            for (metric, seat), estimate in self.shown(result).estimates.items():
                by_metric.setdefault(metric, []).append((metric, seat, *place, *rounded(estimate)))
        table = [row for rows in by_metric.values() for row in sorted(rows, key=lambda row: row[1] or 0)]
        lines = [aligned(("metric", "seat", *self.varied, "value", "95% interval"), table)]
        if len(table) > _LONG and not self.picked:
            example = flag("metric", self.plotted(self.results)[0])
            lines += ["", f"{flag('metric')} picks what is shown, as in {example}."]
        return lines

    def plot(self) -> Chart:
        factors = self._factors()
        x, others = (factors[0], factors[1:]) if factors else (None, [])
        group = others[0] if others else None
        if len(others) > 1:  # a third factor and beyond share the second's place
            values = zip(*(factor.values for factor in others), strict=True)
            names = ", ".join(factor.name for factor in others)
            group = Factor(names, [", ".join(map(as_text, each)) for each in values])
        panels: list[Panel] = []
        for metric in map(self.metric, self.plotted(self.results)):
            points = [self.point(result, metric) for result in self.results]
            panels += panels_for(metric, points, x, group, self.marks.get(metric.name, ()))
        title = self.game.title
        if self._swept:
            title += f", by {listing(name.replace('_', ' ') for name in self._swept)}"
        return study_chart(title, panels, self.heading())

    def _factors(self) -> list[Factor]:
        """The varied rules and seats, the one that makes the best x axis first."""
        factors = _strategy_factors(self.cells)
        for name in self._swept:
            if name in self.game.options():
                factors += _rule_factors(name, self.cells)
        return sorted(factors, key=lambda each: (each.name not in self._across, not each.is_numeric, -len(each.levels)))


def _rule_factors(name: str, cells: Sequence[Cell]) -> list[Factor]:
    values = [cell.game.rules[name] for cell in cells]
    whole = Factor(name, values)
    if whole.is_numeric:
        return [whole]
    kind = cells[0].game.options()[name].kind
    return _by_part(f"{name} ", [kind.read(value) for value in values]) or [Factor(name, list(map(as_text, values)))]


def _strategy_factors(cells: Sequence[Cell]) -> list[Factor]:
    seats: dict[tuple[Strategy, ...], list[str]] = {}  # seats that change together are one factor
    for seat in range(min(len(cell.strategies) for cell in cells)):
        seats.setdefault(tuple(cell.strategies[seat] for cell in cells), []).append(str(seat + 1))
    factors = []
    for strategies, numbers in seats.items():
        if len(set(strategies)) > 1:
            which = f" (seat {', '.join(numbers)})" if len(seats) > 1 else ""
            found = _by_argument(strategies) or [Factor("strategy", [each.label for each in strategies])]
            factors += [factor._replace(name=factor.name + which) for factor in found]
    return factors


def _by_argument(strategies: Sequence[Strategy]) -> list[Factor]:
    """If they are one built-in strategy with different numbers, a factor for each number."""
    if len({type(each) for each in strategies}) > 1 or not all(each.argument for each in strategies):
        return []
    try:
        arguments = [Parts(Number()).read(each.argument) for each in strategies]
    except ValueError:
        return []
    name = strategies[0].name
    if all(len(each) == 1 for each in arguments):
        return [Factor(name, [Number().show(each[0]) for each in arguments])]
    return _by_part(f"{name}:", arguments)


def _by_part(prefix: str, values: Sequence[Any]) -> list[Factor]:
    """A factor for each part that varies, if together they fill a grid: `0/0..4/0..6` makes two."""
    if not all(isinstance(value, tuple) and len(value) == len(values[0]) for value in values):
        return []
    if not all(isinstance(part, int | float) for value in values for part in value):
        return []
    columns = [[Number().show(float(part)) for part in column] for column in zip(*values, strict=True)]
    varied = [index for index, column in enumerate(columns) if len(set(column)) > 1]
    blanks = dict(zip(varied, _BLANKS, strict=False))
    form = "/".join(blanks.get(index, str(column[0])) for index, column in enumerate(columns))
    factors = [Factor(f"{blank} in {prefix}{form}", columns[index]) for index, blank in blanks.items()]
    fills_a_grid = math.prod(len(factor.levels) for factor in factors) == len(set(values))
    return factors if fills_a_grid and len(blanks) == len(varied) else []
