"""What a designer's function says about itself: its options, from its arguments, and its help, from docstrings."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._output.errors import InputError
from .._output.words import listing
from .options import Flag, Kind, Number, Option, OrNone, Parts, Text, Whole

# Columns that stand beside the rules in results. The list must not grow: a game that already has an
# option named like a newer column has to keep working, so a newer column gives way to the option.
_RESERVED = {
    *("game", "strategies", "method", "trials", "seed", "version"),
    *("metric", "seat", "value", "stderr", "low", "high", "outcome", "probability"),
    *("change", "difference", "effect", "miss", "rank", "verdict"),
}
_HELP_LINE = re.compile(r"^[ \t]*(\w+):[ \t]+(\S.*)$", re.MULTILINE)
_KINDS: dict[type, Kind] = {bool: Flag(), int: Whole(), float: Number()}


def refuse_columns(game: str, what: str, names: Iterable[str]) -> None:
    """`what` says what bears the names, as "an option"."""
    for name in names:
        if name in _RESERVED or name.startswith("difference_"):
            raise InputError(
                f"{game} has {what} called '{name}', which is the name of a column in the results. "
                f"Rename it, for example to 'my_{name}'."
            )


def helps(documented: object) -> dict[str, str]:
    """The `name: meaning` lines of a docstring."""
    return dict(_HELP_LINE.findall(documented.__doc__ or ""))


def summary(documented: object) -> str:
    """A docstring without its `name: meaning` lines."""
    return " ".join(_HELP_LINE.sub("", documented.__doc__ or "").split())


def annotated_type(annotation: object) -> type | None:
    """The widest of bool, int and float that an annotation mentions. It is read as text, since it may be text."""
    mentioned = re.findall(r"\bu?(bool|int|float)[\d_]*\b", str(annotation))
    for kind in (float, int, bool):
        if kind.__name__ in mentioned:
            return kind
    return None


def widest_type(values: Iterable[object]) -> type | None:
    """The first of bool, int and float that holds all the values, or None if one is not a number."""
    found = set(map(type, values))
    for holder, held in ((bool, bool), (int, Integral), (float, Real)):
        if all(issubclass(each, (held, np.bool_)) for each in found):
            return holder
    return None


def _kind(default: object, annotation: object) -> Kind | None:
    declared = annotated_type(annotation)
    if default is None:
        return OrNone(_KINDS[declared]) if declared else None
    values = list(default) if isinstance(default, tuple | list) else [default]
    if not values:
        return None
    number = widest_type(values)
    if number is int and declared is float:
        kind = _KINDS[float]
    elif number:
        kind = _KINDS[number]
    elif all(isinstance(value, str) for value in values):
        kind = Text()
    else:
        return None
    return Parts(kind) if isinstance(default, tuple | list) else kind


def _can_lead(argument: inspect.Parameter) -> bool:
    by_position = argument.kind in (argument.POSITIONAL_ONLY, argument.POSITIONAL_OR_KEYWORD)
    return by_position and (argument.default is argument.empty or argument.default is None)


def possible_options(function: Callable[..., Any], leading: int) -> dict[str, Option]:
    """Those arguments after the leading ones that can be options. A list could be the function's own to change."""
    options = {}
    for each in list(inspect.signature(function).parameters.values())[leading:]:
        can_be_named = each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        kind = None if isinstance(each.default, list) else _kind(each.default, each.annotation)
        if kind and can_be_named:
            with suppress(InputError):
                refuse_columns("", "", [each.name])
                options[each.name] = Option(
                    kind, kind.check(each.name, each.default), helps(function).get(each.name, "")
                )
    return options


def read_options(function: Callable[..., Any], leading: Sequence[str] = ("rng",)) -> dict[str, Option]:
    """Every argument after the `leading` ones, as an option that is typed by its default."""
    name = function.__name__
    meanings = helps(function)
    arguments = list(inspect.signature(function).parameters.values())
    first, rest = arguments[: len(leading)], arguments[len(leading) :]
    if len(first) < len(leading) or not all(map(_can_lead, first)):
        wanted = listing("the random generator" if each == "rng" else each for each in leading)
        raise InputError(f"{name} must take {wanted} first, as in: def {name}({', '.join(leading)}, sides=6).")
    options = {}
    for each in rest:
        if each.default is each.empty or each.kind is each.POSITIONAL_ONLY:
            raise InputError(
                f"Every argument of {name} after {leading[-1]} is a rule option, and needs a name and a default, "
                f"as in sides=6. '{each}' is not like that."
            )
        kind = _kind(each.default, each.annotation)
        if kind is None:
            raise InputError(
                f"The option '{each.name}' of {name} takes its type from its default, which must be a "
                f"number, True or False, text, or a tuple of one of those, not {each.default!r}. "
                f"For a default of None, name the type: {each.name}: int | None = None."
            )
        options[each.name] = Option(kind, kind.check(each.name, each.default), meanings.get(each.name, ""))
    refuse_columns(name, "an option", options)
    return options
