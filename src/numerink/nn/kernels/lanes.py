"""Sixteen floats as one value.

Numba vectorises plain loops, but does not keep running totals in vector registers. With this type
it does: LLVM maps it to whichever registers the processor has. `+` and `*` work lane by lane.
Nothing here checks bounds; places count from the array's first element, whatever its shape.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from numerink.nn.kernels.jit import instruction

Lanes: TypeAlias = Any
Pointer: TypeAlias = Any
LANES = 16

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


@instruction
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeat(builder, arguments[0])

    return _LANES(types.float32), build


@instruction
def pointer(_: Any, array: Any, place: Any) -> Any:
    """array.flat[place:] as a bare pointer, which costs nothing to make or to index."""
    return types.CPointer(array.dtype)(array, types.intp), _address


@instruction
def load(_: Any, array: Any, place: Any, count: Any) -> Any:
    """The `count` floats from `place` on, and zeros in the other lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        mask = _first(builder, arguments[2])
        return _call(builder, "masked.load", _FLOATS, address, _INT(4), mask, _FLOATS(None))

    return _LANES(array, types.intp, types.intp), build


@instruction
def store(_: Any, array: Any, place: Any, count: Any, value: Any) -> Any:
    """Write the first `count` lanes from `place` on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        _, _, count, value = arguments
        # Some processors take forty times as long over a masked store, even of every lane.
        with builder.if_else(builder.icmp_signed("==", count, count.type(LANES))) as (full, part):
            with full:
                builder.store(value, builder.bitcast(address, _FLOATS.as_pointer()), align=4)
            with part:
                mask = _first(builder, count)
                _call(builder, "masked.store", ir.VoidType(), value, address, _INT(4), mask)

    return types.void(array, types.intp, types.intp, _LANES), build


def _choice(comparison: str) -> Callable[..., Lanes]:
    @instruction
    def choose(_: Any, left: Any, right: Any, if_so: Any, if_not: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.select(
                builder.fcmp_unordered(comparison, *arguments[:2]), *arguments[2:]
            )

        return _LANES(_LANES, _LANES, _LANES, _LANES), build

    return choose


where_greater = _choice(">")
where_equal = _choice("==")


def _define_operator(symbol: Callable[..., Any], name: str) -> None:
    @instruction
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, name)(*arguments, flags=["contract"])

        return _LANES(_LANES, _LANES), build

    def for_lanes(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None

    overload(symbol)(for_lanes)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    start = arguments[0]
    if isinstance(signature.args[0], types.Array):
        start = context.make_array(signature.args[0])(context, builder, start).data
    return builder.gep(start, [arguments[1]])


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, LANES)(None)
    first = builder.insert_element(empty, value, _INT(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INT, LANES)(None))


def _first(builder: Any, count: Any) -> Any:
    numbers = ir.VectorType(_INT, LANES)(list(range(LANES)))
    return builder.icmp_signed("<", numbers, _repeat(builder, builder.trunc(count, _INT)))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}f32.p0")
    return builder.call(function, arguments)
