"""Compiled twins of a function and its helpers. The user's own module is never changed."""

from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from numba import types
from numba.extending import overload

from .declaration import widest_type
from .reach import closure_of, globals_of, is_own, members_of, names_in

_LONGEST_TUPLE = 1000  # Numba's limit


def _tuple(values: Any) -> Any:
    """Stands in for `tuple`, whose length Numba must know in advance: a list serves as well."""


def _tuple_as_list(values: Any) -> Any:
    fixed = isinstance(values, types.BaseTuple)

    def convert(values: Any) -> Any:
        return values if fixed else list(values)

    return convert


overload(_tuple)(_tuple_as_list)


class Twins:
    def __init__(self) -> None:
        self.files: set[str] = set()
        self._made: dict[FunctionType, Any] = {}

    def of_game(self, function: FunctionType) -> Any:
        """The game takes its rules by position, since Numba is unsure of keyword-only arguments."""
        code = function.__code__
        code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
        return self._of(FunctionType(code, function.__globals__, closure=function.__closure__))

    def _of(self, function: FunctionType) -> Any:
        if function not in self._made:
            names, held = names_in(function), closure_of(function)
            scope = {"__name__": __name__, "tuple": _tuple}
            cells = tuple(CellType() for _ in held)
            twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
            twin.__kwdefaults__ = function.__kwdefaults__
            self.files.add(function.__code__.co_filename)
            # It is listed before its scope is filled, since helpers may call each other.
            self._made[function] = numba.njit(twin, boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
            scope |= {name: self._stand_in(value, names) for name, value in globals_of(function).items()}
            for cell, value in zip(cells, held, strict=True):
                cell.cell_contents = self._stand_in(value, names)
        return self._made[function]

    def _stand_in(self, value: Any, names: set[str]) -> Any:
        if isinstance(value, numba.core.dispatcher.Dispatcher):  # compile it again, with bounds checks
            value = value.py_func
        if isinstance(value, FunctionType) and is_own(value):
            return self._of(value)
        if isinstance(value, ModuleType) and is_own(value):
            module, inner = ModuleType(value.__name__), names - {value.__name__.rpartition(".")[2]}
            for name, member in members_of(value, inner).items():
                setattr(module, name, self._stand_in(member, inner))
            return module
        if type(value) is list and 0 < len(value) <= _LONGEST_TUPLE:
            constant = widest_type(value) or all(isinstance(each, str) for each in value)
            return tuple(value) if constant else value  # Numba reads a global tuple, but no global list
        return value
