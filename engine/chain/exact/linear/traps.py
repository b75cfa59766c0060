"""Large chains in which some groups of states hold a walk too long for iteration to weigh them.

One state of each such trap is pinned. Iteration then finds where walks go from pin to pin, and the small
chain among the pins is eliminated. Nothing is subtracted on the way, so weak links keep their digits.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.graph import only_arrows, sources_of
from lilyhop.engine.chain.exact.linear.dense import DenseFactors
from lilyhop.engine.chain.exact.linear.iterative import MOST_MOVES, is_well_conditioned, iterate, rough_visits
from lilyhop.engine.chain.exact.values import SMALLEST

# Walks are cut off after about _PATIENCE moves. In a trap, some state has by then had over _TRAPPED.
_PATIENCE, _TRAPPED = 10 * MOST_MOVES, MOST_MOVES / 5
# An arrow this much less likely than the best of its row may be all that joins two traps.
_WEAK = 1e-3
# Each pin costs one more solution by iteration.
_MOST_PINS, _MOST_PINS_BY_ARROWS = 200, 1e8


class PinnedSystem:
    def __init__(self, moves: Matrix, leak: Floats, pins: Bools) -> None:
        self._pins, rest = pins, ~pins
        from_rest, from_pins = moves[rest], moves[pins]
        self._moves, self._out = from_rest[:, rest], from_pins[:, rest]
        exits = np.column_stack([from_rest[:, pins].toarray(), leak[rest]])
        self._leak = exits.sum(axis=1)
        is_sound = is_well_conditioned(self._moves, self._leak)
        #: The chance that a walk meets each pin first, and last that it leaves the set before any.
        self._ends = iterate(self._moves, self._leak, exits, left=False) if is_sound else None
        if self._ends is not None:
            onward = self._out @ self._ends + np.column_stack([from_pins[:, pins].toarray(), leak[pins]])
            self._among_pins = DenseFactors(onward[:, :-1], onward[:, -1], SMALLEST * MOST_MOVES)

    def solve(self, columns: Floats, left: bool) -> Floats | None:
        if self._ends is None:
            return None
        pins, rest, meets = self._pins, ~self._pins, self._ends[:, :-1]
        if left:
            at_pins = self._among_pins.solve(columns[pins] + meets.T @ columns[rest], left)
            if at_pins is None:
                return None
            elsewhere = iterate(self._moves, self._leak, columns[rest] + self._out.T @ at_pins, left)
        else:
            before = iterate(self._moves, self._leak, columns[rest], left)
            if before is None:
                return None
            at_pins = self._among_pins.solve(columns[pins] + self._out @ before, left)
            elsewhere = None if at_pins is None else before + meets @ at_pins
        if elsewhere is None:
            return None
        solution = np.empty_like(columns)
        solution[pins], solution[rest] = at_pins, elsewhere
        return solution


def trap_pins(moves: Matrix, leak: Floats) -> Bools | None:
    """The most visited state of each trap. None if no trap is found, or too many to afford."""
    size, sources = len(leak), sources_of(moves)
    is_strong = moves.data > _WEAK * moves.max(axis=1).toarray()[sources]
    groups = connected_components(only_arrows(moves, is_strong), connection="strong")[1]
    pins = np.zeros(size, dtype=np.bool_)
    while pins.sum() <= min(_MOST_PINS, _MOST_PINS_BY_ARROWS / max(moves.nnz, 1)):
        rest = np.flatnonzero(~pins)
        visits = rough_visits(moves[rest][:, rest], (leak + moves @ pins.astype(np.float64))[rest], _PATIENCE)
        trapped = rest[np.argsort(-visits)[: np.count_nonzero(visits > _TRAPPED)]]
        if not len(trapped):
            return pins if pins.any() else None
        # A state that a weak arrow has cut off from its trap can wait for a later round.
        firsts = trapped[np.sort(np.unique(groups[trapped], return_index=True)[1])]
        is_large = np.bincount(groups)[groups[firsts]] > 1
        pins[[trapped[0], *firsts[is_large]]] = True
    return None
