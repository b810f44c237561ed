"""Checking each function against what allowed.py admits, once its types are known.

Numba gives a variable one type, so a whole number may be held as a float, and True as 1. That is harmless
while numbers stay below LARGEST and nothing asks for their type. No other change of type is admitted.
"""

import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.core import ir

from ...._core.user_code import source_line
from .allowed import (
    ARRAY,
    COMPARISONS,
    LIST,
    ONLY_RETURNED,
    RANGE,
    SCALAR,
    SEQUENCE,
    TOO_LARGE,
    TUPLE,
    Sealed,
    agrees,
    bare,
    describe,
    is_small,
    operator_of,
)
from .rng import RNG

REVIEW = "__review__"  # the global through which a function's copy knows the review of its game


class Refused(Exception):
    """Its text is the user's line, with the cause."""

    def __init__(self, filename: str, line: int, cause: str) -> None:
        super().__init__(f"{source_line(filename, line)} ({cause})")


_KEYWORDS = {"reverse", "dtype"}
_CHANGE_IN_PLACE = (operator.iadd, operator.isub, operator.imul, operator.setitem, "sort")
_TAKE_AN_ITEM = (operator.setitem, operator.contains, "append", "insert", "count", "remove", "index")
_ARITHMETIC = (operator.add, operator.sub, operator.mul, operator.truediv)

_NAMED_TUPLE_METHODS = {"__new__", "__repr__", "__getnewargs__", "__replace__", "__annotate__", "__annotate_func__"}
_ALWAYS_AGREE = (ir.Jump, ir.Branch, ir.Return, ir.Del, ir.StaticRaise, ir.Print)


class Review:
    """What is found in one game and all its helpers. Some things are safe only if no function does another."""

    def __init__(self) -> None:
        self.refusal: Refused | None = None
        self.uses_numpy = False
        self.reads_global_list = False  # which is compiled as a tuple
        self.adds_bools: Refused | None = None  # NumPy's booleans add up otherwise than Python's
        self.compares_tuples: Refused | None = None

    def refuse(self, filename: str, line: int, cause: str) -> Refused:
        """The error to raise. It is kept here too, since Numba hides it inside errors of its own."""
        self.refusal = Refused(filename, line, cause)
        return self.refusal

    def verdict(self) -> Refused | None:
        if self.uses_numpy and self.adds_bools:
            return self.adds_bools
        if self.reads_global_list and self.compares_tuples:
            return self.compares_tuples
        return None


def review_of(function_ir: Any) -> Review:
    review: Review = function_ir.func_id.func.__globals__[REVIEW]
    return review


