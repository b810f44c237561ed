"""Compiling a kernel once, where Numba would do it many times over.

Numba optimises every function three times and makes machine code of it, and then does it all again in each caller,
and in each caller's caller. Here an inner kernel stops at LLVM's intermediate code, and the outermost one is
optimised in a single pass. That leans on Numba's internals, so other releases than those tested compile as usual.
"""

from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class InnerKernel(CPUDispatcher):  # type: ignore[misc]
    """Its compiled code has no entry from Python, so a call from Python runs the plain function."""

    def __call__(self, *arguments: Any) -> Any:
        return self.py_func(*arguments)

    def _insert(self, *_overload: Any) -> None:
        """Numba would list the entry here."""


class _OuterLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=min(2, int(numba.config.OPT)))
        options.loop_vectorization = True
        options.loop_unrolling = options.loop_interleaving = False  # they double the code, and gain next to nothing
        passes = llvm.create_pass_builder(self._codegen._tm, options)
        passes.getModulePassManager().run(self._final_module, passes)


class _InnerLibrary(_OuterLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _OuterCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _OuterLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _InnerCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _InnerLibrary(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        compiled = super().compile_extra(function)

        def entry() -> None:
            """Callers find the compiled code under its entry from Python, so it needs one, though none is made."""

        context.insert_user_function(entry, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry)


_IS_TESTED = (0, 68) <= numba.version_info.short <= (0, 68)
OuterCompiler, InnerCompiler = (_OuterCompiler, _InnerCompiler) if _IS_TESTED else (Compiler, Compiler)
