"""The machine on which numba runs the checker's kernels. Only `switch.py` imports this file.

A kernel's annotations give its types: `int`, `Words`, or a NamedTuple of those.
"""

import array
import functools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, cast, get_type_hints

from numba import extending, types
from numba.core import cgutils

from shatterproof_model.kernel_cache import KernelCache, affordable_threads, compile_apart, jit
from shatterproof_verify import flat
from shatterproof_verify.flat import F, Machine, Words

# Without the runtime a kernel cannot allocate, and spends nothing on reference counts.
OPTIONS = {"_nrt": False, "error_model": "numpy"}


class Compiled(Machine):
    word_bits = 63  # so that no word is negative

    def __init__(self, jobs: int) -> None:
        self.threads = affordable_threads(jobs)

    def words(self, values: Iterable[int]) -> Words:
        """Raises OverflowError for a number that does not fit."""
        return _Array("q", values)

    def zeros(self, length: int) -> Words:
        return _Array("q", bytes(8 * length))

    def runnable(self, kernel: F) -> F:
        return cast(F, dispatcher(kernel).compile(_signature(kernel)))


def prepare(kernels: Sequence[Callable[..., Any]]) -> Future[None]:
    """Start to compile those that are not in the cache."""
    missing = []
    for kernel in kernels:
        compiled, signature = dispatcher(kernel), _signature(kernel)
        if not compiled.overloads and not compiled._cache.read(signature, compiled.targetctx):
            missing.append((compiled._cache, signature))
    return compile_apart(missing)


@functools.cache
def dispatcher(kernel: Callable[..., Any]) -> Any:
    while flat.HELPERS:
        extending.register_jitable(**OPTIONS, forceinline=True)(flat.HELPERS.pop())
    compiled = jit(kernel, **OPTIONS, nogil=True)
    sources = tuple(sorted(Path(flat.__file__).parent.rglob("*.py")))
    compiled._cache = KernelCache(kernel, sources, dispatcher)
    return compiled


def _signature(kernel: Callable[..., Any]) -> tuple[Any, ...]:
    return tuple(_type(hint) for name, hint in get_type_hints(kernel).items() if name != "return")


def _type(hint: Any) -> Any:
    if hint is int:
        return types.int64
    if hint == Words:
        return _Pointer(types.int64)
    return types.BaseTuple.from_types(_signature(hint), hint)


class _Array(array.array):  # type: ignore[type-arg]
    @property
    def address(self) -> int:
        return self.buffer_info()[0]


class _Pointer(types.CPointer):  # type: ignore[misc]
    """A kernel sees an array as its address, and so spends nothing on negative indices."""


def _unbox(kind: Any, given: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(given, "address")
    failed = cgutils.is_null(call.builder, address)  # it is not one of this machine's arrays
    pointer = cgutils.alloca_once(call.builder, call.context.get_value_type(kind))
    with call.builder.if_then(call.builder.not_(failed)):
        untyped = call.pyapi.long_as_voidptr(address)
        call.builder.store(call.builder.bitcast(untyped, pointer.type.pointee), pointer)
        call.pyapi.decref(address)
    return extending.NativeValue(call.builder.load(pointer), is_error=failed)


extending.register_model(_Pointer)(extending.models.PointerModel)
extending.unbox(_Pointer)(_unbox)


def _count_ones(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


def _count_digits(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    [word] = arguments
    return builder.sub(word.type(64), builder.ctlz(word, cgutils.false_bit))


for function, instruction in ((flat.popcount, _count_ones), (flat.bit_length, _count_digits)):
    extending.type_callable(function)(lambda context: lambda word: types.int64(types.int64))
    extending.lower_builtin(function, types.int64)(instruction)
