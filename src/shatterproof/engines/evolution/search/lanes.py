"""A vector of thirty-two 16-bit lanes for numba: one register with AVX-512, two with AVX2.

All is portable LLVM but `pick`, which has a faster form for each of those two.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from shatterproof.engines.evolution.search.simd import INDEX, VectorType, call, shuffle
from shatterproof.runtime.compiling import WORD, operation

lanes = VectorType("uint16")
WIDTH, VECTOR, BYTE = lanes.width, lanes.llvm, ir.IntType(8)
Lanes = Any  # the annotation for such a vector inside a kernel
Words = NDArray[np.uint16]

aligned = lanes.aligned
load, store, splat, ones = lanes.basics()


def _all(value: int) -> Any:
    return ir.Constant(VECTOR, [value] * WIDTH)


@operation(lanes, types.Array, types.int64, lanes)
def pick(builder: Any, data: Any, offset: Any, indices: Any) -> Any:
    """Lane i is data[offset + indices[i]]. Each index must be below WIDTH."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    source = builder.load(lanes.address(builder, data, offset), align=2)
    if "+avx512bw" in features.split(","):
        return call(builder, "llvm.x86.avx512.permvar.hi.512", VECTOR, source, indices)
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
        table = shuffle(builder, source, source, [16 * quarter + i % 16 for i in range(32)])
        elsewhere = builder.icmp_unsigned("!=", builder.lshr(indices, _all(3)), _all(quarter))
        wanted = builder.bitcast(builder.or_(pairs, builder.sext(elsewhere, VECTOR)), in_bytes)
        halves = (shuffle(builder, wanted, wanted, [*range(at, at + 32)]) for at in (0, 32))
        low, high = (call(builder, "llvm.x86.avx2.pshuf.b", h.type, table, h) for h in halves)
        part = shuffle(builder, low, high, [*range(2 * WIDTH)])
        picked = builder.or_(picked, builder.bitcast(part, VECTOR))
    return picked


@operation(lanes)
def lane_numbers(builder: Any) -> Any:
    return ir.Constant(VECTOR, [*range(WIDTH)])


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
