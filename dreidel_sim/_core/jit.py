"""Compiling kernels: cached on disk, free of the GIL, and with the few intrinsics that they need."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core.registry import CPUDispatcher
from numba.extending import intrinsic
from numpy.typing import NDArray

from .kernel_cache import CheckedFiles

_IS_TESTED = (0, 68) <= numba.version_info.short <= (0, 68)
if _IS_TESTED:
    from .compilers import InnerCompiler, OuterCompiler, load_compiled

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Indexing with an unsigned number spares Numba's check for a negative index, which blocks vectorising.
unsigned: Any = np.uint64
# A counter that starts as a bare 0 makes Numba compile each kernel that it is passed to twice.
signed: Any = np.int64

_CACHE_LINE = 64  # bytes


class _InnerKernel(CPUDispatcher):  # type: ignore[misc]
    """Its compiled code has no entry from Python, so a call from Python runs the plain function."""

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)

    def _insert(self, *_overload: Any) -> None:
        """Numba would list the entry here."""


def jit(function: Function, **options: Any) -> Function:
    """Compile on first use. The plain function is left as it is, for callers that want Python."""
    settings = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    try:
        kernel = numba.njit(function, cache=True, **settings)
        kernel._cache._cache_file = CheckedFiles(kernel._cache._cache_file, kernel)
        if _IS_TESTED:
            kernel._cache.load_overload = partial(load_compiled, kernel._cache)
    except (RuntimeError, AttributeError):  # no folder can be written, or this Numba's cache cannot be checked
        kernel = numba.njit(function, **settings)
    return cast(Function, kernel)


def lean(function: Function) -> Function:
    """`jit` for a kernel that neither makes nor returns an array. It skips counting references to those that
    it is handed, which takes an atomic instruction for each array at each call.
    """
    return jit(function, _nrt=False, pipeline_class=OuterCompiler if _IS_TESTED else None)


def inner(function: Function, **options: bool) -> Function:
    """`lean` for a kernel that only other kernels call, which compiles far sooner. From Python it runs uncompiled."""
    settings = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    kernel = numba.njit(function, pipeline_class=InnerCompiler if _IS_TESTED else None, **settings, **options)
    if isinstance(kernel, CPUDispatcher):  # it is not when Numba is switched off for debugging
        kernel.__class__ = _InnerKernel
    return cast(Function, kernel)


def inlined(function: Function) -> Function:
    """`inner` for a small kernel in an inner loop, where passing its arguments would cost more than its work."""
    return inner(function, forceinline=True)


def aligned_zeros(count: int, dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector read from them straddles two."""
    size = count * np.dtype(dtype).itemsize
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -room.ctypes.data % _CACHE_LINE
    zeros: Array = room[start : start + size].view(dtype)
    return zeros


def _popcount(_context: Any, word: Any) -> Any:
    return types.int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


def _trailing_zeros(_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return (types.int32 if word == types.int32 else types.int64)(word), emit


def _halted(_context: Any, flag: Any) -> Any:
    """Read a flag that another thread sets. A plain read could be hoisted out of the loop that polls it."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load_atomic(context.make_array(flag)(context, builder, args[0]).data, "monotonic", 8)

    return types.int64(flag), emit


def _where(_context: Any, _condition: Any, _if_true: Any, _if_false: Any) -> Any:
    """Choose between two 32-bit integers without a branch, which could keep a loop from vectorising."""
    signature = types.int32(types.boolean, types.int32, types.int32)
    return signature, lambda _context, builder, _signature, args: builder.select(*args)


where: Callable[[Any, Any, Any], int] = intrinsic(_where)
popcount: Callable[[Any], int] = intrinsic(_popcount)
trailing_zeros: Callable[[Any], int] = intrinsic(_trailing_zeros)
halted: Callable[[Array], int] = intrinsic(_halted)
