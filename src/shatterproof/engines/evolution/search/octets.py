"""Vectors with a lane for each of eight nodes, in portable LLVM: words of rules, and counts.

A set of lanes is an integer.
"""

from typing import Any

from llvmlite import ir
from numba import types

from shatterproof.engines.evolution.search.simd import VectorType
from shatterproof.runtime.compiling import WORD, operation

LANES = 8
words, counts = VectorType("int64", LANES), VectorType("int32", LANES)
FLAGS = ir.VectorType(ir.IntType(1), LANES)
FRACTION_BITS, EXPONENT_OF_ONE = 23, 127  # of a 32-bit float

load, store, splat, ones = words.basics()
load_counts, store_counts, splat_count, _ = counts.basics()


def _chooser(kind: VectorType) -> Any:
    @operation(kind, types.uint8, kind, kind)
    def choose(builder: Any, lanes: Any, inside: Any, outside: Any) -> Any:
        return builder.select(builder.bitcast(lanes, FLAGS), inside, outside)

    return choose


choose, choose_counts = _chooser(words), _chooser(counts)


@operation(counts, words)
def as_counts(builder: Any, vector: Any) -> Any:
    return builder.trunc(vector, counts.llvm)


@operation(types.int64, counts, counts)
def below(builder: Any, a: Any, b: Any) -> Any:
    flags = builder.icmp_signed("<", a, b)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), WORD)


@operation(counts, counts, counts)
def greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed("<", a, b), b, a)


@operation(counts, counts)
def halvings(builder: Any, vector: Any) -> Any:
    """The floor of log2, and 0 for 0. A float holds any count below 2^24 exactly."""
    positive = builder.or_(vector, counts.constant(1))
    floats = builder.sitofp(positive, ir.VectorType(ir.FloatType(), LANES))
    exponents = builder.lshr(builder.bitcast(floats, counts.llvm), counts.constant(FRACTION_BITS))
    return builder.sub(exponents, counts.constant(EXPONENT_OF_ONE))


@operation(types.int64, counts)
def total(builder: Any, vector: Any) -> Any:
    sum_ = counts.intrinsic(builder, "vector.reduce.add", counts.llvm.element, vector)
    return builder.zext(sum_, WORD)
