"""The exact reference: what the draws from a target should approach, over its whole support."""

import math
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density import lines
from lilyhop.engine.density.conditionals import SHARES, Conditional, inner_conditional
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.panels import with_midpoints
from lilyhop.engine.density.stand_ins import corrected, stand_ins
from lilyhop.engine.density.survey import BINS, check_convergence, effort_for, survey, with_blur
from lilyhop.engine.density.sweep import Axis, Sweep, sweep
from lilyhop.engine.density.target import Target, compile_target
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.wanted import stop_if_unwanted

#: The largest error, as a share of the mass, with which a reference is still shown.
TRUSTED_ERROR = 2e-3

_TOO_HEAVY = ", or cannot be computed: its tails are too heavy."

Box = tuple[tuple[float, float], tuple[float, float]]  # the range across, and the range up

_locks: WeakKeyDictionary[Target, threading.Lock] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Marginal:
    """One variable. A number that does not exist or cannot be trusted is None, and the notes say why."""

    name: str
    mean: float | None
    sd: float | None
    median: float | None
    interval: tuple[float, float] | None  # the central 95%
    curve: Floats  # shaped (n, 2): value and normalised density. Empty if it cannot be trusted.
    bin_edges: Floats  # BINS even bins across the view
    bin_shares: Floats  # the probability below the first edge, in each bin, and above the last edge

    @property
    def bin_densities(self) -> Floats:
        return self.bin_shares[1:-1] / np.diff(self.bin_edges)

    @property
    def peak(self) -> float:
        """The height that a plot must show: the curve's, unless a pole or a spike towers over the bins."""
        bins, curve = float(self.bin_densities.max()), float(self.curve[:, 1].max(initial=0))
        return curve if bins < curve < 3 * bins else bins


@dataclass(frozen=True, eq=False)
class Reference:
    target: Target
    is_trusted: bool  # if not, the view and the bins still serve, but no exact number should be shown
    log_normalizer: float | None
    marginals: tuple[Marginal, ...]  # one for each of the target's variables
    correlation: float | None
    joint_shares: Floats  # indexed [x, y] as `bin_shares` is. With one variable, it has one column.
    joint_error: float  # its own total variation from the truth, roughly
    notes: tuple[str, ...]
    sweeps: tuple[Sweep, ...]
    stand_in: Target  # what was integrated: the target, or a cheaper one of the same shape where the mass is

    @property
    def names(self) -> tuple[str, ...]:
        return self.target.names

    @property
    def view(self) -> Box:
        """A box that holds nearly all the mass. With one variable, its height is that of the density."""
        ranges = [(float(each.bin_edges[0]), float(each.bin_edges[-1])) for each in self.marginals]
        return ranges[0], ranges[1] if ranges[1:] else (0.0, 1.2 * self.marginals[0].peak)

    @property
    def outside(self) -> float:
        """The probability outside the view."""
        inside = self.joint_shares[1:-1, 1:-1] if self.target.dimensions == 2 else self.joint_shares[1:-1]
        return max(0.0, 1 - float(inside.sum()))

    @cached_property
    def conditionals(self) -> tuple[Conditional, ...]:
        """Of each variable, given the other."""
        return tuple(inner_conditional(each) for each in reversed(self.sweeps))

    def points_at(self, shares: Floats) -> Floats:
        """Map two rows of numbers in (0, 1) to rows of x and y. Uniform numbers give exact draws."""
        return self._points_at(shares, self.target)

    def _points_at(self, shares: Floats, target: Target) -> Floats:
        x = self.sweeps[0].quantiles(shares[0])
        points = np.array([x, self.conditionals[1].at(x, shares[1]) if self.sweeps[1:] else np.zeros_like(x)])
        # Interpolation can stray just past the edge of the support.
        strays = target.log_density(*points) == -math.inf
        points[:, strays] = (
            points[:, ~strays][:, :1] if not strays.all() else self.sweeps[0].best_point[:, None]
        )
        return points

    @cached_property
    def typical_points(self) -> Floats:
        """A Fibonacci lattice of exact draws."""
        count, step = (4181, 2584) if self.target.log_density.cost < 1e4 else (377, 233)
        ranks = np.arange(count)
        return self._points_at((np.array([ranks, ranks * step % count]) + 0.5) / count, self.stand_in)


def exact_reference(model: Density) -> Reference:
    """Raises InputError as `compile_target` does, and for a negative or non-normalisable density."""
    target = compile_target(model)
    # The window and the engine often ask together. One computes, and the other then finds it cached.
    lock = _locks.setdefault(target, threading.Lock())
    while not lock.acquire(timeout=0.01):
        stop_if_unwanted()
    try:
        return _reference(target)
    finally:
        lock.release()


@lru_cache(maxsize=8)
def _reference(target: Target) -> Reference:
    guide = target.expression.guide()
    for stand_in in stand_ins(target):
        with suppress(InputError):  # only the target itself can be refused
            if sweeps := corrected(_integrate(stand_in), stand_in.bind(guide), target.bind(guide)):
                return _summed_up(target, stand_in, sweeps)
    return _summed_up(target, target, _integrate(target))


def _integrate(target: Target) -> list[Sweep]:
    axes = survey(target)
    guide = target.bind(target.expression.guide())
    sweeps = [
        with_blur(target, sweep(guide, _binned(axes, outer), outer, effort_for(target).tolerance, SHARES))
        for outer in range(len(axes))
    ]
    check_convergence(target, sweeps)
    return sweeps


