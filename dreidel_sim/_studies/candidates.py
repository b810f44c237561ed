"""The rule sets that tune chooses among: those that the user listed, or else the game's own `fixes`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product
from typing import Any

from .._core.game import Fix, Game, check_option_names
from .._core.options import Scalar
from .._core.variant_file import flattened
from .._output.errors import InputError
from .._output.interface import either, flag
from .._output.words import listing, rule_text
from .alternatives import check_size
from .grid import (
    LineUp,
    Question,
    RuleGrid,
    Rules,
    by_seat,
    count_line_ups,
    given_rules,
    line_ups,
    named_twice,
    read_across,
    rule_grid,
    seated,
)
from .rule_sets import Candidate, TableRules, all_choices


class Candidates:
    """All the candidates of one search. A combination of rules that is not legal is left out."""

    def __init__(self, question: Question, vary: Sequence[str]) -> None:
        self._game = game = question.game
        across, rules = read_across(question), given_rules("rule", question.rules)
        seats = by_seat(question.strategies)
        listed = rule_grid(game, across.rules | rules, count_line_ups(seats))
        self.across = {name: listed.axes[name] for name in across.rules}
        self.tables = [dict(zip(self.across, values, strict=True)) for values in product(*self.across.values())]
        self.across_strategies = across.strategies

        self.alternatives = [name for name in rules if len(listed.axes[name]) > 1]
        self.settled = [name for name in rules if name not in self.alternatives]
        fixes = [] if self.alternatives or count_line_ups(seats) > 1 else _fixes(game, listed)
        self.is_search = bool(fixes)
        # What the user has set stays as it is, in every fix.
        grids = [listed, *(_fitted_grid(game, {**fix, **listed.axes}) for fix in fixes)]
        self._check_vary(vary, grids)
        self.refusals = [refusal for grid in grids for refusal in grid.refusals]
        self._check_every_table_is_legal(grids)

        games = [each for grid in grids for _, each in grid.legal]
        self._line_ups = line_ups(games, seats, question.folder)
        self.chooses_strategies = len(self._line_ups) > 1
        check_size(len(games) * len(self._line_ups) * max(1, len(across.strategies)))
        self._originals = [self._rules_as_given(table) for table in self.tables]
        _, _, cases = flattened(game)
        self._selecting = {name for case in cases for name in case.when}  # they pick among a variant's tables
        self._rules = {id(each): each.rules for each in games}  # slow to work out, and wanted often
        self._made: dict[object, TableRules] = {}
        self.all = [each for grid in grids for each in self._candidates(grid, vary)]
        if not self.all:
            raise InputError(f"No rule set is legal at every table. {self.refusals[0]}")
        self.choices = all_choices(self.all)

    def _check_vary(self, vary: Sequence[str], grids: Sequence[RuleGrid]) -> None:
        check_option_names(self._game.name, vary, self._game.options())
        for name in vary:
            if not self.across:
                example = flag("across", "players=2..6")
                raise InputError(f"{flag('vary')} lets {name} differ between tables, so name them, as {example}.")
            if name in self.across:
                raise named_twice(name, "vary")
            if not any(len(grid.axes.get(name, ())) > 1 for grid in grids):
                example = either(f"--rule {name}=A,B,C", f'rules={{"{name}": [A, B, C]}}')
                raise InputError(f"{name} can vary only among alternatives: list them, as {example}.")

    def _check_every_table_is_legal(self, grids: Sequence[RuleGrid]) -> None:
        if not any(grid.legal for grid in grids):
            raise self.refusals[0]
        legal = [rules for grid in grids for rules, _ in grid.legal]
        bare = [table for table in self.tables if not any(table.items() <= rules.items() for rules in legal)]
        if bare:
            raise InputError(f"No rule set is legal with {listing(map(rule_text, bare), 'or')}. {self.refusals[0]}")

    def _rules_as_given(self, table: Rules) -> Rules:
        """What changes are counted from. A variant may have rules of its own for this table."""
        try:
            return self._game.with_rules(**table).rules
        except InputError:  # it is legal only with a change, as of a head start that is for other seats
            return self._game.rules | table

    def _candidates(self, grid: RuleGrid, vary: Sequence[str]) -> Iterator[Candidate]:
        """One for each value of the rules that are shared, and each choice of which rules are not."""
        own = [name for name, values in grid.axes.items() if name not in self.across and len(values) > 1]
        prefers_same_rules = self.is_search and not vary and len(self.tables) > 1
        may_vary = [name for name in own if name in vary or (prefers_same_rules and _are_amounts(grid.axes[name]))]
        for varying in _subsets(may_vary):
            found: dict[object, Candidate] = {}
            for (rules, game), line_up in product(grid.legal, self._line_ups):
                shared = (line_up, *_without(rules, [*self.across, *varying]).items())
                if shared not in found:
                    group = (line_up, *_without(rules, [*self.across, *varying, *vary]).items())
                    found[shared] = Candidate(group, [[] for _ in self.tables], prefers_same_rules)
                table = self.tables.index({name: rules[name] for name in self.across})
                found[shared].choices[table].append(self._table_rules(game, table, line_up))
            yield from (candidate for candidate in found.values() if all(candidate.choices))

    def _table_rules(self, game: Game, table: int, line_up: LineUp) -> TableRules:
        """Fixes overlap, and so do candidates. The same rules are made, and measured, once."""
        rules = self._rules[id(game)]
        key = (line_up, *rules.items())
        if key not in self._made:
            changes = self._changes(rules, table)
            players: list[LineUp] = [(strategy,) for strategy in self.across_strategies] or [line_up]
            self._made[key] = TableRules(self.tables[table], rules, changes, [seated(game, each) for each in players])
        return self._made[key]

    def _changes(self, rules: Rules, table: int) -> Rules:
        """If a variant has 8 laps for two players, then players=2 is a change, and the 8 laps are not."""
        original = self._originals[table]
        moved = {name: rules[name] for name in self._selecting if rules[name] != original[name]}
        if moved:
            original = self._rules_as_given(self.tables[table] | moved)
        return {name: value for name, value in rules.items() if name in moved or value != original[name]}


def combinations_of(fix: Fix) -> list[dict[str, Any]]:
    """Every way to choose among a fix's values."""
    choices = [[values] if callable(values) else values for values in fix.values()]
    return [dict(zip(fix, chosen, strict=True)) for chosen in product(*choices)]


