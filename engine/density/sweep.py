"""The integral over the whole support, as an adaptive outer integral of adaptive inner ones.

One sweep gives the marginal of its outer variable, and the conditional of the other on each line.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.density import lines, panels
from lilyhop.engine.density.expression import FLOOR, WALL
from lilyhop.engine.formula.program import Program
from lilyhop.engine.run.wanted import stop_if_unwanted

#: With more of its mass than this at the extremes, an integral is taken to diverge.
DIVERGENT_SHARE = 0.08

_NONE = np.empty(0)
_SIMPSON_LESS_TRAPEZOID = np.array([1, -0.5, 1])
# When the nodes run out, as on endless ripples, a few panels are still halved in each of a few more rounds.
# Otherwise a long panel in a tail keeps far more than its mass, and the view and the chains go there.
_LAST_ROUNDS, _LAST_PANELS = 40, 8
# Some ten milliseconds of work.
_COST_BETWEEN_STOPS = 5e7


@dataclass(frozen=True, eq=False)
class Axis:
    """Where to begin looking along one variable."""

    nodes: Floats
    far: float  # mass beyond this, or in panels narrower than `fine`, is a sign of divergence
    fine: float
    centre: float = 0.0
    scale: float = math.inf  # if finite, the mean and variance are resolved too
    bin_edges: Floats | None = None


@dataclass(frozen=True, eq=False)
class Sweep:
    outer: int
    axis: Axis
    summaries: Floats  # one row for each line, in ascending order of place
    is_blurred: Bools | bool = False  # the lines on which rounding swamps the formula
    ran_out: bool = False  # of nodes

    @cached_property
    def nodes(self) -> Floats:
        return self.summaries[:, lines.PLACE].copy()

    @cached_property
    def heights(self) -> Floats:
        return _heights(self.summaries[:, lines.LOG_MASS])

    @cached_property
    def _cumulative(self) -> tuple[Floats, float]:
        below = np.empty_like(self.nodes)
        return below, panels.accumulate(self.nodes, self.heights, len(below), below)

    @property
    def is_empty(self) -> bool:
        return bool(self.summaries[:, lines.TOP].max() <= WALL)

    @property
    def log_total(self) -> float:
        return float(self.summaries[:, lines.LOG_MASS].max()) + math.log(self._cumulative[1])

    @property
    def densities(self) -> Floats:
        """The normalised marginal at the nodes."""
        return self.heights / self._cumulative[1]

    @cached_property
    def panel_weights(self) -> Floats:
        """The probability that each panel gives to each of its three nodes."""
        densities = np.lib.stride_tricks.sliding_window_view(self.densities, 3)[::2]
        weights: Floats = densities * np.diff(self.nodes[::2])[:, None] * (np.array([1, 4, 1]) / 6)
        return weights

    @cached_property
    def weights(self) -> Floats:
        weights = np.append(self.panel_weights[:, :2], 0.0)
        weights[2::2] += self.panel_weights[:, 2]
        return weights

    def average(self, column: int) -> float:
        return float(self.weights @ self.summaries[:, column])

    @property
    def extreme_share(self) -> float:
        """The share of the mass that lies endlessly far out, too close to a point, or in rounding noise."""
        below = self._cumulative[0]
        own = panels.share_at_extremes(self.nodes, below, len(below), self.axis.far, self.axis.fine)
        return max(own, self.average(lines.EXTREME), float(np.sum(self.weights * self.is_blurred)))

    @property
    def is_resolved(self) -> bool:
        """False if the nodes ran out while the trapezoid rule was still far from Simpson's."""
        roughness = float(np.abs(self.panel_weights @ _SIMPSON_LESS_TRAPEZOID).sum())
        # Ripples that were never followed are sampled as if at random, and their errors do not cancel.
        return roughness < (0.01 if self.ran_out else 0.1) and self.average(lines.UNFINISHED) < 2e-3

    @property
    def log_distances(self) -> Floats:
        distances: Floats = np.log(np.hypot(1, (self.nodes - self.axis.centre) / self.axis.scale))
        return distances

    @cached_property
    def moments(self) -> int:
        """How many of the first eight moments have died away by the ends of the range."""
        # Each row is the log of what a tenfold range of distance gives to one moment.
        terms = self.summaries[:, lines.LOG_MASS] + np.arange(2, 10)[:, None] * self.log_distances
        ends, tails = np.abs(self.nodes) > 1e9 * self.axis.far, self.log_distances > math.log(1e4)
        at_ends, unsure, in_tails = (
            terms[:, chosen].max(axis=1, initial=-math.inf)
            for chosen in (ends, self.is_blurred | ends, tails)
        )
        top = terms.max(axis=1)
        # A faint tail that never falls ruins a moment as surely as a strong one.
        lingers = (at_ends > in_tails + math.log(0.1)) & (at_ends > top - panels.NEGLIGIBLE)
        return int(np.sum((unsure < top + math.log(2e-4)) & ~lingers))

    @property
    def best_point(self) -> Floats:
        return self.crests[:, np.argmax(self.summaries[:, lines.TOP])]

    @property
    def crests(self) -> Floats:
        """The highest point of each line, as a row of x and a row of y."""
        return np.roll(self.summaries[:, [lines.PLACE, lines.TOP_AT]].T, self.outer, axis=0)

    @property
    def modes(self) -> Floats:
        """Where the marginal peaks, the highest first."""
        inner = self.heights[1:-1]
        peaks = np.flatnonzero(
            (inner > 1.001 * np.minimum(self.heights[:-2], self.heights[2:])) & (inner > 1e-12)
        )
        peaks = peaks[inner[peaks] >= np.maximum(self.heights[:-2], self.heights[2:])[peaks]]
        modes: Floats = self.nodes[1:-1][peaks[np.argsort(-inner[peaks])]]
        return modes

    def raised(self, log_factor: float) -> "Sweep":
        """The sweep of a multiple of the density."""
        summaries = self.summaries.copy()
        summaries[:, lines.LOGS] += log_factor
        return replace(self, summaries=summaries)

    def quantiles(self, shares: ArrayLike) -> Floats:
        wanted = np.asarray(shares, dtype=float)
        order = np.argsort(wanted)
        found = np.empty_like(wanted)
        panels.quantiles(self.nodes, self.heights, self._cumulative[0], len(self.nodes), wanted[order], found)
        found[order] = found.copy()
        return found

    def shares_below(self, places: Floats) -> Floats:
        found = np.empty_like(places)
        panels.shares_below(self.nodes, self.heights, self._cumulative[0], len(self.nodes), places, found)
        return found


