"""How far visit shares stray from their limit, allowing for autocorrelation.

The share of n steps spent in state j has variance σ²(j) / n, with σ²(j) = π(j) (2 G(j, j) - 1 + π(j))
and G the group inverse of I - P. That holds for periodic chains too. G = (I - 1π) N (I - 1π), where N
counts visits before the class's most likely state is hit.
"""

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.graph import marked
from lilyhop.engine.chain.exact.linear.dense import DenseFactors
from lilyhop.engine.chain.exact.structure import Structure

MOST_STATES = 2000


def asymptotic_variances(chain: Chain, structure: Structure, stationary: Floats) -> Floats | None:
    """σ² of each state, for a walker in its class. None if that is too costly or out of range."""
    pins = marked(chain.size, structure.largest_in_closed_classes(stationary))
    others = np.flatnonzero(structure.recurrent & ~pins)
    if len(others) > MOST_STATES:
        return None
    returns, arrivals, waits = np.zeros((3, chain.size))
    if len(others):
        rows = chain.matrix[others]
        factors = DenseFactors(rows[:, others].toarray(), rows @ pins.astype(np.float64))
        visits = factors.inverse()
        if not visits.max() < 1e300:
            return None
        returns[others], waits[others] = visits.diagonal(), visits.sum(axis=1)
        arrivals[others] = stationary[others] @ visits
    mean_waits = structure.class_totals(stationary * waits)[structure.class_of]
    diagonal = returns - arrivals + stationary * (mean_waits - waits)
    return np.maximum(stationary * (2 * diagonal - 1 + stationary), 0.0)
