"""Keeping an earlier game as it was, once a notebook's cell has been run again.

The cell defines its classes, helpers and constants anew, and the earlier function would find the new ones by name.
So each function's globals are noted whenever it is declared or used. Once it has been redefined, it plays by those.
"""

from functools import lru_cache
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from .fingerprint import globals_of

_as_last_seen: WeakKeyDictionary[FunctionType, FunctionType] = WeakKeyDictionary()


def note_globals(function: FunctionType) -> None:
    scope = {name: function.__globals__.get(name) for name in ("__name__", "__package__")}
    _as_last_seen[function] = _copy_into(scope | {"__builtins__": function.__builtins__}, function)


def as_defined(function: FunctionType) -> FunctionType:
    """The function itself, or if its name now has another definition, a copy with the globals that it last had."""
    named = function.__globals__.get(function.__qualname__)
    newest = getattr(named, "__wrapped__", named)  # the name is usually a game's
    if named is function or newest is function or not isinstance(newest, FunctionType):
        note_globals(function)
        return function
    earlier = _as_last_seen.get(function, function)
    for name, value in globals_of(function).items():
        earlier.__globals__.setdefault(name, value)  # one that was defined after the function was last seen
    return earlier


def _copy_into(scope: dict[str, Any], function: FunctionType) -> FunctionType:
    """A copy whose globals are `scope`. That gains all that it reads, with copies of its helpers."""
    for name, value in globals_of(function).items():
        if name not in scope:
            scope[name] = value
            is_cached = hasattr(value, "cache_parameters")
            helper = value.__wrapped__ if is_cached else value
            if isinstance(helper, FunctionType) and helper.__globals__ is function.__globals__:
                copied = _copy_into(scope, helper)
                scope[name] = lru_cache(**value.cache_parameters())(copied) if is_cached else copied
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, function.__closure__)
    for attribute in ("__doc__", "__kwdefaults__", "__annotations__"):
        setattr(copy, attribute, getattr(function, attribute))
    vars(copy).update(vars(function))
    return copy
