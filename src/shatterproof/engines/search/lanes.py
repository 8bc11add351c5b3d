"""A vector of thirty-two 16-bit lanes for numba: one register with AVX-512, two with AVX2.

All is portable LLVM but `pick`, which has a faster form for each of those two.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from shatterproof.runtime.compiling import WORD, operation

WIDTH = 32
BYTE, LANE, INDEX = ir.IntType(8), ir.IntType(16), ir.IntType(32)
VECTOR = ir.VectorType(LANE, WIDTH)

Words = NDArray[np.uint16]


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


register_model(LanesType)(LanesModel)
lanes = LanesType()
Lanes = Any  # the annotation for such a vector inside a kernel


def aligned(size: int) -> Words:
    """Zeros that begin on a cache line."""
    array = np.zeros(size + WIDTH, np.uint16)
    return array[-array.ctypes.data % 64 // 2 :][:size]


def _all(value: int) -> Any:
    return ir.Constant(VECTOR, [value] * WIDTH)


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    indices = ir.Constant(ir.VectorType(INDEX, len(order)), order)
    return builder.shuffle_vector(first, second, indices)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    """An LLVM intrinsic whose result has the type of its first argument."""
    signature = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _address(builder: Any, data: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer())


@operation(lanes, types.Array, types.int64)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(_address(builder, data, offset), align=2)


@operation(types.none, types.Array, types.int64, lanes)
def store(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(value, _address(builder, data, offset), align=2)


@operation(lanes, types.Array, types.int64, lanes)
def pick(builder: Any, data: Any, offset: Any, indices: Any) -> Any:
    """Lane i is data[offset + indices[i]]. Each index must be below WIDTH."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    source = builder.load(_address(builder, data, offset), align=2)
    if "+avx512bw" in features.split(","):
        return _call(builder, "llvm.x86.avx512.permvar.hi.512", source, indices)
    if "+avx2" in features.split(","):
        return _pick_by_bytes(builder, source, indices)
    picked, first = _all(0), builder.gep(data, [offset])
    for lane in map(INDEX, range(WIDTH)):
        value = builder.load(builder.gep(first, [builder.extract_element(indices, lane)]))
        picked = builder.insert_element(picked, value, lane)
    return picked


def _pick_by_bytes(builder: Any, source: Any, indices: Any) -> Any:
    """AVX2 picks among 16 bytes at a time, and gives zero where an index has its top bit set."""
    in_bytes = ir.VectorType(BYTE, 2 * WIDTH)
    source, picked = builder.bitcast(source, in_bytes), _all(0)
    pairs = builder.add(builder.mul(builder.and_(indices, _all(7)), _all(0x0202)), _all(0x0100))
    for quarter in range(4):
        table = _shuffle(builder, source, source, [16 * quarter + i % 16 for i in range(32)])
        elsewhere = builder.icmp_unsigned("!=", builder.lshr(indices, _all(3)), _all(quarter))
        wanted = builder.bitcast(builder.or_(pairs, builder.sext(elsewhere, VECTOR)), in_bytes)
        halves = (_shuffle(builder, wanted, wanted, [*range(at, at + 32)]) for at in (0, 32))
        low, high = (_call(builder, "llvm.x86.avx2.pshuf.b", table, half) for half in halves)
        part = _shuffle(builder, low, high, [*range(2 * WIDTH)])
        picked = builder.or_(picked, builder.bitcast(part, VECTOR))
    return picked


@operation(lanes, types.uint16)
def splat(builder: Any, value: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_all(0), value, INDEX(0)), _all(0), [0] * WIDTH)


@operation(lanes)
def lane_numbers(builder: Any) -> Any:
    return ir.Constant(VECTOR, [*range(WIDTH)])


@operation(lanes, lanes)
def ones(builder: Any, vector: Any) -> Any:
    """The number of bits that are set, lane by lane."""
    return _call(builder, f"llvm.ctpop.v{WIDTH}i16", vector)


@operation(lanes, lanes, lanes)
def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


@operation(lanes, lanes, lanes)
def without(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(a, builder.xor(b, _all(-1)))


@operation(lanes, lanes)
def is_zero(builder: Any, vector: Any) -> Any:
    """A mask: all ones, which is -1, in the lanes where the test holds."""
    return builder.sext(builder.icmp_signed("==", vector, _all(0)), VECTOR)


@operation(lanes, lanes, lanes)
def below(builder: Any, a: Any, b: Any) -> Any:
    """A mask, comparing signed values."""
    return builder.sext(builder.icmp_signed("<", a, b), VECTOR)


@operation(types.int64, lanes)
def bits(builder: Any, mask: Any) -> Any:
    """A mask as an integer, one bit per lane."""
    signs = builder.icmp_signed("<", mask, _all(0))
    return builder.zext(builder.bitcast(signs, ir.IntType(WIDTH)), WORD)


def _lanewise(symbol: Callable[..., Any], instruction: str) -> None:
    type_callable(symbol)(lambda context: lambda a, b: lanes if a == b == lanes else None)
    lower_builtin(symbol, lanes, lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_lanewise(operator.and_, "and_")
_lanewise(operator.or_, "or_")
_lanewise(operator.xor, "xor")
_lanewise(operator.add, "add")
_lanewise(operator.sub, "sub")
_lanewise(operator.rshift, "lshr")
