"""Checking a real evening's log."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._core.settings import read_seed
from .._core.strategies import Strategies, listed
from .._games import TALLIES
from .._output.errors import InputError
from .._output.files import PathLike
from .._playtest.check import KeepsTallies, LogCheck, Request, log_check_of
from .._playtest.reading.header import LogFile
from .._playtest.result import Playtest
from .games import GameLike, find_game
from .interrupts import interruptible

_DEFAULT_SEED = 1  # so that one log always gets one verdict


@interruptible
def playtest(
    game: GameLike,
    path: PathLike,
    strategies: Strategies = None,
    *,
    players: int | None = None,
    seed: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Playtest:
    """Check a real evening's log against the rules and the model. The findings print themselves, and hold DataFrames.

    Args:
        game: a game or its name, or "spins" for a tally of faces.
        path: the log, as CSV, TSV or xlsx.
        strategies: what the model plays, seat by seat. The default is those that best fit the log.
        players: how many played. It is worked out from the log, unless `game` has other than its default number.
        seed: of the model's ranges. The default is 1, so that one log always gets one verdict.
        sheet: which sheet of a workbook, if several hold a log.
        encoding: of a text file, as "cp1255". The default is told from the file.

    Example:
        >>> evening = ds.playtest("hells", "examples/logs/hells.csv")
        >>> evening.games
        2
    """
    rules = {} if players is None else {"players": players}
    return check_log(game, rules, path, strategies, seed, sheet, encoding)


def find_log_check(game: GameLike, rules: Mapping[str, Any]) -> LogCheck:
    """The check of a game's log under these changes to its rules, or of a tally by its name."""
    if isinstance(game, str) and game.lower() in TALLIES:
        if rules:
            raise InputError(f"A tally of {game.lower()} has no rules or players: leave out {', '.join(rules)}.")
        owner = find_game(TALLIES[game.lower()])
        assert isinstance(owner, KeepsTallies)
        return owner.tally_check()
    return log_check_of(find_game(game).with_rules(**rules))


def check_log(
    game: GameLike,
    rules: Mapping[str, Any],
    path: PathLike,
    strategies: Strategies,
    seed: int | None,
    sheet: str | None,
    encoding: str | None,
) -> Playtest:
    check = find_log_check(game, rules)
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The log must be the name of a CSV, TSV or xlsx file, not a {type(path).__name__}.")
    path = Path(path).expanduser()
    request = Request(listed(strategies), "players" in rules, read_seed(_DEFAULT_SEED if seed is None else seed))
    file = LogFile(path, sheet, encoding)
    assumed = list(file.notes)  # in opening it: a wrong code page can be the cause of any error that follows
    try:
        findings = check.check(file, request)
    except InputError as error:
        raise InputError("\n".join([str(error), *map(str, assumed)])) from None
    return Playtest(path, request.seed, replace(findings, notes=[*file.notes, *findings.notes]))
