"""Finding out whether a user's function remembers things outside itself.

Such a function is called in advance and in no fixed order, so nothing that it reads may change: no global, variable
of an outer function, attribute or default. Two kinds of change are let through.

* A *tally* is written but never read, as in `calls += 1` or `seen.append(turn)`.
* A *memo* gains entries but loses and changes none, or is None until it is first needed. That can be misused, so
  everything must then be asked again. The answers must be the same, also with the memo as it was at first, and
  asking again must add nothing.
"""

import dis
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import Enum
from functools import partial
from itertools import pairwise, permutations
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .fingerprint import closure_of, globals_of, imports_of, instructions, is_own_class
from .user_code import is_own_file, is_own_module

_ADDING = {"add", "append", "extend", "update"}
_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_DEREF", "LOAD_FAST")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
_FIXED = (int, float, complex, str, bytes, range, type(None), np.generic)
_FIRST_CALLS = 300  # a change is looked for after each of these, unless there is very much to look at
_FRESH_CALLS, _FRESH_SECONDS = 200, 1.0  # the most that is spent on calls with the memos as they were at first

# Held while a user's function is asked, so that what another thread's calls add to a memo is not laid to this one's.
asking = threading.RLock()

Answer = TypeVar("Answer")


class _Variable(NamedTuple):
    """One that a function uses, and that outlasts its calls."""

    function: FunctionType
    name: str
    identity: Hashable  # the same for every function that shares it
    value: Callable[[], Any]
    is_read: bool
    is_written: bool


def _start(step: dis.Instruction) -> object:
    return step.positions and (step.positions.lineno, step.positions.col_offset)


class _Uses(NamedTuple):
    """Names, by what a function does with them."""

    read: set[str]
    written: set[str]
    added_to: set[str]  # as in `seen.append(turn)`


def _uses(function: FunctionType, loads: tuple[str, ...], stores: tuple[str, ...]) -> _Uses:
    steps = instructions(function.__code__)
    # In `x += 1`, `x[0] = 1` and `x.a = 1`, the step that writes begins in the source where the load of x does.
    writes = {_start(step) for step in steps if step.opname in ("STORE_SUBSCR", "STORE_ATTR") or step.argrepr == "+="}
    uses = _Uses(set(), {step.argval for step in steps if step.opname in stores}, set())
    for step, following in pairwise(steps):
        if not step.opname.startswith(loads):
            continue
        names = step.argval if isinstance(step.argval, tuple) else [step.argval]
        if _start(step) in writes and len(names) == 1:
            uses.written.update(names)
        elif following.opname in _ATTRIBUTE_LOADS and following.argval in _ADDING:
            uses.added_to.update(names)
        else:
            uses.read.update(names)
    return uses


def _variables(function: FunctionType) -> Iterator[_Variable]:
    read, written, added_to = _uses(function, _LOADS, ("STORE_GLOBAL", "STORE_DEREF"))
    for name, identity, value in _outlasting(function):
        # A method of the user's own that is called `add` might do anything.
        is_read = name in read or (name in added_to and not isinstance(value(), list | set | dict | deque))
        yield _Variable(function, name, identity, value, is_read, name in written | added_to)


def _outlasting(function: FunctionType) -> Iterator[tuple[str, Hashable, Callable[[], Any]]]:
    """The name, identity and getter of each global, variable of an outer function and default."""
    code, namespace = function.__code__, function.__globals__
    assigned = [step.argval for step in instructions(code) if step.opname == "STORE_GLOBAL"]
    for name in dict.fromkeys([*globals_of(function), *assigned]):
        yield name, (id(namespace), name), partial(namespace.get, name)
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    for name in closure_of(function):
        yield name, id(cells[name]), partial(getattr, cells[name], "cell_contents")
    defaults = dict(zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False))
    defaults |= function.__kwdefaults__ or {}
    for name, default in defaults.items():
        if not isinstance(default, _FIXED):
            yield name, id(default), partial(defaults.get, name)


