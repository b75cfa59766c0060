"""Expected rewards, where r(i) is earned for each step spent in state i.

With a discount rate ρ a step, g = 1 / (1 + ρ). Counting at the start of each step, n steps earn
v = (1 + gP + ... + (gP)ⁿ⁻¹) r. Counting at the end earns gP v, and the half-cycle correction takes the
mean of the two. Until absorption, only transient states earn, and v = (I - gQ)⁻¹ r.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import (
    Algebra,
    FloatAlgebra,
    Numbers,
    by_state,
    evaluate,
    in_fractions,
)
from lilyhop.engine.chain.exact.hitting import from_start
from lilyhop.engine.chain.exact.powers import Squares, steps_before_squaring
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.exact.values import Values, to_float
from lilyhop.engine.errors import InputError, NoAnswer

Counting = Literal["start", "end", "half"]
Rewards = Mapping[int, Fraction]  # by state; 0 where missing

_WEIGHT_OF_END = {"start": Fraction(0), "end": Fraction(1), "half": Fraction(1, 2)}
_MOST_EXACT_STEPS = 200


@dataclass(frozen=True)
class Accounting:
    discount: Fraction = Fraction(0)  # the rate for one step, such as 3/100
    counting: Counting = "start"

    def __post_init__(self) -> None:
        if self.discount < 0:
            raise InputError("The discount rate cannot be negative.")

    @property
    def keep(self) -> Fraction:
        return 1 / (1 + Fraction(self.discount))


@dataclass(frozen=True, eq=False)
class RewardTotal:
    by_state: Values  # for a walker that starts in each state
    from_start: Values


def average_reward(chain: Chain, long_run: Values, rewards: Rewards) -> Values:
    """The reward per step in the long run, as a single value."""
    earned = by_state(chain, rewards)
    return evaluate(chain, lambda it: (it.array(long_run) * it.array(earned)).sum(keepdims=True))


def reward_over_steps(chain: Chain, rewards: Rewards, steps: int, accounting: Accounting) -> RewardTotal:
    earned = by_state(chain, rewards)

    def formula(algebra: Algebra) -> Numbers:
        each_step, total = algebra.array(earned), algebra.array(earned) * 0
        for _ in range(steps):
            total = each_step + algebra.number(accounting.keep) * algebra.move(total)
        return _counted(algebra, total, accounting)

    totals = in_fractions(chain, formula) if steps <= _MOST_EXACT_STEPS else None
    if totals is None:
        floats, scale = FloatAlgebra(chain.matrix), np.abs(earned.floats).max() or 1.0
        # Scaled to 1, so that only the last product can overflow.
        total = _float_total(chain, earned.floats / scale, steps, math.log1p(to_float(accounting.discount)))
        with np.errstate(over="ignore"):
            totals = floats.values(_counted(floats, total, accounting) * scale)
    return RewardTotal(totals, from_start(chain, totals))


def reward_until_absorbed(
    chain: Chain, structure: Structure, rewards: Rewards, accounting: Accounting
) -> RewardTotal:
    """The total before a closed class is entered."""
    if structure.recurrent.all():
        raise NoAnswer("There is no total until absorption, since no state is transient.")
    return _total_within(chain, ~structure.recurrent, rewards, accounting)


def reward_for_ever(chain: Chain, rewards: Rewards, accounting: Accounting) -> RewardTotal:
    if not accounting.discount:
        raise NoAnswer("A total over all time needs a discount rate above 0.")
    return _total_within(chain, np.ones(chain.size, dtype=np.bool_), rewards, accounting)


def _total_within(chain: Chain, inside: Bools, rewards: Rewards, accounting: Accounting) -> RewardTotal:
    earned = by_state(chain, rewards)
    totals = evaluate(
        chain, lambda it: _counted(it, it.solve(inside, it.array(earned), keep=accounting.keep), accounting)
    )
    return RewardTotal(totals, from_start(chain, totals))


def _counted(algebra: Algebra, at_start: Numbers, accounting: Accounting) -> Numbers:
    if not (late := _WEIGHT_OF_END[accounting.counting]):
        return at_start
    at_end = algebra.number(accounting.keep * late) * algebra.move(at_start)
    return np.asarray(at_end + algebra.number(1 - late) * at_start)


def _float_total(chain: Chain, earned: Floats, steps: int, decay: float) -> Floats:
    """The sum of exp(-decay · t) Pᵗ r over t < steps."""
    total, done = np.zeros(chain.size), min(steps, steps_before_squaring(chain, steps))
    for step in range(done):
        if step % 32 == 31:
            # All later terms lie between this one's least and greatest entries.
            left = math.expm1(-decay * (steps - step)) / math.expm1(-decay) if decay else steps - step
            left *= math.exp(-decay * step)
            if np.ptp(earned) * left <= 1e-12 * np.abs(final := total + left * earned).max():
                return np.asarray(final)
        total += math.exp(-decay * step) * earned
        earned = np.asarray(chain.matrix @ earned)
    if done == steps:
        return total
    squares, rest = Squares(chain.matrix, "The total over so many steps"), np.zeros(chain.size)
    # `earned` covers 1, 2, 4, ... steps, and joins the rest at each binary digit of the steps left.
    for doublings in range((steps - done).bit_length()):
        power, discount = squares[doublings], math.exp(-decay * 2**doublings)
        if (steps - done) >> doublings & 1:
            rest = earned + discount * (power @ rest)
        earned = earned + discount * (power @ earned)
    return total + math.exp(-decay * done) * rest
