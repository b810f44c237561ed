"""From what a user types or passes, to a game."""

import os
from importlib import import_module
from pathlib import Path

from .. import _games
from .._core import user_code
from .._core.function_game import load_game
from .._core.game import DeclaredGame, Game
from .._core.variant_file import is_variant_file, read_variant
from .._output.errors import InputError, unknown
from .._output.files import PathLike
from .interrupts import interruptible

GameLike = Game | type[Game] | PathLike


@interruptible
def load(path: PathLike) -> Game:
    """Give the game that a variant file describes.

    Args:
        path: the file. Any other name that the command line takes as a GAME works too, such as "mine.py:pig".

    Example:
        >>> draft = ds.load("examples/second_draft.toml")
        >>> draft.with_rules(players=2).laps  # from the file's [players.2]
        8
    """
    return find_game(path)


def find_game(game: object, folder: Path = Path(), reading: tuple[str, ...] = ()) -> Game:
    """A game from itself, its class, its name, `FILE.py:NAME` or `FILE.toml`. Files are looked for in `folder`.

    `reading` holds the variant files that are waiting for this game.
    """
    if isinstance(game, Game):
        return game.afresh()
    if isinstance(game, type) and issubclass(game, DeclaredGame):
        return game()
    if not isinstance(game, str | os.PathLike):
        raise InputError(
            f"{game!r} is not a game. Pass one such as ds.Dreidel(), "
            "or a function marked @ds.push_your_luck or @ds.game."
        )
    name = os.fspath(game)
    if is_variant_file(name):
        return _variant(name, folder, reading)
    if user_code.is_reference(name):
        return load_game(name, folder)
    return _built_in(name)


def _variant(file: str, folder: Path, reading: tuple[str, ...]) -> Game:
    path = os.path.realpath(folder / Path(file).expanduser())
    if path in reading:
        raise InputError(f"{file} would be a variant of itself. Name the game that it changes.")
    return read_variant(file, folder, lambda name, within: find_game(name, within, (*reading, path)))


def _built_in(name: str) -> Game:
    entry = _games.BUILT_IN.get(name.lower())
    if entry is None:
        raise unknown("game", name, [*_games.BUILT_IN, "FILE.toml", "FILE.py:NAME"])
    package = import_module(f".{entry.folder}", _games.__name__)
    game: Game = getattr(package, entry.class_name)()
    return game
