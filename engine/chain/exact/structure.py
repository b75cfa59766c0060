"""Communicating classes and their periods.

The classes are the strongly connected components of the arrows, and a class is closed if no arrow
leaves it. With d the depth in a search from its first state, a class's period is the greatest common
divisor of d(i) + 1 - d(j) over its arrows i -> j, and each step adds 1 to the phase d mod period.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.chain.chain import Matrix
from lilyhop.engine.chain.exact.graph import depths, only_arrows, search_forest, sources_of


@dataclass(frozen=True, eq=False)
class Structure:
    """Classes are numbered in the order of their first states."""

    class_of: Ints  # by state
    phase: Ints  # by state
    closed: Bools  # by class
    period: Ints  # by class; 0 for a lone state that cannot be returned to

    @property
    def count(self) -> int:
        return len(self.closed)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.class_of)

    @cached_property
    def closed_classes(self) -> Ints:
        return np.flatnonzero(self.closed)

    @cached_property
    def recurrent(self) -> Bools:
        return self.closed[self.class_of]

    @cached_property
    def absorbing(self) -> Bools:
        return self.recurrent & (self.sizes[self.class_of] < 2)

    @cached_property
    def first_states(self) -> Ints:
        return self._by_class[self._class_starts]

    @property
    def converges(self) -> bool:
        """Whether the distribution after n steps has the same limit from every start."""
        return len(self.closed_classes) == 1 and bool(self.period[self.closed_classes[0]] == 1)

    @property
    def ergodic(self) -> bool:
        return self.count == 1 and self.converges

    @property
    def is_absorbing_chain(self) -> bool:
        """Whether some states are transient and every walk ends in an absorbing state."""
        return not self.recurrent.all() and bool((self.absorbing == self.recurrent).all())

    def members(self, number: int) -> Ints:
        start = self._class_starts[number]
        return self._by_class[start : start + self.sizes[number]]

    def kind(self, number: int) -> str:
        if not self.closed[number]:
            return "transient"
        return "absorbing" if self.sizes[number] == 1 else "recurrent"

    def class_totals(self, values: Floats) -> Floats:
        return np.bincount(self.class_of, values, self.count).astype(np.float64, copy=False)

    def largest_in_closed_classes(self, values: Floats) -> Ints:
        """The state with the largest value in each closed class."""
        return np.lexsort((-values, self.class_of))[self._class_starts[self.closed]]

    @cached_property
    def _by_class(self) -> Ints:
        return np.argsort(self.class_of, kind="stable")

    @cached_property
    def _class_starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes


def classify(matrix: Matrix) -> Structure:
    count, labels = connected_components(matrix, connection="strong")
    firsts, class_of = np.unique(np.unique(labels, return_index=True)[1][labels], return_inverse=True)
    closed = np.ones(count, dtype=np.bool_)
    if count > 1:
        from_class = class_of[sources_of(matrix)]
        stays = from_class == class_of[matrix.indices]
        closed[from_class[~stays]] = False
        matrix = only_arrows(matrix, stays)
    if matrix.diagonal()[firsts].all():
        return Structure(class_of, np.zeros_like(class_of), closed, np.ones(count, dtype=np.int64))
    depth = depths(search_forest(matrix, firsts))
    sources = sources_of(matrix)
    period = np.zeros(count, dtype=np.int64)
    np.gcd.at(period, class_of[sources], depth[sources] + 1 - depth[matrix.indices])
    return Structure(class_of, depth % np.maximum(period, 1)[class_of], closed, period)
