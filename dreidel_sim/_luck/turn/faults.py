"""Telling a designer what is wrong with a function of theirs, and where."""

import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import unwrap
from types import FrameType
from typing import Any, NamedTuple

from ..._core.state import passed_between
from ..._core.user_code import USER_ERRORS, is_own_file, source_line
from ..._output.errors import InputError

_REMEMBER = (
    "It is called in advance and in no fixed order, so it can remember only what is in the turn. Make that a field "
    "of the turn, with a tuple in place of a list, and name it in player_keeps or table_keeps if it outlasts the turn."
)


def name_of(function: object) -> str:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__name__", type(function).__name__)


def refusal(function: Any, fault: str, again: Callable[[], object] | None = None, name: str = "") -> InputError:
    """A fault of a designer's function, placed where it is defined, or else where it returns when called `again`."""
    code = getattr(unwrap(function), "__code__", None)
    place = (again and _last_return(again)) or (code and source_line(code.co_filename, code.co_firstlineno))
    return InputError(f"{name or name_of(function)} {fault}" + (f"\n  in {place}" if place else ""))


def remembers(function: object, changed: str) -> InputError:
    """The refusal of a function that has changed its `State`."""
    return refusal(function, f"changes {changed} from one call to the next. {_REMEMBER}")


def check_apart(*functions: object) -> None:
    """Refuse the functions of one game if one leaves word for another in a variable."""
    if found := passed_between(*functions):
        writer, name, reader = found
        raise refusal(writer, f"changes {name}, which {name_of(reader)} reads. {_REMEMBER}")


class _Return(NamedTuple):
    place: tuple[str, int]
    caller: tuple[str, int] | None
    value: object


def _last_return(call: Callable[[], object]) -> str | None:
    """Where a call returns from. A line such as `return spin(turn)` is followed into the helper."""
    returns: list[_Return] = []

    def note(frame: FrameType, event: str, value: object) -> None:
        code, back = frame.f_code, frame.f_back
        if event == "return" and is_own_file(code.co_filename) and linecache.getlines(code.co_filename):
            caller = (back.f_code.co_filename, back.f_lineno) if back else None
            returns.append(_Return((code.co_filename, frame.f_lineno), caller, value))

    profiler = sys.getprofile()
    sys.setprofile(note)
    try:
        with suppress(*USER_ERRORS):
            call()
    finally:
        sys.setprofile(profiler)
    if not returns:
        return None
    last = returns.pop()
    while returns and returns[-1].caller == last.place and returns[-1].value is last.value:
        last = returns.pop()
    return source_line(*last.place)
