"""Detailed balance, pair by pair: the stationary flow π(i) P(i, j) against the flow back."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.graph import only_rows, reversed_arrows, sources_of
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.exact.reversible import BALANCE_TOLERANCE
from lilyhop.engine.chain.exact.values import SMALLEST, Values

MOST_PAIRS = 50_000
_MOST_BITS = 1000


@dataclass(frozen=True, eq=False)
class Flows:
    """Pairs of recurrent states joined by an arrow, the largest imbalance first, and at most MOST_PAIRS."""

    first: Ints
    second: Ints
    forth: Values  # from first to second
    back: Values
    broken: Bools
    pair_count: int
    broken_count: int


def balance_flows(chain: Chain, overview: Overview) -> Flows:
    moves = only_rows(chain.matrix, overview.structure.recurrent)
    # One complex matrix holds both directions of each pair in one place.
    pairs = csr_array(moves + reversed_arrows(moves).astype(np.complex128) * 1j)
    upper = sources_of(pairs) < pairs.indices
    first, second = sources_of(pairs)[upper], pairs.indices[upper].astype(np.int64)
    forth, back = (
        _flows(chain, overview, sources, targets, Values(chances))
        for sources, targets, chances in (
            (first, second, pairs.data[upper].real),
            (second, first, pairs.data[upper].imag),
        )
    )
    gap = np.abs(forth.floats - back.floats)
    if forth.exact is not None and back.exact is not None:
        broken = np.array(
            [one != other for one, other in zip(forth.exact, back.exact, strict=True)], np.bool_
        )
    else:
        smaller = np.minimum(forth.floats, back.floats)
        broken = ((gap > BALANCE_TOLERANCE * smaller + SMALLEST) | (smaller == 0)) & (not overview.reversible)
    shown = np.lexsort((-gap * broken, ~broken))[:MOST_PAIRS]
    return Flows(
        first[shown],
        second[shown],
        forth.take(shown),
        back.take(shown),
        broken[shown],
        len(gap),
        int(broken.sum()),
    )


def _flows(chain: Chain, overview: Overview, sources: Ints, targets: Ints, chances: Values) -> Values:
    rows, shares = chain.exact, overview.stationary_exact
    if rows and shares and max(share.denominator for share in shares).bit_length() <= _MOST_BITS:
        arrows = zip(sources.tolist(), targets.tolist(), strict=True)
        return Values.of(shares[source] * rows[source].get(target, 0) for source, target in arrows)
    return Values(overview.stationary[sources] * chances.floats).positive_at(chances.floats > 0)
