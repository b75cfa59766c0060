"""The chance of ever reaching a set of states, and how long that takes.

The arrows alone tell which states never reach the set and which are sure to. For the rest,
h = P h with h = 1 on the sure states. Where the set is sure to be hit, the mean time is t = 1 + P t
with t = 0 on the set; elsewhere it is infinite.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Bools
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import Algebra, Numbers, by_state, evaluate
from lilyhop.engine.chain.exact.graph import marked, only_rows, reached_from, reversed_arrows
from lilyhop.engine.chain.exact.values import HUGE, SMALLEST, Values

_JUST_UNDER_ONE = 1 - 2.0**-53


@dataclass(frozen=True, eq=False)
class Hitting:
    """By state, and then as single values from the chain's start."""

    probability: Values
    time: Values
    probability_from_start: Values
    time_from_start: Values


def hitting(chain: Chain, targets: Sequence[int]) -> Hitting:
    probability, time = hitting_probabilities(chain, targets), hitting_times(chain, targets)
    return Hitting(probability, time, from_start(chain, probability), from_start(chain, time))


def hitting_probabilities(chain: Chain, targets: Sequence[int]) -> Values:
    possible, sure = _prospects(chain, marked(chain.size, list(targets)))
    unsure = possible & ~sure

    def formula(algebra: Algebra) -> Numbers:
        certain = algebra.ones_at(sure)
        return np.asarray(certain + algebra.solve(unsure, algebra.move(certain)))

    chances = evaluate(chain, formula).positive_at(possible)
    return Values(np.where(sure, 1.0, np.minimum(chances.floats, _JUST_UNDER_ONE)), chances.exact)


def hitting_times(chain: Chain, targets: Sequence[int]) -> Values:
    goal = marked(chain.size, list(targets))
    sure = _prospects(chain, goal)[1]
    return evaluate(chain, lambda it: it.solve(sure & ~goal, it.ones_at(sure))).infinite_at(~sure)


def return_times(stationary: Values) -> Values:
    """The mean time to return to each state: 1 / π by Kac's formula, and infinite if it is transient."""
    if stationary.exact is not None:
        times = Values.of(1 / share if share else share for share in stationary.exact)
    else:
        shares = stationary.floats
        times = Values(np.where(shares < SMALLEST, HUGE, 1 / np.maximum(shares, SMALLEST)))
    return times.infinite_at(stationary.floats == 0)


def from_start(chain: Chain, values: Values) -> Values:
    """The average of a value by state over the chain's start, as a single value."""
    start = by_state(chain, chain.start)
    used = start.floats > 0
    sizes = np.where(used, np.abs(values.floats), 0.0)
    if sizes.max() == np.inf or (values.exact is None and sizes.max() == HUGE):
        return values.take([int(sizes.argmax())])
    mean = evaluate(chain, lambda it: (it.array(start)[used] * it.array(values)[used]).sum(keepdims=True))
    return mean.positive_at(np.array([sizes.any() and values.floats[used].min() >= 0]))


def _prospects(chain: Chain, goal: Bools) -> tuple[Bools, Bools]:
    """The states that can reach the goal, and those that are sure to."""
    backward = reversed_arrows(only_rows(chain.matrix, ~goal))
    possible = reached_from(backward, goal)
    return possible, ~reached_from(backward, ~possible)
