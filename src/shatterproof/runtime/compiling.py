"""How kernels are compiled, and the machine operations that numba lacks."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic

from shatterproof_model.kernel_cache import KernelCache, compile_apart, jit

F = TypeVar("F", bound=Callable[..., Any])
WORD = ir.IntType(64)


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only inlined. Numba would optimise and assemble it at each level of calls."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # numba keeps this copy, for the callers
        for function in self.get_defined_functions():
            function.linkage = "available_externally"  # for which LLVM emits nothing
        super()._finalize_final_module()


class _InlineCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "inline")


# Without the runtime a kernel cannot allocate, and spends nothing on reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE = OPTIONS | {
    "forceinline": True,
    "no_cpython_wrapper": True,
    "pipeline_class": _InlineCompiler,
}


def inline(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return cast(F, jit(function, **INLINE))


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = jit(function, **OPTIONS, nogil=True)
    beside = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
    compiled._cache = KernelCache(function, (Path(__file__), *beside))
    return cast(F, compiled)


def prepare(*calls: tuple[Any, ...]) -> Future[None]:
    """Start to compile these, the longest first. Each is a kernel and then sample arguments."""
    missing = []
    for compiled, *arguments in calls:
        signature = tuple(map(numba.typeof, arguments))
        if signature not in compiled.overloads and not compiled._cache.read(
            signature, compiled.targetctx
        ):
            missing.append((compiled._cache, signature))
    return compile_apart(missing)


def operation(result: Any, *accepts: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *arguments)` callable from kernels. An array arrives as its address."""

    def declare(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = []
            given = zip(cgutils.unpack_tuple(builder, arguments[0]), signature.args[0], strict=True)
            for (value, kind), wanted in zip(given, accepts, strict=True):
                if wanted is types.Array:
                    values.append(context.make_array(kind)(context, builder, value).data)
                else:
                    values.append(context.cast(builder, value, kind, wanted))
            return emit(builder, *values) or context.get_dummy_value()

        def typer(context: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return declare


@operation(types.int64, types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@operation(types.int64, types.int64)
def leading_zeros(builder: Any, word: Any) -> Any:
    return builder.ctlz(word, cgutils.false_bit)


@operation(types.int64, types.int64)
def trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)


@operation(types.int64, types.Array, types.int64)
def peek(builder: Any, data: Any, offset: Any) -> Any:
    """An entry of an unsigned or 64-bit array by flat offset, with no test for a negative one."""
    return builder.zext(builder.load(builder.gep(data, [offset])), WORD)


@operation(types.none, types.Array, types.int64, types.int64)
def poke(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(builder.trunc(value, data.type.pointee), builder.gep(data, [offset]))


@operation(types.boolean, types.Array)
def is_raised(builder: Any, flag: Any) -> Any:
    """Read a byte that another thread may set. A plain read would be optimised away."""
    value = builder.load_atomic(flag, "monotonic", 1)
    return builder.icmp_unsigned("!=", value, value.type(0))
