"""A few weighted data rows over which a smooth function has nearly the same sum as over them all.

The rows are put in cells. From each cell are kept only as many as it takes to match the sums of all
polynomials up to some degree, which Caratheodory's theorem says can be done with positive weights.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from lilyhop.engine.arrays import Floats, Ints

# A column with no more values than this has a cell for each.
_FEW_VALUES = 12
# By how many columns vary within a cell. Beyond these, the degree is 2.
_DEGREES = {1: 7, 2: 5, 3: 3}
_MOST_COLUMNS = 8


class Sample(NamedTuple):
    rows: Ints
    weights: Floats


def condense(columns: Sequence[Floats], weights: Floats, cell_width: float, most_rows: int) -> Sample | None:
    """None if it would take over `most_rows`. Cells are `cell_width` wide in the log odds of the rank."""
    if len(columns) > _MOST_COLUMNS:
        return None
    cells = np.zeros(len(weights), dtype=np.int64)
    varying = []
    for column in columns:
        values, ranks = np.unique(column, return_inverse=True)
        if len(values) > _FEW_VALUES:
            varying.append(column)
            ranks = _bands(len(values), cell_width)[ranks]
        cells = cells * (ranks.max() + 1) + ranks
    degree = _DEGREES.get(len(varying), 2)
    # A monomial is the columns that it multiplies.
    monomials = [
        factors
        for power in range(degree + 1)
        for factors in combinations_with_replacement(range(len(varying)), power)
    ]
    order = np.argsort(cells, kind="stable")
    starts = np.flatnonzero(np.diff(cells[order])) + 1
    if np.minimum(np.diff(starts, prepend=0, append=len(order)), len(monomials)).sum() > most_rows:
        return None
    table = np.reshape(varying, (len(varying), len(weights)))
    kept = weights.copy()
    for rows in np.split(order, starts):
        if len(rows) > len(monomials):
            kept[rows] = _matching_weights(table[:, rows], weights[rows], monomials)
    return Sample(np.flatnonzero(kept), kept[kept > 0])


def _bands(count: int, width: float) -> Ints:
    """A band for each rank. They thin out in the tails, where a power law is smooth only on its own scale."""
    ranks = np.arange(count) + 0.5
    bands = np.round(np.log(ranks / ranks[::-1]) / width).astype(np.int64)
    # The least and the greatest values stand alone, since they often set the edge of the support.
    bands[[0, -1]] += [-1, 1]
    return np.asarray(bands - bands.min())


def _matching_weights(table: Floats, weights: Floats, monomials: list[tuple[int, ...]]) -> Floats:
    from scipy.optimize import nnls

    low, high = table.min(axis=1, keepdims=True), table.max(axis=1, keepdims=True)
    scaled = (table - (low / 2 + high / 2)) / np.maximum(high / 2 - low / 2, 1e-300)
    terms: dict[tuple[int, ...], Floats] = {(): np.ones(len(weights))}
    for factors in monomials[1:]:
        terms[factors] = terms[factors[:-1]] * scaled[factors[-1]]
    matrix = np.array(list(terms.values()))
    try:
        matching: Floats = nnls(matrix, matrix @ weights)[0]
    except RuntimeError:  # it ran out of iterations
        return weights
    return matching
