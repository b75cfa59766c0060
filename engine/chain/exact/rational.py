"""The Algebra of exact fractions, on FLINT. Each operation first bounds the size of its result."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from lilyhop.engine.arrays import Bools
from lilyhop.engine.chain.chain import ExactRow
from lilyhop.engine.chain.exact.algebra import Numbers, TooLong
from lilyhop.engine.chain.exact.values import Values

MOST_BITS = 60_000
# Reducing a fraction takes time quadratic in its length. This bounds the sum of the squares.
_MOST_SQUARED_BITS = 100 * MOST_BITS**2
_MOST_TOTAL_BITS = 100 * MOST_BITS


class RationalAlgebra:
    def __init__(self, rows: Sequence[ExactRow]) -> None:
        self._entries = np.full((len(rows),) * 2, fmpq(0), dtype=object)
        for state, row in enumerate(rows):
            self._entries[state, list(row)] = [self.number(share) for share in row.values()]
        self._bits_used = 0

    def number(self, value: Fraction) -> fmpq:
        return fmpq(value.numerator, value.denominator)

    def ones_at(self, marks: Bools) -> Numbers:
        return np.array([fmpq(0), fmpq(1)], dtype=object)[marks.astype(np.int64)]

    def array(self, values: Values) -> Numbers:
        if values.exact is None:
            raise TooLong
        return np.array([self.number(value) for value in values.exact]).reshape(values.floats.shape)

    def move(self, values: Numbers, left: bool = False) -> Numbers:
        self._spend(_bits(values.flat) + self._step_bits, values.size)
        matrix = self._matrix.transpose() if left else self._matrix
        return _from_flint(matrix * _to_flint(values), values.shape)

    def power(self, values: Numbers, steps: int, left: bool = False) -> Numbers:
        """Pⁿ v, or v Pⁿ if `left`, by squaring. Powers that stay short, as a cycle's do, allow any n."""
        square, moved = self._matrix.transpose() if left else self._matrix, _to_flint(values)
        size, bits, stride = len(values), self._step_bits, 1
        while steps:
            # Step by step is less work while there are fewer columns to move than a square has.
            singly = steps * moved.ncols() <= size
            if singly and steps * bits > MOST_BITS:
                raise TooLong
            for _ in range(steps if singly else steps & 1):
                self._spend(_bits(moved.entries()) + bits, values.size)
                moved = square * moved
            steps = 0 if singly else steps >> 1
            if steps:
                self._spend(2 * bits, size**2)
                square *= square
                before, bits, stride = bits, _bits(square.entries()), 2 * stride
                # Fractions that still grow after more steps than there are states go on growing.
                if stride > 2 * size and bits > before and steps * bits > MOST_BITS:
                    raise TooLong
        return _from_flint(moved, values.shape)

    def solve(
        self, inside: Bools, given: Numbers, left: bool = False, keep: Fraction = Fraction(1)
    ) -> Numbers:
        solution = self.ones_at(np.zeros(given.shape, dtype=np.bool_))
        if size := int(inside.sum()):
            known = given[inside]
            system = np.identity(size, dtype=object) - self._entries[inside][:, inside] * self.number(keep)
            # By Cramer's rule the result is no longer than the rows together, once they are whole numbers.
            self._spend(sum(map(_bits, system)) + _bits(known.flat), known.size)
            if left:
                # Scaled by columns the system would be far longer, so solve for x_i / (row i's denominator).
                scales = np.array([_denominator(row) for row in system], dtype=object)[:, None]
                solved = _to_flint((system * scales).T).solve(_to_flint(known))
                solution[inside] = (_from_flint(solved, (size, -1)) * scales).reshape(known.shape)
            else:
                solution[inside] = _from_flint(_to_flint(system).solve(_to_flint(known)), known.shape)
        return solution

    def values(self, numbers: Numbers) -> Values:
        values = Values.of(Fraction(int(value.numerator), int(value.denominator)) for value in numbers.flat)
        return Values(values.floats.reshape(numbers.shape), values.exact)

    @cached_property
    def _matrix(self) -> fmpq_mat:
        return _to_flint(self._entries)

    @cached_property
    def _step_bits(self) -> int:
        return _bits(self._entries.flat)

    def _spend(self, bits: int, count: int) -> None:
        """Account for `count` results of this length. The total ends a long series of small steps."""
        self._bits_used += (bits + 100) * count + 2000
        if bits > MOST_BITS or count * bits**2 > _MOST_SQUARED_BITS or self._bits_used > 3 * _MOST_TOTAL_BITS:
            raise TooLong


def _denominator(values: Iterable[fmpq]) -> fmpz:
    common = fmpz(1)
    for value in values:
        if value:
            common = common.lcm(value.denominator)
            if common.bit_length() > MOST_BITS:
                raise TooLong
    return common


def _bits(values: Iterable[fmpq]) -> int:
    return _denominator(values).bit_length() - 1


def _to_flint(numbers: Numbers) -> fmpq_mat:
    return fmpq_mat(len(numbers), numbers.size // len(numbers), list(numbers.flat))


def _from_flint(matrix: fmpq_mat, shape: tuple[int, ...]) -> Numbers:
    return np.fromiter(matrix.entries(), dtype=object).reshape(shape)
