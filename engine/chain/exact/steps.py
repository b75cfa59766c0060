"""The distribution after n steps, μ Pⁿ, and the matrix Pⁿ."""

import math
from contextlib import suppress

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import by_state, in_fractions
from lilyhop.engine.chain.exact.evolution import Evolution
from lilyhop.engine.chain.exact.powers import Squares, steps_before_squaring
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.errors import NoAnswer

MOST_POWER_STATES = 2000


def distribution_after(chain: Chain, steps: int) -> Values:
    start = by_state(chain, chain.start)
    if (exact := in_fractions(chain, lambda it: it.power(it.array(start), steps, left=True))) is not None:
        return exact
    return _with_underflow_marked(chain, start.floats, steps, Evolution(chain, steps).at(steps))


def matrix_power(chain: Chain, steps: int) -> Values:
    if chain.size > MOST_POWER_STATES:
        raise NoAnswer(f"The matrix after n steps is worked out for up to {MOST_POWER_STATES:,} states.")
    identity = np.identity(chain.size)
    if (exact := in_fractions(chain, lambda it: it.power(it.ones_at(identity > 0), steps))) is not None:
        return exact
    power = Squares(chain.matrix, "The matrix after so many steps").advance(identity, steps)
    return _with_underflow_marked(chain, identity, steps, power)


def _with_underflow_marked(chain: Chain, start: Floats, steps: int, shares: Floats) -> Values:
    least_likely_path = steps * math.log10(chain.matrix.data.min()) + math.log10(start[start > 0].min())
    if least_likely_path < -300 and not shares.all():
        with suppress(NoAnswer):
            return Values(shares).positive_at(_possible_after(chain, np.sign(start), steps) > 0)
    return Values(shares)


def _possible_after(chain: Chain, possible: Floats, steps: int) -> Floats:
    """1 where a walker can be. The sets soon repeat, which comparing with steps 1, 2, 4, ... detects."""
    backward, landmark, landmark_step = chain.matrix.T, possible, 0
    affordable, step = steps_before_squaring(chain, steps) if possible.ndim == 1 else 0, 0
    while step < min(steps, affordable):
        possible, step = np.sign(np.asarray(backward @ possible)), step + 1
        if np.array_equal(possible, landmark):
            steps = step + (steps - step) % (step - landmark_step)
        if step.bit_count() == 1:
            landmark, landmark_step = possible, step
    if step == steps:
        return possible
    return Squares(chain.matrix, "The possible states", pattern=True).advance(possible, steps - step)
