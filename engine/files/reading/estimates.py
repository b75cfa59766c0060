"""The preview's corner of the finished chain, and how sure its counted probabilities are."""

import math
from statistics import NormalDist

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.job import Job
from lilyhop.engine.files.reading.preview import PREVIEW_SIZE, Estimate

_Z = NormalDist().inv_cdf(0.975)


def show_result(entries: Entries, observed: Entries | None, job: Job) -> None:
    """`observed` holds the counts before any smoothing, if the entries are counts."""
    names = entries.names[:PREVIEW_SIZE]
    corner, sums = _corner(entries)
    shares = corner / np.where(sums > 0, sums, 1)[:, None] + np.diag(sums == 0)
    job.show(state_count=entries.size, states=tuple(names), probabilities=tuple(map(tuple, shares.tolist())))
    if observed is not None:
        counts, totals = _corner(observed)
        estimates = [
            Estimate(source, target, int(count), int(total), *wilson_interval(count, total))
            for source, row, total in zip(names, counts.tolist(), totals.tolist(), strict=True)
            for target, count in zip(names, row, strict=True)
            if total
        ]
        job.show(estimates=tuple(estimates))


def wilson_interval(count: float, total: float) -> tuple[float, float]:
    """A 95% interval for a proportion, which stays honest at counts of 0 and of all."""
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (1 - count / total) + _Z**2 / 4) / (total + _Z**2)
    return middle - reach if count else 0.0, middle + reach if count < total else 1.0


def _corner(entries: Entries) -> tuple[Floats, Floats]:
    size = min(entries.size, PREVIEW_SIZE)
    shown = entries.where((entries.sources < size) & (entries.targets < size))
    corner = np.zeros((size, size))
    corner[shown.sources, shown.targets] = shown.values
    return corner, entries.row_sums()[:size]
