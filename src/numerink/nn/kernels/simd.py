"""A SIMD vector: sixteen floats, its lanes, as one value.

Numba vectorises plain loops, but does not keep running totals in vector registers. With this type
it does: LLVM maps it to whichever registers the processor has. `+` and `*` work lane by lane,
and a float on their left goes with every lane.
Nothing here checks bounds; places count from the array's first element, whatever its shape.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import models, overload, register_model

from numerink.nn.kernels.jit import instruction

Vector: TypeAlias = Any
Pointer: TypeAlias = Any
LANES = 16
TWO_REGISTERS = 32 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else LANES
MOST_REGISTERS = 16

_INT = ir.IntType(32)


class _VectorType(types.Type):
    def __init__(self, count: int) -> None:
        super().__init__(f"Vector{count}")
        self.count = count


_VECTOR = _VectorType(LANES)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.count))


@instruction
def broadcast(_: Any, value: Any) -> Any:
    """Put one number in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeat(builder, arguments[0], LANES)

    return _VECTOR(types.float32), build


@instruction
def pointer(_: Any, array: Any, place: Any) -> Any:
    """Return array.flat[place:] as a bare pointer, which costs nothing to make or to index."""
    return types.CPointer(array.dtype)(array, types.intp), _address


@instruction
def registers(_: Any, like: Any) -> Any:
    """Make room for values like this one. Loops of a fixed length leave them in registers."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        room = cgutils.alloca_once(builder, ir.ArrayType(arguments[0].type, MOST_REGISTERS))
        return builder.gep(room, [_INT(0), _INT(0)])

    return types.CPointer(like)(like), build


def _loader(kind: _VectorType) -> Callable[..., Vector]:
    @instruction
    def load(_: Any, array: Any, place: Any, count: Any) -> Any:
        """Read the `count` floats from `place` on, with zeros in the other lanes."""

        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            floats = context.get_value_type(kind)
            address = _address(context, builder, signature, arguments)
            rest = _INT(4), _first(builder, arguments[2], kind.count), floats(None)
            return _call(builder, "masked.load", floats, floats, address, *rest)

        return kind(array, types.intp, types.intp), build

    return load


load = _loader(_VECTOR)
load_two_registers = _loader(_VectorType(TWO_REGISTERS))


@instruction
def store(_: Any, array: Any, place: Any, count: Any, value: Any) -> Any:
    """Write the first `count` lanes from `place` on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        _, _, count, value = arguments
        floats = value.type
        is_full = builder.icmp_signed("==", count, count.type(floats.count))
        # Some processors take forty times as long over a masked store, even of every lane.
        with builder.if_else(is_full) as (full, part):
            with full:
                builder.store(value, builder.bitcast(address, floats.as_pointer()), align=4)
            with part:
                mask = _first(builder, count, floats.count)
                _call(builder, "masked.store", floats, ir.VoidType(), value, address, _INT(4), mask)

    return types.void(array, types.intp, types.intp, value), build


def _choice(comparison: str) -> Callable[..., Vector]:
    @instruction
    def choose(_: Any, left: Any, right: Any, if_so: Any, if_not: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.select(
                builder.fcmp_unordered(comparison, *arguments[:2]), *arguments[2:]
            )

        return _VECTOR(_VECTOR, _VECTOR, _VECTOR, _VECTOR), build

    return choose


where_greater = _choice(">")
where_equal = _choice("==")


def _define_operator(symbol: Callable[..., Any], name: str) -> None:
    @instruction
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first, second = arguments
            first = first if left == right else _repeat(builder, first, right.count)
            return getattr(builder, name)(first, second, flags=["contract"])

        return right(left, right), build

    def for_vectors(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        fits = isinstance(right, _VectorType) and left in (right, types.float32)
        return (lambda left, right: apply(left, right)) if fits else None

    overload(symbol)(for_vectors)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = arguments[0]
    if isinstance(signature.args[0], types.Array):
        start = context.make_array(signature.args[0])(context, builder, start).data
    return builder.gep(start, [arguments[1]])


def _repeat(builder: Any, value: Any, lanes: int) -> Any:
    empty = ir.VectorType(value.type, lanes)(None)
    first = builder.insert_element(empty, value, _INT(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INT, lanes)(None))


def _first(builder: Any, count: Any, lanes: int) -> Any:
    numbers = ir.VectorType(_INT, lanes)(list(range(lanes)))
    return builder.icmp_signed("<", numbers, _repeat(builder, builder.trunc(count, _INT), lanes))


def _call(builder: Any, name: str, floats: Any, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    name = f"llvm.{name}.v{floats.count}f32.p0"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
