"""Adds a vector type to Numba: a few words that one instruction works on.

Numba vectorises a loop along a row by itself, but not one that goes down the rows and carries sums.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from dtengine.grid.stepping.bit_planes import VECTOR_WORDS

_WORDS = ir.VectorType(ir.IntType(64), VECTOR_WORDS)


class Vector(types.Type):  # type: ignore[misc]
    pass


_VECTOR = Vector("vector")
register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORDS))


def _address(builder: Any, words: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(words, [index]), _WORDS.as_pointer())


def _load(_typing: Any, words: Any, index: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return builder.load(_address(builder, *given), align=8)

    return _VECTOR(words, types.intp), emit


def _store(_typing: Any, words: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        builder.store(given[2], _address(builder, *given[:2]), align=8)
        return context.get_dummy_value()

    return types.none(words, types.intp, vector), emit


def _define(function: Any, instruction: str, operands: int) -> None:
    def result_type(a: Any, b: Any = _VECTOR) -> Any:
        return _VECTOR if a == b == _VECTOR else None

    def emit(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return getattr(builder, instruction)(*given)

    type_callable(function)(lambda _context: result_type)
    lower_builtin(function, *[Vector] * operands)(emit)


load, store = intrinsic(_load), intrinsic(_store)
_define(operator.and_, "and_", 2)
_define(operator.or_, "or_", 2)
_define(operator.xor, "xor", 2)
_define(operator.invert, "not_", 1)
