"""The cell in which a log says which rules were played."""

import shlex
from collections.abc import Collection

from .._core.game import Game, checked_rules, file_stem
from .._output.errors import InputError
from .._output.words import as_text
from .misplays import AnyGame


def rules_cell(game: Game) -> str:
    """The game and all its rules but the number of players, as `dreidel ante=5 rounds=1`. Defaults may be edited."""
    rules = (f"{name}={as_text(value)}" for name, value in game.rules.items() if name != "players")
    return shlex.join([file_stem(game.original or game), *rules])


def as_played(game: AnyGame, cell: str, players: int | None, typed: Collection[str]) -> AnyGame:
    """The game for so many players, under the rules in this cell. A rule that the user set must agree with them."""
    table = {} if players is None else {"players": players}
    if not cell.strip():
        return game.with_rules(**table)
    try:
        played, *pairs = shlex.split(cell)
        written = dict(pair.split("=", 1) for pair in pairs)
    except ValueError:
        raise InputError(f"The log's rules cell cannot be read: '{cell[:60]}'. Empty it, and give the rules.") from None
    try:
        recorded = checked_rules(game, written)
    except InputError as error:
        raise InputError(
            f"The log is of the game '{played}', whose rules do not fit {game.name}. {error} "
            "Name the game that was played, or empty the log's rules column."
        ) from None
    given = game.with_rules(**table) if game.variant else game  # a variant may have rules for this table
    changes = {name: value for name, value in recorded.items() if value != given.rules[name]}
    for name, value in changes.items():
        if name in typed or name in given.changed_rules():
            raise InputError(
                f"The log was played with {name}={as_text(value)}, but the rules given say "
                f"{name}={as_text(given.rules[name])}. Name the game with no changes, and the log's own rules are used."
            )
    return game.with_rules(**table, **changes)
