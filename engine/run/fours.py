"""Arithmetic on four neighbouring lanes at once, inside kernels.

Indexing `in_fours(array)` reads or writes four entries along the last axis, as one vector. So a helper
written for one lane works unchanged on four. The compiler does not do this itself: it cannot tell that the
arrays never overlap, and a loop over four chains is over before its checks have paid off.

The last axis must have room for all four, and no index may be negative.
"""

import operator
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from lilyhop.engine.compiled import inlined

Array = TypeVar("Array")
Number = TypeVar("Number")

_WHOLE = ir.IntType(64)
_ELEMENTS = {types.float64: ir.DoubleType(), types.uint64: _WHOLE}
# For each operator, its instruction on floats and on words.
_INSTRUCTIONS = {
    operator.add: ("fadd", "add"),
    operator.sub: ("fsub", None),
    operator.mul: ("fmul", None),
    operator.truediv: ("fdiv", None),
    operator.xor: (None, "xor"),
    operator.or_: (None, "or_"),
    operator.lshift: (None, "shl"),
    operator.rshift: (None, "lshr"),
    # These give 1.0 or 0.0.
    operator.gt: (">", None),
    operator.lt: ("<", None),
}


def padded(lanes: int) -> int:
    return -(-lanes // 4) * 4


class _Four(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"four({dtype})")


class _InFours(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim
        super().__init__(f"in_fours({dtype}, {ndim})")


def _vector(kind: Any) -> Any:
    return ir.VectorType(_ELEMENTS[kind.dtype], 4)


def _view(kind: Any) -> Any:
    """The address of the data, and the shape."""
    return ir.LiteralStructType([_ELEMENTS[kind.dtype].as_pointer(), ir.ArrayType(_WHOLE, kind.ndim)])


register_model(_Four)(lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(kind)))
register_model(_InFours)(lambda manager, kind: models.PrimitiveModel(manager, kind, _view(kind)))


def _as(context: Any, builder: Any, value: Any, kind: Any, wanted: Any) -> Any:
    """A single number stands for four of itself."""
    if not isinstance(wanted, _Four) or kind == wanted:
        return context.cast(builder, value, kind, wanted)
    value, vector = context.cast(builder, value, kind, wanted.dtype), _vector(wanted)(ir.Undefined)
    for place in range(4):
        vector = builder.insert_element(vector, value, _WHOLE(place))
    return vector


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    offset = _WHOLE(0)
    for axis, kind in enumerate(signature.args[1]):
        index = context.cast(builder, builder.extract_value(arguments[1], axis), kind, types.int64)
        offset = builder.add(builder.mul(offset, builder.extract_value(arguments[0], [1, axis])), index)
    first = builder.gep(builder.extract_value(arguments[0], 0), [offset])
    return builder.bitcast(first, _vector(signature.args[0]).as_pointer())


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, signature, arguments), align=8)


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    value = _as(context, builder, arguments[2], signature.args[2], _Four(signature.args[0].dtype))
    builder.store(value, _address(context, builder, signature, arguments), align=8)
    return context.get_dummy_value()


class _Indexing(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        if isinstance(arguments[0], _InFours) and len(arguments[1]) == arguments[0].ndim:
            return (types.none if arguments[2:] else _Four(arguments[0].dtype))(*arguments)
        return None


def _define_operator(function: Any) -> None:
    def result_type(left: Any, right: Any) -> Any:
        return next((kind for kind in (left, right) if isinstance(kind, _Four)), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        four = signature.return_type
        left, right = (
            _as(context, builder, *pair, four) for pair in zip(arguments, signature.args, strict=True)
        )
        name = _INSTRUCTIONS[function][four.dtype == types.uint64]
        if name in ("<", ">"):
            return builder.select(builder.fcmp_ordered(name, left, right), left.type(1.0), left.type(0.0))
        return getattr(builder, str(name))(left, right)

    type_callable(function)(lambda _context: result_type)
    for kinds in ((_Four, _Four), (_Four, types.Number), (types.Number, _Four)):
        lower_builtin(function, *kinds)(generate)


infer_global(operator.getitem)(_Indexing)
infer_global(operator.setitem)(_Indexing)
lower_builtin(operator.getitem, _InFours, types.BaseTuple)(_load)
lower_builtin(operator.setitem, _InFours, types.BaseTuple, types.Any)(_store)
for _function in _INSTRUCTIONS:
    _define_operator(_function)


def _view_of(_context: Any, array: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = context.make_array(array)(context, builder, arguments[0])
        view = builder.insert_value(_view(signature.return_type)(ir.Undefined), parts.data, 0)
        return builder.insert_value(view, parts.shape, 1)

    return (_InFours(array.dtype, array.ndim)(array), generate) if array.layout == "C" else None


def _selection(_context: Any, test: Any, then: Any, otherwise: Any) -> Any:
    kind = test if isinstance(test, _Four) else types.float64

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        holds, *choices = (
            _as(context, builder, *pair, kind) for pair in zip(arguments, signature.args, strict=True)
        )
        return builder.select(builder.fcmp_ordered("!=", holds, holds.type(0.0)), *choices)

    return kind(test, then, otherwise), generate


def _uniforms_of(_context: Any, words: Any) -> Any:
    def generate(_context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, floats = arguments[0], _vector(signature.return_type)
        from_one_to_two = builder.or_(builder.lshr(bits, bits.type(12)), bits.type(1023 << 52))
        return builder.fsub(builder.bitcast(from_one_to_two, floats), floats(1.0))

    return _Four(types.float64)(words), generate


_in_fours, _where, _uniforms = map(intrinsic, (_view_of, _selection, _uniforms_of))


@inlined
def in_fours(array: Array) -> Array:
    view: Array = _in_fours(array)
    return view


@inlined
def where(test: Any, then: Number, otherwise: Number) -> Number:
    """For one lane or four, and with no branch to mispredict."""
    chosen: Number = _where(test, then, otherwise)
    return chosen


@inlined
def uniforms(words: Any) -> float:
    """Four numbers on [0, 1), from four random words."""
    numbers: float = _uniforms(words)
    return numbers
