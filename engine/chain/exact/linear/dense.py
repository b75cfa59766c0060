"""Elimination without subtraction (Grassmann, Taksar and Heyman), blocked onto BLAS.

I - Q = (D - L)(I - U), with D, L and U non-negative. A pivot is the sum of what leaves its state,
never 1 minus what stays, so every operation adds terms of one sign and every entry of a solution keeps
its relative accuracy. Only underflow can spoil that, and each solution is checked against its bound.
"""

import numpy as np
from scipy.linalg.blas import dgemm, dtrsm

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.exact.values import TINY

_BLOCK = 32
_ALLOWED_ERROR = 1e-10


class DenseFactors:
    def __init__(self, moves: Floats, leak: Floats, underflow: float = TINY) -> None:
        """`moves` is Q, whose diagonal is ignored, and `leak` each state's chance of leaving the set.

        `underflow` is the most that any of those can have lost to it.
        """
        self._underflow = underflow
        self._factors = np.negative(moves, order="F")
        with np.errstate(all="ignore"):
            _eliminate(self._factors, leak.copy())

    def solve(self, columns: Floats, left: bool) -> Floats | None:
        """A solution for each non-negative column, or None if the range of floats was not enough."""
        size = len(columns)
        solved = self._substitute(np.column_stack((columns, np.ones(size))), left)
        if not np.isfinite(solved).all():
            return None
        solution, reach = solved[:, :-1], solved[:, -1:]
        with np.errstate(over="ignore"):
            # Elimination multiplies an underflow by at most the size, and the column of ones tells how far
            # it carries. Both sides are scaled by 1e300, to keep the comparison itself in range.
            totals = 1 + solution.sum(axis=0)
            error = (size * self._underflow * 1e300 / _ALLOWED_ERROR) * reach * totals
            trusted = np.isfinite(error) & (error <= np.maximum(solution * 1e300, 1.0))
        # Adding 0 turns -0.0 into 0.0.
        return solution + 0.0 if trusted.all() else None

    def inverse(self) -> Floats:
        """Unchecked: entries that are out of range are not finite."""
        return self._substitute(np.identity(len(self._factors)), left=False)

    def _substitute(self, columns: Floats, left: bool) -> Floats:
        for lower in (False, True) if left else (True, False):
            columns = dtrsm(1.0, self._factors, columns, lower=lower, trans_a=left, diag=not lower)
        return columns


def _eliminate(block: Floats, leak: Floats) -> None:
    """Overwrite -Q with D - L on and below the diagonal, and -U above it."""
    size = len(block)
    if size <= _BLOCK:
        rows = np.column_stack((block, -leak))
        for state in range(size):
            onward = rows[state, state + 1 :]
            rows[state, state] = pivot = -onward.sum()
            onward /= pivot
            rows[state + 1 :, state + 1 :] -= rows[state + 1 :, state, None] * onward
        block[:] = rows[:, :size]
        return
    half = size // 2
    first, across, back, second = (
        np.asfortranarray(block[:half, :half]),
        block[:half, half:],
        block[half:, :half],
        block[half:, half:],
    )
    _eliminate(first, leak[:half] - across.sum(axis=1))
    block[:half, :half] = first
    across[:] = dtrsm(1.0, first, across, lower=True)
    back[:] = dtrsm(1.0, first, back, side=True, diag=True)
    second[:] = dgemm(-1.0, back, across, 1.0, second)
    leaked = dtrsm(1.0, first, leak[:half, None], lower=True)
    _eliminate(second, leak[half:] - dgemm(1.0, back, leaked)[:, 0])
