"""The few eigenvalues of largest modulus, for a class too large to give them all."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigvalsh_tridiagonal
from scipy.sparse import eye_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackError, LinearOperator, eigs, eigsh, splu

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.graph import sources_of, without_loops
from lilyhop.engine.chain.exact.linear.iterative import uneven
from lilyhop.engine.errors import NoAnswer

Complexes = NDArray[np.complex128]

_BASIS = 40
# Bounds on a symmetric block that is quick to factorise: its bandwidth, and that times its size.
_NARROW, _MOST_BAND_ENTRIES = 1000, 1e8
_JUST_OVER_ONE = 1 + 1e-10


def leading_eigenvalues(block: Matrix, count: int, is_symmetric: bool) -> Complexes:
    """No eigenvalue of the block may have a modulus over 1."""
    size = block.shape[0]
    restarts = int(1e10 / (_BASIS * (block.nnz + _BASIS * size)))
    if 2 * count <= _BASIS and restarts:
        start = uneven(size)
        if is_symmetric and (values := _if_narrow(block, count, start)) is not None:
            return values[np.argsort(-np.abs(values))[:count]].astype(np.complex128)
        with suppress(ArpackError):
            found = eigs(
                block, count, v0=start, ncv=_BASIS, maxiter=restarts, tol=1e-10, return_eigenvectors=False
            )
            return np.asarray(found, dtype=np.complex128)
    raise NoAnswer(f"The eigenvalues of a class of {size:,} states are too costly to work out.")


def _if_narrow(block: Matrix, count: int, start: Floats) -> Floats | None:
    """A narrow chain mixes slowly, so its leading eigenvalues crowd too closely for plain iteration."""
    # Without the loops, the search starts at an end of a line.
    size, order = len(start), reverse_cuthill_mckee(without_loops(block), symmetric_mode=True)
    block = block[order][:, order]
    bandwidth = int(np.abs(sources_of(block) - block.indices).max())
    if bandwidth == 1:
        bands, ends = (block.diagonal(), block.diagonal(1)), ((0, count - 1), (size - count, size - 1))
        return np.concatenate([eigvalsh_tridiagonal(*bands, select="i", select_range=end) for end in ends])
    if bandwidth > _NARROW or bandwidth * size > _MOST_BAND_ENTRIES:
        return None
    above, below = (
        splu((_JUST_OVER_ONE * eye_array(size) + sign * block).tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0)
        for sign in (-1, 1)
    )
    # This turns each eigenvalue v into 2v / (1 - v²), which keeps their order and spreads out both ends.
    spread = LinearOperator(block.shape, lambda it: above.solve(it) - below.solve(it), dtype=np.float64)
    try:
        found = eigsh(spread, count, v0=start, ncv=_BASIS, maxiter=5, tol=1e-10, return_eigenvectors=False)
    except ArpackError:
        return None
    return np.asarray(found * _JUST_OVER_ONE**2 / (1 + np.hypot(1, found * _JUST_OVER_ONE)))
