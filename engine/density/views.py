"""What the plots and tables of a sampler's run show, as plain values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lilyhop.engine.density.comparison import ComparisonSnapshot
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.picture import Layer
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.engine.density.samplers.explanation import Kind, Role
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.summary import Estimate, autocorrelations, estimates, summarise
from lilyhop.engine.density.verdict import Verdict, verdict
from lilyhop.engine.numbers import rounded_text
from lilyhop.engine.plots import Lines, Series
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.engine.tables import Cell, Table, TableColumn, listed_table

_MOST_TRACES = 4
_INITIALS = ("hmc", "mala", "nuts")
_TO_95_PERCENT = 1.96
_NOTHING_COUNTED = "Nothing has been counted yet."
_NONE = Cell("–", "muted")
_UNDEFINED = Cell(
    "undefined", "muted", tip="It does not exist, or cannot be computed: the tails are too heavy."
)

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


LINE_VIEWS = {
    "trace": LineView("Trace", trace_lines),
    "autocorrelation": LineView("Autocorrelation", autocorrelation_lines),
    "distance": LineView("Distance to exact", distance_lines),
}


@dataclass(frozen=True)
class Findings:
    """All that is said in numbers about one run. It takes a few milliseconds to work out."""

    sampler: Cell  # its short name
    verdict: Verdict
    summary: Table
    diagnostics: Table
    estimates: tuple[str, ...]  # a line for each
    efficiency: tuple[Cell, Cell, Cell]  # effective draws: in all, each second and for each evaluation


def findings(snapshot: DensitySnapshot) -> Findings:
    summary, found = summarise(snapshot), estimates(snapshot)
    efficiency = (
        _large(summary.effective_draws),
        _large(summary.effective_per_second),
        _number(summary.effective_per_evaluation, 2),
    )
    lines = tuple(
        f"{_with_error(each.value, each.mcse).text} · " + (each.note or f"exact {_exact(each.exact, 0).text}")
        for each in found
    )
    tables = _summary_table(snapshot, found), _diagnostics_table(snapshot)
    name = snapshot.sampler.name
    short = Cell(name.upper() if name in _INITIALS else name.capitalize(), tip=snapshot.sampler.title)
    return Findings(short, verdict(snapshot), *tables, lines, efficiency)


def comparison_table(runs: Sequence[Findings]) -> Table:
    rows = [[run.sampler, *run.efficiency] for run in runs]
    return listed_table("effective draws", ["in all", "per s", "per eval."], rows)


def data_table(model: Density) -> Table:
    def column(values: tuple[float, ...]) -> Callable[[int], Cell]:
        return lambda row: Cell(f"{values[row]:g}", value=values[row])

    columns = [TableColumn(each.name, column(each.values)) for each in model.data]
    return Table(len(model.data[0].values) if columns else 0, lambda row: Cell(str(row + 1)), columns)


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


def _summary_table(snapshot: DensitySnapshot, found: tuple[Estimate, ...]) -> Table:
    summary, reference, rows = summarise(snapshot), snapshot.reference, []

    def moment(name: str, sampled: Cell, exact: float | None, scale: float) -> list[Cell]:
        # An average of the draws would look like an estimate of something.
        if exact is None and reference.is_trusted:
            return [Cell(name), _NONE, _UNDEFINED]
        return [Cell(name), sampled, _exact(exact, scale)]

    for sampled, exact in zip(summary.variables, reference.marginals, strict=True):
        width = exact.interval[1] - exact.interval[0] if exact.interval else 0
        rows += [
            moment(f"mean of {exact.name}", _with_error(sampled.mean, sampled.mcse), exact.mean, width),
            moment(f"sd of {exact.name}", _number(sampled.sd, 4), exact.sd, 0),
            [Cell(f"95% of {exact.name}"), _interval(sampled.interval), _interval(exact.interval)],
        ]
    if len(reference.names) == 2:
        rows.append(moment("correlation", _exact(summary.correlation, 1), reference.correlation, 1))
    for each in found:
        name = Cell(each.expression, tip=each.expression)
        rows.append([name, _with_error(each.value, each.mcse), _exact(each.exact, 0)])
    return listed_table("± is 95%", ["sampled", "exact"], rows)


def _diagnostics_table(snapshot: DensitySnapshot) -> Table:
    summary = summarise(snapshot)
    variables, blank = summary.variables, [Cell()] * (len(snapshot.names) - 1)

    def row(name: str, tip: str, cells: Sequence[Cell]) -> list[Cell]:
        return [Cell(name, tip=tip), *cells]

    kept = f"on {snapshot.kept[0].size:,} evenly spaced draws"
    rhats = [Cell(f"{each.rhat:.3f}", value=each.rhat) if each.rhat else _NONE for each in variables]
    rows = [
        row("R-hat", f"Rank-normalised and split, {kept}. Near 1 when the chains agree.", rhats),
        row("bulk ESS", f"Effective sample size {kept}", [_large(each.ess_bulk) for each in variables]),
        row(
            "tail ESS", f"For the 5% and 95% quantiles, {kept}", [_large(each.ess_tail) for each in variables]
        ),
        row("ESS of the run", "For the mean, over every step", [_large(each.ess) for each in variables]),
        row("standard error", "Of the mean", [_number(each.mcse, 2) for each in variables]),
        row("accepted", "The share of steps", [_number(summary.acceptance, 3), *blank]),
        row("divergences", "Paths whose energy blew up", [Cell(f"{snapshot.divergences:,}"), *blank]),
    ]
    return listed_table("", snapshot.names, rows)


def _rounded(value: float, unit: float) -> str:
    """To the decimal place of `unit`."""
    places = -math.floor(math.log10(unit))
    if -6 < places < 10:
        return f"{round(value, places) + 0:,.{max(0, places)}f}".replace("-", "−")
    digits = min(16, max(1, math.floor(math.log10(abs(value) or unit)) + places + 1))
    return f"{value:.{digits}g}".replace("-", "−")


def _with_error(value: float | None, mcse: float | None) -> Cell:
    if value is None or not mcse:
        return _number(value, 4)
    error = _TO_95_PERCENT * mcse
    return Cell(f"{_rounded(value, error / 10)} ± {_rounded(error, error / 10)}", value=value)


def _exact(value: float | None, scale: float) -> Cell:
    """Four digits of `scale`, or else of the value itself, which the reference can vouch for."""
    if value is None:
        return _NONE
    text = _rounded(value, (scale or max(abs(value), 1e-9)) / 1000)
    return Cell(text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text, value=value)


def _interval(ends: tuple[float, float] | None) -> Cell:
    if ends is None:
        return _NONE
    unit = (ends[1] - ends[0] or abs(ends[0]) or 1) / 100
    return Cell(f"{_rounded(ends[0], unit)} to {_rounded(ends[1], unit)}")


def _number(value: float | None, digits: int) -> Cell:
    return _NONE if value is None else Cell(f"{value:.{digits}g}".replace("-", "−"), value=value)


def _large(value: float | None) -> Cell:
    return _NONE if value is None else Cell(rounded_text(value), value=value)
