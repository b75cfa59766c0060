"""What the sums say: probabilities, percents or counts, by row or by column."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.job import Job, listed, quoted
from lilyhop.engine.files.reading.options import Orientation
from lilyhop.engine.files.reading.preview import Ambiguity, Unit

FULL_PRECISION = 1e-12
SINGLE_PRECISION = 1e-6  # numbers that once were 32-bit floats print more digits than they have
MOST_ROUNDING = 0.02

_DIGITS = re.compile(r"[+-]?[0-9]*\.?([0-9]*)(?:[eE]([+-]?[0-9]{1,3}))?\s*(%?)")


@dataclass(frozen=True, eq=False)
class _Fit:
    """How well the rows of one orientation sum to 1 or to 100. Empty rows have no say."""

    entries: Entries
    orientation: Orientation
    whole: int
    sums: Floats
    rounded: Bools
    wrong: Bools

    @property
    def share(self) -> float:
        return 1 - int(self.wrong.sum()) / max(int(np.count_nonzero(self.sums)), 1)


def near_whole_share(sums: Floats, wholes: tuple[int, ...] = (1, 100)) -> float:
    """The share of the sums that rounding could have left of 1, or else of 100."""
    near = (np.abs(sums / whole - 1) <= MOST_ROUNDING + FULL_PRECISION for whole in wholes)
    return max(map(np.count_nonzero, near)) / max(len(sums), 1)


def settle_sums(entries: Entries, exempt: set[str], job: Job) -> tuple[Entries, Unit]:
    """The entries with each state's moves in a row, and their unit. `exempt` rows will not be used."""
    options = job.options
    orientations: list[Orientation] = ["rows"] if entries.directed else ["rows", "columns"]
    if options.orientation and job.preview.layout != "sequence":
        orientations = [options.orientation]
    views = (entries if way == "rows" else entries.transposed() for way in orientations)
    if entries.counted or options.read_as in ("counts", "weights"):
        return _rescaled(next(views), orientations[0], job)

    fits: list[_Fit] = []
    for way, view in zip(orientations, views, strict=True):
        for whole in (1, 100):
            fit = _fit(view, way, whole, exempt)
            if not fit.wrong.any() and not fit.rounded.any():
                return _accepted(fit, job)
            fits.append(fit)
    best = max(fits, key=lambda fit: fit.share)
    if not best.wrong.any():
        return _accepted(best, job)
    # Sparse counts often have columns with a single 1, which says nothing about their orientation.
    telling = [fit for fit in fits if fit.share > 0.5 and (fit.orientation, fit.whole) != ("columns", 1)]
    if not telling and _are_counts(entries):
        return _rescaled(fits[0].entries, orientations[0], job)
    if best.share <= 0.5:
        typical = np.median(fits[0].sums[fits[0].sums > 0])
        best = fits[1] if typical > 10 else fits[0]
    raise _wrong_sum(best, job)


def _are_counts(entries: Entries) -> bool:
    percent_signs = entries.texts is not None and "%" in "".join(entries.texts.tolist())
    return bool(np.all(entries.values % 1 == 0)) and not percent_signs


def _fit(entries: Entries, orientation: Orientation, whole: int, exempt: set[str]) -> _Fit:
    sums = entries.row_sums()
    if exempt:
        sums[[name in exempt for name in entries.names]] = 0
    error = np.where(sums > 0, np.abs(sums / whole - 1), 0)
    doubtful = (error > SINGLE_PRECISION) & (error <= MOST_ROUNDING + FULL_PRECISION)
    allowed = np.full(entries.size, SINGLE_PRECISION)
    if doubtful.any():
        allowed += _rounding(entries.where(doubtful[entries.sources]), sums < whole) / whole
    wrong = error > allowed
    return _Fit(entries, orientation, whole, sums, (error > FULL_PRECISION) & ~wrong, wrong)


def _rounding(entries: Entries, short: Bools) -> Floats:
    """For each row, the most that rounding to the printed digits can have moved its sum."""
    texts = entries.written().tolist()
    steps = np.fromiter(map(cache(_last_digit), texts), np.float64)
    finest = np.full(entries.size, np.inf)
    np.minimum.at(finest, entries.sources, np.where(steps > 0, steps, np.inf))
    finest[np.isinf(finest)] = 0
    # Programs print 0.00 as 0 or 0.0, and 8.00 as 8, so a whole number is as fine as its row.
    steps = np.where(entries.values % 1 == 0, finest[entries.sources], steps)
    steps[(entries.values == 0) & ~short[entries.sources]] = 0  # nothing was rounded up to 0
    return np.bincount(entries.sources, steps / 2, entries.size).astype(np.float64)


def _last_digit(text: str) -> float:
    """The place value of the last printed digit, or 0 for a fraction, which is exact."""
    match = _DIGITS.fullmatch(text)
    if not match or text == "0":
        return 0.0
    return float(10.0 ** min(int(match[2] or 0) - len(match[1]) - 2 * len(match[3]), 0))


def _accepted(fit: _Fit, job: Job) -> tuple[Entries, Unit]:
    job.show(orientation=fit.orientation)
    if fit.orientation == "columns" and not job.options.orientation:
        job.note(f"The columns sum to {fit.whole} and the rows do not, so the table was transposed.")
    if fit.whole == 100:
        job.note("The entries were read as percents.")
    if fit.rounded.any():
        names = [fit.entries.names[state] for state in np.flatnonzero(fit.rounded)]
        worst = np.abs(fit.sums[fit.rounded] - fit.whole).max()
        job.note(
            f"The moves from {listed(names)} were rescaled: "
            f"rounding had left their sum off {fit.whole} by up to {worst:.2g}."
        )
    return fit.entries, "percents" if fit.whole == 100 else "probabilities"


def _rescaled(entries: Entries, orientation: Orientation, job: Job) -> tuple[Entries, Unit]:
    unit: Unit = "counts" if job.options.read_as != "weights" and _are_counts(entries) else "weights"
    if job.preview.layout != "sequence":
        job.show(orientation=orientation)
        job.note(f"The entries were read as {unit}, and divided by their sum for each state.")
    return entries, unit


def _wrong_sum(fit: _Fit, job: Job) -> Ambiguity:
    states = np.flatnonzero(fit.wrong)
    line = fit.orientation.removesuffix("s")
    others = f" {len(states):,} {line}s are off in all." * (len(states) > 1)
    by_column = " and --orientation columns" * (fit.orientation == "columns")
    return job.ask(
        f"The {line} of {quoted(fit.entries.names[states[0]])} sums to {fit.sums[states[0]]:.10g}, "
        f"not {fit.whole}, which is more than rounding explains.{others} "
        f"Correct it, or rescale every {line} with --read-as weights{by_column}.",
        {f"Rescale every {line}": {"read_as": "weights", "orientation": fit.orientation}},
    )
