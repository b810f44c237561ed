"""How the fields of a position are shown, and read as people type them."""

import re
from collections.abc import Set
from contextlib import suppress
from enum import Enum
from numbers import Real
from typing import Any

from ..._core.options import Flag, Scalar, Whole
from ..._output.errors import InputError, unknown
from ..._output.words import as_text

_WORD = re.compile(r"[^\s,/()\[\]{}'\"]+")


def column_of(field: str) -> str:
    """In a table, the turn's own pot is told apart from the one that it began with, and from the rule."""
    return "pot_left" if field == "pot" else field


def shown(value: Any) -> Scalar:
    """A field's value as results record it, and as it can be typed."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, Set):
        value = tuple(sorted(value, key=str))
    if isinstance(value, tuple | list):
        return "/".join(as_text(shown(part)) for part in value) or "none"
    if value is None:
        return "none"
    return value if isinstance(value, Scalar) else str(value)


def _plain_text(value: Any) -> str:
    """One spelling for `(1, 2)`, `1,2` and `1/2`, and one for `3`, `3.0` and `"3"`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.15g}"
    return "/".join(_WORD.findall(as_text(shown(value)).lower())) or "none"


def is_typed_as(value: Any, typed: Any) -> bool:
    return _plain_text(typed) in (_plain_text(value), _plain_text(repr(value)))


def read_field(name: str, typed: Any, default: Any) -> Any:
    """A kept field's value, which is taken to be of the same kind as its default."""
    if not isinstance(typed, str):
        return tuple(typed) if isinstance(typed, list) else typed
    if is_typed_as(default, typed):
        return default
    if isinstance(default, Enum):
        members = {member.name.lower(): member for member in type(default)}
        if typed.lower() not in members:
            raise unknown(name, typed, members)
        return members[typed.lower()]
    if isinstance(default, bool):
        return Flag().check(name, typed)
    if isinstance(default, int):
        return Whole().check(name, typed)
    if not isinstance(default, tuple | frozenset):
        return typed if isinstance(default, str) else _read_word(typed)
    parts = [] if typed.lower() == "none" else [_read_word(word) for word in _WORD.findall(typed)]
    try:
        return type(default)(*parts) if hasattr(default, "_fields") else type(default)(parts)
    except TypeError:
        raise InputError(f"{name} is typed as its parts joined by /, as in {shown(default)}, not '{typed}'.") from None


def _read_word(word: str) -> Any:
    for number in (int, float):
        with suppress(ValueError):
            return number(word)
    return {"true": True, "false": False, "none": None}.get(word.lower(), word)
