"""Stationary distributions, and the long-run shares from a start.

Pin one state r in each closed class. The expected visits to the others between two visits to r are
x = P(r, ·)(I - Q)⁻¹, and π is (1, x) scaled to sum to 1. The long-run share of a state is its π times
the chance of ending in its class.
"""

import numpy as np

from lilyhop.engine.arrays import Bools
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import Algebra, Numbers, by_state, evaluate, in_fractions
from lilyhop.engine.chain.exact.graph import marked, reached_from
from lilyhop.engine.chain.exact.linear.system import System
from lilyhop.engine.chain.exact.linear.wide import Wide
from lilyhop.engine.chain.exact.reversible import Reversibility
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.exact.values import Values


def stationary_shares(chain: Chain, structure: Structure, balance: Reversibility) -> Values:
    """Each state's share within its own closed class, and 0 if it is transient."""
    if balance.stationary is not None:
        return balance.stationary
    pins = _likely_modes(chain, structure)
    others = structure.recurrent & ~pins

    def formula(algebra: Algebra) -> Numbers:
        visits = algebra.ones_at(pins)
        visits = visits + algebra.solve(others, algebra.move(visits, left=True), left=True)
        return np.asarray(visits / (_class_totals(structure, visits) + algebra.ones_at(~structure.recurrent)))

    if (exact := in_fractions(chain, formula)) is not None:
        return exact
    # The visits can overflow where the shares do not, so they stay wide until they are scaled.
    entering = chain.matrix.T @ pins.astype(np.float64)
    solved = System(chain.matrix, others).solve(entering[others, None], left=True)
    visits = Wide.of(pins.astype(np.float64))
    visits.mantissa[others], visits.exponent[others] = solved.mantissa[:, 0], solved.exponent[:, 0]
    return Values(visits.shares(structure.class_of)).positive_at(structure.recurrent)


def long_run_shares(chain: Chain, structure: Structure, stationary: Values) -> Values:
    """The limit of the time average from the chain's start."""
    if len(structure.closed_classes) == 1:
        return stationary
    start = by_state(chain, chain.start)
    reached = reached_from(chain.matrix, start.floats > 0)

    def formula(algebra: Algebra) -> Numbers:
        shares, starting = algebra.array(stationary), algebra.array(start)
        visits = algebra.solve(reached & ~structure.recurrent, starting, left=True)
        arriving = np.where(structure.recurrent, starting + algebra.move(visits, left=True), 0)
        return np.asarray(shares * _class_totals(structure, arriving))

    return evaluate(chain, formula, most=1).positive_at(reached & structure.recurrent)


def _class_totals(structure: Structure, values: Numbers) -> Numbers:
    """For each state, the total over its class."""
    totals = np.zeros(structure.count, dtype=values.dtype)
    np.add.at(totals, structure.class_of, values)
    return totals[structure.class_of]


def _likely_modes(chain: Chain, structure: Structure) -> Bools:
    """A much visited state of each closed class. Any would do, but these keep the numbers in range."""
    shares, backward = structure.recurrent.astype(np.float64), chain.matrix.T
    for _ in range(8):
        shares += np.asarray(backward @ shares)
    return marked(chain.size, structure.largest_in_closed_classes(shares))
