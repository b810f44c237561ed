"""Explored turns on disk, so that a later command on an unchanged game need not explore them again.

A file is named for the fingerprint of the designer's code, and holds a checksum and a pickle. One that cannot be
read or written costs only a new exploration.
"""

import hashlib
import io
import pickle
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..._core.fingerprint import Snapshot, is_own_class
from ..._output.files import cache_path, write_cache
from ..._version import VERSION
from .function import TurnFunction
from .graph import PLAYER_KEPT, Explored
from .positions import Position

_FOLDER = "turns"
_MOST_BYTES = 300_000_000  # in the folder. Past that, the files that were used longest ago are removed
_CHECKSUM_BYTES = 32


def _own_class(name: str) -> type:
    """In a pickle it stands for a class of the designer's, which cannot be imported by its name."""
    raise NotImplementedError


class _Writer(pickle.Pickler):
    classes: dict[str, type]

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type):
            if self.classes.get(value.__qualname__) is value:
                return _own_class, (value.__qualname__,)
            is_lost = is_own_class(value)
        else:
            kind: Any = type(value)
            is_unique = kind.__eq__ is object.__eq__ and not isinstance(value, Enum)  # no copy would equal it
            is_lost = is_unique and (kind is object or is_own_class(kind))
        if is_lost:
            raise pickle.PicklingError
        return NotImplemented


class _Reader(pickle.Unpickler):
    classes: dict[str, type]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _own_class.__name__):
            return self.classes.__getitem__
        return super().find_class(module, name)


class Store:
    """The turns of one function, with its options set. `code` is the fingerprint of all that it refers to."""

    def __init__(self, function: TurnFunction, code: str, classes: Sequence[type]) -> None:
        self._function = function
        settings = {name: getattr(function, name) for name in function.__dataclass_fields__ if name != "function"}
        self._rules = _engine(), code, Snapshot(settings).digest
        names = [each.__qualname__ for each in classes]
        self._classes = {name: each for name, each in zip(names, classes, strict=True) if names.count(name) == 1}

    def _name(self, opening: Position) -> str:
        return f"{_FOLDER}/{Snapshot(self._rules, tuple(opening)).digest}"

    def load(self, opening: Position) -> Explored | str | None:
        """The turn, or why it is too large, or None if that is not known."""
        path = cache_path(self._name(opening))
        try:
            content = path.read_bytes()
            if hashlib.sha256(content[_CHECKSUM_BYTES:]).digest() != content[:_CHECKSUM_BYTES]:
                return None
            reader = _Reader(io.BytesIO(content[_CHECKSUM_BYTES:]))
            reader.classes = self._classes
            found, kept = reader.load()
        except Exception:  # unpickling may raise anything
            return None
        with suppress(OSError):
            path.touch()
        for column, (keeps, values) in enumerate(zip(self._function.keeps, kept, strict=False), PLAYER_KEPT):
            found.endings[:, column] = np.array([keeps.number(each) for each in values], np.int32)
        explored: Explored | str = found
        return explored

    def save(self, opening: Position, found: Explored | str) -> None:
        """The kept fields are saved as values, since their numbers are this run's own."""
        columns = [] if isinstance(found, str) else found.endings[:, PLAYER_KEPT:].T.tolist()
        kept = [list(map(keeps.values, each)) for keeps, each in zip(self._function.keeps, columns, strict=False)]
        writer = _Writer(stream := io.BytesIO())
        writer.classes = self._classes
        try:
            writer.dump((found, kept))
        except Exception:  # so may pickling
            return
        _make_room(cache_path(_FOLDER))
        write_cache(self._name(opening), hashlib.sha256(stream.getvalue()).digest() + stream.getvalue())


@cache
def _engine() -> tuple[str, ...]:
    """What else decides a stored turn: the version, and the code that explores."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return VERSION, np.__version__, hashlib.sha256(b"".join(each.read_bytes() for each in sources)).hexdigest()


@cache
def _make_room(folder: Path) -> None:
    """Once in a process."""
    with suppress(OSError):
        total = 0
        for path in sorted(folder.iterdir(), key=lambda each: -each.stat().st_mtime):
            total += path.stat().st_size
            if total > _MOST_BYTES:
                path.unlink()
