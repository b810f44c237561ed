"""Kernels that only other kernels call.

Numba optimises every function and makes machine code of it, and then does both again in each caller, and in each
caller's caller. These stop at LLVM's intermediate code, so the work is done once, in the outermost kernel.
That leans on Numba's internals, so it is done only with the releases that it has been tested on.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

_NEWEST_TESTED = (0, 68)


class InnerKernel(CPUDispatcher):  # type: ignore[misc]
    """Its compiled code has no entry from Python, so a call from Python runs the plain function."""

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)

    def _insert(self, *_overload: Any) -> None:
        """Numba would list the entry here."""


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _LinkOnly(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _Library(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        compiled = super().compile_extra(function)

        def entry() -> None:
            """Callers find the compiled code under its entry from Python, so it needs one, though none is made."""

        context.insert_user_function(entry, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry)


InnerCompiler = _LinkOnly if numba.version_info.short <= _NEWEST_TESTED else Compiler
