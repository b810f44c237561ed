"""Two containers that grow while the engine explores, and whose contents kernels can read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._core.jit import Array, inlined, lean, unsigned

NOT_FOUND = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


class GrowingArray:
    """Rows are only ever added, so an earlier `array` stays valid for a thread that still holds it."""

    def __init__(self, dtype: Any, *row_shape: int) -> None:
        self._store = np.zeros((64, *row_shape), dtype)
        self.array: Array = self._store[:0]

    def __len__(self) -> int:
        return len(self.array)

    def extend(self, rows: Any) -> int:
        """Returns the index of the first new row."""
        start, stop = len(self.array), len(self.array) + len(rows)
        if stop > len(self._store):
            self._store = np.zeros((2 * stop, *self._store.shape[1:]), self._store.dtype)
            self._store[:start] = self.array
        self._store[start:stop] = rows
        self.array = self._store[:stop]
        return start


@inlined
def first_slot(slots: Array, mixed: np.uint64) -> np.uint64:
    """Where the search for a key begins. For a key of one column, `mixed` is the key itself."""
    slot: np.uint64 = (mixed * _MIXER >> unsigned(32)) & unsigned(len(slots) - 1)
    return slot


@lean
def number_rows(keys: Array, slots: Array, count: int, rows: Array, columns: Array, numbers: Array, adding: int) -> int:
    """Look each row up in a hash table with linear probing. Returns the count of keys.

    A row that is not there becomes the next key if `adding`, and otherwise gets NOT_FOUND.
    """
    for row in range(len(rows)):
        mixed = unsigned(0)
        for column in range(len(columns)):
            mixed = (mixed ^ mixed >> unsigned(32)) * _MIXER + rows[row, columns[column]]
        slot = first_slot(slots, mixed)
        while slots[slot] != NOT_FOUND:
            differences = unsigned(0)
            for column in range(len(columns)):
                differences |= keys[unsigned(slots[slot]), column] ^ rows[row, columns[column]]
            if not differences:
                break
            slot = (slot + unsigned(1)) & unsigned(len(slots) - 1)
        if adding and slots[slot] == NOT_FOUND:
            for column in range(len(columns)):
                keys[count, column] = rows[row, columns[column]]
            slots[slot] = count
            count += 1
        numbers[row] = slots[slot]
    return count


class Numbering:
    """Numbers rows of 64-bit integers from 0, in the order in which they are first seen. Only `columns` count."""

    def __init__(self, columns: Sequence[int] | Array, room: int = 1024) -> None:
        self.columns, self.count = np.array(columns, np.uint8), 0
        self.keys: Array = np.zeros((0, len(columns)), np.uint64)
        self._grow(room)

    def _grow(self, room: int) -> None:
        known, size = self.keys[: self.count], 1 << (room - 1).bit_length()
        self.keys, self.slots = np.zeros((size, known.shape[1]), np.uint64), np.full(2 * size, NOT_FOUND, np.int32)
        every_column = np.arange(known.shape[1], dtype=np.uint8)
        number_rows(self.keys, self.slots, 0, known, every_column, np.empty(len(known), np.int32), 1)

    def add(self, rows: Array) -> Array:
        if self.count + len(rows) > len(self.keys):
            self._grow(self.count + len(rows))
        numbers = np.empty(len(rows), np.int32)
        self.count = number_rows(self.keys, self.slots, self.count, rows, self.columns, numbers, 1)
        return numbers

    def find(self, rows: Array) -> Array:
        numbers = np.empty(len(rows), np.int32)
        number_rows(self.keys, self.slots, self.count, rows, self.columns, numbers, 0)
        return numbers


def first_of_each(numbers: Array, least: int) -> Array:
    """Where each of the numbers from `least` up first stands, as a `Numbering` has just given them."""
    new = np.flatnonzero(numbers >= least)
    places: Array = new[np.unique(numbers[new], return_index=True)[1]]
    return places
