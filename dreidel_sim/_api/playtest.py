"""Checking the logs of real games."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._core.settings import one_or_many, read_seed
from .._core.strategies import Strategies
from .._games import TALLIES
from .._output.errors import InputError
from .._output.files import PathLike
from .._playtest.check import KeepsTallies, LogCheck, log_check_of
from .._playtest.dice.tally import TallyCheck
from .._playtest.findings import Request
from .._playtest.reading.header import LogFile
from .._playtest.result import Playtest
from .games import GameLike, find_game
from .interrupts import interruptible

_DEFAULT_SEED = 1  # so that one log always gets one verdict


@interruptible
def playtest(
    game: GameLike,
    path: PathLike | Iterable[PathLike],
    strategies: Strategies = None,
    *,
    players: int | None = None,
    sides: int | Sequence[Any] | None = None,
    seed: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Playtest:
    """Check logs of real games against the rules and the model. The findings print themselves, and hold DataFrames.

    Args:
        game: a game or its name; or "spins" or "dice", to test a dreidel or any die from a tally.
        path: a CSV, TSV or xlsx file, or a list of them. A game that is in two files counts once.
        strategies: what the model plays, seat by seat. The default is those that best fit the players.
        players: how many played. It is worked out from the log, unless `game` has other than its default number.
        sides: of the die in a tally of "dice": a number, or its faces, which may repeat. The default is the tally's.
        seed: of the model's games. The default is 1, so that one log always gets one verdict.
        sheet: which sheet of a workbook, if several hold a log.
        encoding: of a text file, as "cp1255". The default is told from the file.

    Example:
        >>> evening = ds.playtest("hells", "examples/logs/hells.csv")
        >>> evening.games
        2
    """
    rules = {name: value for name, value in {"players": players, "sides": sides}.items() if value is not None}
    return check_logs(game, rules, path, strategies, seed, sheet, encoding)


def find_log_check(game: GameLike, rules: Mapping[str, Any]) -> LogCheck:
    """The check of a game's log under these changes to its rules, or of a tally by its name."""
    name = game.lower() if isinstance(game, str) else ""
    if name == TallyCheck.name:
        return TallyCheck(rules)
    if name in TALLIES:
        owner = find_game(TALLIES[name])
        assert isinstance(owner, KeepsTallies)
        return owner.tally_check(rules)
    return log_check_of(find_game(game).with_rules(**rules))


def check_logs(
    game: GameLike,
    rules: Mapping[str, Any],
    paths: PathLike | Iterable[PathLike],
    strategies: Strategies,
    seed: int | None,
    sheet: str | None,
    encoding: str | None,
) -> Playtest:
    check = find_log_check(game, rules)
    request = Request(one_or_many(strategies), frozenset(rules), read_seed(_DEFAULT_SEED if seed is None else seed))
    files = [LogFile(path, name, sheet, encoding) for path, name in _named(paths).items()]
    try:
        findings = check.check(files, request)
    except InputError as error:  # a wrong code page can be the cause of any error
        assumed = dict.fromkeys(str(note) for file in files for note in file.assumed_in_opening)
        raise InputError("\n".join([str(error), *assumed])) from None
    notes = [note for file in files for note in file.notes]
    if len(files) > 1:
        notes = [note._replace(text=f"{file.name}: {note.text}") for file in files for note in file.notes]
    return Playtest([file.name for file in files], request.seed, replace(findings, notes=[*notes, *findings.notes]))


def _named(given: PathLike | Iterable[PathLike]) -> dict[Path, str]:
    """Each file once, with its name in messages. That is its whole path if another file has the same name."""
    several = one_or_many(given)
    if not several or hasattr(given, "columns") or not all(isinstance(each, str | os.PathLike) for each in several):
        raise InputError(
            f"The log must be the name of a CSV, TSV or xlsx file, or a list of those, not this {type(given).__name__}."
        )
    paths = dict.fromkeys(Path(each).expanduser() for each in several)
    names = [path.name for path in paths]
    return {path: path.name if names.count(path.name) == 1 else str(path) for path in paths}
