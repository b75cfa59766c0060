"""One set of operations in two arithmetics, so that each formula is written once.

A formula takes an Algebra and returns an array with a row for each state. `evaluate` runs it in
fractions if the chain has them and they stay short enough, and otherwise in floats.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Bools
from lilyhop.engine.chain.chain import Chain, Matrix
from lilyhop.engine.chain.exact.linear.system import System
from lilyhop.engine.chain.exact.values import HUGE, Values, to_float
from lilyhop.engine.errors import NoAnswer

if TYPE_CHECKING:
    from lilyhop.engine.chain.exact.rational import RationalAlgebra

# Floats, or objects that are exact rationals.
Numbers = NDArray[Any]


class TooLong(Exception):
    """The fractions would have too many digits to be worth the wait."""


class Algebra(Protocol):
    def number(self, value: Fraction) -> Any: ...

    def ones_at(self, marks: Bools) -> Numbers: ...

    def array(self, values: Values) -> Numbers: ...

    def move(self, values: Numbers, left: bool = False) -> Numbers:
        """P v, or v P if `left`, for a vector or for each column."""

    def solve(self, inside: Bools, given: Numbers, left: bool = False, keep: Fraction = ...) -> Numbers:
        """(I - keep · Q)⁻¹ b, or b (I - keep · Q)⁻¹ if `left`, on the states inside, and 0 elsewhere."""

    def values(self, numbers: Numbers) -> Values: ...


class FloatAlgebra:
    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix

    def number(self, value: Fraction) -> float:
        return to_float(value)

    def ones_at(self, marks: Bools) -> Numbers:
        return marks.astype(np.float64)

    def array(self, values: Values) -> Numbers:
        return values.floats

    def move(self, values: Numbers, left: bool = False) -> Numbers:
        return np.asarray((self._matrix.T if left else self._matrix) @ values)

    def solve(
        self, inside: Bools, given: Numbers, left: bool = False, keep: Fraction = Fraction(1)
    ) -> Numbers:
        solution = np.zeros(given.shape)
        if inside.any():
            system = System(self._matrix, inside, to_float(keep), to_float(1 - keep))
            columns = given[inside].reshape(np.count_nonzero(inside), -1)
            gains, losses = (system.solve(np.maximum(part, 0), left).floats() for part in (columns, -columns))
            if (np.minimum(gains, losses) == HUGE).any():
                raise NoAnswer("Both the gains and the losses are out of range (over 1e308).")
            solution[inside] = (gains - losses).reshape(-1, *given.shape[1:])
        return solution

    def values(self, numbers: Numbers) -> Values:
        return Values(np.clip(numbers, -HUGE, HUGE))


def evaluate(chain: Chain, formula: Callable[[Algebra], Numbers], most: float = np.inf) -> Values:
    """`most` is a bound on the true values, such as 1, that rounding must not carry them past."""
    if (values := in_fractions(chain, formula)) is not None:
        return values
    floats = FloatAlgebra(chain.matrix)
    with np.errstate(over="ignore"):
        return floats.values(np.minimum(formula(floats), most))


def in_fractions(chain: Chain, formula: Callable[["RationalAlgebra"], Numbers]) -> Values | None:
    if chain.exact is not None:
        from lilyhop.engine.chain.exact.rational import RationalAlgebra

        with suppress(TooLong):
            algebra = RationalAlgebra(chain.exact)
            return algebra.values(formula(algebra))
    return None


def by_state(chain: Chain, entries: Mapping[int, Fraction]) -> Values:
    """A value for every state, from those that are not 0."""
    if chain.exact is not None:
        return Values.of(entries.get(state, Fraction(0)) for state in range(chain.size))
    floats = np.zeros(chain.size)
    floats[list(entries)] = [to_float(value) for value in entries.values()]
    return Values(floats)
