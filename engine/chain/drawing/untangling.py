"""Moving states one at a time, so that fewer arrows cross each other or pass over a state."""

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.chain.drawing.curves import Points, distances_to

MOST_UNTANGLED = 100  # joined pairs of states

# Lengths are in units of the usual distance between neighbours.
_MOVES = np.append(0, np.outer([0.15, 0.4, 0.8, 1.3, 2], np.exp(2j * np.pi * np.arange(12) / 12)))
_ROOM_FOR_A_LINE = 0.45


def tangle(points: Points, pairs: Ints) -> float:
    """Counts the crossings of the pairs' lines, and how closely they pass other states."""
    lines = points[pairs]
    parts = _parts(lines[:, None], lines)
    grazes = _graze(distances_to(lines, points))
    np.put_along_axis(grazes, pairs, 0, axis=1)
    return float((parts & parts.T).sum() / 2 + grazes.sum())


def untangled(points: Points, pairs: Ints) -> Points:
    """The points keep within the box that they span."""
    points = points.copy()
    across, down = ((part.min(), part.max()) for part in (points.real, points.imag))
    for _ in range(5):
        before = points.copy()
        for state in range(len(points)):
            tried = points[state] + _MOVES
            tried = tried.real.clip(*across) + 1j * tried.imag.clip(*down)
            points[state] = tried[_costs(tried, state, points, pairs).round(6).argmin()]
        if (points == before).all():
            break
    return points


def _costs(tried: Points, state: int, points: Points, pairs: Ints) -> Floats:
    """The cost of each place that is tried for one state."""
    own = (pairs == state).any(axis=1)
    neighbours, rest = pairs[own].sum(axis=1) - state, points[pairs[~own]]
    lines = np.stack(np.broadcast_arrays(tried[:, None], points[neighbours]), axis=-1)
    crossings = _parts(lines[:, :, None], rest) & _parts(rest, lines[:, :, None])
    others = np.delete(np.arange(len(points)), state)
    grazes = _graze(distances_to(lines, points[others])) * (others != neighbours[:, None])
    apart = np.abs(tried[:, None] - points[others])
    cost: Floats = (
        (crossings.sum(axis=(1, 2)) + grazes.sum(axis=(1, 2)))
        + _graze(distances_to(rest, tried)).sum(axis=0)
        + (30 * np.maximum(0, 1.15 - apart) ** 2 + 100 * (apart < 0.85)).sum(axis=1)
        + 0.25 * (np.abs(np.diff(lines)) ** 2).sum(axis=(1, 2))
    )
    return cost


def _graze(distances: Floats) -> Floats:
    return 3 * np.maximum(0, 1 - (distances / _ROOM_FOR_A_LINE) ** 2)


def _parts(lines: Points, others: Points) -> Bools:
    """Whether the ends of `others` lie on opposite sides of `lines`."""
    sides = ((others - lines[..., :1]) * np.diff(lines).conj()).imag
    return np.asarray(sides[..., 0] * sides[..., 1] < -1e-9)
