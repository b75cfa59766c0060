"""How fast a chain forgets its start.

d(n) is the largest total variation, over all starting states, between the distribution after n steps and
the stationary one. It never grows, and the mixing time is the least n with d(n) ≤ 1/4.
"""

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.powers import Squares
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.errors import NoAnswer

# Rounding must not decide a distance of exactly 1/4.
_MIXED = 0.25 + 2e-15


def total_variation(shares: Floats, reference: Floats) -> float:
    """Half the sum of the differences; for rows of shares, the largest such distance."""
    return min(1.0, float(_distances(shares, reference).max()))


def _distances(shares: Floats, reference: Floats) -> Floats:
    return np.asarray(np.abs(shares - reference).sum(axis=-1) / 2)


def mixing_time(chain: Chain, structure: Structure, stationary: Floats) -> int:
    if len(structure.closed_classes) > 1:
        raise NoAnswer("There is no mixing time: with several closed classes, the start is never forgotten.")
    if not structure.converges:
        raise NoAnswer("There is no mixing time: a periodic chain never settles.")
    if chain.size == 1:
        return 0
    squares = Squares(chain.matrix, "The mixing time")
    return squares.first_step_when(lambda power: _distances(power, stationary) <= _MIXED)


def ergodic_exponent(chain: Chain, structure: Structure) -> int:
    """The least t at which every state reaches every state in exactly t steps."""
    if not structure.ergodic:
        reason = "it is periodic" if structure.count == 1 else "some state cannot reach some other"
        raise NoAnswer(f"The chain is not ergodic: {reason}.")
    patterns = Squares(chain.matrix, "The least step that joins all states", pattern=True)
    return patterns.first_step_when(lambda power: np.asarray(power.all(axis=1)))


def worst_distances(chain: Chain, stationary: Floats, steps: Ints) -> Floats:
    """d(n) at each of the increasing steps, for a chain with one closed class."""
    squares = Squares(chain.matrix, "The distance from the worst start", effort=0.1)
    strides: dict[int, Floats] = {}
    power = identity = np.identity(chain.size)
    distances = []
    for gap in np.diff(steps, prepend=0).tolist():
        if gap not in strides:
            strides[gap] = squares.advance(identity, gap)
        power = squares.multiply(power, strides[gap])
        distances.append(total_variation(power, stationary))
    return np.array(distances)
