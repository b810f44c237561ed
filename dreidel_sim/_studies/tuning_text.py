"""What tune found, for people."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from .._core.game import Game
from .._core.measurement import Measurement
from .._core.metrics import MetricKey
from .._core.requests import find_metric
from .._output.tables import aligned, rounded, with_interval
from .._output.words import as_text, many, rule_text
from .candidates import Candidates
from .goals import Goal
from .grid import Rules, line_up_text
from .rule_sets import RuleSet, TableRules

_MOST_SHORTFALLS = 12


@dataclass(frozen=True)
class TuningText:
    candidates: Candidates
    requirements: Sequence[Goal]
    targets: Sequence[Goal]
    best: Sequence[RuleSet]
    ranks: Sequence[int]
    picked: Sequence[MetricKey]  # the figures that were asked for
    destination: Path | None  # where the best was to be saved

    @property
    def _game(self) -> Game:
        return self.best[0].tables[0].game

    def choice(self, rule_set: RuleSet, settled: bool = True) -> str:
        """A rule set as one would type it. A rule that varies has its values in the order of the tables.

        Without `settled`, it leaves out the changes that the user made for every rule set.
        """
        rules = rule_set.tables[0].rules
        names = [name for name in rule_set.changed if settled or name not in self.candidates.settled]
        if not self.candidates.is_search:  # an alternative that happens to be the rule as given is still a choice
            names = [name for name in rules if name in self.candidates.alternatives or name in names]
        values = {}
        for name in names:
            by_table = [as_text(table.rules[name]) for table in rule_set.tables]
            values[name] = ",".join(by_table) if len(set(by_table)) > 1 else by_table[0]
        if self.candidates.chooses_strategies:
            values["strategies"] = line_up_text(rule_set.tables[0].cells[0].labels)
        return rule_text(values) or "the rules as given"

    def wording(self, rule_set: RuleSet) -> str:
        """What a rule set changes, in the table's words."""
        game = rule_set.tables[0].game
        parts = [game.rule_wording(name) for name in rule_set.shared]
        for name in rule_set.varied:
            values = [as_text(table.rules[name]) for table in rule_set.tables]
            parts.append(f"{name.replace('_', ' ')} by table ({', '.join(values)})")
        if self.candidates.chooses_strategies:
            parts.append(f"playing {line_up_text(rule_set.tables[0].cells[0].labels)}")
        return "; ".join(parts) or "the rules as given"

    def _place(self, result: Measurement) -> Rules:
        """Which of the values that the study goes across a result is for."""
        place = {name: result.rules[name] for name in self.candidates.across}
        if self.candidates.across_strategies:
            place["strategies"] = line_up_text(result.strategies)
        return place

    def shortfalls(self, rule_set: RuleSet) -> list[str]:
        """Which requirement fails, where, and by how much."""
        lines = []
        for goal in self.requirements:
            for result in rule_set.results:
                found = goal.worst_figure([result])
                if found and goal.distance(result).high > 0:
                    lines.append(self._shortfall(goal, *found))
        return lines

    def _shortfall(self, goal: Goal, result: Measurement, key: MetricKey) -> str:
        estimate, place = result.estimates[key], self._place(result)
        where = f" with {rule_text(place)}" if place else ""
        if math.isnan(estimate.value):
            return f"{key} is undefined{where}."
        excess = goal.bound.excess(estimate)
        if excess.low > 0:
            return f"{key} is {with_interval(estimate)}{where}: {excess.value:.3g} {goal.bound.fault(estimate)}."
        doubt = goal.bound.doubt(estimate, key.metric, result.trials or 0, self._game)
        return f"{key} is {with_interval(estimate)}{where}: too close to call against {goal.bound}; {doubt}."

    def body(self) -> list[str]:
        best, tried = self.best[0], len({each.group for each in self.candidates.all})
        if not self.requirements:
            lines = [f"Nearest to the targets, of {tried:,} tried: {self.choice(best)}"]
        elif best.meets:
            among = f", and is the best of {tried:,}" if tried > 1 else ""
            lines = [f"Meets every requirement{among}: {self.choice(best)}"]
        else:
            lines = self.failure()
        if best.changed and best.meets:
            lines.append(f"In words: play with {self.wording(best)}.")
        if len(best.results) > 1 or self.picked:
            lines += ["", self._table_by_table(best)]
        return [*lines, "", self._ranking()]

    def failure(self) -> list[str]:
        best = self.best[0]
        shortfalls = self.shortfalls(best)
        if len(shortfalls) > _MOST_SHORTFALLS:
            shortfalls[_MOST_SHORTFALLS:] = [f"and {len(shortfalls) - _MOST_SHORTFALLS:,} more."]
        verb = "meets" if any(table.fails for table in best.tables) else "could be shown to meet"
        lines = [f"No rule set {verb} every requirement. The nearest is {self.choice(best)}, where:"]
        lines += [f"  {line}" for line in shortfalls]
        if self.destination:
            kept = f", and {self.destination} is as it was" if self.destination.exists() else ""
            lines.append(f"Nothing was saved{kept}.")
        return lines

    def _table_by_table(self, rule_set: RuleSet) -> str:
        """One rule set's figures: a goal's for its worst seat, and all that were picked."""
        goals = {goal.figure: goal for goal in (*self.targets, *self.requirements)}
        rows = []
        for figure in dict.fromkeys([*self.picked, *goals]):
            for result in rule_set.results:
                if figure in goals and figure not in self.picked:
                    found = goals[figure].worst_figure([result])
                    keys = [found[1]] if found else []
                else:
                    keys = [MetricKey(*key) for key in result.estimates if figure.covers(key)]
                place = [*self._place(result).values(), *(result.rules[name] for name in rule_set.varied)]
                rows += [(key, *place, *rounded(result.estimates[key])) for key in keys]
        return aligned(("metric", *self._place(rule_set.results[0]), *rule_set.varied, "value", "95% interval"), rows)

    def _ranking(self) -> str:
        """Each rule set's worst figure for each goal."""
        goals = [(goal, str(goal.bound)) for goal in self.requirements]
        goals += [(goal, f"near {goal.bound}") for goal in self.targets]
        goes_across = len(self.best[0].results) > 1
        header = ["rank", "choice", "meets", "metric", "goal", "value", "95% interval", "worst with"]
        rows = []
        for rank, rule_set in zip(self.ranks, self.best, strict=True):
            first: list[Any] = [rank, self.choice(rule_set, settled=False), "yes" if rule_set.meets else "no"]
            for goal, wanted in goals:
                found = goal.worst_figure(rule_set.results)
                if found:
                    result, key = found
                    rows.append([*first, key, wanted, *rounded(result.estimates[key]), rule_text(self._place(result))])
                    first = ["", "", ""]
        left_out = {"meets": not self.requirements, "worst with": not goes_across}
        kept = [index for index, name in enumerate(header) if not left_out.get(name)]
        return aligned([header[index] for index in kept], [[row[index] for index in kept] for row in rows])

    def notes(self) -> list[str]:
        notes = []
        for goal in self.targets:
            target = goal.bound.most
            if 1 < target <= 100 and find_metric(self._game, goal.figure.metric).share:
                notes.append(
                    f"{goal.figure} never passes 1 here. "
                    f"If the target of {target:g} means {target:g}%, give {target / 100:g}."
                )
        notes += self._ties()
        if any(result.trials for result in self.best[0].results):
            notes.append("The simulated finalists were measured again on fresh random numbers, shown here.")
        return [*notes, *self._left_out()]

    def _ties(self) -> Iterator[str]:
        for rank, group in groupby(self.ranks):
            count = len(list(group))
            if count > 1 and self.requirements:
                yield f"{count} rule sets tie for rank {rank}. The one furthest inside its bounds is listed first."
            elif count > 1:
                yield f"{count} rule sets tie exactly for rank {rank}. Those with fewer changes are listed first."
        if self.targets and len(self.best) > 1 and self.ranks[1] > 1 and self.best[1].meets:
            first, second = self.best[0].miss, self.best[1].miss
            if math.isclose(first.value, second.value, abs_tol=1e-9):
                yield "Ranks 1 and 2 tie on the targets, and rank 1 changes less."
            elif second.low < first.high and first.low < second.high:
                yield "Ranks 1 and 2 are too close to call; more trials may tell them apart."

    def _left_out(self) -> Iterator[str]:
        refused = [table for table in self.candidates.choices if table.refusal]
        if refused:
            example = f"With {self._table_text(refused[0])}: {refused[0].refusal}"
            yield f"Left out: {many(len(refused), 'combination')} that could not be measured. {example}"
        illegal = self.candidates.refusals
        if illegal and not self.candidates.is_search:
            yield f"Left out: {many(len(illegal), 'combination')} that the game does not allow. {illegal[0]}"

    def _table_text(self, table: TableRules) -> str:
        labels = line_up_text(table.cells[0].labels)
        strategies = {"strategies": labels} if self.candidates.chooses_strategies else {}
        return rule_text(table.across | table.changes | strategies) or "the rules as given"
