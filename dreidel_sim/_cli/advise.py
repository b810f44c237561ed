"""advise: what to do next at the table."""

from collections.abc import Iterable
from typing import Any

from .._api.games import find_game
from .._core.advice import Question, ask
from .._core.settings import read_pairs
from .._output.errors import InputError
from .arguments import Arguments

_TURN_FLAGS = ("winnings", "aside", "pot", "start_pot", "draws")
_TABLE_FLAGS = ("scores", "seat", "round", "lap", "opener", "waiting")


def advise(arguments: Arguments) -> str:
    flags = {flag: getattr(arguments, flag) for flag in (*_TURN_FLAGS, *_TABLE_FLAGS, "seed")}
    position = {flag: value for flag, value in flags.items() if value is not None}
    position |= _read_leftovers(arguments.leftovers)
    question = Question(position, arguments.strategy, read_pairs("--rule", arguments.rule))
    advice = ask(find_game(arguments.game), question)
    if arguments.format == "json":
        return advice.to_json()
    return advice.to_csv() if arguments.format == "csv" else str(advice)


def _read_leftovers(leftovers: Iterable[str]) -> dict[str, Any]:
    """Any other `--FIELD VALUE` is a field of the game's turn, and the plain words are `answers`."""
    position: dict[str, Any] = {}
    words = iter(leftovers)
    for word in words:
        if not word.startswith("--"):
            position.setdefault("answers", []).append(word)
            continue
        flag, equals, attached = word.partition("=")
        value = attached if equals else next(words, None)
        if value is None or value.startswith("--"):
            raise InputError(f"{flag} needs a value, as in {flag} 3. See dreidel-sim advise --help.")
        position[flag.removeprefix("--").replace("-", "_")] = value
    return position
