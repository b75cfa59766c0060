"""The target's own scales, from which every sampler's settings start."""

import math

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density import lines
from lilyhop.engine.density.reference import Reference

_NORMAL_ENTROPY = math.log(2 * math.pi * math.e) / 2


def local_factor(reference: Reference) -> Floats:
    """The Cholesky factor (xx, yx, yy) of a normal with the target's entropies.

    For a normal target that is its own. Unlike a covariance, it exists for heavy tails, and does not grow
    with the gap between modes.
    """
    entropies = [-float(each.weights @ np.log(each.densities + 1e-300)) for each in reference.sweeps]
    widths = np.exp(np.array(entropies) - _NORMAL_ENTROPY)
    joint = reference.sweeps[0].log_total - reference.sweeps[0].average(lines.MEAN_LOG)
    most = math.sqrt(-math.expm1(-2 * max(sum(entropies) - joint, 0)))
    return _factor(widths, min(max(_trimmed_correlation(reference), -most), most))


def overall_fit(reference: Reference) -> tuple[Floats, Floats]:
    """A centre, and a Cholesky factor that reaches across all the target's modes."""
    low, median, high = np.transpose([each.quantiles([0.025, 0.5, 0.975]) for each in reference.sweeps])
    centre = np.append((low + 2 * median + high) / 4, 0)[:2]
    return centre, _factor((high - low) / 4, _trimmed_correlation(reference))


def conditional_widths(factor: Floats) -> Floats:
    """The factor of moves along the axes: each variable's spread when the other is held fixed."""
    xx, yx, yy = factor
    return np.array([xx * yy / math.hypot(yx, yy) if yy else xx, 0, yy])


def _factor(widths: Floats, correlation: float) -> Floats:
    across = widths[1] if len(widths) > 1 else 0.0
    return np.array([widths[0], across * correlation, across * math.sqrt(max(1 - correlation**2, 1e-15))])


def _trimmed_correlation(reference: Reference) -> float:
    points = reference.typical_points
    low, high = np.quantile(points, [0.002, 0.998], axis=1, keepdims=True)
    points = points[:, np.all((low <= points) & (points <= high), axis=0)]
    return float(np.corrcoef(points[0], points[1])[0, 1]) if np.all(np.ptp(points, axis=1) > 0) else 0.0
