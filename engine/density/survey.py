"""Finding a target's mass with nothing known about it, and refusing what is no density."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.panels import with_midpoints
from lilyhop.engine.density.sweep import DIVERGENT_SHARE, Axis, Sweep, sweep
from lilyhop.engine.density.target import Target
from lilyhop.engine.errors import InputError
from lilyhop.engine.formula.exact import evaluate
from lilyhop.engine.formula.operations import FormulaError

BINS = 64


class Effort(NamedTuple):
    tolerance: float  # for each panel, as a share of the total. Simpson's true error is far smaller.
    search: tuple[float, ...]  # distances from zero and from each bound, in the first look
    tails: tuple[float, ...]  # distances beyond the view, in widths of the view
    stride: int  # bins to a panel, along an inner line


_THOROUGH = Effort(
    3e-5,
    (
        1e-6,
        1e-3,
        0.03,
        0.1,
        0.25,
        0.5,
        1,
        1.5,
        2,
        3,
        4,
        5,
        6,
        8,
        10,
        15,
        20,
        30,
        50,
        100,
        300,
        1e3,
        1e4,
        1e6,
        1e9,
        1e15,
    ),
    (0.125, 0.25, 0.5, 1, 2, 4, 16, 256, 1e5, 1e10, 1e20),
    2,
)
_THRIFTY = Effort(1e-3, (0.1, 1, 4, 16, 100, 1e4, 1e9), (0.5, 4, 1e3), 8)
# Above this cost for one point, a thorough reference would take over a second.
_COSTLY = 4000


def effort_for(target: Target) -> Effort:
    if target.dimensions == 1 and target.log_density.cost < 100 * _COSTLY:
        return _THOROUGH._replace(tolerance=1e-6, stride=1)
    return _THOROUGH if target.log_density.cost < _COSTLY else _THRIFTY


def survey(target: Target) -> tuple[Axis, ...]:
    """For each variable, nodes that cover the mass closely and the rest of its range thinly."""
    effort = effort_for(target)
    peaks = _mixture_peaks(target)
    axes = _search_axes(target, effort, peaks)
    guide = target.bind(target.expression.guide())
    sweeps = [with_blur(target, sweep(guide, axes, outer, 1e-2)) for outer in range(target.dimensions)]
    if any(each.is_empty for each in sweeps):
        raise _nowhere_positive(target)
    if target.expression.may_be_negative:
        _check_sign(target, axes, sweeps)
    check_convergence(target, sweeps)
    return tuple(
        _fitted_axis(each, bounds, effort, marks)
        for each, bounds, marks in zip(sweeps, target.bounds, peaks, strict=False)
    )


def with_blur(target: Target, found: Sweep) -> Sweep:
    if not target.expression.may_be_blurred:
        return found
    return replace(found, is_blurred=target.bind(target.expression.blur())(*found.crests) > 0.003)


def check_convergence(target: Target, sweeps: list[Sweep]) -> None:
    worst = max(sweeps, key=lambda each: each.extreme_share)
    if worst.extreme_share <= DIVERGENT_SHARE:
        return
    point = worst.best_point
    distant = [
        each
        for each in sweeps
        if np.any(np.abs(each.quantiles([0.02, 0.98])) > 1e12)
        or np.any(each.weights * each.is_blurred > 1e-3)
    ]
    if distant or np.abs(point).max() > 1e12:
        name = target.names[_to_blame(target, point, distant)]
        reason = (
            f"it does not fall fast enough as {name} goes far out. Check the signs, or give {name} bounds"
        )
    else:
        reason = f"it rises too sharply near {target.point_text(np.round(point, 12))}"
    raise InputError(f"The density cannot be normalised, because its integral is not finite: {reason}.")


def _to_blame(target: Target, top: Floats, distant: list[Sweep]) -> int:
    """Beside a vast log density, rounding makes it look flat along the other variable too."""
    trials = np.tile(top[:, None], 1 + target.dimensions)
    for axis, bounds in enumerate(target.bounds[: target.dimensions]):
        trials[axis, 1 + axis] = np.clip(0.5, *bounds)
    at_top, *brought_in = target.log_density(*trials)
    if at_top > 1e15:
        return int(np.argmin(brought_in))
    return distant[0].outer if distant else int(np.argmax(np.abs(top)))


def _search_axes(target: Target, effort: Effort, marks: Floats) -> tuple[Axis, ...]:
    ladder = np.array([0, *effort.search, 1e22, 1e30, 1e50, 1e60])
    axes = []
    for (low, high), known in zip(target.bounds, marks, strict=False):
        edges = [ladder, -ladder, known]
        if math.isfinite(high - low):
            edges.append(np.linspace(low, high, 1 + BINS // effort.stride))
        else:
            edges += [end + sign * ladder for end, sign in ((low, 1), (high, -1)) if math.isfinite(end)]
        axes.append(Axis(_nodes_within(edges, low, high), far=1e50, fine=0.0))
    return tuple(axes)


def _nodes_within(edges: list[Floats], low: float, high: float) -> Floats:
    nodes = with_midpoints(np.unique(np.clip(np.concatenate(edges), low, high)))
    if len(nodes) < 3:
        raise InputError(f"The bounds {low!r} and {high!r} are too close together to compute with.")
    return nodes


def _mixture_peaks(target: Target) -> Floats:
    """Where each term of a mixture is highest, as a row of x and a row of y."""
    axes = _search_axes(target, _THRIFTY, np.empty((2, 0)))
    found = [
        sweep(target.bind(target.expression.peaks(), number), axes, 0, math.inf).best_point
        for number in range(target.expression.peak_count)
    ]
    return np.reshape(found, (-1, 2)).T


def _nowhere_positive(target: Target) -> InputError:
    values = {name: Fraction(float(np.ravel(value)[0])) for name, value in target.values.items()}
    for name, (low, high), place in zip(target.names, target.bounds, (0.37, 0.61), strict=False):
        inset = place * min(high - low, 1)
        values[name] = Fraction(min(max(place, low + inset), high - inset))
    message = "The density is zero or undefined everywhere within its bounds, so it cannot be normalised."
    try:
        for formula in target.formulas:
            evaluate(formula, values)
    except FormulaError as error:
        return FormulaError(f"{message} {error}", error.span, error.text)
    return InputError(message)


def _check_sign(target: Target, axes: tuple[Axis, ...], sweeps: list[Sweep]) -> None:
    sign = target.bind(target.expression.sign())
    grid = np.meshgrid(sweeps[0].nodes, sweeps[1].nodes if len(axes) > 1 else 0.0)
    points = np.hstack([np.reshape(grid, (2, -1)), *(each.crests for each in sweeps)])
    points = points[:, (sign(*points) < 0) & (np.abs(points).max(axis=0) < 1e12)]
    # Rounding can leave a true zero just below zero, but not at every one of many points close by.
    for nudges in np.random.default_rng(0).uniform(-1e-7, 1e-7, (24, 2, 1)):
        points = points[:, sign(*(points * (1 + nudges))) < 0]
    for axis, (low, high) in enumerate(target.bounds):
        points = points[:, (low < points[axis]) & (points[axis] < high)]
    if points.size:
        plainest = points[:, np.argmin(np.abs(np.log(np.abs(points) + 0.01)).sum(axis=0))]
        raise InputError(
            f"The density is negative at {target.point_text(plainest)}. "
            "Give bounds that leave that out, or enter the formula as a log density if it is one."
        )


def _fitted_axis(rough: Sweep, bounds: tuple[float, float], effort: Effort, marks: Floats) -> Axis:
    low, high = _view(rough, bounds)
    bin_edges = np.linspace(low, high, BINS + 1)
    width = high - low
    tails = width * np.array([*effort.tails, 1e30, 1e40])
    middle = rough.quantiles(np.linspace(0.02, 0.98, 1 + 32 // effort.stride))
    edges = [
        bin_edges[:: effort.stride],
        middle,
        rough.modes[:32],
        marks[np.abs(marks) < 1e30],
        low - tails,
        high + tails,
    ]
    centre = float(np.median(middle))
    far = abs(centre) + 1e30 * width
    return Axis(_nodes_within(edges, *bounds), far, 1e-36 * width, centre, width / 8, bin_edges)


def _view(rough: Sweep, bounds: tuple[float, float]) -> tuple[float, float]:
    least, low, high, most = rough.quantiles([0.001, 0.025, 0.975, 0.999])
    # Long tails are cut short, so that the bulk stays large enough to see. A distant mode is not.
    reach = (high - low) / 2
    modes = np.empty(0) if rough.ran_out else rough.modes  # endless ripples are no modes
    if not np.any((least - reach < modes) & (modes < low - reach / 2)):
        least = max(least, low - reach)
    if not np.any((high + reach / 2 < modes) & (modes < most + reach)):
        most = min(most, high + reach)
    margin = max(0.1 * (most - least), 1e-12 * abs(most))
    unit = 10.0 ** math.floor(math.log10(margin / 2))
    ends = np.clip(
        [math.floor((least - margin) / unit) * unit, math.ceil((most + margin) / unit) * unit], *bounds
    )
    return float(ends[0]), float(ends[1])
