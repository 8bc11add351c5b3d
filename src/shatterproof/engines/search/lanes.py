"""A vector of sixteen 16-bit lanes for numba, in portable LLVM: one register with AVX2."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from shatterproof.runtime.compiling import WORD, operation

WIDTH = 16
LANE, INDEX = ir.IntType(16), ir.IntType(32)
VECTOR = ir.VectorType(LANE, WIDTH)
ZERO = ir.Constant(VECTOR, None)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


register_model(LanesType)(LanesModel)
lanes = LanesType()
Lanes = Any  # the annotation for such a vector inside a kernel


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INDEX, WIDTH), order))


@operation(lanes, types.Array, types.int64)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer()), align=2)


@operation(types.none, types.Array, types.int64, lanes)
def store(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer()), align=2)


@operation(lanes, types.uint16)
def splat(builder: Any, value: Any) -> Any:
    return _shuffle(builder, builder.insert_element(ZERO, value, INDEX(0)), ZERO, [0] * WIDTH)


@operation(lanes)
def lane_bits(builder: Any) -> Any:
    """Lane i holds 1 << i."""
    return ir.Constant(VECTOR, [1 << lane for lane in range(WIDTH)])


@operation(lanes, lanes, lanes)
def halves(builder: Any, low: Any, high: Any) -> Any:
    """The low half of one vector and the high half of another."""
    return _shuffle(builder, low, high, [lane + WIDTH * (lane >= 8) for lane in range(WIDTH)])


@operation(lanes, lanes, lanes)
def push(builder: Any, old: Any, new: Any) -> Any:
    """In each half, move the lanes up by one and take the first from the top of `new`."""
    order = [lane - 1 if lane % 8 else WIDTH + lane + 7 for lane in range(WIDTH)]
    return _shuffle(builder, old, new, order)


@operation(lanes, lanes, lanes)
def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


@operation(lanes, lanes, lanes)
def equal(builder: Any, a: Any, b: Any) -> Any:
    """A mask: all ones in the lanes where the test holds."""
    return builder.sext(builder.icmp_signed("==", a, b), VECTOR)


@operation(lanes, lanes, lanes)
def below(builder: Any, a: Any, b: Any) -> Any:
    """A mask, comparing signed values."""
    return builder.sext(builder.icmp_signed("<", a, b), VECTOR)


@operation(lanes, lanes, lanes)
def without(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(a, builder.xor(b, ir.Constant(VECTOR, [-1] * WIDTH)))


@operation(types.int64, lanes)
def bits(builder: Any, mask: Any) -> Any:
    """A mask as an integer, one bit per lane."""
    return builder.zext(builder.bitcast(builder.icmp_signed("<", mask, ZERO), LANE), WORD)


@operation(types.int64, lanes)
def union(builder: Any, vector: Any) -> Any:
    """All the lanes, or-ed together."""
    signature = ir.FunctionType(LANE, [VECTOR])
    reduce = cgutils.get_or_insert_function(
        builder.module, signature, "llvm.vector.reduce.or.v16i16"
    )
    return builder.zext(builder.call(reduce, [vector]), WORD)


def _lanewise(symbol: Callable[..., Any], instruction: str) -> None:
    type_callable(symbol)(lambda context: lambda a, b: lanes if a == b == lanes else None)
    lower_builtin(symbol, lanes, lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_lanewise(operator.and_, "and_")
_lanewise(operator.or_, "or_")
_lanewise(operator.xor, "xor")
_lanewise(operator.add, "add")
