"""A formula compiled for arrays of points.

Whatever does not depend on the point is worked out beforehand and passed in. So a new value of a parameter,
new data, and even most new numbers in the text reuse the same machine code.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lilyhop.engine.arrays import Floats
from lilyhop.engine.formula.algebra import POINT, ROW, Algebra
from lilyhop.engine.formula.condense import Sample
from lilyhop.engine.formula.machine import (
    AFTER_ROWS,
    BEFORE_ROWS,
    EACH_ROW,
    MAX_OUTPUTS,
    ONCE,
    Code,
    Instruction,
    compile_instructions,
)
from lilyhop.engine.formula.operations import CONSTANTS

_UFUNC_NAMES = {
    "negate": "negative",
    "at_most": "less_equal",
    "if": "where",
    "min": "fmin",
    "max": "fmax",
    "lgamma": "gammaln",
}
_CHEAP = {
    "add",
    "subtract",
    "multiply",
    "negate",
    "less",
    "at_most",
    "equal",
    "if",
    "abs",
    "min",
    "max",
    "power",
}

Values = Mapping[str, float | Floats]


@dataclass(frozen=True, eq=False)
class Program:
    code: Code
    constants: Floats
    outputs: int
    cost: float  # for one point, in multiplications, roughly

    @property
    def handle(self) -> tuple[int, int]:
        """What a kernel needs to call it. It is valid while this object lives."""
        return self.code.address, self.constants.ctypes.data

    def __call__(self, x: ArrayLike, y: ArrayLike = 0.0) -> Floats:
        """The values at the points. With several outputs, they lie along a new first axis."""
        shape = np.broadcast_shapes(np.shape(x), np.shape(y))
        block = np.empty((2 + self.outputs, *shape))
        block[0], block[1] = x, y
        rows = [block.ctypes.data + row * block.strides[0] for row in range(2 + MAX_OUTPUTS)]
        self.code.call(self.constants.ctypes.data, block[0].size, *rows)
        return block[2:] if self.outputs > 1 else block[2]


class Template:
    """Machine code for some results of an algebra, still without values for its parameters and data."""

    def __init__(self, algebra: Algebra, results: Sequence[int]) -> None:
        self._algebra = algebra
        self._instructions: list[Instruction] = []
        self._places: dict[int, int] = {}
        self._scalars: list[int] = []
        self._columns: list[int] = []
        for index in algebra.needed_by(results):
            if algebra.depends[index] & POINT:
                self._places[index] = self._append(self._instruction(index))
        outputs = tuple(map(self._place, results))
        self._outputs = len(outputs)
        self._prepared = algebra.needed_by(self._scalars + self._columns)
        self._code = compile_instructions(tuple(self._instructions), outputs)

    @property
    def looped_columns(self) -> tuple[str, ...]:
        """The columns of data that the code reads row by row, for want of sufficient statistics."""
        algebra, needed = self._algebra, set(self._columns)
        for index in reversed(self._prepared):
            if index in needed and algebra.depends[index] & ROW:
                needed.update(algebra[index].inputs)
        names = (algebra[index].value for index in needed if algebra.depends[index] & ROW)
        return tuple(sorted(name for name in names if isinstance(name, str)))

    def bind(self, values: Values, weights: Floats, sample: Sample | None = None) -> Program:
        """`values` holds parameters and columns, and `weights` says how often each row occurs.

        A `sample` stands in for the rows in the code's own loop. Sufficient statistics still take them all.
        """
        known: dict[int, Any] = {}
        with np.errstate(all="ignore"):
            for index in self._prepared:
                kind, inputs, value, _ = self._algebra[index]
                if kind == "sum":
                    known[index] = np.sum(weights * known[inputs[0]])
                elif kind == "name":
                    known[index] = values[str(value)]
                elif value is not None:
                    known[index] = CONSTANTS[value] if isinstance(value, str) else float(value)
                else:
                    known[index] = np.asarray(_ufunc(kind)(*(known[each] for each in inputs)), dtype=float)
        rows, weights = sample or (slice(None), weights)
        scalars = [len(weights), *(known[index] for index in self._scalars)]
        constants = np.concatenate([scalars, weights, *(known[index][rows] for index in self._columns)])
        cost = sum(
            (1 if each.kind in _CHEAP or not each.inputs else 20)
            * (len(weights) if each.stage == EACH_ROW else 1)
            for each in self._instructions
        )
        return Program(self._code, constants, self._outputs, cost)

    def _append(self, instruction: Instruction) -> int:
        self._instructions.append(instruction)
        return len(self._instructions) - 1

    def _place(self, index: int) -> int:
        if index not in self._places:
            literal = self._algebra.literal(index)
            if literal in (-1, 0, 1):
                instruction = Instruction("literal", (), ONCE, float(literal))
            elif self._algebra.depends[index] & ROW:
                instruction = Instruction("column", (), EACH_ROW, len(self._columns))
                self._columns.append(index)
            else:
                instruction = Instruction("scalar", (), ONCE, len(self._scalars))
                self._scalars.append(index)
            self._places[index] = self._append(instruction)
        return self._places[index]

    def _instruction(self, index: int) -> Instruction:
        algebra = self._algebra
        kind, inputs, name, _ = algebra[index]
        if kind == "name":
            return Instruction("variable", (), BEFORE_ROWS, algebra.variables.index(str(name)))
        power = 0.0
        if kind == "pow" and (exponent := algebra.literal(inputs[1])) in range(-64, 65):
            kind, inputs, power = "power", inputs[:1], float(exponent or 0)
        elif kind == "divide" and not algebra.depends[inputs[1]] & POINT:
            kind, inputs = "multiply", (inputs[0], algebra.add("divide", algebra.one, inputs[1]))
        elif kind == "subtract" and not algebra.depends[inputs[1]] & POINT:
            # So that a number which changes sign, as a hill's centre does, compiles nothing.
            kind, inputs = "add", (inputs[0], algebra.add("negate", inputs[1]))
        places = tuple(map(self._place, inputs))
        stage = AFTER_ROWS if kind == "sum" else max(self._instructions[place].stage for place in places)
        return Instruction(kind, places, stage, power)


def _ufunc(kind: str) -> Any:
    name = _UFUNC_NAMES.get(kind, kind)
    if hasattr(np, name):
        return getattr(np, name)
    from scipy import special

    return getattr(special, name)
