"""Searching the simple rules for stopping: an amount to bank at, for each size of the aside pile."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from ..._core.measurement import Measurement
from ..._output.errors import InputError
from ..._report.runs import Runs
from ..base import LuckRules

_AMOUNTS_TRIED = 24  # at first; the search then closes in on the best
_MOST_ASIDE = 9
_MOST_RULES = 450
_SEARCH_WORK = 3e9  # nanoseconds
_RISK_WEIGHTS = (0, 1, 3)  # what a bust is held to cost, in units of what the best rule earns

Rule = tuple[int, ...]  # the amount to bank at with nothing aside, with one aside, and so on; 0 always banks


def typed(rule: Rule) -> str:
    """The rule as a strategy."""
    return "threshold:" + "/".join(map(str, rule[:1] if len(set(rule)) == 1 else rule))


def spaced(values: Sequence[int], count: int) -> list[int]:
    """All of them, or about `count` that lie closer together at the low end."""
    if len(values) <= count:
        return list(values)
    return sorted({values[round(place) - 1] for place in np.geomspace(1, len(values), count)})


def aside_sizes(turn: LuckRules) -> int:
    """How many sizes the aside pile can have when a player chooses. It is 1 unless that pile is a small count."""
    if "aside" not in turn.turn_fields:
        return 1
    graph = turn.first_graph
    asides = {position.aside for position in graph.asked if position is not None}
    if all(isinstance(aside, Integral) and 0 <= int(aside) <= _MOST_ASIDE for aside in asides):
        return int(max(asides, default=0)) + 1
    return 1


def _amounts(turn: LuckRules) -> list[int]:
    """The winnings at which a player can have a choice, and then an amount that none of them reaches."""
    graph = turn.first_graph
    winnings = [amount for amount in np.unique(graph.winnings[graph.is_open]).tolist() if amount]
    return [*winnings, max(winnings, default=0) + 1]


def _with_amount(rule: Rule, aside: int, amount: int) -> Rule:
    return (*rule[:aside], amount, *rule[aside + 1 :])


class RuleSearch:
    """The rules tried so far on one turn, with their results."""

    def __init__(self, runs: Runs[Any], turn: LuckRules) -> None:
        self._runs, self.turn = runs, turn
        self.amounts, self.sizes = _amounts(turn), aside_sizes(turn)
        self.results: dict[Rule, Measurement] = {}
        self._tried: set[Rule] = set()

    @property
    def has_a_choice(self) -> bool:
        return len(self.amounts) > 1

    def earns(self, rule: Rule) -> float:
        return round(self.results[rule].estimate("banked").value, 10)

    def busts(self, rule: Rule) -> float:
        return round(self.results[rule].estimate("bust_rate").value, 10)

    def best_of(self, rules: Iterable[Rule], risk_weight: float = 0) -> Rule:
        """The one that earns most, less `risk_weight` for a bust. Of equals, the safest and then the lowest."""
        playable = sorted(rule for rule in rules if self._try(rule))
        if not playable:
            raise InputError("Every simple rule for stopping makes this turn endless.")
        return max(playable, key=lambda rule: (self.earns(rule) - risk_weight * self.busts(rule), -self.busts(rule)))

    def best_with_one_amount(self, stop_at: int | None = None) -> Rule:
        """The best rule that banks at one amount, and also as soon as the aside pile reaches `stop_at`."""

        def rule_of(amount: int) -> Rule:
            return tuple(amount if stop_at is None or aside < stop_at else 0 for aside in range(self.sizes))

        places = set(spaced(range(len(self.amounts)), _AMOUNTS_TRIED))
        while True:
            best = self.best_of(rule_of(self.amounts[place]) for place in places)
            here = self.amounts.index(best[0])
            below = max((place for place in places if place < here), default=here)
            above = min((place for place in places if place > here), default=here)
            halfway = {(below + here) // 2, (here + above) // 2}
            if halfway <= places:
                return best
            places |= halfway

    def stopping_at(self, aside: int) -> Rule:
        """Go on, whatever the winnings, until this many are aside."""
        return tuple(self.amounts[-1] if size < aside else 0 for size in range(self.sizes))

    def explore(self) -> None:
        """Try every rule with one amount, climb from the best of them, and then fill in along the frontier."""
        for stop_at in (None, *range(1, self.sizes)):
            self.best_with_one_amount(stop_at)
        if self.sizes == 1:
            return
        most_rules = self._most_rules()
        grid = [0, *spaced(self.amounts, _AMOUNTS_TRIED)]
        for rule in chain(self._climb(grid), self._beside_the_frontier(grid)):
            if len(self._tried) >= most_rules:
                return
            self._try(rule)

    def _climb(self, grid: list[int]) -> Iterator[Rule]:
        """Rules that differ in one amount from the best so far, for players who mind busts ever more."""
        most_earned = self.earns(self.best_of(self.results))
        for weight in _RISK_WEIGHTS:
            before, rule = None, self.best_of(self.results, weight * most_earned)
            while rule != before:
                before = rule
                for aside in range(self.sizes):
                    yield from (_with_amount(rule, aside, amount) for amount in grid)
                    rule = self.best_of(self.results, weight * most_earned)

    def _beside_the_frontier(self, grid: list[int]) -> Iterator[Rule]:
        """Rules one step from the frontier, from its best-earning end, until it stops moving."""
        visited: set[Rule] = set()
        while True:
            rule = next((each for each in reversed(self.frontier()) if each not in visited), None)
            if rule is None:
                return
            visited.add(rule)
            for aside, amount in enumerate(rule):
                lower = [each for each in grid if each < amount]
                higher = [each for each in grid if each > amount]
                yield from (_with_amount(rule, aside, each) for each in (*lower[-1:], *higher[:1]))

    def frontier(self) -> list[Rule]:
        """The rules that no other beats on both earnings and busts, from the safest up."""
        frontier: list[Rule] = []
        for rule in sorted(self.results, key=lambda rule: (self.busts(rule), -self.earns(rule), rule)):
            if not frontier or self.earns(rule) > self.earns(frontier[-1]):
                frontier.append(rule)
        return frontier

    def single_amounts(self) -> dict[int, Measurement]:
        """The results of the rules that pay no heed to the aside pile."""
        return {rule[0]: result for rule, result in sorted(self.results.items()) if len(set(rule)) == 1 and rule[0]}

    def _most_rules(self) -> float:
        cost = self.turn.bind(typed(self.best_of(self.results))).exact_cost()
        return min(_MOST_RULES, _SEARCH_WORK / max(1, cost))

    def _try(self, rule: Rule) -> bool:
        """Whether the rule can be played: some make a turn endless."""
        if rule not in self._tried:
            self._tried.add(rule)
            with suppress(InputError):
                self.results[rule] = self._runs.measure(self.turn, typed(rule))
        return rule in self.results
