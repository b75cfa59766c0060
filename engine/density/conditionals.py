"""Each variable's conditional distribution, tabulated by its quantiles on the lines of a sweep."""

from typing import NamedTuple

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.density import lines
from lilyhop.engine.density.sweep import Sweep

_TAIL = 0.02 * 0.75 ** np.arange(48, 0, -1)
#: The probabilities at which quantiles are kept: even in the middle, and ever closer in the tails.
SHARES = np.concatenate([_TAIL, np.linspace(0.02, 0.98, 161), 1 - _TAIL[::-1]])


class Conditional(NamedTuple):
    """Between two lines, quantiles are interpolated, which follows a thin ridge where densities would not."""

    places: Floats  # of the variable that is held fixed, ascending. There are at least two.
    quantiles: Floats  # shaped (place, share)

    def at(self, given: Floats, shares: Floats) -> Floats:
        """The quantile at each share, given the other variable's value beside it."""
        line, across = _position(given, self.places)
        knot, along = _position(shares, SHARES)
        table = self.quantiles
        first, second = (table[k, knot] * (1 - along) + table[k, knot + 1] * along for k in (line, line + 1))
        values: Floats = first * (1 - across) + second * across
        return values


def _position(values: Floats, knots: Floats) -> tuple[Ints, Floats]:
    exact = np.interp(values, knots, np.arange(len(knots)))
    whole = np.minimum(exact.astype(int), len(knots) - 2)
    return whole, exact - whole


def inner_conditional(sweep: Sweep) -> Conditional:
    """The conditional of the sweep's inner variable. For a target with one variable, its distribution."""
    table = sweep.summaries[:, lines.FIRST_QUANTILE :][:, : len(SHARES)]
    if not table.size:
        return Conditional(np.array([-1.0, 1.0]), np.tile(sweep.quantiles(SHARES), (2, 1)))
    resolved = np.flatnonzero(sweep.heights > 1e-100)
    return Conditional(sweep.nodes[resolved], table[resolved])
