"""(I - Q) x = b and x (I - Q) = b for b ≥ 0, by the quickest method that can be trusted."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.graph import without_loops
from lilyhop.engine.chain.exact.linear.dense import DenseFactors
from lilyhop.engine.chain.exact.linear.iterative import is_well_conditioned, iterate
from lilyhop.engine.chain.exact.linear.ordering import Ordering
from lilyhop.engine.chain.exact.linear.traps import PinnedSystem, trap_pins
from lilyhop.engine.chain.exact.linear.wide import Wide
from lilyhop.engine.errors import NoAnswer

if TYPE_CHECKING:
    from lilyhop.engine.chain.exact.linear.sparse import SparseFactors

ALWAYS_DENSE = 2000
ALWAYS_ELIMINATED = 5000
# Bounds on Ordering.width.
_QUICK_WIDTH = 500
_AFFORDABLE_WIDTH = 8000
# A chain with this many times more states than its width is long and thin, and mixes slowly.
_SLOW_LENGTH = 300

Method = Callable[[Floats, bool], Wide | None]


class System:
    """Q is `keep` times the moves among the states `inside`, which every walk must leave in the end."""

    def __init__(self, matrix: Matrix, inside: Bools, keep: float = 1.0, lose: float = 0.0) -> None:
        """`lose` is 1 - keep, given apart because the difference would lose digits."""
        self._matrix, self._keep = matrix, keep
        self._states = np.flatnonzero(inside)
        self._leak = lose + keep * (matrix @ (~inside).astype(np.float64))[self._states]

    def solve(self, columns: Floats, left: bool = False) -> Wide:
        """A solution for each column. Both have a row for each state inside."""
        size = len(self._states)
        if not columns.any():
            return Wide.of(columns)
        for method in self._methods():
            if (solution := method(columns, left)) is not None:
                return solution
        raise NoAnswer(
            f"The equations for {size:,} states are too entangled to eliminate, "
            "and iteration did not reach a residual small enough to trust."
        )

    def _methods(self) -> list[Method]:
        size = len(self._states)
        if size <= ALWAYS_DENSE or (size <= ALWAYS_ELIMINATED and self._matrix.nnz > 4 * size):
            return [self._by_dense, self._by_sparse]
        if size <= ALWAYS_ELIMINATED or self._width <= max(_QUICK_WIDTH, size / _SLOW_LENGTH):
            return [self._by_sparse, self._by_iteration]
        if self._width <= _AFFORDABLE_WIDTH:
            return [self._by_iteration, self._by_pinning, self._by_sparse]
        return [self._by_iteration, self._by_pinning]

    def _by_dense(self, columns: Floats, left: bool) -> Wide | None:
        return _widened(self._dense.solve(columns, left))

    def _by_sparse(self, columns: Floats, left: bool) -> Wide | None:
        return self._sparse.solve(columns, left) if self._sparse else None

    def _by_iteration(self, columns: Floats, left: bool) -> Wide | None:
        return _widened(iterate(self._moves, self._leak, columns, left)) if self._well_conditioned else None

    def _by_pinning(self, columns: Floats, left: bool) -> Wide | None:
        return _widened(self._pinned.solve(columns, left)) if self._pinned else None

    @cached_property
    def _moves(self) -> Matrix:
        """Q without its diagonal, which no method reads."""
        return without_loops(self._matrix[self._states][:, self._states] * self._keep)

    @cached_property
    def _dense(self) -> DenseFactors:
        if self._matrix.shape[0] > 2 * len(self._states):
            return DenseFactors(self._moves.toarray(), self._leak)
        return DenseFactors(self._matrix.toarray()[self._states][:, self._states] * self._keep, self._leak)

    @cached_property
    def _well_conditioned(self) -> bool:
        return is_well_conditioned(self._moves, self._leak)

    @cached_property
    def _pinned(self) -> PinnedSystem | None:
        pins = trap_pins(self._moves, self._leak)
        return None if pins is None else PinnedSystem(self._moves, self._leak, pins)

    @cached_property
    def _ordering(self) -> Ordering:
        return Ordering(self._moves)

    @cached_property
    def _width(self) -> int:
        return self._ordering.width()

    @cached_property
    def _sparse(self) -> "SparseFactors | None":
        # Imported here so that small chains never wait for numba.
        from lilyhop.engine.chain.exact.linear.sparse import SparseFactors

        factors = SparseFactors(self._moves, self._leak, self._ordering.states())
        return factors if factors.complete else None


def _widened(solution: Floats | None) -> Wide | None:
    return None if solution is None else Wide.of(solution)
