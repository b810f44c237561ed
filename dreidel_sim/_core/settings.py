"""The settings of a run, as opposed to the rules of a game: trials, seed, threads and pace."""

import os
import secrets
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from .._output.errors import InputError
from .._output.interface import flag
from .options import Number, Whole

MAX_TRIALS = 10**12
DEFAULT_PACE = 6  # seconds for a spin, roll or guess
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}

Count = int | float | str
Goals = Mapping[str, Any] | Iterable[str] | str


def read_trials(n: object) -> int:
    """A number of trials, from 10000000, 1e7 or 10M."""
    text = str(n).strip().lower()
    try:
        multiple = _MULTIPLES.get(text[-1:])
        count = Decimal(text[:-1]) * multiple if multiple else n
        return Whole(1, MAX_TRIALS).read(count)
    except (ValueError, ArithmeticError):
        raise InputError(
            f"The number of trials (n) must be a whole number from 1 to {MAX_TRIALS:,}, "
            f"such as 10000000, 1e7 or 10M, not '{n}'."
        ) from None


def read_seed(seed: object) -> int:
    """The seed given, or a fresh one."""
    return secrets.randbits(32) if seed is None else int(Whole(0, 2**64 - 1).check("seed", seed))


def read_threads(threads: object) -> int:
    """The thread count given, or the cores that this process may use."""
    if threads is not None:
        return int(Whole(1, 1024).check("threads", threads))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_pace(pace: object) -> float:
    """The seconds that a spin, roll or guess takes at the table."""
    if pace is None:
        return float(DEFAULT_PACE)
    seconds = float(Number().check(flag("pace"), pace))
    if not 0.01 <= seconds <= 3600:
        raise InputError(f"{flag('pace')} must be from 0.01 to 3,600 seconds, not '{pace}'.")
    return seconds


def one_or_many(given: object) -> list[Any]:
    """What was given as a list, whether it was several things, just one or None."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def read_pairs(what: str, pairs: Goals | None) -> dict[str, Any]:
    """`NAME=VALUE` texts as a dictionary."""
    if isinstance(pairs, Mapping):
        return dict(pairs)
    found: dict[str, Any] = {}
    for pair in one_or_many(pairs):
        name, equals, value = (part.strip() for part in str(pair).partition("="))
        if not (name and equals):
            raise InputError(f"{what} takes NAME=VALUE, not '{pair}'.")
        if name in found:
            raise InputError(f"{what} names '{name}' twice: keep one.")
        found[name] = value
    return found
