"""Kernels treat sixteen float32 as one value, which LLVM maps to the vector registers that the processor has.

Each lane does the arithmetic that a scalar would, so no result depends on its neighbours. `+`, `*` and `/` work.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from kpe_spark.kernels.arrays import Array

LANES = 16
HAS_WIDE_REGISTERS = binding.get_host_cpu_features().get("avx512f", False)  # each holds all sixteen

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT32 = ir.IntType(32)


class _LanesType(types.Type):
    pass


class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


register_model(_LanesType)(_LanesModel)
_LANES = _LanesType("lanes")


def aligned_rows(count: int, width: int = LANES) -> Array:
    """Returns unset float32, placed so that sixteen of them fill one line of the cache and not parts of two."""
    flat = np.empty(count * width + LANES, np.float32)
    start = -flat.ctypes.data // flat.itemsize % LANES
    return flat[start : start + count * width].reshape(count, width)


def _llvm(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values, **flags)


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(ir.Undefined), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)([0] * LANES))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any]:
    """Returns the address of sixteen items of a row, and their type."""
    kind, matrix = signature.args[0], context.make_array(signature.args[0])(context, builder, values[0])
    items = ir.VectorType(context.get_data_type(kind.dtype), LANES)
    first = cgutils.get_item_pointer(context, builder, kind, matrix, values[1:3], wraparound=False)
    return builder.bitcast(first, items.as_pointer()), items


def _is_matrix(kind: Any, *item_types: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (2, "C") and kind.dtype in item_types


def _on_values(signature: Any, emit: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    return signature, lambda _, builder, __, values: emit(builder, *values)


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Loads `matrix[row, column:column + 16]`. Small integers are converted."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, items = _address(context, builder, signature, values)
        loaded = builder.load(address, align=1)
        return loaded if items == _FLOATS else builder.sitofp(loaded, _FLOATS)

    fits = _is_matrix(matrix, types.float32, types.int8, types.int16)
    return (_LANES(matrix, types.intp, types.intp), emit) if fits else None


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, items = _address(context, builder, signature, values)
        builder.store(values[3] if items == _FLOATS else builder.fptosi(values[3], items), address, align=1)

    fits = _is_matrix(matrix, types.float32, types.int16)
    return (types.void(matrix, types.intp, types.intp, _LANES), emit) if fits else None


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any) -> Any:
    """Asks for an item, or the start of a row, that will be loaded soon."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, array = signature.args[0], context.make_array(signature.args[0])(context, builder, values[0])
        indices = [values[1], *[context.get_constant(types.intp, 0)] * (kind.ndim - 1)]
        address = cgutils.get_item_pointer(context, builder, kind, array, indices, wraparound=False)
        for_reading, keep_close, as_data = _INT32(0), _INT32(3), _INT32(1)
        _llvm(
            builder,
            "prefetch.p0",
            ir.VoidType(),
            builder.bitcast(address, cgutils.voidptr_t),
            for_reading,
            keep_close,
            as_data,
        )

    fits = isinstance(matrix, types.Array) and matrix.layout == "C"
    return (types.void(matrix, types.intp), emit) if fits else None


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """Puts `value` in every lane."""
    return _on_values(_LANES(types.float32), _splat)


@intrinsic
def add_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """Computes `total + a * b`, in one step where the processor can."""
    return _on_values(
        _LANES(_LANES, _LANES, _LANES),
        lambda builder, total, a, b: _llvm(builder, "fmuladd.v16f32", _FLOATS, a, b, total),
    )


@intrinsic
def least(_: Any, a: Any, b: Any) -> Any:
    return _on_values(
        _LANES(_LANES, _LANES), lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b)
    )


@intrinsic
def greatest(_: Any, a: Any, b: Any) -> Any:
    return _on_values(
        _LANES(_LANES, _LANES), lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b)
    )


@intrinsic
def lane_sum(_: Any, value: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        for half in (8, 4, 2, 1):
            partners = ir.VectorType(_INT32, LANES)([lane ^ half for lane in range(LANES)])
            value = builder.fadd(value, builder.shuffle_vector(value, value, partners))
        return builder.extract_element(value, _INT32(0))

    return _on_values(types.float32(_LANES), emit)


@intrinsic
def best_lane(_: Any, value: Any) -> Any:
    """Returns the first lane that holds the greatest value."""

    def emit(builder: Any, value: Any) -> Any:
        best = _llvm(builder, "vector.reduce.fmax.v16f32", ir.FloatType(), value, fastmath=("nnan", "nsz"))
        bits = builder.bitcast(builder.fcmp_ordered("==", value, _splat(builder, best)), ir.IntType(LANES))
        return builder.zext(builder.cttz(bits, cgutils.false_bit), ir.IntType(64))

    return _on_values(types.int64(_LANES), emit)


def _define_operators(instruction: str, *operators: Any) -> None:
    for symbol in operators:
        infer_global(symbol)(type("Lanes", (ConcreteTemplate,), {"cases": [_LANES(_LANES, _LANES)]}))
        lower_builtin(symbol, _LanesType, _LanesType)(lambda _, builder, __, both: getattr(builder, instruction)(*both))


_define_operators("fadd", operator.add, operator.iadd)
_define_operators("fmul", operator.mul, operator.imul)
_define_operators("fdiv", operator.truediv)
