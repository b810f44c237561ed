"""The rules card: a game's rules in sentences, at every table, with what changed from the original."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from .._output.errors import InputError
from .._output.page import Block, Bullets, Card, Section
from .._output.words import capital, listing
from .fingerprint import fingerprint
from .game import Game
from .variant import Case, Variant
from .variant_file import flattened

CHANGED = "★"
HOUSE_RULE = ""  # stands among the names of options for what a designer changed in code
_USUAL_PLAYERS = range(2, 7)
_BY_TABLE = "What differs by table"


class CardRule(NamedTuple):
    text: str
    changed: bool  # whether the original's card lacks it


class TableRule(NamedTuple):
    table: str  # as "With 2 players"
    wording: str  # as "8 turns each"


class RulesCard(NamedTuple):
    title: str
    subtitle: str
    original: str  # the title of the game that it is held against
    rules: list[CardRule]
    changes: list[str]
    by_table: list[TableRule]

    def printable(self, file: str = "") -> Card:
        """The card as a block of a page."""
        rules = [f"{CHANGED} {rule.text}" if rule.changed else rule.text for rule in self.rules]
        blocks: list[Block] = [Bullets(rules)]
        if self.by_table:
            blocks.append(Section(_BY_TABLE, [Bullets([f"{each.table}: {each.wording}." for each in self.by_table])]))
        if self.changes:
            blocks.append(Section(f"{CHANGED} Changed from {self.original}", [Bullets(self.changes)]))
        return Card(self.title, self.subtitle, blocks, file)


def rules_card(game: Game, against: Game | None = None) -> RulesCard:
    """The card of `game`, held against another game: by default its original, or else its default rules."""
    if against is None:
        against = game.original or game.with_rules(**{name: each.default for name, each in game.options().items()})
    selectors = _selectors(game)
    tables = _tables(game, selectors)
    differing = [name for name in _differing(tables) if name not in selectors]
    by_table = [
        TableRule(f"With {_in_words(each, selectors)}", _in_words(each, differing)) for each in tables if differing
    ]

    known = _with_rules_of(game, against, ["players"]).card()
    cards = [each.card() for each in tables]
    rules = []
    for text in game.card():
        varies = by_table and any(text not in card for card in cards)
        pointer = f" (That is for {_in_words(game, selectors)}. See “{_BY_TABLE}”.)" if varies else ""
        rules.append(CardRule(text + pointer, text not in known))

    subtitle = "The rules as played"
    if by_table and "players" in selectors:
        subtitle += f", with {listing(dict.fromkeys(str(each.rules['players']) for each in tables), 'or')} players"
    elif "players" in game.options():
        subtitle += f", with {game.rule_wording('players')}"
    return RulesCard(game.title, subtitle, against.title, rules, list(changes(game, against).values()), by_table)


def changes(game: Game, original: Game) -> dict[str, str]:
    """Each change in a sentence or two, by its option or as HOUSE_RULE. The number of players is no change."""
    selectors = _selectors(game, original)
    tables = [game, *_tables(game, selectors)]
    pairs = [(each, _with_rules_of(each, original, ["players"])) for each in tables]
    found = {}
    house_rule = _house_rule(game, original)
    if house_rule:
        found[HOUSE_RULE] = house_rule
    for name in _shared_options(game, original):
        compared = pairs[:1] if name in selectors else pairs  # picking a table changes no rule
        changed = [(new, old) for new, old in compared if new.rules[name] != old.rules[name]]
        if not changed:
            continue
        new, old = changed[0]
        note = "" if new.options()[name].wording else new.options()[name].note.rstrip(".")
        text = f"play with {new.rule_wording(name)}{f' ({note})' if note else ''}, instead of {old.rule_wording(name)}."
        if name in _differing(tables) and name not in selectors:
            text = f"with {_in_words(new, selectors)}, {text} It differs by table."
        found[name] = capital(text)
    return found


def without(names: Collection[str], game: Game, original: Game) -> Game:
    """The game with some of its `changes` undone, at every table. Raises InputError if the rest cannot do without."""
    base, source = game, original
    if HOUSE_RULE in names:  # the original's code, with the changes of options that are to stay
        base, source = original, game
        names = [name for name in _shared_options(game, original) if name not in names]
    tables = _tables(base, _selectors(game, original))
    rules = {name: source.rules[name] for name in names}
    cases = []
    for table in tables if "players" in base.options() else ():
        seated = _with_rules_of(table, source, ["players"])
        cases.append(Case({"players": table.rules["players"]}, {name: seated.rules[name] for name in names}))
    return base.as_variant(Variant(base.name, base.title, rules, tuple(cases)))


def _house_rule(game: Game, original: Game) -> str:
    """What the two games' cards say differently when their options are set alike."""
    alike = _with_rules_of(game, original, game.options())
    new, old = _sentences(game), _sentences(alike)
    told = [text for text in new if text not in old]
    for name, option in game.options().items():
        if name not in original.options() and option.note and not option.wording and game.rules[name] is True:
            told.append(f"{capital(option.note.rstrip('.'))}.")
    # A designer's game that stands for a built-in one retells it in other words, which drops no rule.
    dropped = [text for text in old if text not in new] if hasattr(original, "__wrapped__") else []
    if dropped:
        told.append(f"No longer: {' '.join(dropped)}")
    if not told and _code(game) != _code(original):
        return "The two games are played by different code, and their docstrings do not say what differs."
    return " ".join(told)


def _sentences(game: Game) -> list[str]:
    return [sentence for text in game.card() for sentence in re.split(r"(?<=[.!?]) (?=[A-Z])", text)]


def _code(game: Game) -> str | None:
    functions = [getattr(game, name, None) for name in ("__wrapped__", "after_turn")]
    return fingerprint(*filter(None, functions))


def _shared_options(game: Game, original: Game) -> list[str]:
    return [name for name in game.options() if name in original.options() and name != "players"]


def _with_rules_of(source: Game, game: Game, names: Iterable[str]) -> Game:
    """`game` with these options as `source` has them, where both have them and that can be played."""
    shared = [name for name in names if name in source.options() and name in game.options()]
    with suppress(InputError):
        return game.with_rules(**{name: source.rules[name] for name in shared})
    return game


def _selectors(*games: Game) -> dict[str, list[object]]:
    """The options that pick among variants' tables, and the values to tell of. Nearly always that is `players`."""
    values: dict[str, list[object]] = {}
    for game in games:
        for case in flattened(game)[2]:
            for name, value in case.when.items():
                if name in games[0].options():
                    usual = _USUAL_PLAYERS if name == "players" else ()
                    values.setdefault(name, [*usual, games[0].rules[name]]).append(value)
    return {name: list(dict.fromkeys(each)) for name, each in values.items()}


def _tables(game: Game, selectors: dict[str, list[object]]) -> list[Game]:
    """The game at each of those tables at which it can be played."""
    tables = []
    for values in product(*selectors.values()):
        with suppress(InputError):
            tables.append(game.with_rules(**dict(zip(selectors, values, strict=True))))
    return tables


def _differing(tables: list[Game]) -> list[str]:
    return [name for name in tables[0].options() if len({each.rules[name] for each in tables}) > 1]


def _in_words(game: Game, names: Iterable[str]) -> str:
    return "; ".join(map(game.rule_wording, names))
