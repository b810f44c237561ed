"""From rules and strategies with alternatives to a checked list of cells."""

import copy
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .._core.game import Game, check_option_names
from .._core.options import Scalar
from .._core.requests import Names
from .._core.settings import Goals, one_or_many, read_pairs
from .._core.strategies import Role, Strategy, assign, read_strategy
from .._core.user_code import is_reference
from .._output.errors import InputError
from .._output.interface import flag
from .._output.words import rule_text
from .alternatives import check_size, expand_strategies, gather, interpretations
from .cell import Cell

Rules = dict[str, Scalar]
LineUp = tuple[Strategy, ...]
Seated = TypeVar("Seated", Strategy, str)


@dataclass(frozen=True)
class Question:
    """The arguments that studies share, as the user gave them."""

    game: Game
    strategies: Any = None
    rules: Goals | None = None
    across: Goals | None = None
    metrics: Names | None = None
    pace: object = None
    folder: Path = Path()  # where the files that it names are looked for


class RuleGrid(NamedTuple):
    """Every combination of some rules' alternatives."""

    axes: dict[str, list[Scalar]]
    legal: list[tuple[Rules, Game]]  # each combination, and the game that it makes
    refusals: list[InputError]  # one for each combination that is not legal


class Across(NamedTuple):
    """What is not the designer's to choose: some rules with their alternatives, and perhaps how people play."""

    rules: dict[str, Any]
    strategies: list[Strategy]  # each is played by the whole table


def given_rules(setting: str, rules: Goals | None) -> dict[str, Any]:
    return read_pairs(flag(setting), rules)


def named_twice(name: str, setting: str) -> InputError:
    return InputError(f"{name} is named by both {flag(setting)} and {flag('across')}: keep one.")


def read_across(question: Question) -> Across:
    game = question.game
    rules = given_rules("across", question.across)
    for name in given_rules("rule", question.rules):
        if name in rules:
            raise named_twice(name, "rule")
    strategies = []
    for name in ("strategy", "strategies"):
        if name in rules and name not in game.options():
            if not game.roles():
                raise InputError(f"{game.name} takes no strategy: leave {name} out of {flag('across')}.")
            strategies += strategy_choices(game.roles()[0], rules.pop(name), question.folder)
    if strategies and one_or_many(question.strategies):
        raise named_twice("A strategy", "strategy")
    check_option_names(game.name, rules, game.options())
    return Across(rules, strategies)


def rule_grid(game: Game, given: Mapping[str, Any], line_ups: int = 1) -> RuleGrid:
    """Where the alternatives can be read in two ways, the first way that makes any legal game is taken."""
    options = game.options()
    check_option_names(game.name, given, options)
    ways = [interpretations(options[name].kind, value) for name, value in given.items()]
    failures: list[RuleGrid | InputError] = []
    for values in product(*ways):
        try:
            check_size(line_ups * math.prod(map(len, values)))
            axes = {name: _checked(game, name, each) for name, each in zip(given, values, strict=True)}
        except InputError as refusal:
            failures.append(refusal)
            continue
        found = _combinations(game, axes)
        if found.legal:
            return found
        failures.append(found)
    if isinstance(failures[0], InputError):
        raise failures[0]
    return failures[0]


def _checked(game: Game, name: str, values: Sequence[Any]) -> list[Scalar]:
    """The different values, as results record them."""
    if not values:
        raise InputError(f"{name} lists no values: give it at least one, or leave it out.")
    kind = game.options()[name].kind
    return list(dict.fromkeys(kind.show(kind.check(name, value)) for value in values))


def _combinations(game: Game, axes: dict[str, list[Scalar]]) -> RuleGrid:
    several = any(len(values) > 1 for values in axes.values())
    found = RuleGrid(axes, [], [])
    for values in product(*axes.values()):
        rules = dict(zip(axes, values, strict=True))
        try:
            found.legal.append((rules, game.with_rules(**rules)))
        except InputError as refusal:
            found.refusals.append(InputError(f"With {rule_text(rules)}: {refusal}") if several else refusal)
    return found


def legal_grid(game: Game, given: Mapping[str, Any], line_ups: int = 1) -> RuleGrid:
    """A grid in which every combination must be legal."""
    found = rule_grid(game, given, line_ups)
    if found.refusals:
        raise found.refusals[0]
    return found


def check_single(axes: Mapping[str, list[Scalar]], study: str) -> None:
    if any(len(values) > 1 for values in axes.values()):
        raise InputError(f"{study} starts from one set of rules: give each rule one value, or use sweep.")


def strategy_choices(role: Role, given: Any, folder: Path) -> list[Strategy]:
    """The different strategies that `given` lists, with the files that it names looked for in `folder`."""
    items: list[Any] = []
    for item in one_or_many(given):
        if not (is_reference(item) and item in items):  # a file is run anew for each mention
            items.append(item)
    choices = gather(each for item in items for each in _strategies(role, item, folder))
    if not choices:
        raise InputError("A list of strategies is empty: name at least one.")
    seen: Counter[str] = Counter()
    different = []
    for strategy in dict.fromkeys(choices):
        seen[strategy.label] += 1
        if seen[strategy.label] > 1:  # two lambdas have one name
            strategy = copy.copy(strategy)
            strategy.label += f" #{seen[strategy.label]}"
        different.append(strategy)
    return different


def _lists_alternatives(item: object) -> bool:
    """Only text can, and a FILE.py:NAME is never expanded."""
    return isinstance(item, str) and not is_reference(item)


def _strategies(role: Role, item: object, folder: Path) -> list[Strategy]:
    if _lists_alternatives(item):
        return [read_strategy(role, text) for text in expand_strategies(str(item), role.names)]
    return [read_strategy(role, item, folder)]


def by_seat(strategies: Any) -> list[list[Any]]:
    """What was given for each seat, as a list."""
    return [gather(one_or_many(each)) for each in one_or_many(strategies)]


def count_line_ups(seats: Sequence[Sequence[Any]]) -> int:
    """Counted from the text alone, so that a grid that is too large is refused before any of it is made."""
    counts = []
    for items in seats:
        counts.append(sum(len(expand_strategies(item, ())) if _lists_alternatives(item) else 1 for item in items))
    return math.prod(counts)


def line_ups(games: Sequence[Game], seats: Sequence[Any], folder: Path) -> list[LineUp]:
    """Every way to choose among the seats' alternatives. They must fit the smallest of the games."""
    game = min(games, key=lambda each: len(each.roles()))
    roles = game.roles()
    if len(seats) > len(roles):
        try:
            assign(game.name, roles, seats)
        except InputError as error:
            hint = " They go seat by seat; alternatives for one seat go together, as in threshold:3,5,greedy."
            raise InputError(f"{error}{hint}" if roles else str(error)) from None
    choices = [strategy_choices(role, each, folder) for role, each in zip(roles, seats, strict=False)]
    return list(product(*choices))


def seated(game: Game, strategies: Sequence[Strategy], stream: int = 0) -> Cell:
    return Cell(game, tuple(assign(game.name, game.roles(), strategies)), stream)


def as_typed(line_up: Sequence[Seated]) -> Sequence[Seated]:
    """Strategies, or their labels, as one would type them: the last fills the seats that are left."""
    while len(line_up) > 1 and line_up[-1] == line_up[-2]:
        line_up = line_up[:-1]
    return line_up


def line_up_text(labels: Sequence[str]) -> str:
    return " | ".join(as_typed(labels))
