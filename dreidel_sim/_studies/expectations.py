"""An experiment's `[[expect]]` entries: what must stay true of its result."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .._core.metrics import MetricKey
from .._core.options import Choice, Flag, Number, Whole
from .._core.statistics import Estimate
from .._output.errors import InputError, unknown
from .._output.tables import Row, rounded
from .._output.words import as_text, rule_text
from .alternatives import MAX_CELLS
from .goals import Bound
from .grid import line_up_text
from .study import Study

_KEYS = ("metric", "seat", "min", "max", "column", "where")
_LABELS = ("game", "strategies", "change", "opponent", "role")  # columns that name a row, besides the rules
_OUTCOMES = {"rank": Whole(1, MAX_CELLS), "meets": Flag()}  # and those that are known only after the run


class Expectation(NamedTuple):
    figure: MetricKey
    bound: Bound
    of_difference: bool
    where: Mapping[str, Any]

    def covers(self, row: Row) -> bool:
        if self.of_difference and "difference" not in row:
            return False
        return self.figure.covers((row["metric"], row["seat"])) and _matches(row, self.where)

    def estimate(self, row: Row) -> Estimate:
        if self.of_difference:
            return Estimate(row["difference"], row["stderr"], row["difference_low"], row["difference_high"])
        return Estimate(row["value"], row["stderr"], row["low"], row["high"])


class Findings(NamedTuple):
    """A line for each figure that does not hold."""

    failed: list[str]
    undecided: list[str]  # its interval lies on both sides of a bound


def _matches(row: Row, where: Mapping[str, Any]) -> bool:
    return all(as_text(row.get(name)) == as_text(value) for name, value in where.items())


def _read_figure(study: Study, entry: Mapping[str, Any]) -> MetricKey:
    if "metric" not in entry:
        raise InputError('It names no metric: add one, as in metric = "seat_gap".')
    text = f"{entry['metric']}:{entry['seat']}" if "seat" in entry else str(entry["metric"])
    figures = study.read_figures(text)
    if len(figures) > 1:
        raise InputError("It names several metrics: give each an [[expect]] of its own.")
    return figures[0]


def _read_where(study: Study, where: object) -> dict[str, Any]:
    if not isinstance(where, dict):
        raise InputError('where must be a table, as in where = { strategies = "threshold:5" }.')
    options = {name: option for game in study.smallest_games() for name, option in game.options().items()}
    columns = [*options, *(name for name in (*_LABELS, *_OUTCOMES) if name in study.columns)]
    labels, outcomes = {}, {}
    for name, value in where.items():
        if name not in columns:
            raise unknown("column in where", name, columns)
        if name in options:
            labels[name] = options[name].kind.show(options[name].kind.check(name, value))
        elif name in _OUTCOMES:
            outcomes[name] = _OUTCOMES[name].check(name, value)
        elif name == "strategies":
            labels[name] = line_up_text([each.strip() for each in str(value).split("|")])
        else:
            labels[name] = value
    if not any(_matches(row, labels) for row in study.row_names()):
        example = {name: value for name, value in next(study.row_names()).items() if name in labels}
        raise InputError(
            f"No cell of this study has {rule_text(labels)}; the first has {rule_text(example)}. "
            "Correct the where, or the alternatives."
        )
    return labels | outcomes


def read_expectation(study: Study, entry: Mapping[str, Any]) -> Expectation:
    for key in entry:
        if key == "strict":
            raise InputError("strict holds for the whole file, so it goes above the first [table].")
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    figure = _read_figure(study, entry)
    if "min" not in entry and "max" not in entry:
        raise InputError("It sets no limit: add min, max or both.")
    least = Number().check("min", entry["min"]) if "min" in entry else -math.inf
    most = Number().check("max", entry["max"]) if "max" in entry else math.inf
    if least > most:
        raise InputError(f"Its min, {least:g}, is above its max, {most:g}: swap them.")
    column = Choice("value", "difference").check("column", entry.get("column", "value"))
    if column not in study.columns:
        raise InputError(f"Only compare has a column '{column}': leave it out.")
    return Expectation(figure, Bound(least, most), column == "difference", _read_where(study, entry.get("where", {})))


def judge(study: Study, expectations: Sequence[Expectation]) -> Findings:
    findings = Findings([], [])
    # The table names every seat's strategy, and a `where` names them as one would type them.
    as_typed = {result.run.columns()["strategies"]: line_up_text(result.strategies) for result in study.results}
    for number, expectation in enumerate(expectations, 1):
        rows = ({**row, "strategies": as_typed.get(row["strategies"], row["strategies"])} for row in study.rows())
        covered = list(filter(expectation.covers, rows))
        if not covered:  # a guard that checks nothing must not pass
            wanted = rule_text({"metric": expectation.figure, **expectation.where})
            findings.failed.append(f"[[expect]] {number} checks nothing: no row has {wanted}")
        for row in covered:
            _judge_row(study, expectation, row, findings)
    return findings


def _judge_row(study: Study, expectation: Expectation, row: Row, findings: Findings) -> None:
    estimate, bound = expectation.estimate(row), expectation.bound
    excess = bound.excess(estimate)
    if excess.high == 0:
        return
    value, interval = rounded(estimate)
    figure = f"{MetricKey(row['metric'], row['seat'])} is {value} ({interval or 'undefined'})"
    if expectation.of_difference:
        figure = f"the difference in {figure}"
    names = [*study.varied, "strategies", "opponent", "change", "rank"]
    place = {name: row[name] for name in names if row.get(name) not in (None, "")}
    where = f", with {rule_text(place)}" if place else ""
    if math.isnan(estimate.value):
        findings.failed.append(f"{figure}, so it cannot be checked{where}")
    elif excess.low > 0:
        findings.failed.append(f"{figure}, {bound.fault(estimate)}{where}")
    else:
        trials = study.trials_behind(row)
        doubt = bound.doubt(estimate, row["metric"], trials, study.game)
        findings.undecided.append(
            f"undecided: {figure}{where}. Whether it is {bound} cannot be told from "
            f"{trials:,} {study.game.unit}; {doubt}."
        )
