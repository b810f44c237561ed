"""What a search chooses among, and what it knows of each choice so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from .._core.game import Game
from .._core.measurement import Measurement
from .._output.errors import InputError
from .cell import Cell
from .goals import ENDLESS, Span, worst
from .grid import Rules


@dataclass(eq=False)
class TableRules:
    """The rules at one table, with their latest measurement."""

    across: Rules  # the values of the rules that are not the designer's to choose
    rules: Rules
    changes: Rules  # from the game as given, at that table
    cells: list[Cell]  # one for each kind of player that it must suit
    results: list[Measurement] = field(default_factory=list)
    refusal: InputError | None = None
    effort: float = 0  # of its latest measurement, or 0 if it has had none
    shortfall: Span = ENDLESS  # the distance from the requirements
    miss: Span = ENDLESS  # the distance from the targets
    slack: float = 0  # how far it is inside the nearest bound

    @property
    def game(self) -> Game:
        return self.cells[0].game

    @property
    def meets(self) -> bool:
        return self.shortfall.high == 0

    @property
    def fails(self) -> bool:
        return self.shortfall.low > 0

    @property
    def is_simulated(self) -> bool:
        return any(result.trials for result in self.results)


class Candidate(NamedTuple):
    """A rule set that may still have a choice to make at each table, as of the number of laps."""

    group: object  # of the candidates in one group, only the best is shown
    choices: list[list[TableRules]]  # for each table
    prefers_same_rules: bool = False  # the user did not ask for rules that differ between tables


class RuleSet(NamedTuple):
    """A candidate with its choices made."""

    tables: tuple[TableRules, ...]
    candidate: Candidate

    @property
    def meets(self) -> bool:
        return all(table.meets for table in self.tables)

    @property
    def results(self) -> list[Measurement]:
        return [result for table in self.tables for result in table.results]

    @property
    def changed(self) -> list[str]:
        """The rules that it changes at any table."""
        return list(dict.fromkeys(name for table in self.tables for name in table.changes))

    @property
    def varied(self) -> list[str]:
        """Those of them that differ between tables."""
        rules = [table.rules for table in self.tables]
        return [name for name in self.changed if any(each[name] != rules[0][name] for each in rules)]

    @property
    def varied_unasked(self) -> list[str]:
        return self.varied if self.candidate.prefers_same_rules else []

    @property
    def shared(self) -> Rules:
        """The changes that hold at every table."""
        rules, varied = self.tables[0].rules, self.varied
        return {name: rules[name] for name in self.changed if name not in varied}

    @property
    def miss(self) -> Span:
        return worst(table.miss for table in self.tables)

    @property
    def slack(self) -> float:
        return min(table.slack for table in self.tables)


def all_choices(candidates: Iterable[Candidate]) -> list[TableRules]:
    """Candidates share many of their choices. Each is listed once."""
    return list(dict.fromkeys(choice for each in candidates for choices in each.choices for choice in choices))


def all_tables(rule_sets: Iterable[RuleSet]) -> list[TableRules]:
    return list(dict.fromkeys(table for each in rule_sets for table in each.tables))
