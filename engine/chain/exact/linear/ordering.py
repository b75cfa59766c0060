"""An order of elimination that creates few new arrows.

Classes come before those that they lead to, so a chain without cycles fills in nothing. Within a class
the order is by minimum degree, with hubs last.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spilu

from lilyhop.engine.arrays import Ints
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.graph import depths, only_arrows, search_forest, sources_of

# The minimum degree search takes time quadratic in a state's number of neighbours.
_HUB_DEGREE = 500


class Ordering:
    def __init__(self, moves: Matrix) -> None:
        # scipy numbers a class after all those that it leads to. Only speed depends on that.
        self._classes = connected_components(moves, connection="strong")[1]
        inner = only_arrows(moves, self._classes[sources_of(moves)] == self._classes[moves.indices])
        links = csr_array(inner + inner.T)
        self._hubs = np.diff(links.indptr) > _HUB_DEGREE
        links = only_arrows(links, ~(self._hubs[sources_of(links)] | self._hubs[links.indices]))
        self._links = csr_array((np.ones(links.nnz), links.indices, links.indptr), shape=links.shape)

    def width(self) -> int:
        """About how many states become one dense block: the hubs and the widest level of a search."""
        count, parts = connected_components(self._links, directed=False)
        depth = depths(search_forest(self._links, np.unique(parts, return_index=True)[1]))
        widest = np.unique(parts.astype(np.int64) * len(parts) + depth, return_counts=True)[1].max()
        # A tree has wide levels, but only cycles cause fill.
        cycles = self._links.nnz // 2 - len(parts) + count
        return int(min(widest, cycles) + self._hubs.sum())

    def states(self) -> Ints:
        # scipy offers SuperLU's ordering only with a factorisation, so ask for one that drops everything.
        dominant = (diags_array(np.diff(self._links.indptr) * 1e3 + 1) - self._links).tocsc()
        places = spilu(
            dominant, drop_tol=0.9, fill_factor=1, permc_spec="MMD_AT_PLUS_A", options={"SymmetricMode": True}
        ).perm_c
        return np.lexsort((places, self._hubs, -self._classes))
