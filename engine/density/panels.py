"""Adaptive Simpson's rule along a line, for a density that is known by its log.

Nodes 0, 1, 2 make the first panel, nodes 2, 3, 4 the next, and so on. A panel is halved when its error
matters to the total, or when a peak may hide in it. In logs, even a distant needle shows as a slope.
"""

import math

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.expression import WALL

MAX_NODES = 8193
MAX_HALVINGS = 160
# What lies this far below the highest log density is too small to resolve.
NEGLIGIBLE = 600.0


@inlined
def panel_mass(nodes: Floats, heights: Floats, start: int) -> float:
    mass: float = (nodes[start + 2] - nodes[start]) * (
        heights[start] + 4 * heights[start + 1] + heights[start + 2]
    )
    return mass / 6


@inlined
def _drop(logs: Floats, node: int, neighbour: int, count: int) -> float:
    """How much lower a neighbour is, or -1 if it is missing or beyond the edge of the support."""
    if neighbour < 0 or neighbour >= count or logs[neighbour] <= WALL < logs[node]:
        return -1.0
    return float(logs[node] - logs[neighbour])


@inlined
def _mark_peaks(
    nodes: Floats, logs: Floats, count: int, top: float, log_total: float, ceiling: float, marks: Bools
) -> None:
    for node in range(count):
        before, after, value = max(node - 1, 0), min(node + 1, count - 1), logs[node]
        # Far enough below the top, peaks are rounding noise.
        if value < logs[before] or value < logs[after] or WALL < value < top - 1e12 - abs(top):
            continue
        left, right = _drop(logs, node, node - 1, count), _drop(logs, node, node + 1, count)
        # A concave log density rises no faster on one side than it fell on the other.
        rise = max(left, right)
        if left >= 0 and right >= 0:
            ratio = (nodes[after] - nodes[node]) / (nodes[node] - nodes[before])
            rise = max(left * ratio, right / ratio)
        slack = -0.02 * value if value <= WALL else 1e-12 * abs(value) + 0.05 * (ceiling - NEGLIGIBLE - value)
        if (
            rise > max(0.5, slack)
            and value + 4 * rise + math.log(nodes[after] - nodes[before]) >= log_total - 30
        ):
            marks[before // 2] = marks[(after - 1) // 2] = True


@lean_kernel
def mark_panels(
    nodes: Floats, logs: Floats, heights: Floats, count: int, tolerance: float, ceiling: float, marks: Bools
) -> int:
    """Mark the panels to halve, and count them. `heights` are the densities, with the highest as 1."""
    top, total = -math.inf, 0.0
    for node in range(count):
        top = max(top, logs[node])
    for start in range(0, count - 1, 2):
        total += panel_mass(nodes, heights, start)
    allowed = tolerance * total if top > max(ceiling - NEGLIGIBLE, -1e13) and top < 1e13 else math.inf
    for start in range(0, count - 1, 2):
        bend = abs(heights[start] - 2 * heights[start + 1] + heights[start + 2])
        marks[start // 2] = bend * (nodes[start + 2] - nodes[start]) > 3 * allowed
    _mark_peaks(nodes, logs, count, top, top + math.log(total), max(ceiling, top), marks)
    marked = 0
    for start in range(0, count - 1, 2):
        if marks[start // 2]:
            low, middle, high = nodes[start], nodes[start + 1], nodes[start + 2]
            marks[start // 2] = low < (low + middle) / 2 < middle < (middle + high) / 2 < high
            marked += marks[start // 2]
    return marked


@lean_kernel
def accumulate(nodes: Floats, heights: Floats, count: int, below: Floats) -> float:
    """Fill in the share of the mass below each node, and return the total."""
    below[0] = 0.0
    for start in range(0, count - 1, 2):
        mass = panel_mass(nodes, heights, start)
        first, second = heights[start] + heights[start + 1], heights[start + 1] + heights[start + 2]
        # The first half's share under the parabola, kept in range where the parabola dips below zero.
        share = (5 * first + 3 * heights[start + 1] - heights[start + 2]) / (
            4 * (first + second + 2 * heights[start + 1])
        )
        below[start + 1] = below[start] + (mass * min(max(share, 0.0), 1.0) if mass > 0 else 0.0)
        below[start + 2] = below[start] + mass
    total = float(below[count - 1])
    for node in range(count):
        below[node] /= total
    return total


@lean_kernel
def shares_below(
    nodes: Floats, heights: Floats, below: Floats, count: int, places: Floats, out: Floats
) -> None:
    """The distribution function at ascending places."""
    node = 0
    for index in range(len(places)):
        while node < count - 2 and nodes[node + 1] <= places[index]:
            node += 1
        way = min(max((places[index] - nodes[node]) / (nodes[node + 1] - nodes[node]), 0.0), 1.0)
        tilt = _tilt(heights, node)
        out[index] = below[node] + (below[node + 1] - below[node]) * way * (1 - tilt + tilt * way)


@lean_kernel
def quantiles(nodes: Floats, heights: Floats, below: Floats, count: int, shares: Floats, out: Floats) -> None:
    """The inverse of `shares_below`, at ascending shares between 0 and 1."""
    node = 0
    for index in range(len(shares)):
        while node < count - 2 and below[node + 1] < shares[index]:
            node += 1
        part = (shares[index] - below[node]) / (below[node + 1] - below[node])
        tilt = _tilt(heights, node)
        way = 2 * part / (1 - tilt + math.sqrt(max((1 - tilt) ** 2 + 4 * tilt * part, 0.0)))
        out[index] = nodes[node] + way * (nodes[node + 1] - nodes[node])


@inlined
def _tilt(heights: Floats, node: int) -> float:
    """From -1 to 1: how the density leans between a node and the next."""
    both = heights[node] + heights[node + 1]
    return float((heights[node + 1] - heights[node]) / both) if both > 0 else 0.0


@lean_kernel
def share_at_extremes(nodes: Floats, below: Floats, count: int, far: float, fine: float) -> float:
    """The share of the mass beyond `far`, or in panels as narrow as `fine` or as rounding allows.

    A convergent integral leaves next to nothing there, and a divergent one a large part.
    """
    share = 0.0
    for start in range(0, count - 1, 2):
        place, width = abs(nodes[start + 1]), nodes[start + 2] - nodes[start]
        if place > far or width < max(fine, 3e-14 * place):
            share += below[start + 2] - below[start]
    return share


def with_midpoints(edges: Floats) -> Floats:
    """The nodes of the panels between ascending edges. An edge that crowds the next is left out."""
    edges = edges[np.append(np.diff(edges) > 1e-13 * np.abs(edges[1:]) + 1e-300, True)]
    nodes = np.repeat(edges, 2)[:-1]
    nodes[1::2] = (edges[:-1] + edges[1:]) / 2
    return nodes
