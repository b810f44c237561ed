"""The cell in which a log says which rules were played."""

import shlex

from .._core.game import Game, file_stem
from .._output.words import as_text


def rules_cell(game: Game) -> str:
    """The game and all its rules but the number of players, as `dreidel ante=5 rounds=1`. Defaults may be edited."""
    rules = (f"{name}={as_text(value)}" for name, value in game.rules.items() if name != "players")
    return shlex.join([file_stem(game.original or game), *rules])
