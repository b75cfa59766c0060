"""Iteration, for chains too large and too richly connected to eliminate.

With D the chance of moving at all, the system is x = D⁻¹(b + Q x). BiCGSTAB gets near the solution, and
sweeps of that equation, which only add, then make the small entries positive and accurate. A solution
is returned only if every one of its equations balances to a relative RESIDUAL.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dnrm2
from scipy.sparse.linalg import LinearOperator, bicgstab

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.values import SMALLEST

RESIDUAL = 1e-12
# The mean number of moves before a walk leaves is what magnifies a residual into an error.
MOST_MOVES = 1e8
# Where walks stay long, a large x balances with a wrong b too. So the residual must be small beside b.
_RESIDUAL_OF_INPUT = 1e-6
_MOST_PRODUCTS = 10**10
_ROUNDS = 4
# Each reaches entries about 1e10 times smaller than the last did.
_DEEPER_ROUNDS = 40
_SWEEPS_BETWEEN_ROUNDS = 50


def is_well_conditioned(moves: Matrix, leak: Floats) -> bool:
    """Whether a small residual means a small error: only if no group of states holds a walk very long."""
    return _Equations(moves, leak, left=False).is_left_soon()


def iterate(moves: Matrix, leak: Floats, columns: Floats, left: bool) -> Floats | None:
    """A solution for each column, or None if any cannot be had. The system must be well conditioned."""
    equations, solutions = _Equations(moves, leak, left), []
    for column in columns.T:
        if (solution := equations.solve(column)) is None:
            return None
        solutions.append(solution)
    return np.column_stack(solutions)


def rough_visits(moves: Matrix, leak: Floats, patience: float) -> Floats:
    """The moves into each state, with one walk from every state that gives up after about `patience`."""
    equations = _Equations(moves, leak + (moves.sum(axis=1) + leak) / patience, left=True)
    return equations.correction(lambda it: it - moves.T @ (it / equations.leaving), uneven(len(leak)), 1e-4)


def uneven(size: int) -> Floats:
    """A start for Krylov methods, which break down on one that is even or has few entries."""
    return np.asarray(1.5 + np.sin(np.arange(size)))


class _Equations:
    def __init__(self, moves: Matrix, leak: Floats, left: bool) -> None:
        self.leaving = moves @ np.ones(len(leak)) + leak
        self._arrows = moves.T if left else moves
        self._norm = np.sum if left else np.max
        self._steps = min(2000, _MOST_PRODUCTS // (3 * _ROUNDS * (moves.nnz + 5 * len(leak))))

    @np.errstate(all="ignore")
    def is_left_soon(self) -> bool:
        """Any t that falls by at least 1/2 on average at each move is at least half the mean moves left."""
        size = len(self.leaving)
        times, fall = np.zeros(size), np.zeros(size)
        for _ in range(_ROUNDS):
            times += self.correction(self._imbalance, 1 + uneven(size) / 10 - fall, 0.1 / size**0.5)
            # This comes first, since the fall of a far larger t is lost in its rounding.
            if not np.abs(times).max() <= MOST_MOVES:
                return False
            if (fall := self._imbalance(times)).min() >= 0.5:
                return True
        return False

    @np.errstate(all="ignore")
    def solve(self, given: Floats) -> Floats | None:
        if not given.any():
            return np.zeros(len(given))
        direct = given / self.leaving
        solution = direct.mean() * uneven(len(given))
        for _ in range(_ROUNDS):
            residual = direct - self._imbalance(solution)
            enough = 1e-16 * _length(solution) / _length(residual)
            solution = np.maximum(solution + self.correction(self._imbalance, residual, enough), 0.0)
            if not np.isfinite(solution).all():
                return None
            if enough > 1e-10:
                break
        return self._polished(given, solution, _DEEPER_ROUNDS if enough > 1e-10 else 0)

    @np.errstate(all="ignore")
    def correction(self, imbalance: Callable[[Floats], Floats], residual: Floats, enough: float) -> Floats:
        """What removes a residual, but for the share `enough` of it."""
        scale = _length(residual)
        operator = LinearOperator(self._arrows.shape, matvec=imbalance, dtype=np.float64)
        found = bicgstab(operator, residual / scale, rtol=1e-10, atol=enough, maxiter=self._steps)[0]
        return np.asarray(scale * found)

    def _polished(self, given: Floats, solution: Floats, rounds: int) -> Floats | None:
        direct = given / self.leaving
        for sweep in range(1, self._steps * _ROUNDS):
            swept = direct + self._arrows @ solution / self.leaving
            residual = swept - solution
            if not _beyond(RESIDUAL, residual, swept).any():
                if self._norm(np.abs(residual) * self.leaving) <= _RESIDUAL_OF_INPUT * self._norm(given):
                    return np.asarray(swept)
                if sweep > _SWEEPS_BETWEEN_ROUNDS:  # only rounding is left, and sweeps do not lessen that
                    return None
            elif rounds and sweep % _SWEEPS_BETWEEN_ROUNDS == 0:
                # The rounding of the large entries is left out, or it would hide the small ones' errors.
                residual *= _beyond(RESIDUAL / 100, residual, swept)
                swept = np.maximum(solution + self.correction(self._imbalance, residual, 0.0), 0.0)
                rounds -= 1
                if not np.isfinite(swept).all():
                    return None
            solution = swept
        return None

    def _imbalance(self, values: Floats) -> Floats:
        return np.asarray(values - self._arrows @ values / self.leaving)


def _beyond(share: float, residual: Floats, values: Floats) -> Bools:
    return ~(np.abs(residual) <= share * values + SMALLEST)


def _length(vector: Floats) -> float:
    # BLAS scales as it sums, where numpy's squares of tiny entries would underflow.
    return float(dnrm2(vector)) + SMALLEST