def _is_users(value: Any) -> bool:
    """Whether its attributes are the user's to set."""
    if isinstance(value, ModuleType):
        return is_own_module(value)
    if isinstance(value, FunctionType):
        return is_own_file(value.__code__.co_filename)
    kind = value if isinstance(value, type) else type(value)
    return isinstance(value, SimpleNamespace) or (is_own_class(kind) and not isinstance(value, Enum))


class _Probe:
    """Something that could change, and a shallow copy of it."""

    def __init__(self, name: str, look: Callable[[], Any]) -> None:
        self.name, self.look, self.copy = name, look, look()


def _is_made_late(before: Any, now: Any) -> bool:
    """A table may be made when it is first needed. A plain number or word in place of None is a flag."""
    return before is None and not isinstance(now, _FIXED)


def _has_only_grown(before: Any, now: Any) -> bool:
    if isinstance(before, dict) and isinstance(now, dict):
        return all(key in now and (now[key] is old or _is_made_late(old, now[key])) for key, old in before.items())
    if isinstance(before, list) and isinstance(now, list):
        return before == now[: len(before)]
    if isinstance(before, set) and isinstance(now, set):
        return before <= now
    return _is_made_late(before, now)


def _refill(memo: Any, entries: Any) -> None:
    memo.clear()
    (dict if isinstance(memo, dict) else set).update(memo, entries)  # a Counter's own would add them up


