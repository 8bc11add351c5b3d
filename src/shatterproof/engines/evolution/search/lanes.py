"""A vector of 16-bit lanes for numba, to fill one register: 32 with AVX-512, and otherwise 16.

All is portable LLVM but `pick`, which has a faster form for AVX-512 and for AVX2.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from shatterproof.engines.evolution.search.simd import INDEX, VectorType, call, shuffle
from shatterproof.runtime.compiling import operation

FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
MAX_WIDTH = 32
WIDTH = MAX_WIDTH if "+avx512bw" in FEATURES else 16

lanes = VectorType("uint16", WIDTH)
Lanes = Any  # the annotation for such a vector inside a kernel
Words = NDArray[np.uint16]

aligned, lane_numbers = lanes.aligned, lanes.numbers()
load, store, splat, ones = lanes.basics()
is_zero, below, without, bits = lanes.masks()


@operation(lanes, lanes, lanes)
def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


@operation(lanes, types.Array, types.int64, lanes)
def pick(builder: Any, data: Any, offset: Any, indices: Any) -> Any:
    """Lane i is data[offset + indices[i]]. Each index must be below WIDTH."""
    first = builder.gep(data, [offset])
    if "+avx512bw" in FEATURES:
        source = builder.load(lanes.address(builder, data, offset), align=2)
        return call(builder, "llvm.x86.avx512.permvar.hi.512", lanes.llvm, source, indices)
    if "+avx2" in FEATURES:
        return _pick_by_bytes(builder, first, indices)
    picked = lanes.constant(0)
    for lane in map(INDEX, range(WIDTH)):
        value = builder.load(builder.gep(first, [builder.extract_element(indices, lane)]))
        picked = builder.insert_element(picked, value, lane)
    return picked


def _pick_by_bytes(builder: Any, first: Any, indices: Any) -> Any:
    """AVX2 picks among 16 bytes at a time, and gives zero where an index has its top bit set."""
    eight_lanes, in_bytes = ir.VectorType(ir.IntType(8), 16), ir.VectorType(ir.IntType(8), 32)
    pairs = builder.add(builder.mul(indices, lanes.constant(0x0202)), lanes.constant(0x0100))
    halves = []
    for half, shift in enumerate((0x70, -0x10)):  # it sets the top bit for the other half's bytes
        wanted = builder.add(builder.bitcast(pairs, in_bytes), ir.Constant(in_bytes, [shift] * 32))
        address = builder.bitcast(builder.gep(first, [INDEX(8 * half)]), eight_lanes.as_pointer())
        source = builder.load(address, align=2)
        table = shuffle(builder, source, source, [*range(16)] * 2)
        halves.append(call(builder, "llvm.x86.avx2.pshuf.b", in_bytes, table, wanted))
    return builder.bitcast(builder.or_(*halves), lanes.llvm)
