"""What compare sets side by side: a baseline, and either some changes to its rules or a second game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .._core.game import Game
from .._output.errors import InputError, unknown
from .._output.interface import flag
from .._output.words import listing, rule_text
from .cell import Cell
from .grid import (
    Question,
    Rules,
    as_typed,
    by_seat,
    check_single,
    given_rules,
    legal_grid,
    line_ups,
    named_twice,
    read_across,
    seated,
)

BASELINE, NO_CHANGE = "baseline", "no change"
_CHANGED_STREAM = 1  # apart from the baseline's, so that the errors of the two sides are independent


class Side(NamedTuple):
    """One of the things compared, with a cell for each table."""

    name: str  # as one would type it
    words: str
    cells: list[Cell]


def flips(game: Game) -> list[tuple[str, str]]:
    """Each ◆ option's name, with each reading of it but the one that is played."""
    return [
        (name, reading)
        for name, option in game.options().items()
        for reading in option.readings
        if reading != game.rules[name]
    ]


def changed_rules(question: Question, against: Mapping[str, Any]) -> tuple[list[Side], list[Rules]]:
    """The sides and the tables for some changes, or with none, for each other reading of the ◆ options."""
    base, tables = _cells_across(question)
    game = base[0].game
    for name in against:
        if name in tables[0]:
            raise named_twice(name, "against")
    changes: list[Rules]
    if against:
        changes = [rules for rules, _ in legal_grid(game, against, len(base)).legal]
    else:
        changes = [{name: reading} for name, reading in flips(game) if name not in tables[0]]
    if not changes:
        example = flag("against", "NAME=VALUE")
        raise InputError(f"{game.name} has no ◆ options to flip: name a second game, or a change with {example}.")
    return [Side(BASELINE, "as given", base), *(_changed_side(base, rules) for rules in changes)], tables


def two_games(question: Question, other: Game) -> tuple[list[Side], list[Rules]]:
    """The sides and the tables for two whole games."""
    game = question.game
    shared = {metric.name for metric in game.metrics()} & {metric.name for metric in other.metrics()}
    if not shared and not question.metrics:
        raise InputError(f"{game.name} and {other.name} share no metric.{lengths_hint(game, other)}")
    (before, tables), (after, _) = map(_cells_across, _questions_for_both(question, other))
    if len(before) != len(after):
        raise InputError(f"{flag('across')} means different things to {game.name} and {other.name}.")
    after = [cell._replace(stream=_CHANGED_STREAM) for cell in after]

    differences = {name: value for name, value in other.rules.items() if game.rules.get(name) != value}
    if other.name == game.name and differences:  # two sets of rules for one game, made in Python
        name, words = rule_text(differences), ("as given", listing(map(other.rule_wording, differences)))
    elif other.name == game.name:
        name, words = other.name, ("the first", "the second")
    elif other.title == game.title:
        name, words = other.name, (game.name, other.name)
    else:
        name, words = other.name, (game.title, other.title)
    return [Side(BASELINE, words[0], before), Side(name, words[1], after)], tables


def lengths_hint(game: Game, other: Game) -> str:
    """A sentence to follow the news that two games have nothing to compare."""
    return f" To compare their lengths, add {flag('metric', 'minutes')}." if game.draws and other.draws else ""


def _cells_across(question: Question) -> tuple[list[Cell], list[Rules]]:
    """The game's cell at each table, and what sets each table apart."""
    across, rules = read_across(question), given_rules("rule", question.rules)
    grid = legal_grid(question.game, across.rules | rules)
    check_single({name: grid.axes[name] for name in rules}, "compare")
    choices = line_ups([game for _, game in grid.legal], by_seat(question.strategies), question.folder)
    if len(choices) > 1:
        raise InputError(
            "compare takes one strategy for each seat. To rank several, use tournament; "
            f"to compare under each of several, use {flag('across', 'strategies=A,B')}."
        )
    cells, tables = [], []
    for values, game in grid.legal:
        table = {name: values[name] for name in across.rules}
        for strategy in across.strategies:
            cells.append(seated(game, [strategy]))
            tables.append(table | {"strategies": strategy.label})
        if not across.strategies:
            cells.append(seated(game, choices[0]))
            tables.append(table)
    return cells, tables


def _questions_for_both(question: Question, other: Game) -> list[Question]:
    """A rule or a strategy goes to whichever of the two games can take it."""
    games = [question.game, other]
    rules = given_rules("rule", question.rules)
    known = list(dict.fromkeys(name for game in games for name in game.options()))
    for name in rules:
        if name not in known:
            raise unknown(f"option of {question.game.name} or {other.name}", name, known)
    questions = []
    for game in games:
        own_rules = {name: value for name, value in rules.items() if name in game.options()}
        only_the_other_plays = not game.roles() and any(each.roles() for each in games)
        strategies = None if only_the_other_plays else by_seat(question.strategies)
        questions.append(replace(question, game=game, rules=own_rules, strategies=strategies))
    return questions


def _changed_side(base: Sequence[Cell], rules: Mapping[str, Any]) -> Side:
    cells = [seated(cell.game.with_rules(**rules), as_typed(cell.strategies), _CHANGED_STREAM) for cell in base]
    pairs = [(before.game.rules, after.game.rules) for before, after in zip(base, cells, strict=True)]
    changed = [name for name in pairs[0][0] if name in rules and any(old[name] != new[name] for old, new in pairs)]
    if not changed:
        return Side(NO_CHANGE, NO_CHANGE, cells)
    game = cells[0].game
    return Side(
        rule_text({name: game.rules[name] for name in changed}), listing(map(game.rule_wording, changed)), cells
    )
