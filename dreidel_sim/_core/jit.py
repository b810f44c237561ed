"""Compiling kernels: cached on disk, free of the GIL, and with the few intrinsics that they need."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# Indexing with an unsigned number spares Numba's check for a negative index, which blocks vectorising.
unsigned: Any = np.uint64
# A counter that starts as a bare 0 makes Numba compile each kernel that it is passed to twice.
signed: Any = np.int64


@cache
def _file_digest(filename: str) -> bytes:
    return hashlib.sha256(Path(filename).read_bytes()).digest()


def _sources(function: Any) -> set[str]:
    """The files of the function and of every kernel that it can call."""
    files = {__file__, function.__code__.co_filename}
    for value in function.__globals__.values():
        files |= getattr(value, "kernel_sources", set())
    return files


def jit(function: Function, **options: bool) -> Function:
    """Compile on first use. The plain function is left as it is, for callers that want Python."""
    sources = _sources(function)
    twin = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__)
    # Numba's cache misses an edit to a callee in another file, but it is filed under the qualified name.
    digest = hashlib.sha256(b"".join(sorted(map(_file_digest, sources)))).hexdigest()
    twin.__qualname__ = f"{function.__qualname__}_{digest[:10]}"
    settings = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    try:
        kernel = numba.njit(twin, cache=True, **settings)
    except RuntimeError:  # no folder for the cache can be written
        kernel = numba.njit(twin, **settings)
    kernel.kernel_sources = sources
    return cast(Function, kernel)


def lean(function: Function) -> Function:
    """`jit` for a kernel that neither makes nor returns an array. It skips counting references to those that
    it is handed, which takes an atomic instruction for each array at each call.
    """
    return jit(function, _nrt=False)


def _popcount(_context: Any, word: Any) -> Any:
    return types.int64(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


def _trailing_zeros(_context: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(word), emit


def _halted(_context: Any, flag: Any) -> Any:
    """Read a flag that another thread sets. A plain read could be hoisted out of the loop that polls it."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.load_atomic(context.make_array(flag)(context, builder, args[0]).data, "monotonic", 8)

    return types.int64(flag), emit


popcount: Callable[[Any], int] = intrinsic(_popcount)
trailing_zeros: Callable[[Any], int] = intrinsic(_trailing_zeros)
halted: Callable[[Array], int] = intrinsic(_halted)
