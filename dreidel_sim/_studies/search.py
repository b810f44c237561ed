"""The search behind tune: a cheap look at every cell, more trials where they could change the answer, and a check.

The best of many estimates is partly the luckiest. So the search only chooses the finalists. They are then measured
on random numbers that it never saw, and only those figures are ranked and shown.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from .._core.measurement import Measurement
from .._output.errors import InputError
from .goals import ENDLESS, Goal, overall_distance, worst
from .rule_sets import Candidate, RuleSet, TableRules, all_choices, all_tables
from .runner import Runner

_EFFORTS = (1 / 256, 1 / 64, 1 / 16, 1 / 4, 1, 4, 16)  # as multiples of a cell's usual trials
_ROUGH = 1 / 16
_FIRST_LOOK = 8  # the whole first look should cost no more than this many usual cells...
_ALLOWANCE = 32  # ...and the looks at each greater effort no more than this many

# Which point of a distance's interval to rank by: "low" is the best case, and "high" the worst.
IntervalPoint = Literal["low", "value", "high"]


class SortKey(NamedTuple):
    """Rule sets are sorted by these, in this order. Less is better."""

    falls_short: bool
    shortfall: float
    varied_unasked: int
    miss: float
    changes: int
    varied: int


class Search:
    def __init__(
        self, runner: Runner, requirements: Sequence[Goal], targets: Sequence[Goal] = (), most_effort: float = 16
    ) -> None:
        self._runner, self._requirements, self._targets = runner, requirements, targets
        self._efforts = [effort for effort in _EFFORTS if effort <= most_effort]
        self._spent: Counter[float] = Counter()  # cells measured, at each effort

    def best(self, candidates: Sequence[Candidate], top: int) -> list[RuleSet]:
        """The `top` rule sets, best first, as measured on fresh random numbers."""
        finalists = self._check(self.finalists(candidates, top))
        if not finalists:
            raise next(choice.refusal for choice in all_choices(candidates) if choice.refusal)
        return sorted(finalists, key=lambda rule_set: self._order(rule_set, "value"))

    def finalists(self, candidates: Sequence[Candidate], top: int) -> list[RuleSet]:
        """The `top` rule sets by the search's own figures, which flatter them."""
        choices = all_choices(candidates)
        first = self._first_effort(choices)
        for most_changes, some in self._by_number_of_changes(choices):
            self._measure({choice: first for choice in some if not choice.effort}, "Screening")
            while self._look_closer(self._ranked(candidates, "low")[:top]):
                pass
            leaders = self._ranked(candidates, "high")[:top]
            if len(leaders) == top and all(_is_unbeatable(each, most_changes) for each in leaders):
                break
        return self._ranked(candidates, "high")[:top]

    def screen(self, choices: Sequence[TableRules]) -> None:
        """Take a first look at some choices, so as to leave out of a search the candidates that they fail."""
        self._measure(dict.fromkeys(choices, self._first_effort(choices)), "Screening")

    def _first_effort(self, choices: Sequence[TableRules]) -> float:
        cells = sum(len(choice.cells) for choice in choices)
        return max((effort for effort in _EFFORTS[:3] if effort * cells <= _FIRST_LOOK), default=_EFFORTS[0])

    def _by_number_of_changes(self, choices: Sequence[TableRules]) -> list[tuple[int, Sequence[TableRules]]]:
        """With no target, fewer changes win. Those with more need no look if enough of these will do."""
        counts = sorted({len(choice.changes) for choice in choices})
        if self._targets:
            return [(counts[-1], choices)]
        return [(count, [choice for choice in choices if len(choice.changes) == count]) for count in counts]

    def _look_closer(self, leaders: Sequence[RuleSet]) -> bool:
        """Give them more trials where they are in doubt. Returns whether any were."""

        def is_in_doubt(table: TableRules) -> bool:
            is_close_call = not table.meets and not table.fails
            # One that fails needs only a rough place among the others that do. A target needs a fine one.
            enough = _ROUGH if table.fails or not self._targets else 1
            return is_close_call or table.effort < enough

        efforts = self._grant_more_effort(filter(is_in_doubt, all_tables(leaders)))
        self._measure(efforts, "Looking closer")
        return bool(efforts)

    def _check(self, finalists: Sequence[RuleSet]) -> list[RuleSet]:
        """Measure the finalists anew, and give their close calls more trials."""
        efforts: dict[TableRules, float] = {table: 1 for table in all_tables(finalists) if table.is_simulated}
        self._spent.clear()
        while efforts:
            self._measure(efforts, "Checking the best", final=True)
            may_meet = [each for each in finalists if not any(table.fails for table in each.tables)]
            efforts = self._grant_more_effort(table for table in all_tables(may_meet) if not table.meets)
        return [each for each in finalists if not any(table.refusal for table in each.tables)]

    def _next_effort(self, table: TableRules) -> float | None:
        """None if it is exact, has had the most, or the allowance for the next is spent."""
        effort = next((each for each in self._efforts if each > table.effort), None)
        if effort is None or not table.is_simulated or self._spent[effort] * effort >= _ALLOWANCE:
            return None
        return effort

    def _grant_more_effort(self, tables: Iterable[TableRules]) -> dict[TableRules, float]:
        efforts = {}
        for table in tables:
            effort = self._next_effort(table)
            if effort:
                efforts[table] = effort
                self._spent[effort] += len(table.cells)
        return efforts

    def _measure(self, efforts: dict[TableRules, float], what: str, final: bool = False) -> None:
        cells = []
        for table, effort in efforts.items():
            stream = _EFFORTS.index(effort) + (len(_EFFORTS) if final else 0)
            cells += [cell._replace(effort=effort, stream=stream) for cell in table.cells]
        outcomes = iter(self._runner.attempt(cells, what))
        for table, effort in efforts.items():
            own = [next(outcomes) for _ in table.cells]
            table.effort = effort
            table.results = [each for each in own if isinstance(each, Measurement)]
            table.refusal = next((each for each in own if isinstance(each, InputError)), None)
            self._score(table)

    def _score(self, table: TableRules) -> None:
        if table.refusal:
            table.shortfall = table.miss = ENDLESS
            return
        table.shortfall = worst(overall_distance(self._requirements, result) for result in table.results)
        table.miss = worst(overall_distance(self._targets, result) for result in table.results)
        slacks = [
            goal.bound.slack(result.estimates[key].value)
            for goal in self._requirements
            for result in table.results
            for key in goal.keys(result)
        ]
        table.slack = min(slacks, default=0)

    def _ranked(self, candidates: Sequence[Candidate], point: IntervalPoint) -> list[RuleSet]:
        """Each group's best candidate, with its best choice at every table. The best comes first."""
        measured = [choice for choice in all_choices(candidates) if choice.effort and not choice.refusal]
        preference = {choice: self._preference(choice, point) for choice in measured}
        rule_sets = []
        for candidate in candidates:
            playable = [[choice for choice in choices if choice in preference] for choices in candidate.choices]
            if all(playable):
                chosen = tuple(min(choices, key=preference.__getitem__) for choices in playable)
                rule_sets.append(RuleSet(chosen, candidate))
        rule_sets.sort(key=lambda each: self._order(each, point))
        seen: set[object] = set()
        ranked = []
        for each in rule_sets:
            if each.candidate.group not in seen and each.tables not in seen:
                ranked.append(each)
            seen.update((each.candidate.group, each.tables))
        return ranked

    def _preference(self, choice: TableRules, point: IntervalPoint) -> tuple[float, ...]:
        """How a choice compares with the others for its table. Less is better."""
        miss = round(getattr(choice.miss, point), 9)
        return self._shortfall(choice, point), miss, len(choice.changes), not choice.meets, -round(choice.slack, 9)

    def _shortfall(self, table: TableRules, point: IntervalPoint) -> float:
        if point == "low" and not table.fails and not self._next_effort(table):
            point = "high"  # a close call that will get no more trials does not meet its bound
        shortfall: float = getattr(table.shortfall, point)
        return round(shortfall, 12)

    def sort_key(self, rule_set: RuleSet, point: IntervalPoint = "value") -> SortKey:
        shortfall = max(self._shortfall(table, point) for table in rule_set.tables)
        return SortKey(
            falls_short=shortfall > 0 if point == "low" else not rule_set.meets,
            shortfall=round(shortfall, 9),
            varied_unasked=len(rule_set.varied_unasked),
            miss=round(getattr(rule_set.miss, point), 9),
            changes=len(rule_set.changed),
            varied=len(rule_set.varied),
        )

    def _order(self, rule_set: RuleSet, point: IntervalPoint) -> tuple[SortKey, float]:
        return self.sort_key(rule_set, point), -round(rule_set.slack, 9)


def _is_unbeatable(rule_set: RuleSet, most_changes: int) -> bool:
    """Whether it comes before any rule set that has more than `most_changes`."""
    return rule_set.meets and len(rule_set.changed) <= most_changes and not rule_set.varied_unasked
