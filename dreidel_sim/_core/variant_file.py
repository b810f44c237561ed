"""Reading variant files. docs/variants.md gives the format."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from .._output.errors import InputError, blaming, unknown
from .._output.interface import either
from .._output.text import read_toml
from .game import Game, GameFinder, checked_rules
from .options import Scalar
from .user_code import is_reference
from .variant import Case, Variant

_KEYS = ("name", "game", "rules")


def is_variant_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def read_variant(file: str, folder: Path, find_game: GameFinder) -> Game:
    """The game that a variant file describes. `file` is looked for in `folder`, and becomes the game's name."""
    with blaming(file):
        document = read_toml(folder / Path(file).expanduser())
        check_heading(document)
        return as_variant(find_game(_seen_from_outside(document["game"], file), folder), document, file)


def as_variant(original: Game, document: Mapping[str, Any], file: str) -> Game:
    """The game under a file's rules and tables, each of which is checked."""
    tables = {key: value for key, value in document.items() if key not in _KEYS}
    _check_table_names(original, tables)
    with blaming("[rules]"):
        rules = checked_rules(original, document.get("rules", {}))
    cases = tuple(_read_cases(original, tables, {}))
    check_selectors(cases)
    _check_cases_agree(cases)
    title = document.get("name", "").strip() or f"{original.title}, {Path(file).stem}"
    game = original.as_variant(Variant(file, title, rules, cases))
    for case in cases:
        with blaming(case.heading):
            game.with_rules(**case.when)
    return game


def check_heading(document: Mapping[str, Any]) -> None:
    if "study" in document:
        run = either("'dreidel-sim run'", "ds.run")
        raise InputError(f"This is an experiment, not a variant of a game. Use {run} for it.")
    if not isinstance(document.get("game"), str):
        raise InputError('It must name its game above the first [table], as in game = "dreidel".')
    if not isinstance(document.get("name", ""), str):
        raise InputError('name must be text in quotes, as in name = "Second draft".')
    if not isinstance(document.get("rules", {}), dict):
        raise InputError("rules must be a table: write [rules], and NAME = VALUE lines under it.")


def _check_table_names(game: Game, tables: Mapping[str, Any]) -> None:
    for key, value in tables.items():
        if key not in game.options():
            raise unknown("key", key, [*_KEYS, *game.options()])
        if not isinstance(value, dict):
            raise InputError(f"{key} is a rule, so it goes under the line [rules].")


def _seen_from_outside(game: str, file: str) -> str:
    """A file names other files from its own folder. Commands need them from where it was itself named."""
    if not (is_reference(game) or is_variant_file(game)):
        return game
    return (Path(file).parent / Path(game).expanduser()).as_posix()


def _read_cases(game: Game, tables: Mapping[str, Any], outer: Mapping[str, Scalar]) -> Iterator[Case]:
    """Every `[OPTION.VALUE]` table, and those nested in it."""
    for option, by_value in tables.items():
        for value, entries in by_value.items():
            if not isinstance(entries, dict):
                raise InputError(f"[{option}] must say for which value its rules hold, as [players.2] does.")
            if decimals := [key for key in entries if key.isdigit()]:
                number = f"{value}.{decimals[0]}"
                raise InputError(
                    f'A value with a point goes in quotes: [{option}."{number}"], not [{option}.{number}].'
                )
            inner = {key: entry for key, entry in entries.items() if isinstance(entry, dict)}
            rules = {key: entry for key, entry in entries.items() if key not in inner}
            with blaming(Case({**outer, option: value}, {}).heading):
                case = Case({**outer, **checked_rules(game, {option: value})}, checked_rules(game, rules))
            if rules:
                yield case
            yield from _read_cases(game, inner, case.when)


def check_selectors(cases: Sequence[Case]) -> None:
    """Refuse a case that would change which cases hold."""
    selecting = {option for case in cases for option in case.when}
    for case in cases:
        if both := sorted(selecting.intersection(case.rules)):
            raise InputError(f"{case.heading} cannot set {both[0]}, since {both[0]} picks among the tables.")


def _check_cases_agree(cases: Sequence[Case]) -> None:
    """Refuse tables whose meaning would hang on the order in which they are applied."""
    for first, second in combinations(cases, 2):
        exclusive = any(second.when.get(option, value) != value for option, value in first.when.items())
        refines = first.when.items() < second.when.items()
        clashes = [name for name, value in first.rules.items() if second.rules.get(name, value) != value]
        if clashes and not exclusive and not refines:
            raise InputError(f"{first.heading} and {second.heading} both set {clashes[0]}. Keep one.")


def flattened(game: Game) -> tuple[Game, dict[str, Scalar], list[Case]]:
    """A variant, perhaps of another variant, as one file would give it: the plain game, its rules and its cases."""
    if game.variant is None or game.original is None:
        return game, {}, []
    root, rules, cases = flattened(game.original)
    layers = [Case({}, game.variant.rules), *game.variant.cases, Case({}, game.variant.overrides)]
    for layer in layers:
        cases = [_beneath(case, layer) for case in cases]
        if layer.when:
            cases.append(layer)
        else:
            rules.update(layer.rules)
    return root, rules, [case for case in cases if case.rules]


def _beneath(case: Case, layer: Case) -> Case:
    """A case less the rules that a later layer sets wherever the case holds."""
    if not layer.holds(case.when):
        return case
    return Case(case.when, {name: value for name, value in case.rules.items() if name not in layer.rules})
