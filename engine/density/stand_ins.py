"""Cheaper targets to integrate in place of a posterior over many rows, and the test that each must pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density import lines
from lilyhop.engine.density.conditionals import inner_conditional
from lilyhop.engine.density.model import DataColumn
from lilyhop.engine.density.sweep import Sweep
from lilyhop.engine.density.target import Target, distinct_rows
from lilyhop.engine.formula.condense import Sample, condense
from lilyhop.engine.formula.program import Program

# Below this cost for one point, the whole table takes no longer than condensing it.
_WORTH_CONDENSING = 30_000
_CELL_WIDTHS = (3.0, 1.4, 0.7, 0.35, 0.15)
# How far a stand-in's log density may stray from the target's, a constant aside.
_TOLERANCE = 3e-4
# A point this far below the top holds nothing.
_DEPTH = 30.0
_OUTER_SHARES, _INNER_SHARES = (
    grid.ravel() for grid in np.meshgrid([0.002, 0.05, 0.25, 0.5, 0.75, 0.95, 0.998], [0.02, 0.5, 0.98])
)
_MOST_PEAKS = 16


def stand_ins(target: Target) -> Iterator[Target]:
    """The target over a few weighted rows of its data, and then over more and more."""
    if target.log_density.cost * 10 ** (target.dimensions - 2) < _WORTH_CONDENSING:
        return
    used = frozenset(name for name, value in target.values.items() if np.ndim(value))
    looped = target.expression.guide().looped_columns
    for width in _CELL_WIDTHS if looped else ():
        if (sample := _sample(target.model.data, used, looped, width)) is None:
            return
        yield replace(target, sample=sample)


@lru_cache(maxsize=2 * len(_CELL_WIDTHS))
def _sample(
    data: tuple[DataColumn, ...], used: frozenset[str], looped: tuple[str, ...], width: float
) -> Sample | None:
    columns, weights = distinct_rows(data, used)
    return condense([columns[name] for name in looped], weights, width, len(weights) // 4)


def corrected(sweeps: Sequence[Sweep], guide: Program, true_guide: Program) -> list[Sweep] | None:
    """A stand-in's sweeps, raised to the true height. None unless the shapes agree wherever there is mass."""
    points = np.hstack([_test_points(each) for each in sweeps])
    found, true = guide(*points), true_guide(*points)
    with np.errstate(invalid="ignore"):
        gaps = true - found
        gap = float(gaps[np.argmax(found)])
        matters = (true > true.max() - _DEPTH) | (found > found.max() - _DEPTH)
        if not np.all(np.abs(gaps[matters] - gap) <= _TOLERANCE):
            return None
    return [each.raised(gap) for each in sweeps]


def _test_points(found: Sweep) -> Floats:
    """Points spread over the mass, and the other peaks, which may be higher than the stand-in makes them."""
    outer = found.quantiles(_OUTER_SHARES)
    spread = np.roll([outer, inner_conditional(found).at(outer, _INNER_SHARES)], found.outer, axis=0)
    tops = np.pad(found.summaries[:, lines.TOP], 1, constant_values=-np.inf)
    peaks = np.flatnonzero((tops[1:-1] > tops[:-2]) & (tops[1:-1] >= tops[2:]))
    return np.hstack([spread, found.crests[:, peaks[np.argsort(-tops[peaks + 1])[:_MOST_PEAKS]]]])
