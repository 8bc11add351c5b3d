"""A vector of eight 64-bit words for numba, in portable LLVM. A set of lanes is an integer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from shatterproof.engines.evolution.search.simd import VectorType
from shatterproof.runtime.compiling import WORD, operation

octet = VectorType("int64")
LANES, FLAGS = octet.width, ir.VectorType(ir.IntType(1), octet.width)

aligned = octet.aligned
load, store, splat, ones = octet.basics()


@operation(octet, types.uint8, octet, octet)
def choose(builder: Any, lanes: Any, inside: Any, outside: Any) -> Any:
    return builder.select(builder.bitcast(lanes, FLAGS), inside, outside)


@operation(types.int64, octet, octet)
def below(builder: Any, a: Any, b: Any) -> Any:
    flags = builder.icmp_signed("<", a, b)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), WORD)


@operation(octet, octet)
def leading_zeros(builder: Any, vector: Any) -> Any:
    return octet.intrinsic(builder, "ctlz", octet.llvm, vector, cgutils.false_bit)


@operation(types.int64, octet)
def total(builder: Any, vector: Any) -> Any:
    return octet.intrinsic(builder, "vector.reduce.add", WORD, vector)
