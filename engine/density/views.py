"""What the plots of a sampler's run show, as plain values."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lilyhop.engine.density.comparison import ComparisonSnapshot
from lilyhop.engine.density.picture import Layer
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.engine.density.samplers.explanation import Kind, Role
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.summary import autocorrelations
from lilyhop.engine.plots import HIDDEN_LINES, Lines, Series
from lilyhop.engine.run.simulation import Snapshot

_MOST_TRACES = 4
_NOTHING_COUNTED = "Nothing has been counted yet."

KeyRow = tuple[str, Kind, Role]

_PROPOSAL: KeyRow = ("proposal", "line", "proposal")
_MOVE: KeyRow = ("move", "arrow", "accepted")
_LEAPFROGS: KeyRow = ("leapfrogs", "dots", "guide")
_OUTCOMES: tuple[KeyRow, ...] = (("accepted", "arrow", "accepted"), ("rejected", "arrow", "rejected"))
_KEYS: dict[str, tuple[KeyRow, ...]] = {
    "gibbs": (("conditional", "area", "proposal"), _MOVE),
    "slice": (("interval", "line", "proposal"), ("misses", "dots", "rejected"), _MOVE),
    "mala": (("uphill drift", "line", "guide"), _PROPOSAL, *_OUTCOMES),
    "hmc": (_LEAPFROGS, *_OUTCOMES),
    "nuts": (("path", "line", "proposal"), _LEAPFROGS, _MOVE),
    "ensemble": (("walkers", "dots", "guide"), _PROPOSAL, *_OUTCOMES),
    "tempering": (("hot copies", "dots", "guide"), _PROPOSAL, *_OUTCOMES),
}


def runs_of(snapshot: Snapshot) -> tuple[DensitySnapshot, ...]:
    """One for each sampler, whether or not several are being compared."""
    if isinstance(snapshot, ComparisonSnapshot):
        return snapshot.runs
    assert isinstance(snapshot, DensitySnapshot)
    return (snapshot,)


def trace_lines(snapshot: DensitySnapshot) -> list[Lines]:
    steps, values = snapshot.traces
    # Steps are numbered from the end of burn-in, as everywhere.
    at = (steps - snapshot.burn_in).astype(float)
    span = at[0], at[0] + max(20, snapshot.taken)
    return [
        Lines(
            tuple(Series(at, chain, number, "thin") for number, chain in enumerate(chains[:_MOST_TRACES])),
            "step" + " (burn-in is shaded)" * bool(snapshot.burn_in) if name == snapshot.names[-1] else "",
            name,
            x_range=span,
            shaded=(span[0], 0) if snapshot.burn_in else None,
            whole_x=True,
        )
        for name, chains in zip(snapshot.names, values, strict=True)
    ]


def autocorrelation_lines(snapshot: DensitySnapshot) -> list[Lines]:
    return [
        Lines(
            tuple(
                Series(np.arange(len(each), dtype=float), each, at)
                for at, each in enumerate(chains)
                if len(each)
            ),
            "lag" if name == snapshot.names[-1] else "",
            name,
            y_range=(min(-0.25, float(np.nanmin(chains, initial=0))), 1.05),
            whole_x=True,
            empty=_NOTHING_COUNTED,
        )
        for name, chains in zip(snapshot.names, autocorrelations(snapshot), strict=True)
    ]


def distance_lines(snapshot: DensitySnapshot) -> list[Lines]:
    if not len(snapshot.distances):
        trusted = snapshot.reference.is_trusted
        return [Lines((), empty=_NOTHING_COUNTED if trusted else "There is no exact answer to compare with.")]
    steps, distances = snapshot.distances.T
    draws = steps * snapshot.chains
    spreads = [
        np.sqrt(each.bin_shares * np.abs(1 - each.bin_shares)).sum() for each in snapshot.reference.marginals
    ]
    ends = np.array([draws[0], max(draws[-1], 10 * draws[0])])
    independent = math.sqrt(2 / math.pi) * float(np.mean(spreads)) / 2 / np.sqrt(ends)
    series = (
        Series(draws, distances, 0, label="this run"),
        Series(ends, independent, None, "dashed", "independent draws"),
    )
    floor = 10.0 ** math.floor(math.log10(max(1e-12, min(distances.min(), independent[1], 0.1))))
    return [Lines(series, "draws", "total variation of the marginals", True, True, y_range=(floor, 1))]


@dataclass(frozen=True)
class LineView:
    title: str
    content: Callable[[DensitySnapshot], list[Lines]]
    is_answer: bool = False

    def shown(self, snapshot: DensitySnapshot, hidden: bool) -> list[Lines]:
        return [HIDDEN_LINES] if hidden and self.is_answer else self.content(snapshot)


LINE_VIEWS = {
    "trace": LineView("Trace", trace_lines),
    "autocorrelation": LineView("Autocorrelation", autocorrelation_lines),
    "distance": LineView("Distance to exact", distance_lines, is_answer=True),
}


def outside_text(reference: Reference, box: Box | None) -> str:
    """How much of the mass the view leaves out."""
    if not reference.is_trusted:
        return ""
    share = reference.outside
    if box is not None:
        axes = zip(reference.typical_points[: len(reference.names)], box, strict=False)
        share = 1 - float(np.all([(low <= at) & (at <= high) for at, (low, high) in axes], axis=0).mean())
    return f"{'Under 0.1' if share < 0.001 else f'{round(100 * share, 1):g}'}% of the mass is out of view"


def layer_text(reference: Reference, layer: Layer) -> str:
    """Which part of the picture is not the posterior, if any."""
    if layer == "posterior":
        return ""
    shown = "The contours show" if len(reference.names) == 2 else "The curve shows"
    return f"{shown} the {layer}; the rest is the posterior"


def step_key(sampler: str) -> tuple[KeyRow, ...]:
    """What the marks of a sampler's explained step mean."""
    return _KEYS.get(sampler, (_PROPOSAL, *_OUTCOMES))
