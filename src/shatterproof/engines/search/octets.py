"""A vector of eight 64-bit words for numba, in portable LLVM. A set of lanes is an integer."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from shatterproof.runtime.compiling import WORD, operation

LANES = 8
VECTOR, FLAGS = ir.VectorType(WORD, LANES), ir.VectorType(ir.IntType(1), LANES)


class OctetType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Octet")


class OctetModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


register_model(OctetType)(OctetModel)
octet = OctetType()


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v8i64")
    return builder.call(function, arguments)


@operation(octet, types.Array, types.int64)
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer()), align=8)


@operation(types.none, types.Array, types.int64, octet)
def store(builder: Any, data: Any, offset: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(builder.gep(data, [offset]), VECTOR.as_pointer()), align=8)


@operation(octet, types.int64)
def splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(VECTOR, None), value, WORD(0))
    zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    return builder.shuffle_vector(first, first, zeros)


@operation(octet, types.uint8, octet, octet)
def choose(builder: Any, lanes: Any, inside: Any, outside: Any) -> Any:
    return builder.select(builder.bitcast(lanes, FLAGS), inside, outside)


@operation(types.int64, octet, octet)
def below(builder: Any, a: Any, b: Any) -> Any:
    flags = builder.icmp_signed("<", a, b)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), WORD)


@operation(octet, octet)
def ones(builder: Any, vector: Any) -> Any:
    return _call(builder, "ctpop", VECTOR, vector)


@operation(octet, octet)
def leading_zeros(builder: Any, vector: Any) -> Any:
    return _call(builder, "ctlz", VECTOR, vector, cgutils.false_bit)


@operation(types.int64, octet)
def total(builder: Any, vector: Any) -> Any:
    return _call(builder, "vector.reduce.add", WORD, vector)


def _lanewise(symbol: Callable[..., Any], instruction: str) -> None:
    type_callable(symbol)(lambda context: lambda a, b: octet if a == b == octet else None)
    lower_builtin(symbol, octet, octet)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_lanewise(operator.and_, "and_")
_lanewise(operator.or_, "or_")
_lanewise(operator.xor, "xor")
_lanewise(operator.add, "add")