def sweep(
    guide: Program, axes: tuple[Axis, ...], outer: int, tolerance: float, shares: Floats = _NONE
) -> Sweep:
    """Each line's summary holds its quantiles at `shares`."""
    axis = axes[outer]
    summaries = _summarise(guide, axes, outer, axis.nodes, tolerance, shares, -math.inf)
    result = Sweep(outer, axis, summaries[np.argsort(summaries[:, lines.PLACE])])
    is_fitted = math.isfinite(axis.scale)
    moments = min(2, result.moments) if is_fitted else 0
    last_rounds = _LAST_ROUNDS
    for _ in range(0 if _lines_diverge(result) else panels.MAX_HALVINGS):
        nodes, logs = result.nodes, result.summaries[:, lines.LOG_MASS].copy()
        # With no variance to draw nodes into heavy tails, their quantiles need a finer tolerance.
        marks = _marks(nodes, logs, tolerance / 10 if is_fitted and moments < 2 else tolerance)
        if moments:
            marks |= _marks(nodes, logs + moments * result.log_distances, tolerance)
        if len(nodes) + 2 * marks.sum() > panels.MAX_NODES // len(axes) ** 2:
            marks, last_rounds = _roughest(result, marks), last_rounds - 1
        places = ((nodes[:-1] + nodes[1:]) / 2)[np.repeat(marks, 2)]
        if not len(places) or last_rounds < 0:
            break
        ceiling = float(summaries[:, lines.TOP].max())
        summaries = np.vstack([summaries, _summarise(guide, axes, outer, places, tolerance, shares, ceiling)])
        result = Sweep(outer, axis, summaries[np.argsort(summaries[:, lines.PLACE])])
    return replace(result, ran_out=last_rounds < _LAST_ROUNDS)


def _roughest(found: Sweep, marks: Bools) -> Bools:
    errors = np.abs(found.panel_weights @ _SIMPSON_LESS_TRAPEZOID) * marks
    chosen = np.zeros_like(marks)
    chosen[np.argsort(errors)[-_LAST_PANELS:]] = True
    return chosen & marks


def _lines_diverge(first_look: Sweep) -> bool:
    """Whether most inner integrals have no finite value, so that refining the outer one is wasted."""
    shares = first_look.summaries[first_look.heights > 1e-60, lines.EXTREME]
    return len(shares) > 8 and float(np.median(shares)) > DIVERGENT_SHARE


def _heights(logs: Floats) -> Floats:
    # Halved, since logs may lie at both ends of the floats.
    half_falls = logs / 2 - logs.max() / 2
    heights: Floats = np.exp(2 * np.maximum(half_falls, -350)) * (half_falls > -350)
    return heights


def _marks(nodes: Floats, logs: Floats, tolerance: float) -> Bools:
    marks = np.zeros(len(nodes) // 2, dtype=bool)
    panels.mark_panels(nodes, logs, _heights(logs), len(nodes), tolerance, -math.inf, marks)
    return marks


def _summarise(
    guide: Program,
    axes: tuple[Axis, ...],
    outer: int,
    places: Floats,
    tolerance: float,
    shares: Floats,
    ceiling: float,
) -> Floats:
    if len(axes) == 1:
        stop_if_unwanted()
        summaries = np.zeros((len(places), lines.FIRST_QUANTILE))
        summaries[:, lines.PLACE] = places
        summaries[:, lines.LOGS] = np.maximum(guide(places), FLOOR)[:, None]
        return summaries
    inner = axes[1 - outer]
    edges = _NONE if inner.bin_edges is None else inner.bin_edges
    summaries = np.zeros((len(places), lines.FIRST_QUANTILE + len(shares) + len(edges)))
    # From the middle outwards, so that lines which hold nothing are soon known as such.
    summaries[:, lines.PLACE] = places[np.argsort(np.abs(places - axes[outer].centre))]
    scratch = np.empty((8, lines.MAX_LINE_NODES))
    at_once = math.ceil(_COST_BETWEEN_STOPS / guide.cost / len(inner.nodes))
    for start in range(0, len(places), at_once):
        stop_if_unwanted()
        some, limits = summaries[start : start + at_once], (tolerance, inner.far, inner.fine, ceiling)
        lines.summarise_lines(
            guide.handle, 1 - outer, inner.nodes, limits, shares, edges, some, scratch[:5], scratch[5:]
        )
        ceiling = max(ceiling, float(some[:, lines.TOP].max()))
    return summaries
