"""How fast a chain forgets its start.

d(n) is the largest total variation, over all starting states, between the distribution after n steps and
the stationary one. It never grows, so the mixing time, the least n with d(n) ≤ 1/4, is found by doubling
and then bisecting.
"""

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.powers import Squares
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.errors import NoAnswer

# Rounding must not decide a distance of exactly 1/4.
_MIXED = 0.25 + 2e-15
_MOST_DOUBLINGS = 1000


def total_variation(shares: Floats, reference: Floats) -> float:
    """Half the sum of the differences; for rows of shares, the largest such distance."""
    return min(1.0, float(np.abs(shares - reference).sum(axis=-1).max()) / 2)


def mixing_time(chain: Chain, structure: Structure, stationary: Floats) -> int:
    if len(structure.closed_classes) > 1:
        raise NoAnswer("There is no mixing time: with several closed classes, the start is never forgotten.")
    if not structure.converges:
        raise NoAnswer("There is no mixing time: a periodic chain never settles.")
    if chain.size == 1:
        return 0
    squares = Squares(chain.matrix, "The mixing time", effort=0.5)
    doublings = 0
    while total_variation(squares[doublings], stationary) > _MIXED:
        doublings += 1
        if doublings > _MOST_DOUBLINGS:
            raise NoAnswer("The mixing time is out of range: it is over 1e300 steps.")
    if doublings == 0:
        return 1
    unmixed, power = 1 << (doublings - 1), squares[doublings - 1]
    for bit in reversed(range(max(0, doublings - 54), doublings - 1)):
        later = squares.multiply(power, squares[bit])
        if total_variation(later, stationary) > _MIXED:
            unmixed, power = unmixed + (1 << bit), later
    return unmixed + 1
