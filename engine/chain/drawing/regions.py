"""The ground that a group of states covers, for shading it."""

from collections.abc import Collection

import numpy as np

from lilyhop.engine.chain.drawing.curves import RADIUS, distances_to
from lilyhop.engine.chain.drawing.drawing import Drawing

MARGIN = RADIUS + 16  # from a state's centre to the edge of its region


def outline(drawing: Drawing, states: Collection[int]) -> list[complex] | None:
    """The corners of the hull of the states' centres. None if its region would take in any other state."""
    points = sorted({drawing.nodes[state].centre for state in states}, key=lambda at: (at.real, at.imag))
    if len(points) == 1:
        return points
    corners = _half_hull(points) + _half_hull(points[::-1])
    ring = np.array([*corners, corners[0]])
    others = np.array([node.centre for state, node in drawing.nodes.items() if state not in states], complex)
    inside = (((others - ring[:-1, None]) * np.diff(ring).conj()[:, None]).imag > 0).all(axis=0)
    return None if (inside | (distances_to(ring, others) < MARGIN + RADIUS)).any() else corners


def _half_hull(points: list[complex]) -> list[complex]:
    hull: list[complex] = []
    for point in points:
        while len(hull) > 1 and ((point - hull[-2]) * (hull[-1] - hull[-2]).conjugate()).imag <= 0:
            hull.pop()
        hull.append(point)
    return hull[:-1]
