"""Whether detailed balance, π(i) P(i, j) = π(j) P(j, i), holds in every closed class.

If it does, π(j) / π(i) = P(i, j) / P(j, i) along each arrow of a spanning tree, which gives π without
solving anything. So weights are carried down a tree and then tried on every arrow.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.chain.chain import Chain, ExactRow
from lilyhop.engine.chain.exact.graph import depths, only_rows, reversed_arrows, search_forest, sources_of
from lilyhop.engine.chain.exact.linear.wide import Wide
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.exact.values import Values

# The relative difference within which two flows of floats count as equal.
BALANCE_TOLERANCE = 1e-9
# Balance as close as this is off by rounding alone, so the weights serve as the stationary distribution.
_ROUNDING = 1e-12
_MOST_BITS = 120_000


@dataclass(frozen=True, eq=False)
class Reversibility:
    holds: bool
    stationary: Values | None = None


def reversibility(chain: Chain, structure: Structure) -> Reversibility:
    forth = only_rows(chain.matrix, structure.recurrent)
    back = reversed_arrows(forth)
    if not (np.array_equal(forth.indptr, back.indptr) and np.array_equal(forth.indices, back.indices)):
        return Reversibility(False)
    parents = search_forest(forth, structure.first_states[structure.closed])
    parents = np.where(parents < 0, np.arange(chain.size), parents)
    if chain.exact is not None and (found := _in_fractions(chain.exact, structure, parents)):
        return found

    sources, targets = sources_of(forth), forth.indices.astype(np.int64)
    tree = np.flatnonzero(parents[targets] == sources)
    weights = Wide.of(structure.recurrent.astype(np.float64))
    ratios = Wide.of(forth.data[tree]) / Wide.of(back.data[tree])
    weights.mantissa[targets[tree]], weights.exponent[targets[tree]] = ratios.mantissa, ratios.exponent
    while not np.array_equal(parents, grandparents := parents[parents]):
        weights, parents = weights * weights[parents], grandparents

    worst = 0.0
    # In slices, to bound the memory and to give up early.
    for start in range(0, forth.nnz, 2**16):
        part = slice(start, start + 2**16)
        flow = weights[sources[part]] * Wide.of(forth.data[part])
        counterflow = weights[targets[part]] * Wide.of(back.data[part])
        worst = max(worst, np.abs((flow / counterflow).floats() - 1).max())
        if worst > BALANCE_TOLERANCE:
            return Reversibility(False)
    return Reversibility(True, Values(weights.shares(structure.class_of)) if worst <= _ROUNDING else None)


def _in_fractions(rows: Sequence[ExactRow], structure: Structure, parents: Ints) -> Reversibility | None:
    from flint import fmpq

    def chance(source: int, target: int) -> fmpq:
        return fmpq(*rows[source][target].as_integer_ratio())

    recurrent = [int(state) for state in np.argsort(depths(parents)) if structure.recurrent[state]]
    weights = [fmpq(1)] * len(rows)
    totals = [fmpq(0)] * structure.count
    for state in recurrent:
        if (parent := int(parents[state])) != state:
            weights[state] = weights[parent] * chance(parent, state) / chance(state, parent)
        totals[structure.class_of[state]] += weights[state]
        if totals[structure.class_of[state]].height_bits() > _MOST_BITS:
            return None
    for state in recurrent:
        for to in rows[state]:
            if to < state and weights[state] * chance(state, to) != weights[to] * chance(to, state):
                return Reversibility(False)
    shares = [Fraction(0)] * len(rows)
    for state in recurrent:
        share = weights[state] / totals[structure.class_of[state]]
        shares[state] = Fraction(int(share.numerator), int(share.denominator))
    return Reversibility(True, Values.of(shares))
