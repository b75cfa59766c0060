"""Where the chains begin."""

import math

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.scales import local_factor
from lilyhop.engine.density.target import Target
from lilyhop.engine.errors import InputError

# Multiples of these fill the unit square evenly, however many are taken.
_LATTICE = np.array([[0.7548776662466927], [0.5698402909980532]])


def starting_points(
    model: Density, reference: Reference, seed: int, chains: int, members: int, distinct: bool
) -> Floats:
    """Shaped (axis, member, chain). A chain's start does not depend on how many chains there are."""
    if model.start is None:
        chain, member = np.divmod(np.arange(chains * members), members)
        shift = np.random.default_rng([seed, 1]).random((2, 1))
        shares = (shift + _LATTICE * chain + np.sqrt(_LATTICE) * member) % 1
        # Wider than the target, so that agreement between chains means something.
        points = reference.points_at(0.005 + 0.99 * np.sin(shares * math.pi / 2) ** 2)
    else:
        start = chosen_start(model, reference.target)
        points = np.tile(start[:, None], chains * members)
        if distinct:
            points = _scattered(reference, points, seed)
            points[:, ::members] = start[:, None]
    return points.reshape(2, chains, members).transpose(0, 2, 1)


def chosen_start(model: Density, target: Target) -> Floats:
    """Raises InputError unless the model's start is a point of positive density."""
    given = model.start or ()
    if len(given) == len(model.variables):
        given = tuple(
            value for value, each in zip(given, model.variables, strict=True) if each.name in target.names
        )
    if len(given) != target.dimensions:
        raise InputError(f"The start needs one number for each variable: {','.join(target.names)}.")
    start = np.array([*given, 0.0][:2], dtype=float)
    if not target.log_density(*start) > -math.inf:
        is_inside = all(
            low <= value <= high for value, (low, high) in zip(start, target.bounds, strict=False)
        )
        fault = "the density is zero or undefined there" if is_inside else "it is outside the bounds"
        raise InputError(f"A chain cannot start at {target.point_text(start)}: {fault}.")
    return start


def _scattered(reference: Reference, points: Floats, seed: int) -> Floats:
    """Each point moved a little, but not out of the support."""
    xx, yx, yy = local_factor(reference)
    factor = np.array([[xx, 0], [yx, yy]]) / 4
    unmoved = np.ones(points.shape[1], dtype=bool)
    for attempt in range(100):
        normals = np.random.default_rng([seed, 2, attempt]).standard_normal(points.T.shape).T
        moved = points + 0.8**attempt * factor @ normals
        fits = unmoved & (reference.target.log_density(*moved) > -math.inf)
        points, unmoved = np.where(fits, moved, points), unmoved & ~fits
        if not unmoved.any():
            break
    return points
