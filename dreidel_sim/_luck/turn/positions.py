"""Telling positions apart, and numbering the fields that outlast a turn.

A *position* is one value of the designer's `Turn`. Python calls `True` and `1` equal, and any two NamedTuples that
hold the same, but a turn function can tell them apart. So positions are never compared with `==`.
"""

import dataclasses
import threading
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

Position = Any  # the designer's own NamedTuple
Value = TypeVar("Value")

SEEN_FIELDS = ("score", "lead", "round", "lap")  # a position may have these, which start as the table has them

FLAT = frozenset({int, bool, float, str, range, type(None)})  # values that hold no others


def exact(value: Any) -> Hashable:
    """A key that two values share only if they are equal, and of the same types all the way down."""
    kind: Any = type(value)
    if isinstance(value, tuple):
        kinds = tuple(map(type, value))
        if FLAT.issuperset(kinds):
            return kind, kinds, value
        return kind, kinds, *[part if type(part) in FLAT else exact(part) for part in value]
    if isinstance(value, frozenset):
        return kind, frozenset(map(exact, value))
    if kind in FLAT or kind.__eq__ is object.__eq__:
        return kind, value
    if dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    else:
        parts = [part for name, part in getattr(value, "__dict__", {}).items() if _is_own_attribute(kind, name)]
    return kind, value, *[exact(part) for part in parts if isinstance(part, Hashable)]


def _is_own_attribute(kind: type, name: str) -> bool:
    """Not a private one, nor what a `cached_property` stores later."""
    return not name.startswith("_") and not hasattr(kind, name)


class ExactMap(Mapping[Any, Value]):
    """A mapping whose keys are told apart by `exact`."""

    def __init__(self, items: Iterable[tuple[Any, Value]]) -> None:
        self._items = {exact(key): (key, value) for key, value in items}

    def __getitem__(self, key: Any) -> Value:
        return self._items[exact(key)][1]

    def __iter__(self) -> Iterator[Any]:
        return (key for key, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def items(self) -> Any:
        return self._items.values()


class Keeps:
    """Some fields that outlast a turn, and a number for each tuple of values that they have been left with.

    Number 0 is their defaults. The others depend on the order of exploring, so no result may depend on them.
    """

    def __init__(self, position_type: Any, names: Sequence[str]) -> None:
        self.names, self._places = tuple(names), [position_type._fields.index(name) for name in names]
        defaults = tuple(position_type._field_defaults[name] for name in names)
        self._values, self._numbers = [defaults], {exact(defaults): 0}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._values)

    def values(self, number: int) -> tuple[Any, ...]:
        return self._values[number]

    def number(self, values: Iterable[Any]) -> int:
        values = tuple(values)
        key = exact(values)
        if key not in self._numbers:
            with self._lock:
                if key not in self._numbers:
                    self._values.append(values)
                    self._numbers[key] = len(self._values) - 1
        return self._numbers[key]

    def fields(self, number: int) -> dict[str, Any]:
        return dict(zip(self.names, self._values[number], strict=True))

    def left_by(self, position: Position) -> int:
        """The number of this position's values."""
        return self.number(map(position.__getitem__, self._places)) if self.names else 0