class State:
    """All that some functions or classes read outside themselves, as it is now.

    `is_sure` turns False where looking is not enough, as when a memo has `grown`, and everything must be asked twice.
    """

    def __init__(self, *functions: object) -> None:
        self.is_sure = True
        self.grown: str | None = None
        self.variables: list[_Variable] = []
        self._caches: list[Any] = []  # functions under `functools.cache`
        self._containers: list[tuple[Any, Any]] = []  # each dict and set, and a copy of it as it was at first
        self._fresh_calls, self._fresh_seconds = 0, 0.0
        self._probes: list[_Probe] = []
        self._calls = self._next_look = 0
        self._attributes = _Uses(set(), set(), set())
        self._tallies: set[str] = set()  # attributes that no function reads
        seen: dict[int, object] = {}  # holding each object keeps its id from reuse
        waiting = deque((getattr(each, "__name__", type(each).__name__), each) for each in functions)
        while waiting:
            name, value = waiting.popleft()
            if id(value) not in seen:
                seen[id(value)] = value
                waiting += [each for each in self._take_in(name, value) if not isinstance(each[1], _FIXED)]
        self._tallies = (self._attributes.written | self._attributes.added_to) - self._attributes.read
        self._probes = [_Probe(each.name, each.look) for each in self._probes if not self._is_tally(each)]
        self.classes = [each for each in seen.values() if isinstance(each, type) and is_own_class(each)]

    def _is_tally(self, probe: _Probe) -> bool:
        """Only plain containers are, since a method of the user's own that is called `add` might do anything."""
        return isinstance(probe.copy, list | set | dict | deque) and probe.name.partition(".")[2] in self._tallies

    def _attributes_of(self, owner: Any) -> dict[str, Any]:
        slots = [name for name, member in vars(type(owner)).items() if isinstance(member, MemberDescriptorType)]
        found = {name: getattr(owner, name, None) for name in slots if not name.endswith("__")}
        found |= getattr(owner, "__dict__", {})
        return {name: value for name, value in found.items() if name not in self._tallies}

    def _take_in(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """Watch one object, and give those that it holds."""
        yield from ((name, each) for each in self._take_in_items(name, value))
        yield type(value).__name__, type(value)
        if not _is_users(value):
            return
        self._probes.append(_Probe(f"an attribute of {name.rpartition('.')[2]}", partial(self._attributes_of, value)))
        for member, each in self._attributes_of(value).items():
            if not member.endswith("_") or isinstance(each, FunctionType):
                yield f"{name.rpartition('.')[2]}.{member}", each
        if isinstance(value, FunctionType):
            yield from self._take_in_function(value)

    def _take_in_items(self, name: str, value: Any) -> list[Any]:
        if isinstance(value, dict | set):
            self._containers.append((value, value.copy()))
        if isinstance(value, list | set | deque | bytearray):
            self._probes.append(_Probe(name, value.copy))
            return list(value)
        if isinstance(value, Mapping):
            self._probes.append(_Probe(name, partial(dict, value)))
            return list(value.values())
        if isinstance(value, tuple | frozenset):
            return list(value)
        if isinstance(value, type):
            return list(value.__bases__)
        if isinstance(value, partial):
            return [value.func, *value.args, *value.keywords.values()]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, np.ndarray):
            self._probes.append(_Probe(name, value.tobytes))
        elif isinstance(value, Iterator):
            self.is_sure = False
        elif "__wrapped__" in dir(value):
            if hasattr(value, "cache_clear"):
                self._caches.append(value)
            return [value.__wrapped__]
        return []

    def _take_in_function(self, function: FunctionType) -> Iterator[tuple[str, Any]]:
        if any(step.argval == "random" for step in instructions(function.__code__) if step.opcode in dis.hasname):
            self.is_sure = False
        for known, found in zip(self._attributes, _uses(function, _ATTRIBUTE_LOADS, ("STORE_ATTR",)), strict=True):
            known.update(found)
        for variable in _variables(function):
            self.variables.append(variable)
            if variable.is_read:
                self._probes.append(_Probe(variable.name, variable.value))
                yield variable.name, variable.value()
        yield from ((module.__name__, module) for module in imports_of(function) if not isinstance(module, str))

    def changed(self, may_grow: bool = True) -> str | None:
        """The name of something that is not as it was."""
        for probe in self._probes:
            now = probe.look()
            try:
                if now is probe.copy or now == probe.copy:
                    continue
                if not (may_grow and _has_only_grown(probe.copy, now)):
                    return probe.name
            except ValueError:  # one array has taken another's place
                return probe.name
            probe.copy, self.grown, self.is_sure = now, probe.name, False
        return None

    def changed_by_call(self, may_grow: bool = True) -> str | None:
        """As `changed`, but cheap enough to follow every call, since after the first ones it seldom looks."""
        self._calls += 1
        if self._calls < self._next_look:
            return None
        items = sum(len(each.copy) for each in self._probes if type(each.copy) in (list, dict, set, bytes))
        work = 4 * len(self._probes) + items // 8
        self._next_look = self._calls + (work // 1000 if self._calls < _FIRST_CALLS else 5 * work)
        return self.changed(may_grow)

    def _memos(self) -> list[tuple[Any, Any]]:
        return [(memo, at_first) for memo, at_first in self._containers if len(memo) > len(at_first)]

    def again(self, call: Callable[..., Answer], *arguments: Any) -> Answer:
        """Repeat an earlier call. The first such calls find the memos as they were at first."""
        if not self.grown or self._fresh_calls >= _FRESH_CALLS or self._fresh_seconds > _FRESH_SECONDS:
            return call(*arguments)
        start, memos = time.perf_counter(), [(memo, at_first, memo.copy()) for memo, at_first in self._memos()]
        for memo, at_first, _ in memos:
            _refill(memo, at_first)
        try:
            return call(*arguments)
        finally:
            for memo, _, filled in memos:
                _refill(memo, filled)
            self._fresh_calls += 1
            self._fresh_seconds += time.perf_counter() - start

    def forget(self) -> None:
        """Empty the caches, and take from the memos what they have gained."""
        for cache in self._caches:
            cache.cache_clear()
        for memo, at_first in self._memos():
            _refill(memo, at_first)
        for probe in self._probes:
            probe.copy = probe.look()


def passed_between(*functions: object) -> tuple[object, str, object] | None:
    """A function that writes to a variable, that variable's name, and another of the functions that reads it."""
    used = [(function, State(function).variables) for function in functions]
    for (writer, writers), (reader, readers) in permutations(used, 2):
        shared = {each.function for each in writers}  # a helper of both may keep a memo
        read = {each.identity for each in readers if each.is_read and each.function not in shared}
        for each in writers:
            if each.is_written and each.identity in read:
                return writer, each.name, reader
    return None
