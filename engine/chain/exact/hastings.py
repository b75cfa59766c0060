"""The Metropolis-Hastings chain for target weights w, with a chain q as the proposal.

A proposed move i -> j is accepted with probability min(1, w(j) q(j, i) / (w(i) q(i, j))), and otherwise
the walker stays. A move out of a state of weight 0 is always accepted.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array, diags_array

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Chain, ExactRow, Matrix
from lilyhop.engine.chain.exact.graph import reversed_arrows, sources_of
from lilyhop.engine.chain.exact.linear.wide import Wide
from lilyhop.engine.chain.exact.structure import classify
from lilyhop.engine.chain.exact.values import TINY, Values
from lilyhop.engine.errors import InputError


@dataclass(frozen=True, eq=False)
class Hastings:
    chain: Chain
    proposal: Matrix
    acceptance: Values  # one for each stored entry of the proposal
    message: str | None  # why the walker cannot reach the target distribution, if it cannot

    def accepts(self, source: int, target: int) -> float | Fraction:
        """The acceptance probability of one of the proposal's arrows."""
        first, last = self.proposal.indptr[source : source + 2]
        entry = int(first) + self.proposal.indices[first:last].tolist().index(target)
        exact = self.acceptance.exact
        return float(self.acceptance.floats[entry]) if exact is None else exact[entry]


def metropolis_hastings(proposal: Chain, weights: Sequence[Fraction]) -> Hastings:
    signs = np.array([(weight.numerator > 0) - (weight.numerator < 0) for weight in weights])
    if (signs < 0).any():
        raise InputError(f'The target weight of "{proposal.names[signs.argmin()]}" is negative.')
    wanted = signs > 0
    if not wanted.any():
        raise InputError("At least one target weight must be above 0.")
    if proposal.exact is None:
        matrix, acceptance = _in_floats(proposal.matrix, weights, wanted)
        chain = Chain(proposal.names, matrix, start=proposal.start)
    else:
        rows, acceptance = _in_fractions(proposal.exact, weights)
        chain = replace(Chain.from_rows(proposal.names, rows), start=proposal.start)
    return Hastings(chain, proposal.matrix, acceptance, _fault(proposal, chain, wanted, acceptance.floats))


def _in_fractions(proposal: Sequence[ExactRow], weights: Sequence[Fraction]) -> tuple[list[ExactRow], Values]:
    rows, acceptance = [], []
    for state, offers in enumerate(proposal):
        row = {}
        for to, offer in sorted(offers.items()):
            forth, back = weights[state] * offer, weights[to] * proposal[to].get(state, 0)
            acceptance.append(Fraction(1) if back >= forth else back / forth)
            if to != state:
                row[to] = offer * acceptance[-1]
        rows.append(row | {state: 1 - sum(row.values(), Fraction(0))})
    return rows, Values.of(acceptance)


def _in_floats(proposal: Matrix, weights: Sequence[Fraction], wanted: Bools) -> tuple[Matrix, Values]:
    sources, targets = sources_of(proposal), proposal.indices.astype(np.int64)
    wide = _widen(weights)
    forth = wide[sources] * Wide.of(proposal.data)
    back = wide[targets] * Wide.of(np.asarray(reversed_arrows(proposal)[sources, targets]))
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = (back / forth).floats()
    # A ratio of 1 must not round down, since the slightest loop would change the period.
    acceptance = np.where(~wanted[sources] | (ratio > 1 - 1e-15), 1.0, ratio)
    moves: Floats = np.where(acceptance > 0, np.maximum(proposal.data * acceptance, TINY), 0.0)
    rejected = np.bincount(sources, proposal.data * (1 - acceptance)).astype(np.float64)
    matrix = csr_array(
        csr_array((moves, proposal.indices, proposal.indptr), proposal.shape) + diags_array(rejected)
    )
    matrix.eliminate_zeros()
    matrix.sort_indices()
    return matrix, Values(acceptance)


def _widen(weights: Sequence[Fraction]) -> Wide:
    mantissas, exponents = [], []
    for weight in weights:
        above, below = weight.as_integer_ratio()
        exponents.append(shift := above.bit_length() - below.bit_length())
        mantissas.append(above / (below << shift) if shift > 0 else (above << -shift) / below)
    return Wide(np.array(mantissas), np.array(exponents))


def _fault(proposal: Chain, chain: Chain, wanted: Bools, acceptance: Floats) -> str | None:
    structure, names = classify(chain.matrix), chain.names
    if len(structure.closed_classes) == 1:
        return None
    first = int(wanted.argmax())
    apart = wanted & (structure.class_of != structure.class_of[first])
    if not apart.any():
        stuck = names[(structure.recurrent & ~wanted).argmax()]
        return f"From {stuck} the proposal never leads to a state with a weight above 0."
    sources, targets = sources_of(proposal.matrix), proposal.matrix.indices
    cut = (acceptance == 0) & (structure.class_of[sources] != structure.class_of[targets])
    if (one_way := cut & wanted[targets]).any():
        source, target = names[sources[one_way.argmax()]], names[targets[one_way.argmax()]]
        cause = (
            f"One-way arrows cut the chain apart: {source} → {target} is never accepted, having no way back"
        )
    elif cut.any():
        cause = f"Weights of 0 cut the chain apart: no move into {names[targets[cut.argmax()]]} is accepted"
    else:
        cause = "The proposal falls into separate parts"
    return (
        f"{cause}. A walker cannot get from {names[first]} to {names[apart.argmax()]}, "
        "so its visits will not match the weights."
    )
