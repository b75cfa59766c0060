"""Powers of a transition matrix by repeated squaring.

Every product adds non-negative terms, so small entries keep their relative accuracy. Rows are scaled
back to a sum of 1 each time, or an error of one rounding would double with each squaring.
"""

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.values import SMALLEST
from lilyhop.engine.errors import NoAnswer

MOST_SQUARED_STATES = 5000
_MOST_PRODUCTS = 4e11
_MOST_KEPT_ENTRIES = 1.2e8


def product(first: Floats, second: Floats) -> Floats:
    """Distributions, as a vector or as rows, moved by a transition matrix."""
    moved = first @ second
    moved /= moved.sum(axis=-1, keepdims=True)
    # Subnormal numbers have few digits left, and slow a product down many times.
    moved[moved < SMALLEST] = 0.0
    return moved


def affordable_products(size: int) -> int:
    return int(_MOST_PRODUCTS / size**3) if size <= MOST_SQUARED_STATES else 0


class Squares:
    """P, P², P⁴ and so on, made when first needed, within a budget of time and memory."""

    def __init__(self, matrix: Matrix, subject: str, effort: float = 1.0) -> None:
        size = matrix.shape[0]
        self._refusal = f"{subject} is too costly to work out for {size:,} states."
        self._products_left = int(affordable_products(size) * effort)
        if not self._products_left:
            raise NoAnswer(self._refusal)
        self._squares = [matrix.toarray()]
        self._settled = False

    def __getitem__(self, doublings: int) -> Floats:
        while len(self._squares) <= doublings and not self._settled:
            last = self._squares[-1]
            if len(self._squares) * last.size > _MOST_KEPT_ENTRIES:
                raise NoAnswer(self._refusal)
            self._squares.append(square := self.multiply(last, last))
            # In every entry, since a tiny one that still doubles will come to matter.
            self._settled = bool((np.abs(square - last) <= 1e-14 * square).all())
        return self._squares[min(doublings, len(self._squares) - 1)]

    def multiply(self, first: Floats, second: Floats) -> Floats:
        if first.ndim == 2:
            self._products_left -= 1
            if self._products_left < 0:
                raise NoAnswer(self._refusal)
        return product(first, second)

    def advance(self, shares: Floats, steps: int) -> Floats:
        """A distribution, or each row of a matrix, after more steps."""
        for doublings in range(steps.bit_length()):
            if steps >> doublings & 1:
                shares = self.multiply(shares, self[doublings])
        return shares
