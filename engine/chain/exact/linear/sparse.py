"""Sparse elimination without subtraction, in numbers that neither overflow nor underflow."""

import numpy as np
from scipy.sparse import csr_array, hstack

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.linear.kernels import UNIT_BITS, Factors, eliminate, substitute
from lilyhop.engine.chain.exact.linear.wide import Wide

_MOST_ENTRIES = 120_000_000
# Enough for 5,000 dense states.
_MOST_PRODUCTS = 45 * 10**9


class SparseFactors:
    def __init__(self, moves: Matrix, leak: Floats, order: Ints) -> None:
        """Eliminate the states in the given order. `complete` tells whether that was affordable."""
        size = len(leak)
        rows = csr_array(hstack((moves[order][:, order], csr_array(leak[order, None])), format="csr"))
        rows.eliminate_zeros()
        # Pages that are never written take no memory.
        room = min((size + 2) ** 2, _MOST_ENTRIES)
        self._order = order
        self._factors: Factors = (
            np.zeros(size + 1, np.int64),
            np.zeros(size, np.int64),
            np.empty(room, np.uint32),
            np.empty(room),
            np.empty(room, np.int32),
            np.zeros(size),
            np.zeros(size, np.int64),
        )
        starts, targets = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
        self.complete = eliminate(starts, targets, rows.data, self._factors, _MOST_PRODUCTS)

    def solve(self, columns: Floats, left: bool) -> Wide:
        mantissas, exponents = np.zeros(columns.shape), np.zeros(columns.shape, np.int64)
        for number, column in enumerate(columns.T):
            values, scales = np.append(column[self._order], 0.0), np.zeros(len(column) + 1, np.int64)
            substitute(self._factors, values, scales, left)
            mantissas[self._order, number], exponents[self._order, number] = values[:-1], scales[:-1]
        return Wide.of(mantissas, exponents * UNIT_BITS)
