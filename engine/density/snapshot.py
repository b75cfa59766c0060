"""A run of a sampler at one moment, as plain values ready to draw. Each is worked out on first use."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.density.native import X, Y
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.sampler import Sampler, Setting
from lilyhop.engine.density.survey import BINS
from lilyhop.engine.density.tally import (
    ACCEPTANCES,
    CELLS,
    FINE_BINS,
    FINE_PER_CELL,
    PRODUCT,
    SQUARE_X,
    Tally,
    stride_for,
)
from lilyhop.engine.run.simulation import Snapshot


class RecentDraws(NamedTuple):
    """The last 2,000 or so, oldest first."""

    points: Floats  # shaped (n, 2)
    chains: Ints
    in_burn_in: Bools


class Traces(NamedTuple):
    """At most 1,024 evenly spaced steps from step 0, burn-in included, for at most 8 chains."""

    steps: Ints
    values: Floats  # shaped (variable, chain, step)


@dataclass(frozen=True, eq=False)
class DensitySnapshot(Snapshot):
    """Points have two coordinates. With one variable the second is 0, which is the foot of the view."""

    reference: Reference
    sampler: Sampler
    mistakes: tuple[Setting, ...]  # those that are switched on
    settings: dict[str, float]  # the value in use of each setting, tuned or not, for the first chain
    ignored: tuple[str, ...]  # settings that were given, but change nothing on this target
    estimates: tuple[str, ...]
    points: Floats  # shaped (chain, 2): where each chain is now
    distances: Floats  # shaped (n, 2): counted steps, and the marginals' mean total variation from exact
    # These three cover the counted steps.
    evaluations: int
    divergences: int
    seconds: float
    tally: Tally
    last_step: Step | None

    @property
    def names(self) -> tuple[str, ...]:
        return self.reference.names

    @property
    def draws(self) -> int:
        return self.counted * self.chains

    @cached_property
    def explanation(self) -> Explanation | None:
        """The first chain's last step. None at step 0."""
        if self.last_step is None:
            return None
        explanation = self.sampler.explain(self.last_step)
        labels = "".join(
            f" Mistake switched on: {each.label[0].lower()}{each.label[1:]}." for each in self.mistakes
        )
        return Explanation(
            explanation.sentence + labels, tuple(shape for shape in explanation.shapes if len(shape.points))
        )

    @cached_property
    def recent(self) -> RecentDraws:
        ring = unrolled(self.tally.recent, self.taken)
        steps, _, chains = ring.shape
        in_burn_in = np.arange(self.taken - steps, self.taken) < self.burn_in
        return RecentDraws(
            ring.transpose(0, 2, 1).reshape(-1, 2),
            np.tile(np.arange(chains), steps),
            np.repeat(in_burn_in, chains),
        )

    @cached_property
    def traces(self) -> Traces:
        steps = np.arange(0, self.taken + 1, stride_for(self.taken + 1, len(self.tally.trace)))
        return Traces(steps, self.tally.trace[: len(steps), : len(self.names)].transpose(1, 2, 0))

    @cached_property
    def kept(self) -> Floats:
        """Evenly spaced counted draws, shaped (variable, chain, draw): at most 8,192, from 32 chains."""
        count = -(-self.counted // stride_for(self.counted, len(self.tally.kept)))
        return self.tally.kept[:count, : len(self.names)].transpose(1, 2, 0)

    @cached_property
    def histograms(self) -> tuple[Floats, ...]:
        """For each variable, the density in the reference's bins. Draws out of view count in the total."""
        return tuple(
            bin_counts(self.tally, axis)[1:-1] / max(self.draws, 1) / np.diff(marginal.bin_edges)
            for axis, marginal in enumerate(self.reference.marginals)
        )

    @cached_property
    def joint_histogram(self) -> Floats:
        """The density in even cells across the view, indexed [x, y]. For two variables only."""
        (left, right), (bottom, top) = self.reference.view
        cell = (right - left) * (top - bottom) / CELLS**2
        densities: Floats = self.tally.joint_counts[1:-1, 1:-1].astype(float) / (cell * max(self.draws, 1))
        return densities

    @cached_property
    def batches(self) -> tuple[Floats, int]:
        """The sums of each whole batch, shaped (batch, quantity, chain), and the steps in one."""
        slots = len(self.tally.batches)
        size = stride_for(self.counted + 1, slots) if slots else self.counted + 1
        return self.tally.batches[: self.counted // size], size

    @cached_property
    def chain_means(self) -> Floats:
        """Shaped (quantity, chain), for the quantities of the tally. NaN before any step is counted."""
        with np.errstate(invalid="ignore"):
            means: Floats = (self.batches[0].sum(axis=0) + self.tally.sums) / self.counted
        return means

    @cached_property
    def averages(self) -> Floats:
        with np.errstate(invalid="ignore"):
            averages: Floats = self.chain_means.mean(axis=1)
        return averages

    @property
    def acceptance(self) -> float:
        """This and the moments are NaN where there are too few counted draws."""
        return float(self.averages[ACCEPTANCES])

    @property
    def means(self) -> Floats:
        return (self.averages[:2] + self.tally.origin)[: len(self.names)]

    @cached_property
    def sds(self) -> Floats:
        squares = self.averages[SQUARE_X : SQUARE_X + 2]
        variances = squares - self.averages[:2] ** 2
        # What is left when every draw is the same is rounding.
        variances[variances < 1e-13 * squares] = 0
        return np.sqrt(variances * (self.draws / (self.draws - 1) if self.draws > 1 else np.nan))[
            : len(self.names)
        ]

    @property
    def correlation(self) -> float:
        if len(self.names) < 2 or not self.sds.prod() > 0:
            return np.nan
        covariance = (
            (self.averages[PRODUCT] - self.averages[X] * self.averages[Y]) * self.draws / (self.draws - 1)
        )
        return float(np.clip(covariance / self.sds.prod(), -1, 1))

    def quantiles(self, axis: int, shares: tuple[float, ...]) -> Floats:
        """From the fine histogram of every counted draw, unless the kept draws can tell more."""
        kept = self.kept[axis]
        if not kept.size:
            return np.full(len(shares), np.nan)
        from_kept = np.quantile(kept, shares)
        if kept.size == self.draws:
            return from_kept
        below = np.cumsum(self.tally.fine_counts[axis])[FINE_PER_CELL - 1 : -FINE_PER_CELL] / self.draws
        edges = np.linspace(*self.reference.view[axis], FINE_BINS + 1)
        bins = np.searchsorted(below, shares)
        is_resolved = np.diff(below, prepend=-1, append=2)[bins] < 0.004
        return np.where(is_resolved, np.interp(shares, below, edges), from_kept)


def unrolled(ring: Floats, taken: int) -> Floats:
    """The steps that a ring holds, oldest first."""
    return ring[:taken] if taken <= len(ring) else np.roll(ring, -(taken % len(ring)), axis=0)


def merged(counts: Ints, outside: int, bins: int) -> Ints:
    """Along the first axis: one bin for the `outside` entries at each end, and `bins` even ones between."""
    starts = [0, *range(outside, len(counts) - outside + 1, (len(counts) - 2 * outside) // bins)]
    return np.add.reduceat(counts, starts)


def bin_counts(tally: Tally, axis: int) -> Ints:
    """As the reference's `bin_shares` are laid out."""
    return merged(tally.fine_counts[axis], FINE_PER_CELL, BINS)


def distance_to_exact(tally: Tally, reference: Reference) -> float:
    counts = [bin_counts(tally, axis) for axis in range(len(reference.marginals))]
    gaps = [
        np.abs(each / each.sum() - exact.bin_shares).sum()
        for each, exact in zip(counts, reference.marginals, strict=True)
    ]
    return float(np.mean(gaps)) / 2
