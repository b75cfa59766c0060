"""What the tables of a sampler's run show, as plain values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lilyhop.engine.density.model import Density
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.summary import Estimate, estimates, summarise
from lilyhop.engine.density.verdict import Verdict, verdict
from lilyhop.engine.numbers import rounded_text
from lilyhop.engine.tables import Cell, Table, TableColumn, listed_table

_INITIALS = ("hmc", "mala", "nuts")
_TO_95_PERCENT = 1.96
_MEAN = "The average of the draws, ± 1.96 standard errors that allow for autocorrelation"
_NONE = Cell("–", "muted")
_UNDEFINED = Cell(
    "undefined", "muted", tip="It does not exist, or cannot be computed: the tails are too heavy."
)


@dataclass(frozen=True)
class Findings:
    """All that is said in numbers about one run. It takes a few milliseconds to work out."""

    sampler: Cell  # its short name
    verdict: Verdict
    summary: Table
    diagnostics: Table
    estimates: tuple[str, ...]  # a line for each
    efficiency: tuple[Cell, Cell, Cell]  # effective draws: in all, each second and for each evaluation


def findings(snapshot: DensitySnapshot, *, hidden: bool = False) -> Findings:
    """If `hidden`, the tables and estimates leave out the exact answers. The verdict's sentence does not."""
    summary, found = summarise(snapshot), estimates(snapshot)
    efficiency = (
        _large(summary.effective_draws),
        _large(summary.effective_per_second),
        _number(summary.effective_per_evaluation, 2),
    )
    lines = tuple(
        f"{_with_error(each.value, each.mcse).text} · "
        + ("exact ?" if hidden else each.note or f"exact {_exact(each.exact, 0).text}")
        for each in found
    )
    tables = _summary_table(snapshot, found, hidden), _diagnostics_table(snapshot)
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


def _summary_table(snapshot: DensitySnapshot, found: tuple[Estimate, ...], hidden: bool) -> Table:
    summary, reference, rows = summarise(snapshot), snapshot.reference, []

    def moment(name: Cell, sampled: Cell, exact: float | None, scale: float) -> list[Cell]:
        # An average of the draws would look like an estimate of something.
        if exact is None and reference.is_trusted and not hidden:
            return [name, _NONE, _UNDEFINED]
        return [name, sampled, _exact(exact, scale)]

    for sampled, exact in zip(summary.variables, reference.marginals, strict=True):
        width = exact.interval[1] - exact.interval[0] if exact.interval else 0
        rows += [
            moment(
                Cell(f"mean of {exact.name}", tip=_MEAN),
                _with_error(sampled.mean, sampled.mcse),
                exact.mean,
                width,
            ),
            moment(
                Cell(f"sd of {exact.name}", tip="The standard deviation"), _number(sampled.sd, 4), exact.sd, 0
            ),
            [
                Cell(f"95% of {exact.name}", tip="From the 2.5% quantile to the 97.5% quantile"),
                _interval(sampled.interval),
                _interval(exact.interval),
            ],
        ]
    if len(reference.names) == 2:
        rows.append(moment(Cell("correlation"), _exact(summary.correlation, 1), reference.correlation, 1))
    for each in found:
        name = Cell(each.expression, tip=each.expression)
        rows.append([name, _with_error(each.value, each.mcse), _exact(each.exact, 0)])
    if hidden:
        rows = [[name, sampled, Cell("?", "muted")] for name, sampled, _ in rows]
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
