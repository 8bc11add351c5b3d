"""Numba's types for vectors, and what any of them can do, in portable LLVM."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from shatterproof.runtime.compiling import WORD, operation

BYTES = 64  # one cache line
INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lane: str, width: int) -> None:
        """`lane` names an integer type of numpy."""
        self.lane, self.lane_bytes, self.width = lane, np.dtype(lane).itemsize, width
        super().__init__(f"Vector({lane}, {width})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(8 * self.lane_bytes), self.width)

    def aligned(self, size: int) -> NDArray[Any]:
        """Zeros that begin on a cache line."""
        array = np.zeros(size + BYTES, self.lane)
        return array[-array.ctypes.data % BYTES // self.lane_bytes :][:size]

    def constant(self, value: int) -> Any:
        return ir.Constant(self.llvm, [value] * self.width)

    def address(self, builder: Any, data: Any, offset: Any) -> Any:
        return builder.bitcast(builder.gep(data, [offset]), self.llvm.as_pointer())

    def intrinsic(self, builder: Any, name: str, result: Any, *arguments: Any) -> Any:
        return call(builder, f"llvm.{name}.v{self.width}i{8 * self.lane_bytes}", result, *arguments)

    def basics(self) -> tuple[Any, Any, Any, Any]:
        """The operations `load`, `store`, `splat`, and `ones`, which counts each lane's bits."""

        @operation(self, types.Array, types.int64)
        def load(builder: Any, data: Any, offset: Any) -> Any:
            return builder.load(self.address(builder, data, offset), align=self.lane_bytes)

        @operation(types.none, types.Array, types.int64, self)
        def store(builder: Any, data: Any, offset: Any, value: Any) -> None:
            builder.store(value, self.address(builder, data, offset), align=self.lane_bytes)

        @operation(self, getattr(types, self.lane))
        def splat(builder: Any, value: Any) -> Any:
            first = builder.insert_element(ir.Constant(self.llvm, None), value, INDEX(0))
            return shuffle(builder, first, first, [0] * self.width)

        @operation(self, self)
        def ones(builder: Any, vector: Any) -> Any:
            return self.intrinsic(builder, "ctpop", self.llvm, vector)

        return load, store, splat, ones

    def masks(self) -> tuple[Any, Any, Any, Any]:
        """The operations `is_zero`, `below` for signed values, `without` and `bits`.

        A mask is all ones, which is -1, in the lanes where a test holds.
        """

        @operation(self, self)
        def is_zero(builder: Any, vector: Any) -> Any:
            return builder.sext(builder.icmp_signed("==", vector, self.constant(0)), self.llvm)

        @operation(self, self, self)
        def below(builder: Any, a: Any, b: Any) -> Any:
            return builder.sext(builder.icmp_signed("<", a, b), self.llvm)

        @operation(self, self, self)
        def without(builder: Any, a: Any, b: Any) -> Any:
            return builder.and_(a, builder.xor(b, self.constant(-1)))

        @operation(types.int64, self)
        def bits(builder: Any, mask: Any) -> Any:
            """A mask as an integer, one bit per lane."""
            signs = builder.icmp_signed("<", mask, self.constant(0))
            return builder.zext(builder.bitcast(signs, ir.IntType(self.width)), WORD)

        return is_zero, below, without, bits

    def numbers(self) -> Any:
        """The operation that gives each lane its number."""

        @operation(self)
        def lane_numbers(builder: Any) -> Any:
            return ir.Constant(self.llvm, [*range(self.width)])

        return lane_numbers


class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)


register_model(VectorType)(VectorModel)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    indices = ir.Constant(ir.VectorType(INDEX, len(order)), order)
    return builder.shuffle_vector(first, second, indices)


def _lanewise(symbol: Callable[..., Any], instruction: str) -> None:
    type_callable(symbol)(
        lambda context: lambda a, b: a if isinstance(a, VectorType) and a == b else None
    )
    lower_builtin(symbol, VectorType, VectorType)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)
    )


_lanewise(operator.and_, "and_")
_lanewise(operator.or_, "or_")
_lanewise(operator.xor, "xor")
_lanewise(operator.add, "add")
_lanewise(operator.sub, "sub")
_lanewise(operator.rshift, "lshr")
