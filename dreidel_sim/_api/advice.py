"""Advice at the table."""

from typing import Any

from .._core.advice import Advice, Question, ask
from .._core.strategies import Strategies
from .games import GameLike, find_game
from .interrupts import interruptible


@interruptible
def advise(game: GameLike, strategies: Strategies = None, **position: Any) -> Advice:
    """Say what to do next. The advice prints itself, and has `table`, `details`, `to_csv()` and `to_json()`.

    Args:
        game: a game, such as `ds.Dreidel(players=3)`, or its name: "traps", "v2.toml" or "mine.py:pig".
        strategies: with `scores`, how the seats play on. In Hells, the guesser.
        **position: in a push-your-luck game, the turn's own fields, as `winnings=7, aside=1, pot=9`. With none,
            the advice is the whole stop card. `scores=(3, 0, 5)` asks for the best chance to win, with `seat`,
            `round` and `lap` where they matter. `draws="1 1 5 2 3 4"`, with the position before that roll, lists
            the picks. In Hells it is `answers=["1123=1,0"]`, and perhaps a `seed`.

    Example:
        >>> ds.advise("dreidel", winnings=4, aside=2, pot=3, scores=(0, 3)).details["advice"]
        'spin'
    """
    given = {name: value for name, value in position.items() if value is not None}
    return ask(find_game(game), Question(given, strategies, rules={}))
