"""Saving rules as a variant file. What is saved has first been read back, and found to play as it should."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from .._output.errors import InputError, blaming
from .._output.files import PathLike, check_folder, hand_over
from .._output.progress import note
from .._output.text import read_toml
from .._output.words import as_text, listing
from .function_game import FunctionGame, load_game
from .game import Game
from .options import Scalar
from .variant import Case, Variant
from .variant_file import as_variant, check_heading, check_selectors, flattened, is_variant_file

Rules = Mapping[str, Scalar]
# Each table that was measured, as {"players": 2}, with all the rules that were played there.
Played = Sequence[tuple[Rules, Rules]]


def check_destination(path: PathLike, game: Game, folder: Path = Path()) -> Path:
    """Refuse, before any work is done, a place or a game for which `save_variant` would fail."""
    if not isinstance(path, str | os.PathLike) or not is_variant_file(os.fspath(path)):
        raise InputError(f"The name of a variant file ends in .toml, and '{path}' does not.")
    path = Path(path).expanduser()
    check_folder(path.parent)
    if path.exists():
        with blaming(f"{path} is there already, and only a variant file is replaced"):
            check_heading(read_toml(path))
    _as_named(flattened(game)[0], path, folder)
    return path


def save_variant(path: PathLike, title: str, game: Game, played: Played, folder: Path = Path()) -> None:
    path = Path(path).expanduser()
    text, left_out = variant_text(path, title, game, played, folder)
    hand_over(path, text.encode())
    note(f"wrote {path}")
    if left_out:
        note(f"{path} leaves out the old {listing(left_out)}, which would not go with its new rules.")


def variant_text(path: Path, title: str, game: Game, played: Played, folder: Path = Path()) -> tuple[str, list[str]]:
    """A variant of `game` that gives each table the rules played there. `folder` is where `game` was named.

    If `game` is itself a variant, the new file stands alone. It takes over each of the old one's cases that still fits,
    and the headings of the others are returned with the text.
    """
    root, given, old_cases = flattened(game)
    name, original = _as_named(root, path, folder)
    given = root.rules | given

    # The file's own rules are those of the game's usual table, and the other tables are exceptions to them.
    usual = next((rules for table, rules in played if table.items() <= game.rules.items()), played[0][1])
    shared = given | {rule: usual[rule] for rule in _changed(given, old_cases, played)}
    heading = {"name": title, "game": name}
    text = _text(heading, original, shared, [], played)
    if text is None:  # they make no game at the default table, as a head start for three does not for four
        shared = dict(usual)
        text = _text(heading, original, shared, [], played)
    if text is None:
        raise InputError(f"These rules cannot be written as a variant of {name}, so {path} was not saved.")

    cases: list[Case] = []
    left_out = []
    for case in old_cases:
        case = _as_played(case, played)
        if with_case := _text(heading, original, shared, [*cases, case], played):
            cases.append(case)
            text = with_case
        else:
            left_out.append(case.heading)
    return text, left_out


def _changed(given: Rules, cases: Sequence[Case], played: Played) -> set[str]:
    """The rules that were, at some table, not as they were given for it."""
    changed = set()
    for table, rules in played:
        expected = dict(given)
        for case in cases:
            if case.holds(rules):
                expected |= case.rules
        changed |= {rule for rule in rules if rule not in table and rules[rule] != expected[rule]}
    return changed


def _as_played(case: Case, played: Played) -> Case:
    """A case less the rules that were changed at a table where it holds."""
    here = [rules for _, rules in played if case.holds(rules)]
    unchanged = {rule: value for rule, value in case.rules.items() if all(rules[rule] == value for rules in here)}
    return Case(case.when, unchanged)


def _text(heading: Rules, original: Game, shared: Rules, cases: Sequence[Case], played: Played) -> str | None:
    """A file with these rules and cases, and whatever more each table needs. None if it would not read back."""
    exceptions = []
    for table, rules in played:
        so_far = Variant("", "", shared, tuple(cases), overrides=table).changes(original.rules)
        exceptions.append(Case(table, {rule: value for rule, value in rules.items() if value != so_far[rule]}))
    cases = [case for case in (*cases, *exceptions) if case.rules]
    changed = {rule: value for rule, value in shared.items() if value != original.rules[rule]}
    with suppress(InputError):
        check_selectors(cases)
        text = tomli_w.dumps(_with_cases({**heading, "rules": changed}, cases))
        saved = as_variant(original, tomllib.loads(text), "")
        if all(saved.with_rules(**table).rules == rules for table, rules in played):
            return text
    return None


def _with_cases(document: dict[str, Any], cases: Sequence[Case]) -> dict[str, Any]:
    for case in cases:
        place = document if case.when else document["rules"]
        for option, value in case.when.items():
            place = place.setdefault(option, {}).setdefault(as_text(value), {})
        place.update(case.rules)
    return document


def _as_named(game: Game, path: Path, folder: Path) -> tuple[str, Game]:
    """How a file at `path` names the game, and the game that this name gives, whose rules may be others."""
    if not isinstance(game, FunctionGame):
        return game.name, type(game)()
    function = game.__wrapped__
    typed, _, name = game.name.rpartition(":")
    source = (folder / Path(typed).expanduser() if typed else Path(function.__code__.co_filename)).resolve()
    named = None
    # A script would be run all over again, and a function within another cannot be named.
    if typed or (function.__module__ != "__main__" and "<locals>" not in function.__qualname__):
        with suppress(InputError):
            named = load_game(f"{source}:{name}", folder)
    if not isinstance(named, FunctionGame) or named.__wrapped__.__qualname__ != function.__qualname__:
        raise InputError(f"A variant file names its game as FILE.py:NAME, so put {name} in a .py file of its own.")

    with suppress(ValueError):  # Windows has no path from one drive to another
        source = Path(os.path.relpath(source, path.parent.resolve()))
    return f"{source.as_posix()}:{name}", named
