"""A vector of sixteen 16-bit lanes for numba, in portable LLVM: one register with AVX2."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 16
LANE, INDEX, WORD = ir.IntType(16), ir.IntType(32), ir.IntType(64)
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


def _operation(result: Any, *accepts: Any) -> Callable[[Callable[..., Any]], Any]:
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


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(INDEX, WIDTH), order))


@_operation(lanes, types.Array, types.int64)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer()), align=2)


@_operation(types.none, types.Array, types.int64, lanes)
def store(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer()), align=2)


@_operation(types.int64, types.Array, types.int64)
def peek(builder: Any, data: Any, offset: Any) -> Any:
    """data[offset], without the test for a negative index."""
    return builder.zext(builder.load(builder.gep(data, [offset])), WORD)


@_operation(types.none, types.Array, types.int64, types.uint16)
def poke(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(value, builder.gep(data, [offset]))


@_operation(lanes, types.uint16)
def splat(builder: Any, value: Any) -> Any:
    return _shuffle(builder, builder.insert_element(ZERO, value, INDEX(0)), ZERO, [0] * WIDTH)


@_operation(lanes)
def lane_bits(builder: Any) -> Any:
    """Lane i holds 1 << i."""
    return ir.Constant(VECTOR, [1 << lane for lane in range(WIDTH)])


@_operation(lanes, lanes, lanes)
def halves(builder: Any, low: Any, high: Any) -> Any:
    """The low half of one vector and the high half of another."""
    return _shuffle(builder, low, high, [lane + WIDTH * (lane >= 8) for lane in range(WIDTH)])


@_operation(lanes, lanes, lanes)
def push(builder: Any, old: Any, new: Any) -> Any:
    """In each half, move the lanes up by one and take the first from the top of `new`."""
    order = [lane - 1 if lane % 8 else WIDTH + lane + 7 for lane in range(WIDTH)]
    return _shuffle(builder, old, new, order)


@_operation(lanes, lanes, lanes)
def least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


@_operation(lanes, lanes, lanes)
def equal(builder: Any, a: Any, b: Any) -> Any:
    """A mask: all ones in the lanes where the test holds."""
    return builder.sext(builder.icmp_signed("==", a, b), VECTOR)


@_operation(lanes, lanes, lanes)
def below(builder: Any, a: Any, b: Any) -> Any:
    """A mask, comparing signed values."""
    return builder.sext(builder.icmp_signed("<", a, b), VECTOR)


@_operation(lanes, lanes, lanes)
def without(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(a, builder.xor(b, ir.Constant(VECTOR, [-1] * WIDTH)))


@_operation(types.int64, lanes)
def bits(builder: Any, mask: Any) -> Any:
    """A mask as an integer, one bit per lane."""
    return builder.zext(builder.bitcast(builder.icmp_signed("<", mask, ZERO), LANE), WORD)


def _lanewise(symbol: Callable[..., Any], instruction: str) -> None:
    type_callable(symbol)(lambda context: lambda a, b: lanes if a == b == lanes else None)
    lower_builtin(symbol, lanes, lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_lanewise(operator.and_, "and_")
_lanewise(operator.or_, "or_")
_lanewise(operator.xor, "xor")
_lanewise(operator.add, "add")