def with_fix(game: Game, change: Mapping[str, Any]) -> Game:
    """A value that is a function fits its rule to the game, once the other changes are made."""
    game = game.with_rules(**{name: None if callable(value) else value for name, value in change.items()})
    fitted = {name: fit(game) for name, fit in change.items() if callable(fit)}
    return game.with_rules(**fitted) if fitted else game


def _fitted_grid(game: Game, fix: Fix) -> RuleGrid:
    """A rule that is fitted to each table is no axis of the grid."""
    fits = {name: fit for name, fit in fix.items() if callable(fit)}
    grid = rule_grid(game, {name: [None] if name in fits else values for name, values in fix.items()})
    legal = []
    for rules, each in grid.legal:
        with suppress(InputError):
            legal.append((rules, with_fix(each, fits)))
    return grid._replace(legal=legal)


def _fixes(game: Game, listed: RuleGrid) -> Sequence[Fix]:
    """Those of the game with the user's rules set, unless these are legal only with a fix."""
    return (listed.legal[0][1] if listed.legal else game).fixes()


def _without(rules: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in rules.items() if name not in names}


def _are_amounts(values: Sequence[Scalar]) -> bool:
    """A table can be told "with two players, play eight laps". Other rules should not change with the company."""
    return sum(isinstance(value, int | float) and not isinstance(value, bool) for value in values) > 1


def _subsets(names: Sequence[str]) -> list[tuple[str, ...]]:
    return [subset for size in range(len(names) + 1) for subset in combinations(names, size)]
