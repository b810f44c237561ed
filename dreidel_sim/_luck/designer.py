"""`@ds.push_your_luck`: reading what a designer has declared, and making a game of it."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from types import FunctionType
from typing import Any, overload

from .._core.declaration import possible_options, read_options, summary
from .._core.fingerprint import closure_of
from .._core.game import check_option_names
from .._core.options import Option
from .._core.redefinition import note_globals
from .._output.errors import InputError, unknown
from .designed import DesignedGame, TurnCache, takes_start
from .table.options import POT_OPTIONS, TABLE_OPTIONS
from .turn.faults import name_of
from .turn.function import Words
from .turn.positions import SEEN_FIELDS

# Games had options of their own called last_turn before the table did, and they keep them.
_TAKEN = {*TABLE_OPTIONS, "after_turn", "words"} - {"last_turn"}


def _position_type(function: FunctionType, nearby: Mapping[str, Any]) -> Any:
    """The NamedTuple that the first argument's annotation names. `nearby` holds the names where it is defined."""
    kind = next(iter(inspect.signature(function).parameters.values())).annotation
    written = inspect.unwrap(function)
    with suppress(NameError, AttributeError, SyntaxError):
        for _ in range(2):  # under `from __future__ import annotations`, one in quotes is quoted twice
            if isinstance(kind, str):
                kind = eval(kind, written.__globals__, {**nearby, **closure_of(written)})
    if not (isinstance(kind, type) and issubclass(kind, tuple) and hasattr(kind, "_field_defaults")):
        raise InputError(
            f"The first argument of {function.__name__} must name your own NamedTuple, defined above it, "
            f"as in: def {function.__name__}(turn: Turn, dice)."
        )
    _check_fields(kind)
    return kind


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _check_fields(kind: Any) -> None:
    name, defaults = kind.__name__, kind._field_defaults
    if "winnings" not in kind._fields:
        raise InputError(f"{name} needs the field that holds what would be banked: winnings: int = 0.")
    for each in kind._fields:
        if each not in ("pot", *SEEN_FIELDS, *defaults):
            raise InputError(
                f"The field {each} of {name} needs a default, which is how a turn begins, as in {each}: int = 0."
            )
        if not _is_hashable(defaults.get(each)):
            raise InputError(f"The field {each} of {name} must be hashable: use a tuple in place of a list.")
    if type(defaults["winnings"]) is not int:
        raise InputError(f"The winnings of {name} must begin as a whole number: winnings: int = 0.")


def _read_kept(keyword: str, given: Any, kind: Any) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) else given
    if not isinstance(names, Sequence) or not all(isinstance(name, str) for name in names):
        raise InputError(f'{keyword} names fields of {kind.__name__}, as in {keyword}=("token",), not {given!r}.')
    for name in names:
        if name in ("winnings", "pot", *SEEN_FIELDS):
            raise InputError(f"{keyword} cannot hold {name}, which every turn begins afresh. Keep a field of your own.")
        if name not in kind._fields:
            raise unknown(f"field of {kind.__name__} in {keyword}", name, kind._fields)
        if name in ("keep", "amount"):
            raise InputError(
                f"A field called {name} cannot be kept, as ds.Bank or ds.Bust has that keyword. Rename it."
            )
    return tuple(dict.fromkeys(names))


def _after_turn_options(after_turn: Any, own: Mapping[str, Option], game: str) -> dict[str, Option]:
    """An argument that cannot be an option, or is named like one of the table's, keeps its default."""
    found = possible_options(after_turn, leading=2) if after_turn else {}
    for name in found.keys() & own.keys():
        if found[name].default != own[name].default:
            raise InputError(
                f"{game} and {name_of(after_turn)} both take {name}, so it is one option. Give it one default, "
                f"not {own[name].default!r} and {found[name].default!r}, or rename one."
            )
    return {name: own.get(name, option) for name, option in found.items() if name not in _TAKEN}


def _read_words(words: Any) -> Words:
    pair = isinstance(words, Sequence) and not isinstance(words, str) and len(words) == 2
    if not (pair and all(isinstance(word, str) and word.strip() for word in words)):
        raise InputError(f'words names the score and the draw, as in words=("gelt", "spins"), not {words!r}.')
    return Words(*words)