def _summed_up(target: Target, stand_in: Target, sweeps: list[Sweep]) -> Reference:
    notes = list(target.notes)
    marginals = [_marginal(name, each, notes) for name, each in zip(target.names, sweeps, strict=True)]
    joints = [_joint_shares(each) for each in sweeps] if sweeps[1:] else [marginals[0].bin_shares[:, None]]
    doubt = _doubt(sweeps, marginals, joints)
    if doubt:
        notes = [*target.notes, f"The exact reference cannot be trusted, and is left out: {doubt}."]
        blank = np.empty((0, 2))
        marginals = [
            Marginal(each.name, None, None, None, None, blank, each.bin_edges, each.bin_shares)
            for each in marginals
        ]
    return Reference(
        target=target,
        is_trusted=not doubt,
        log_normalizer=None if doubt else float(np.mean([each.log_total for each in sweeps])),
        marginals=tuple(marginals),
        correlation=_correlation(sweeps, marginals),
        joint_shares=np.mean(joints, axis=0),
        joint_error=float(np.abs(joints[0] - joints[-1]).sum()) / 2,
        notes=tuple(notes),
        sweeps=tuple(sweeps),
        stand_in=stand_in,
    )


def _binned(axes: tuple[Axis, ...], outer: int) -> tuple[Axis, ...]:
    """The axes, with no outer panel lying across the edge of a bin."""
    axis = axes[outer]
    assert axis.bin_edges is not None
    binned = replace(axis, nodes=with_midpoints(np.union1d(axis.nodes[::2], axis.bin_edges)))
    return tuple(binned if each is axis else each for each in axes)


def _marginal(name: str, marginal: Sweep, notes: list[str]) -> Marginal:
    edges = marginal.axis.bin_edges
    assert edges is not None
    first, low, median, high, last = map(float, marginal.quantiles([1e-7, 0.025, 0.5, 0.975, 1 - 1e-7]))
    mean = sd = None
    if marginal.moments < 1:
        notes.append(f"The mean and standard deviation of {name} do not exist{_TOO_HEAVY}")
    else:
        mean = median + float(marginal.weights @ (marginal.nodes - median))
        if marginal.moments >= 2:
            sd = math.sqrt(marginal.weights @ (marginal.nodes - mean) ** 2)
        else:
            notes.append(f"The standard deviation of {name} does not exist{_TOO_HEAVY}")
        # What is left of a zero is rounding and quadrature error.
        mean, median = (
            0.0 if abs(each) < 1e-5 * (high - low) and low < 0 < high else each for each in (mean, median)
        )
    shown = (marginal.nodes >= min(first, edges[0])) & (marginal.nodes <= max(last, edges[-1]))
    # A pole at a bound would otherwise set the scale of every plot.
    shares = np.maximum(np.diff(marginal.shares_below(edges), prepend=0, append=1), 0)
    densities = np.minimum(marginal.densities, 1e4 * shares.max() / (edges[1] - edges[0]))
    return Marginal(
        name,
        mean,
        sd,
        median,
        (low, high),
        np.column_stack([marginal.nodes, densities])[shown],
        edges,
        shares,
    )


def _joint_shares(marginal: Sweep) -> Floats:
    assert marginal.axis.bin_edges is not None
    within_line = np.diff(marginal.summaries[:, -BINS - 1 :], prepend=0, append=1)
    weights = marginal.panel_weights
    by_panel = sum(weights[:, [node]] * within_line[node:][::2][: len(weights)] for node in range(3))
    joint = np.zeros((BINS + 2, BINS + 2))
    np.add.at(joint, np.searchsorted(marginal.axis.bin_edges, marginal.nodes[1::2]), by_panel)
    return np.maximum(joint.T if marginal.outer else joint, 0)


def _doubt(sweeps: list[Sweep], marginals: list[Marginal], joints: list[Floats]) -> str:
    if any(each.extreme_share > TRUSTED_ERROR for each in sweeps):
        return "part of the mass lies too far out, or too close to a pole, to be computed"
    if not all(each.is_resolved for each in sweeps):
        return "the density has too much fine detail"
    if abs(sweeps[0].log_total) > 1e11:
        return "the log density is so large that rounding blurs it"
    gaps = [abs(sweeps[0].log_total - sweeps[-1].log_total)]
    for axis, marginal in enumerate(marginals):
        from_other_order = joints[axis - 1].sum(axis=1 - axis)
        # A thin ridge can cross the edge of a bin between two lines.
        gaps.append(
            np.abs(np.cumsum(from_other_order - marginal.bin_shares)).max() - marginal.bin_shares.max() / 2
        )
    return "integrating in the two orders gives different answers" if not max(gaps) <= TRUSTED_ERROR else ""


def _correlation(sweeps: list[Sweep], marginals: list[Marginal]) -> float | None:
    x, y = marginals[0], marginals[-1]
    if x is y or x.mean is None or y.mean is None or not x.sd or not y.sd:
        return None
    across = sweeps[0]
    covariance = across.weights @ ((across.nodes - x.mean) * (across.summaries[:, lines.MEAN] - y.mean))
    correlation = float(np.clip(covariance / x.sd / y.sd, -1, 1))
    return correlation if abs(correlation) > 1e-5 else 0.0
