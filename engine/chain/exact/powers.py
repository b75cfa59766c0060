"""Powers of a transition matrix by repeated squaring.

Every product adds non-negative terms, so small entries keep their relative accuracy. Rows are scaled
back to a sum of 1 each time, or an error of one rounding would double with each squaring.
"""

from collections.abc import Callable

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Chain, Matrix
from lilyhop.engine.chain.exact.values import SMALLEST
from lilyhop.engine.errors import NoAnswer

# Work is counted in arrows followed, at about a nanosecond each.
MOST_WORK = 2 * 10**10
_DENSE_SPEEDUP = 25
_MOST_KEPT_ENTRIES = 1.2e8
_MOST_DOUBLINGS = 1000
# One factor is multiplied by this, since terms that underflow slow a product down many times.
_LIFT = 2.0**1000


def steps_before_squaring(chain: Chain, steps: int, effort: float = 1.0) -> int:
    """How many single steps are affordable, and less work than reaching `steps` by squaring."""
    squaring = chain.size**3 * steps.bit_length() / _DENSE_SPEEDUP
    return int(min(effort * MOST_WORK, squaring) / step_work(chain))


def step_work(chain: Chain) -> int:
    return int(chain.matrix.nnz) + 3 * chain.size + 10_000


class Squares:
    """P, P², P⁴ and so on, made when first needed, within a budget of time and memory."""

    def __init__(self, matrix: Matrix, subject: str, effort: float = 1.0, pattern: bool = False) -> None:
        """A `pattern` holds only 1 for possible and 0 for impossible, so it cannot underflow."""
        size = matrix.shape[0]
        self._subject, self._pattern = subject, pattern
        self._refusal = f"{subject} is too costly to work out for {size:,} states."
        self._products_left = int(effort * MOST_WORK * _DENSE_SPEEDUP / size**3)
        if self._products_left < 2:
            raise NoAnswer(self._refusal)
        self._squares = [np.sign(matrix.toarray()) if pattern else matrix.toarray()]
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

    def multiply(self, shares: Floats, power: Floats) -> Floats:
        """A distribution, or each row of a matrix, moved by a power of P."""
        if shares.ndim == 2:
            self._products_left -= 1
            if self._products_left < 0:
                raise NoAnswer(self._refusal)
        if self._pattern:
            return np.sign(shares.astype(np.float32) @ power.astype(np.float32), dtype=np.float64)
        return rescaled((shares * _LIFT) @ power)

    def advance(self, shares: Floats, steps: int) -> Floats:
        for doublings in range(steps.bit_length()):
            power = self[doublings]
            if self._settled and power is self._squares[-1]:
                # A power that is its own square stands for all the higher digits.
                return self.multiply(shares, power)
            if steps >> doublings & 1:
                shares = self.multiply(shares, power)
        return shares

    def first_step_when(self, holds: Callable[[Floats], Bools]) -> int:
        """The least n ≥ 1 at which something is true of every row of Pⁿ, given that it then stays true."""
        doublings = 0
        while not holds(self[doublings]).all():
            doublings += 1
            if doublings > _MOST_DOUBLINGS:
                raise NoAnswer(f"{self._subject} is out of range (over 1e300, but finite).")
        if doublings == 0:
            return 1
        before, power = 1 << (doublings - 1), self[doublings - 1]
        # Only the rows that lag behind are carried on.
        lagging = power[~holds(power)]
        # Floats cannot tell steps apart beyond their own 53 bits.
        for bit in reversed(range(max(0, doublings - 54), doublings - 1)):
            later = self.multiply(lagging, self[bit])
            if not (held := holds(later)).all():
                before, lagging = before + (1 << bit), later[~held]
        return before + 1


def rescaled(shares: Floats) -> Floats:
    """Bring a distribution, or each row, back to a sum of 1, in place."""
    shares /= shares.sum(axis=-1, keepdims=True)
    # Subnormal numbers have few digits left, and slow a product down many times.
    shares[shares < SMALLEST] = 0.0
    return shares