def _declare(
    function: Any,
    words: Any,
    after_turn: Any,
    player_keeps: Any,
    table_keeps: Any,
    defaults: dict[str, Any],
    nearby: Mapping[str, Any],
) -> DesignedGame:
    if not isinstance(function, FunctionType) or inspect.iscoroutinefunction(function):
        raise InputError(f"@ds.push_your_luck goes directly above a plain function (def), which {function!r} is not.")
    name = function.__name__
    if after_turn is not None and not callable(after_turn):
        raise InputError(f"after_turn must be a function of (table, result), not {after_turn!r}.")
    own = read_options(function, leading=("turn", "dice", "start") if takes_start(function) else ("turn", "dice"))
    position_type = _position_type(function, nearby)
    player_keeps = _read_kept("player_keeps", player_keeps, position_type)
    table_keeps = _read_kept("table_keeps", table_keeps, position_type)
    for each in player_keeps:
        if each in table_keeps:
            raise InputError(f"{each} is in both player_keeps and table_keeps. Say whose it is, and leave it in one.")
    for option in own:
        if option in _TAKEN:
            raise InputError(
                f"{name} has an option called '{option}', which is the name of a table option. Rename it, "
                f"or set the table's in the decorator: @ds.push_your_luck({option}=...)."
            )
    ruled = _after_turn_options(after_turn, own, name)
    table = {option: each for option, each in TABLE_OPTIONS.items() if option not in own | ruled}
    if "pot" not in position_type._fields:
        table = {option: each for option, each in table.items() if option not in POT_OPTIONS}
        for option in defaults:
            if option in POT_OPTIONS:
                raise InputError(
                    f"{option} is for a game with a pot, and {position_type.__name__} has no field called pot."
                )
    check_option_names(name, defaults, table)
    for option, value in defaults.items():
        table[option] = replace(table[option], default=table[option].kind.check(option, value))
    options = table | own | ruled
    game = DesignedGame(
        function,
        name,
        title=name.replace("_", " ").strip().capitalize(),
        about=summary(function) or "A push-your-luck game of your own.",
        words=_read_words(words),
        position_type=position_type,
        own_options=tuple(own),
        player_keeps=player_keeps,
        table_keeps=table_keeps,
        _options=options,
        _values=tuple((option, each.default) for option, each in options.items()),
        _explored=TurnCache(),
        keeps_lists=False,
        table_rule=after_turn,
        rule_options=tuple(ruled),
    )
    metrics = [metric.name for metric in game.metrics()] + ["banked", "minutes"]
    for word in game.words:
        if metrics.count(word) > 1 or ":" in word or "," in word:
            raise InputError(
                f"'{word}' cannot be one of the words, as it clashes with a metric's name. Choose another."
            )
    for each in (function, after_turn):
        if isinstance(each, FunctionType):
            note_globals(each)
    return game


@overload
def push_your_luck(function: Callable[..., Any], /) -> DesignedGame: ...
@overload
def push_your_luck(
    *,
    words: Sequence[str] = ...,
    after_turn: Callable[..., Any] | None = ...,
    player_keeps: Sequence[str] = ...,
    table_keeps: Sequence[str] = ...,
    **table_options: Any,
) -> Callable[[Callable[..., Any]], DesignedGame]: ...
def push_your_luck(
    function: Callable[..., Any] | None = None,
    /,
    *,
    words: Sequence[str] = Words(),
    after_turn: Callable[..., Any] | None = None,
    player_keeps: Sequence[str] = (),
    table_keeps: Sequence[str] = (),
    **table_options: Any,
) -> DesignedGame | Callable[[Callable[..., Any]], DesignedGame]:
    """Make a game of a function that plays one spin or roll: `def pig(turn: Turn, dice, sides=6)`.

    The function returns the next `Turn`, `ds.Again(turn)`, `ds.Bank(amount)`, `ds.Bust(keep)` or a list to pick from.
    Its keyword arguments become rule options.

    Args:
        function: the turn function, where the decorator is used without brackets.
        words: what the score and the draws are called, as `("gelt", "spins")`.
        after_turn: a table rule of your own, `after_turn(table, result)`, which returns the table.
        player_keeps: the fields that begin a turn as this player's last turn left them.
        table_keeps: the fields that begin a turn as anyone's last turn left them.
        **table_options: the defaults of the table's rules, such as `players=2, target=100`.

    Example:
        >>> from typing import NamedTuple
        >>> class Turn(NamedTuple):
        ...     winnings: int = 0
        >>> @ds.push_your_luck(players=2, target=100)
        ... def pig(turn: Turn, dice):
        ...     roll = dice.roll(6)
        ...     return ds.Bust() if roll == 1 else Turn(turn.winnings + roll)
        >>> round(ds.solve(pig.turn(), "threshold:20").estimate("banked").value, 2)
        8.14
    """
    nearby = sys._getframe(1).f_locals  # an annotation written as text may name a class that is local to the caller
    if function is not None:
        return _declare(function, words, after_turn, player_keeps, table_keeps, table_options, nearby)
    return lambda function: _declare(function, words, after_turn, player_keeps, table_keeps, table_options, nearby)
