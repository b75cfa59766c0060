"""Between a sparse matrix and the bytes that a large chain keeps."""

import numpy as np
from scipy.sparse import csr_array

from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.model import LargeChain


def large_chain(names: tuple[str, ...], matrix: Matrix) -> LargeChain:
    """From a matrix whose rows sum to 1."""
    matrix = matrix.copy()
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return LargeChain(
        names=names,
        row_starts=matrix.indptr.astype("<i4").tobytes(),
        columns=matrix.indices.astype("<i4").tobytes(),
        probabilities=matrix.data.astype("<f8").tobytes(),
    )


def stored_matrix(model: LargeChain) -> Matrix:
    """A read-only view of the model's bytes."""
    parts = (
        np.frombuffer(model.probabilities, "<f8"),
        np.frombuffer(model.columns, "<i4"),
        np.frombuffer(model.row_starts, "<i4"),
    )
    return csr_array(parts, shape=(len(model.names),) * 2)
