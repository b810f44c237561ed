"""Telling whether a user's function is the same as before, so that earlier work may be reused.

A function is judged by the bytes of the files that it was loaded from, and by the present value of all that
it refers to, since a notebook has no file and a running program may change a global. A module of the user's
counts whole. Whatever might bring in something from outside, such as a file or the clock, is not vouched for.
"""

import dis
import hashlib
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, EnumMeta
from functools import lru_cache
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from .user_code import USER_ERRORS, Importer, is_own_file, is_own_module

# Libraries whose answers depend on their arguments alone, and the names that get round that.
_PURE_LIBRARIES = {
    *("abc", "bisect", "builtins", "collections", "copy", "dataclasses", "decimal", "dreidel_sim"),
    *("enum", "fractions", "functools", "heapq", "itertools", "math", "numba", "numbers", "numpy", "operator"),
    *("re", "reprlib", "statistics", "string", "types", "typing"),
}
_OUTSIDE = {
    *("open", "input", "eval", "exec", "globals", "vars", "__import__", "__globals__"),
    *("load", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap"),
}


@lru_cache(maxsize=512)
def instructions(code: CodeType) -> list[dis.Instruction]:
    """Those of a function, and of the functions inside it."""
    found = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            found += instructions(constant)
    return found


def globals_of(function: FunctionType) -> dict[str, Any]:
    """The globals that a function reads."""
    names = {each.argval for each in instructions(function.__code__) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return {name: function.__globals__[name] for name in sorted(names) if name in function.__globals__}


def closure_of(function: FunctionType) -> dict[str, Any]:
    """The variables of outer functions that it reads, less any that are not yet assigned."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def imports_of(function: FunctionType) -> Iterator[ModuleType | str]:
    """What the import statements inside a function name: a neighbour, loaded now, or else just the name."""
    importer, steps = Importer.of(function), instructions(function.__code__)
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname != "IMPORT_NAME":
            continue
        found: ModuleType | str = step.argval
        if importer and (level.argval or importer.is_neighbour(step.argval.partition(".")[0])):
            with suppress(*USER_ERRORS):  # the function will raise it, if it ever comes to that line
                found = importer(step.argval, function.__globals__, None, members.argval, level.argval)
        yield found


def _is_pure(library: str) -> bool:
    return library == "__future__" or library.partition(".")[0].lstrip("_") in _PURE_LIBRARIES


def is_own_class(kind: type) -> bool:
    home = sys.modules.get(kind.__module__)
    return home is None or kind.__module__ == "__main__" or is_own_module(home)


class Snapshot:
    """Some values and all that they refer to, as they are now.

    `digest` covers all that could be seen. `vouched` says that nothing else can decide what they do.
    """

    def __init__(self, *values: object) -> None:
        self.vouched = True
        self.functions: list[FunctionType] = []  # the user's own
        self._seen: dict[int, tuple[int, object]] = {}  # holding each object keeps its id from reuse
        self._imported = False
        description = self._describe(values)
        if self._imported:  # that may have added a module to a package that was already described
            self.functions, self._seen = [], {}
            description = self._describe(values)
        self.digest = hashlib.sha256(repr(description).encode()).hexdigest()

    def _describe(self, value: Any) -> object:
        """Plain data whose repr tells this value from any other."""
        if type(value) is int:
            return hex(value)  # repr has a limit on digits
        if value is None or type(value) in (bool, float, complex, str, bytes):
            return repr(value)
        if type(value) is tuple:
            return [self._describe(each) for each in value]
        if type(value) in (set, frozenset):
            return type(value).__name__, sorted(repr(self._describe(each)) for each in value)
        if isinstance(value, CodeType):
            names = (value.co_names, value.co_varnames, value.co_freevars)
            return value.co_code, value.co_exceptiontable, names, self._describe(value.co_consts)
        if id(value) in self._seen:
            return "again", self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        try:
            return self._describe(self._parts(value))
        except Exception:  # an object may refuse to be looked into, or nest too deep
            self.vouched = False
            return "unknown", id(value)

    def _parts(self, value: Any) -> tuple[object, ...]:
        if type(value) is list:
            return "list", *value
        if type(value) is dict:
            return "dict", *value.items()
        if isinstance(value, FunctionType) and is_own_file(value.__code__.co_filename):
            return self._function(value)
        if isinstance(value, ModuleType):
            if not is_own_module(value):
                return self._library(value.__name__)
            return _source(value, getattr(value, "__file__", "")), *_members(value)
        if isinstance(value, type):
            if not is_own_class(value):
                return self._library(value.__module__, value.__name__)
            annotations = str(getattr(value, "__annotations__", ""))
            return value.__name__, value.__doc__, annotations, value.__bases__, *_members(value)
        return self._instance(value)

    def _function(self, function: FunctionType) -> tuple[object, ...]:
        self.functions.append(function)
        code = function.__code__
        if any(each.opname.startswith("LOAD_") and _is_outside(each) for each in instructions(code)):
            self.vouched = False
        imports = tuple(self._library(each) if isinstance(each, str) else each for each in imports_of(function))
        self._imported |= bool(imports)
        arguments = (function.__defaults__, function.__kwdefaults__)
        values = (globals_of(function), closure_of(function), vars(function))
        return _source(function, code.co_filename), code, imports, arguments, values

    def _instance(self, value: Any) -> tuple[object, ...]:
        if isinstance(value, Enum):
            return type(value), value.name, value.value, *_members(value)
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        if type(value).__module__.startswith(("builtins", "functools", "numba")) and hasattr(value, "__wrapped__"):
            closure = closure_of(value) if isinstance(value, FunctionType) else None
            registered = dict(getattr(value, "registry", {}))  # by `functools.singledispatch`
            return type(value), value.__wrapped__, closure, *registered.items()
        if isinstance(value, np.ufunc) and value.__name__.endswith("(vectorized)"):
            self.vouched = False  # `np.frompyfunc` hides its function
        if isinstance(value, FunctionType | np.ufunc):
            return self._library(getattr(value, "__module__", "numpy"), value.__name__)
        recipe = value.__reduce_ex__(4)  # what pickle would store
        if isinstance(recipe, str):
            return self._library(getattr(value, "__module__", None) or type(value).__module__, recipe)
        return type(value), *(tuple(part) if isinstance(part, Iterator) else part for part in recipe[1:5])

    def _library(self, library: str, name: str = "") -> tuple[str, str]:
        if not _is_pure(library) or name in _OUTSIDE:
            self.vouched = False
        return library, name


def _is_outside(step: dis.Instruction) -> bool:
    return step.opcode in dis.hasname and step.argval in _OUTSIDE


def _source(code: FunctionType | ModuleType, file: str) -> bytes | None:
    importer = Importer.of(code)
    return hashlib.sha256(importer.sources.get(file, b"")).digest() if importer else None


def _members(owner: ModuleType | type | Enum) -> list[tuple[str, object]]:
    """Its names and values, less Python's own bookkeeping."""
    mark = "_" if isinstance(owner, Enum | EnumMeta) else "__"  # around the names that Python keeps for itself
    members = []
    for name, member in sorted(vars(owner).items()):
        if name in ("__annotate__", "__annotate_func__"):  # Python 3.14 keeps annotations in a function
            continue
        bookkeeping = name == "_abc_impl" or (name.startswith(mark) and name.endswith(mark))
        if isinstance(member, FunctionType | staticmethod) or not bookkeeping:
            members.append((name, member))
    return members


def fingerprint(*functions: object) -> str | None:
    """A digest of all that decides what some functions do. None means that nothing of theirs may be reused."""
    snapshot = Snapshot(*functions)
    return snapshot.digest if snapshot.vouched else None
