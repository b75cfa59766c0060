"""What the gradient samplers share. Momentum is standard normal, and the factor holds the step size."""

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.compiled import inlined
from lilyhop.engine.density.native import SLOPE_X, SLOPE_Y
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.sampler import Chosen, starting_factor
from lilyhop.engine.density.samplers.work import XX, YX, YY
from lilyhop.engine.density.scales import local_factor
from lilyhop.engine.run.fours import where

#: An energy error beyond this means that the integrator has flown off.
DIVERGENCE = 1000.0


def starting_tuning(reference: Reference, chosen: Chosen, share: float, least: float) -> Floats:
    """The factor, and a limit on it that keeps leapfrog stable over `share` of the target.

    Acceptance alone would tune the step to the bulk, and a chain would then miss or stick in sharply curved
    tails. `least` is the smallest limit worth its cost, in the target's own widths.
    """
    factor = local_factor(reference)
    matrix = np.array([[factor[XX], 0], [factor[YX], factor[YY]]])
    points, gradient, nudge = reference.typical_points, reference.target.gradient, 1e-3
    slopes = gradient(*points)[1:]
    hessian = [
        matrix.T @ (gradient(*(points + nudge * column[:, None]))[1:] - slopes) / nudge for column in matrix.T
    ]
    (xx, yx), (_, yy) = np.clip(hessian, -1e100, 1e100)
    curvature = np.hypot((xx - yy) / 2, yx) - (xx + yy) / 2
    limit = max(least, 1.6 / np.sqrt(max(np.quantile(curvature, share), 1e-4)))
    return np.append(starting_factor(reference, chosen, min(limit, 1) * factor), limit * factor[XX])


@inlined
def force(point: Floats, tuning: Floats, lane: int) -> tuple[float, float]:
    """The change of momentum over a whole step."""
    slope_x, slope_y = point[SLOPE_X, lane], point[SLOPE_Y, lane]
    return tuning[XX, lane] * slope_x + tuning[YX, lane] * slope_y, tuning[YY, lane] * slope_y


@inlined
def kinetic_energy(first: float, second: float) -> float:
    return (first * first + second * second) / 2


@inlined
def divergence(log_odds: float, kinetic: float) -> float:
    """1 or 0. Crossing the edge of the support, at a sane speed, is an ordinary rejection."""
    return where(
        kinetic < DIVERGENCE, where(log_odds > -1e308, where(log_odds > -DIVERGENCE, 0.0, 1.0), 0.0), 1.0
    )
