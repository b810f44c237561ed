"""Compiling a kernel once, where Numba would do it many times over.

Numba optimises every function three times and makes machine code of it, and then does it all again in each caller,
and in each caller's caller. Here an inner kernel stops at LLVM's intermediate code, and the outermost one is
optimised in a single pass. That leans on Numba's internals, so only the releases that were tested import it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core import interpreter, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import get_definition, guard
from numba.core.runtime import rtsys
from numba.cpython import builtins as numba_builtins
from numba.extending import intrinsic

# These are for closures, `with` blocks, array expressions and the like, of which a kernel has none.
_NEEDLESS_PASSES = {
    *("WithLifting", "InlineClosureLikes", "MakeFunctionToJitFunction", "InlineInlinables", "InlineOverloads"),
    *("NopythonRewrites", "FindLiterallyCalls", "LiteralUnroll", "LiteralPropagationSubPipelinePass"),
}


def _one_of_two(is_chosen: Callable[[Any, Any], bool]) -> Any:
    def typed(context: Any, first: Any, second: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return numba_builtins.do_minmax(context, builder, signature.args, args, is_chosen)

        return context.unify_types(first, second)(first, second), emit

    return intrinsic(typed)


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, peepholes: list[Any], code: Any) -> Any:
        needed = [each for each in peepholes if each is not interpreter.peep_hole_delete_with_exit]
        return super().post_process(needed, code)


@register_pass(mutates_CFG=True, analysis_only=False)
class _TranslateKernel(FunctionPass):  # type: ignore[misc]
    """The first pass. It puts `max`, `min` and `int` inline, where Numba would compile them anew for each type."""

    _name = "translate_kernel"

    def __init__(self) -> None:
        super().__init__()
        self._by_call = {  # under a name and a count of arguments
            ("max", 2): _one_of_two(operator.gt),
            ("min", 2): _one_of_two(operator.lt),
            ("int", 1): numba_builtins.cast_int,
        }

    def run_pass(self, state: Any) -> bool:
        state.func_ir = _Interpreter(state.func_id).interpret(state.bc)
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                called = guard(get_definition, state.func_ir, call.func)
                if isinstance(called, ir.Global):
                    called.value = self._by_call.get((called.name, len(call.args)), called.value)
        return True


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


class _KernelCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        later = [each for each in pipeline.passes[1:] if each[0].__name__ not in _NEEDLESS_PASSES]
        pipeline.passes = [(_TranslateKernel, "analyzing bytecode"), *later]
        pipeline.finalize()
        return [pipeline]


class OuterCompiler(_KernelCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _OuterLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class InnerCompiler(_KernelCompiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _InnerLibrary(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        compiled = super().compile_extra(function)

        def entry() -> None:
            """Callers find the compiled code under its entry from Python, so it needs one, though none is made."""

        context.insert_user_function(entry, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry)


def load_compiled(cache: Any, signature: Any, context: Any) -> Any:
    """A kernel from the disk. Numba would first import all that it needs to compile one, a third of a short run."""
    rtsys.initialize(context)
    return cache._load_overload(signature, context)
