"""Iteration, for chains too large and too richly connected to eliminate.

With D the chance of moving at all, the system is x = D⁻¹(b + Q x). BiCGSTAB gets near the solution, and
sweeps of that equation, which only add, then make the small entries positive and accurate. A solution
is returned only if every one of its equations balances to a relative RESIDUAL.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator, bicgstab

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.values import SMALLEST

RESIDUAL = 1e-12
# Where walks stay for 1e12 steps, any large x balances. So the residual must be small beside b as well.
_RESIDUAL_OF_INPUT = 1e-5
_MOST_PRODUCTS = 10**10
_ROUNDS = 4


def is_well_conditioned(moves: Matrix, leak: Floats) -> bool:
    """Whether a small residual means a small error: only if no group of states holds a walk very long.

    The mean number of moves before leaving is what magnifies a residual, so that must be solvable itself.
    """
    return iterate(moves, leak, moves @ np.ones(len(leak)) + leak, left=False) is not None


def iterate(moves: Matrix, leak: Floats, given: Floats, left: bool) -> Floats | None:
    size = len(leak)
    if not given.any():
        return np.zeros(size)
    leaving = moves @ np.ones(size) + leak
    arrows = moves.T if left else moves
    norm = np.sum if left else np.max
    steps = min(2000, _MOST_PRODUCTS // (3 * _ROUNDS * (moves.nnz + 5 * size)))

    def imbalance(values: Floats) -> Floats:
        return np.asarray(values - arrows @ values / leaving)

    operator = LinearOperator((size, size), matvec=imbalance, dtype=np.float64)
    with np.errstate(all="ignore"):
        direct = given / leaving
        # An uneven, full start keeps BiCGSTAB from breaking down on a b with few entries.
        solution = direct.mean() * (1.5 + np.sin(np.arange(size)))
        for _ in range(_ROUNDS):
            residual = direct - imbalance(solution)
            scale = np.linalg.norm(residual) + SMALLEST
            enough = float(1e-16 * np.linalg.norm(solution) / scale)
            correction = bicgstab(operator, residual / scale, rtol=1e-10, atol=enough, maxiter=steps)[0]
            solution = np.maximum(solution + scale * correction, 0.0)
            if not np.isfinite(solution).all():
                return None
            if enough > 1e-10:
                break
        for _ in range(steps * _ROUNDS):
            swept = direct + arrows @ solution / leaving
            residual = np.abs(swept - solution)
            balanced = (residual <= RESIDUAL * swept + SMALLEST).all()
            if balanced and norm(residual * leaving) <= _RESIDUAL_OF_INPUT * norm(given):
                return np.asarray(swept)
            solution = swept
    return None
