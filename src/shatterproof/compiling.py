"""How kernels are compiled and cached, and the machine operations that numba lacks."""

import functools
import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

# Without the runtime a kernel cannot allocate, and spends nothing on reference counts.
INLINE = {"_nrt": False, "forceinline": True, "error_model": "numpy"}


def inline(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return cast(F, numba.njit(**INLINE, no_cpython_wrapper=True)(function))


def kernel(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba notices a change only in the kernel's own file, so name the cache after its neighbours.
    function.__qualname__ += "_" + _fingerprint(Path(function.__code__.co_filename).parent)
    jit = numba.njit(_nrt=False, nogil=True, cache=True, error_model="numpy")
    try:
        return cast(F, jit(function))
    except RuntimeError:  # no folder that numba tries is writable
        numba.config.CACHE_DIR = _private_folder().name
        return cast(F, jit(function))


@functools.cache
def _fingerprint(folder: Path) -> str:
    sources = [Path(__file__), *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


@functools.cache
def _private_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="shatterproof-")


def _bit_count(name: str, *flags: ir.Constant) -> Callable[[Any], int]:
    def typer(context: Any, word: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, name)(arguments[0], *flags)

        return types.int64(types.int64), generate

    typer.__name__ = name
    return cast(Callable[[Any], int], intrinsic(typer))


popcount = _bit_count("ctpop")
leading_zeros = _bit_count("ctlz", ir.Constant(ir.IntType(1), 0))
trailing_zeros = _bit_count("cttz", ir.Constant(ir.IntType(1), 0))


@intrinsic  # type: ignore[untyped-decorator]
def is_raised(context: Any, flag: Any) -> Any:
    """Read flag[0], which another thread may set. A plain read would be optimised away."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(flag)(context, builder, arguments[0]).data
        value = builder.load_atomic(data, "monotonic", flag.dtype.bitwidth // 8)
        return builder.icmp_unsigned("!=", value, value.type(0))

    return types.boolean(flag), generate
