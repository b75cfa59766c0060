"""Calling a compiled formula from a kernel.

The formula is passed as two addresses, so one cached kernel serves every formula.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic

from lilyhop.engine.arrays import Floats
from lilyhop.engine.compiled import inlined
from lilyhop.engine.formula.machine import MAX_OUTPUTS, SIGNATURE

Handle = tuple[int, int]

# The rows of a block of points.
X, Y, LOG, SLOPE_X, SLOPE_Y = range(5)


def _call_formula(
    _context: Any, code: Any, constants: Any, block: Any, first: Any, count: Any, row: Any
) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        code, constants, array, first, count, row = arguments
        array = context.make_array(block)(context, builder, array)
        width = builder.extract_value(array.shape, 1)
        rows = [row.type(X), row.type(Y), *(builder.add(row, row.type(k)) for k in range(MAX_OUTPUTS))]
        pointers = [builder.gep(array.data, [builder.add(builder.mul(each, width), first)]) for each in rows]
        function = builder.inttoptr(code, SIGNATURE.as_pointer())
        builder.call(function, [builder.inttoptr(constants, SIGNATURE.args[0]), count, *pointers])

    whole = types.int64
    return types.void(whole, whole, block, whole, whole, whole), generate


_call = intrinsic(_call_formula)


@inlined
def evaluate(formula: Handle, block: Floats, first: int, count: int, row: int) -> None:
    """Evaluate at `count` columns of a contiguous block, from `first`. The outputs go from `row` down."""
    _call(formula[0], formula[1], block, first, count, row)
