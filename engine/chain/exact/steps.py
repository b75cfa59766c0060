"""The distribution after n steps, μ Pⁿ, and the matrix Pⁿ.

Few steps are taken one by one, and many by repeated squaring. A chain too large to square is stepped
until it has settled: each closed class then holds its stationary shares within each phase, and further
steps only pass the phases' totals round the cycle.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import by_state, in_fractions
from lilyhop.engine.chain.exact.powers import Squares, affordable_products
from lilyhop.engine.chain.exact.reversible import reversibility
from lilyhop.engine.chain.exact.stationary import stationary_shares
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.chain.exact.values import SMALLEST, Values
from lilyhop.engine.errors import NoAnswer

MOST_POWER_STATES = 2000
# In units of one arrow followed once, about a nanosecond.
MOST_STEP_WORK = 10**10
_SQUARING_WORK = 1 / 20
_STEPS_BETWEEN_CHECKS = 32

Limit = Callable[[], tuple[Structure, Floats]]


def step_work(chain: Chain) -> int:
    return int(chain.matrix.nnz) + 3 * chain.size + 10_000


class Stepper:
    """Moves the start distribution forward one step at a time, and jumps once it has settled."""

    def __init__(self, chain: Chain, limit: Limit, negligible: float) -> None:
        """`limit` gives the structure and the stationary shares. Differences up to `negligible` are ignored."""
        self._backward, self._limit, self._negligible = chain.matrix.T, limit, negligible
        self.shares, self.step = chain.start_shares, 0
        self._settled = False

    def advance_to(self, step: int, most_steps: int) -> bool:
        """Whether it got there."""
        stop = min(step, self.step + most_steps)
        while self.step < stop and not self._settled:
            self.shares = self._backward @ self.shares
            self.step += 1
            if self.step % _STEPS_BETWEEN_CHECKS == 0:
                self.shares /= self.shares.sum()
                self.shares[self.shares < SMALLEST] = 0.0
                if step - self.step > 8 * _STEPS_BETWEEN_CHECKS or step > stop:
                    cycle = self._cycled(0)
                    self._settled = bool(
                        (np.abs(self.shares - cycle) <= 1e-10 * cycle + self._negligible).all()
                    )
        if self._settled:
            self.shares, self.step = self._cycled(step - self.step), step
        return self.step == step

    def _cycled(self, steps: int) -> Floats:
        structure, stationary = self._limit()
        periods = np.maximum(structure.period, 1)
        period, first_slot = periods[structure.class_of], (np.cumsum(periods) - periods)[structure.class_of]
        totals = np.bincount(first_slot + structure.phase, self.shares)
        return np.asarray(stationary * period * totals[first_slot + (structure.phase - steps) % period])


def distribution_after(chain: Chain, steps: int) -> Values:
    start = by_state(chain, chain.start)
    if (exact := in_fractions(chain, lambda it: it.power(it.array(start), steps, left=True))) is not None:
        return exact
    return Values(_float_distribution(chain, steps))


def matrix_power(chain: Chain, steps: int) -> Values:
    if chain.size > MOST_POWER_STATES:
        raise NoAnswer(f"The matrix after n steps is worked out for up to {MOST_POWER_STATES:,} states.")
    units = np.identity(chain.size, dtype=np.bool_)
    if (exact := in_fractions(chain, lambda it: it.power(it.ones_at(units), steps))) is not None:
        return exact
    return Values(Squares(chain.matrix, "The matrix after so many steps").advance(units * 1.0, steps))


def _float_distribution(chain: Chain, steps: int) -> Floats:
    @cache
    def limit() -> tuple[Structure, Floats]:
        structure, floats = classify(chain.matrix), Chain(chain.names, chain.matrix)
        return structure, stationary_shares(floats, structure, reversibility(floats, structure)).floats

    subject = f"The distribution after {steps:,} steps"
    work = float(MOST_STEP_WORK)
    if affordable_products(chain.size) >= steps.bit_length():
        work = min(work, chain.size**3 * _SQUARING_WORK * steps.bit_length())
    stepper = Stepper(chain, limit, negligible=1e-305)
    if stepper.advance_to(steps, int(work / step_work(chain))):
        return np.minimum(stepper.shares, 1.0)
    return Squares(chain.matrix, subject).advance(stepper.shares, steps - stepper.step)
