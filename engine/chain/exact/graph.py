"""Searches along a chain's arrows, in time linear in their number."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.chain.chain import Matrix


def sources_of(matrix: Matrix) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def only_arrows(matrix: Matrix, kept: Bools) -> Matrix:
    """The matrix with just the stored entries that are marked."""
    if kept.all():
        return matrix
    starts = np.concatenate(([0], np.cumsum(kept)))[matrix.indptr].astype(np.int32)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def without_loops(matrix: Matrix) -> Matrix:
    return only_arrows(matrix, sources_of(matrix) != matrix.indices)


def only_rows(matrix: Matrix, kept: Bools) -> Matrix:
    return matrix if kept.all() else only_arrows(matrix, np.repeat(kept, np.diff(matrix.indptr)))


def reversed_arrows(matrix: Matrix) -> Matrix:
    return matrix.T.tocsr()


def marked(size: int, states: Ints | list[int]) -> Bools:
    marks = np.zeros(size, dtype=np.bool_)
    marks[states] = True
    return marks


def search_forest(matrix: Matrix, roots: Ints) -> Ints:
    """Each state's parent in a breadth-first search from the roots: itself for a root, -1 if unreached."""
    size = matrix.shape[0]
    # One extra state points at every root, so that a single search serves them all.
    columns = np.concatenate((matrix.indices, roots), dtype=np.int32)
    starts = np.concatenate((matrix.indptr, [len(columns)]), dtype=np.int32)
    graph = csr_array((np.ones(len(columns)), columns, starts), shape=(size + 1, size + 1))
    parents = np.maximum(breadth_first_order(graph, size)[1][:size], -1).astype(np.int64)
    parents[roots] = roots
    return parents


def reached_from(matrix: Matrix, sources: Bools) -> Bools:
    """The states that some path from the sources leads to, the sources included."""
    return search_forest(matrix, np.flatnonzero(sources)) >= 0


def depths(parents: Ints) -> Ints:
    """Each state's distance from its root, by doubling the reach of the parent pointers."""
    depth: Ints = np.not_equal(parents, np.arange(len(parents))).astype(np.int64)
    while (gain := depth[parents]).any():
        depth, parents = depth + gain, parents[parents]
    return depth