class FunctionReview:
    """Checks one function's statements, in Numba's typed intermediate form."""

    def __init__(self, review: Review, typemap: Mapping[str, Any], signatures: Mapping[Any, Any]) -> None:
        self._review, self._types, self._signatures = review, typemap, signatures
        self._methods: dict[str, str] = {}  # the name of the method that each variable holds
        self._place: Any = None

    def check(self, statements: Sequence[Any]) -> None:
        for each in statements:
            if isinstance(each, ir.Assign) and isinstance(each.value, ir.Expr) and each.value.op == "getattr":
                self._methods[each.target.name] = each.value.attr
        for each in statements:
            self._place = each.loc
            self._statement(each)

    def _refusal(self, cause: str) -> Refused:
        return self._review.refuse(self._place.filename, self._place.line, cause)

    def _doubt(self, cause: str) -> Refused:
        """A refusal that holds only if the verdict on the whole game says so."""
        return Refused(self._place.filename, self._place.line, cause)

    def _type(self, variable: Any) -> Any:
        return self._types[variable.name]

    def _statement(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            self._assignment(statement.value, self._type(statement.target))
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = statement.index if isinstance(statement, ir.SetItem) else statement.index_var
            self._operation(operator.setitem, [statement.target, index, statement.value], statement)
        elif not isinstance(statement, _ALWAYS_AGREE):
            raise self._refusal("this kind of statement is left to Python")

    def _assignment(self, value: Any, target: Any) -> None:
        if isinstance(value, ir.Expr) and value.op in ("null", "undef"):  # not yet assigned: see passes.py
            return
        if describe(target) == "unknown":
            raise self._refusal("only numbers, text, tuples, and flat lists and arrays of them are compiled")
        if describe(target) in ARRAY:
            self._review.uses_numpy = True
        if isinstance(value, ir.Var):
            self._conversion(self._type(value), target)
        elif isinstance(value, ir.Const | ir.Global | ir.FreeVar):
            self._constant(value.value)
        elif isinstance(value, ir.Arg):
            given = self._types[f"arg.{value.name}"]
            self._constant(given.value if isinstance(given, types.Omitted) else None)
            self._conversion(given, target)
        elif isinstance(value, ir.Expr):
            self._expression(value, target)
        else:
            raise self._refusal("a generator is left to Python")

    def _constant(self, value: object) -> None:
        if not is_small(value):
            raise self._refusal(f"it holds NaN, or {TOO_LARGE}")
        if isinstance(value, np.generic) or value is np:
            self._review.uses_numpy = True
        for each in value if isinstance(value, tuple) else ():
            self._constant(each)

    def _expression(self, expr: Any, target: Any) -> None:
        if expr.op in ("binop", "inplace_binop"):
            self._operation(operator_of(expr, self._type(expr.lhs)), [expr.lhs, expr.rhs], expr)
        elif expr.op == "unary":
            self._operation(expr.fn, [expr.value], expr)
        elif expr.op == "getitem":
            self._operation(operator.getitem, [expr.value, expr.index], expr)
        elif expr.op == "static_getitem":
            if describe(self._type(expr.value)) not in SEQUENCE or type(expr.index) not in (int, slice):
                raise self._refusal(f"this way of indexing a {describe(self._type(expr.value))} is left to Python")
        elif expr.op in ("getiter", "exhaust_iter"):
            self._operation(iter, [expr.value], expr)
        elif expr.op == "call":
            self._call(expr)
        elif expr.op == "getattr":
            self._attribute(bare(self._type(expr.value)), expr.attr, target)
        elif expr.op == "cast":
            self._conversion(self._type(expr.value), target)
        elif expr.op in ("build_tuple", "build_list"):
            slots = bare(target) if expr.op == "build_tuple" else [bare(target).dtype] * len(expr.items)
            for item, slot in zip(expr.items, slots, strict=True):
                self._conversion(self._type(item), slot)
        elif expr.op not in ("iternext", "pair_first", "pair_second"):
            raise self._refusal("this kind of expression is left to Python")
        if signature := self._signatures.get(expr):
            self._conversion(signature.return_type, target)

    def _attribute(self, owner: Any, name: str, target: Any) -> None:
        if isinstance(owner, types.Module):
            self._constant(getattr(owner.pymod, name))
        elif not isinstance(target, types.BoundFunction) and name not in (*getattr(owner, "fields", ()), "size"):
            raise self._refusal(f".{name} is left to Python")

    def _call(self, expr: Any) -> None:
        callee = self._type(expr.func)
        arguments = [*expr.args, *(value for _, value in expr.kws)]
        if expr.vararg:
            raise self._refusal("a call with * is left to Python")
        if isinstance(callee, types.Dispatcher) and getattr(callee.dispatcher, "is_reviewed", False):
            return  # it is compiled for exactly these types
        if isinstance(callee, types.NamedTupleClass):
            return self._named_tuple(callee.instance_class, expr)
        if isinstance(callee, types.BoundFunction) and callee.this == RNG:
            return  # rng.py admits only the arguments that agree
        if not {name for name, _ in expr.kws} <= _KEYWORDS:
            raise self._refusal("this keyword argument is left to Python")
        if isinstance(callee, types.BoundFunction):
            kinds = [callee.this, *map(self._type, arguments)]
            return self._typed_operation(self._methods.get(expr.func.name), kinds)
        function = getattr(callee, "typing_key", None)
        if function is float and getattr(self._type(arguments[0]), "literal_value", None) in ("inf", "-inf"):
            return
        self._operation(function, arguments, expr)

    def _named_tuple(self, kind: Any, expr: Any) -> None:
        methods = [name for name, member in vars(kind).items() if name.startswith("__") and callable(member)]
        if kind.__bases__ != (tuple,) or not set(methods) <= _NAMED_TUPLE_METHODS:
            raise self._refusal(f"{kind.__name__} changes how a tuple behaves")
        given = {*kind._fields[: len(expr.args)], *(name for name, _ in expr.kws)}
        if given != set(kind._fields[: len(given)]):
            raise self._refusal("a field that is left to its default must come after those that are given")
        self._constant(tuple(kind._field_defaults.values()))

    def _operation(self, operation: Any, arguments: Sequence[Any], expr: Any) -> None:
        kinds = [self._type(each) for each in arguments]
        self._typed_operation(operation, kinds)
        signature = self._signatures.get(expr)
        if signature and operation not in (min, max) and all(describe(each) in SCALAR for each in kinds):
            for given, taken in zip(kinds, signature.args, strict=False):
                if describe(taken) not in SCALAR or not _widens(describe(given), describe(taken)):
                    raise self._refusal(f"compiled code would turn {describe(given)} into {taken}")

    def _typed_operation(self, operation: Any, kinds: Sequence[Any]) -> None:
        words = [describe(each) for each in kinds]
        if not agrees(operation, words):
            if any(getattr(each, "instance_class", None) is Sealed for each in kinds):
                raise self._refusal(ONLY_RETURNED)
            name = getattr(operation, "__name__", operation or "this call").strip("_")
            raise self._refusal(f"{name} is left to Python, when given: {', '.join(words) or 'nothing'}")
        first: Any = bare(kinds[0]) if kinds else None
        if operation in _CHANGE_IN_PLACE and not getattr(first, "mutable", False):
            raise self._refusal("it changes a global")
        if operation in _TAKE_AN_ITEM and words[0] not in RANGE:
            self._conversion(kinds[-1], first.dtype)
        elif len(words) == 2 and set(words) <= LIST and first.dtype != bare(kinds[1]).dtype:
            raise self._refusal("the two lists hold different types")
        if operation in _ARITHMETIC and words == ["bool", "bool"]:
            self._note_bool_as_number()
        if operation in COMPARISONS and words[0] in TUPLE and not self._review.compares_tuples:
            self._review.compares_tuples = self._doubt("it may compare a global list with a tuple")

    def _conversion(self, source: Any, target: Any) -> None:
        """Refuse a value that would not be the same in the type that it is held in."""
        source, target = bare(source), bare(target)
        before, after = describe(source), describe(target)
        if source == target or before == "None":
            return
        if before in SCALAR and after in SCALAR:
            if not _widens(before, after):
                if after == "int":
                    raise self._refusal("it mixes a fraction with whole numbers: write those as 0.0, 1.0 and so on")
                raise self._refusal("it mixes a number with True and False")
            if before == "bool":
                self._note_bool_as_number()
        elif isinstance(source, types.BaseTuple) and _class_of(source) is _class_of(target):
            for part, slot in zip(source, target, strict=True):
                self._conversion(part, slot)
        elif before != after or before in ("tuple list", "function", "module") or before in TUPLE:
            raise self._refusal(f"one variable holds values of two types: {before} and {after}")

    def _note_bool_as_number(self) -> None:
        if not self._review.adds_bools:
            cause = "it counts True as 1, which may not hold for a boolean from NumPy: put int() round it"
            self._review.adds_bools = self._doubt(cause)


def _widens(before: str, after: str) -> bool:
    order = ["bool", "int", "float"]
    return order.index(before) <= order.index(after)


def _class_of(kind: Any) -> type | None:
    return getattr(kind, "instance_class", tuple) if isinstance(kind, types.BaseTuple) else None
