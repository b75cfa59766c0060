"""Automatic positions for states."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from msgspec.structs import replace

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.drawing.curves import Points
from lilyhop.engine.chain.drawing.drawing import is_drawable
from lilyhop.engine.chain.drawing.untangling import MOST_UNTANGLED, tangle, untangled
from lilyhop.engine.chain.edits import move_states
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.files.document import Document

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "nx.DiGraph[int]"

_ASPECT = 2.0  # of the canvas


def lay_out(model: DrawnChain, kind: str | None = None) -> DrawnChain:
    """`kind` is a key of LAYOUTS, or None for the one that suits the chain. Bends become automatic."""
    import networkx as nx

    if not model.states:
        return model
    index = {state.id: place for place, state in enumerate(model.states)}
    graph: Graph = nx.empty_graph(len(index), create_using=nx.DiGraph)
    graph.add_edges_from((index[a.source], index[a.target]) for a in model.arrows if a.source != a.target)
    layout = LAYOUTS[kind] if kind else _suited(graph) if is_drawable(model) else _rows
    # The layouts put neighbours 1 apart. More arrows a state need more room for their labels.
    spacing = max(330 - 22 * len(index), 130 + 18 * min(graph.size() / len(index), 8))
    places = layout(graph) * spacing
    model = replace(model, arrows=tuple(replace(arrow, bend=None) for arrow in model.arrows))
    return move_states(model, dict(zip(index, places - places.mean(), strict=True)))


def with_positions(document: Document) -> Document:
    model = document.model
    if isinstance(model, DrawnChain) and any(state.position is None for state in model.states):
        return replace(document, model=lay_out(model))
    return document


def _suited(graph: Graph) -> Callable[[Graph], Points]:
    size = len(graph)
    if all(abs(source - target) == 1 for source, target in graph.edges):
        return _rows
    pairs = graph.to_undirected().size()
    return _circle if size <= 12 and pairs >= (0.55 if size < 7 else 0.7) * size * (size - 1) / 2 else _force


def _rows(graph: Graph) -> Points:
    """In order, turning back at the end of each row."""
    size = len(graph)
    width = size if size <= 6 else math.ceil(size / max(2, round(math.sqrt(size / _ASPECT))))
    line, place = np.divmod(np.arange(size), width)
    return np.asarray(np.where(line % 2, width - 1 - place, place) + 1j * line, dtype=complex)


def _circle(graph: Graph) -> Points:
    import networkx as nx

    size = len(graph)
    if size < 3:
        return _rows(graph)
    # The first two states stand level at the top.
    turn = np.exp(-1j * np.pi * (0.5 + 1 / size))
    points = turn * np.array([complex(*point) for point in nx.circular_layout(graph).values()])
    points = (points.real * 1.45 + 1j * points.imag if size < 6 else _round_an_ellipse(size)).round(5)
    return np.asarray(points / np.abs(points - np.roll(points, 1)).mean() * 1.1, dtype=complex)


def _round_an_ellipse(size: int) -> Points:
    """At equal distances, since equal angles would crowd its ends."""
    angles = np.linspace(0, 2 * np.pi, 721)
    rim = _ASPECT * np.sin(angles) - 1j * np.cos(angles)
    along = np.append(0, np.abs(np.diff(rim)).cumsum())
    return np.asarray(np.interp((np.arange(size) - 0.5) / size % 1 * along[-1], along, rim), dtype=complex)


def _force(graph: Graph) -> Points:
    import networkx as nx

    if len(graph) < 4:
        return _circle(graph) if graph.size() > 2 else _rows(graph)
    joined = graph.to_undirected()
    joined.add_edges_from(pairwise(min(part) for part in nx.connected_components(joined)))
    shapes = [_least_stress(nx.floyd_warshall_numpy(joined, range(len(graph))))]
    if joined.size() > MOST_UNTANGLED:
        return _boxed(_levelled(shapes[0]))
    found = nx.kamada_kawai_layout(joined)
    shapes.append(np.array([complex(*found[state]) for state in range(len(graph))]))
    pairs = np.array(joined.edges)
    # Squeezing a shape into the box tangles it more at some angles than at others.
    tries = [
        _boxed(shape * np.exp(1j * np.pi * turn / 6)) for shape in map(_levelled, shapes) for turn in range(6)
    ]
    if not tangle(tries[0], pairs):
        return tries[0]
    return untangled(min(tries, key=lambda points: tangle(points, pairs)), pairs)


def _levelled(points: Points) -> Points:
    """Turned to lie level in the smallest box that holds them."""
    turned = points * np.exp(1j * np.radians(np.arange(180)))[:, None]
    widths, heights = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
    return np.asarray(turned[np.argmin(widths * (heights + 1e-3) + np.where(heights > widths, np.inf, 0))])


def _boxed(points: Points) -> Points:
    """With the first state on the left."""
    points = points.real * (-1 if points[0].real > 0 else 1) + 1j * points.imag
    # The box has the canvas's shape, and little more room than the states need, so that they show large.
    rows = math.sqrt((1.6 if len(points) <= 12 else 1.15) * len(points) / _ASPECT)
    height = rows - 0.8
    # An even pattern such as a grid is worth a taller box, since squeezing would buckle it.
    closest = np.abs(points[:, None] - points)[np.triu_indices(len(points), 1)].min()
    if len(points) > 12 and height < (unsqueezed := 0.9 * np.ptp(points.imag) / closest) < 1.4 * height:
        height = unsqueezed
    return _spread_over(points, complex(rows * _ASPECT - 0.7, height))


def _least_stress(hops: Floats) -> Points:
    """Points about `hops` apart, by majorisation. Kamada-Kawai would take seconds on hundreds."""
    centred = hops**2 - (hops**2).mean(axis=0)
    sizes, axes = np.linalg.eigh((centred.mean(axis=1, keepdims=True) - centred) / 2)
    points = (axes[:, -2:] * np.sqrt(np.abs(sizes[-2:]))) @ np.array([1j, 1])
    points += 1e-2 * np.exp(2.4j * np.arange(len(hops)))
    weights = (1 - np.eye(len(hops))) / np.maximum(hops, 1) ** 2
    spread = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1)
    for _ in range(80):
        pulls = weights * hops / (np.abs(points[:, None] - points) + np.eye(len(hops)) + 1e-9)
        points = spread @ (pulls.sum(axis=1) * points - pulls @ points)
    return np.asarray(points - points.mean(), dtype=complex)


def _spread_over(points: Points, box: complex, least: float = 0.95) -> Points:
    """Stretch the points to the box, then push apart those that are too close."""
    points = points - complex(points.real.min(), points.imag.min())
    scale = box.real / points.real.max()
    points = points.real * scale + 1j * points.imag * min(box.imag / max(points.imag.max(), 1e-9), 2 * scale)
    # States on one spot need a direction to part in.
    points = points + 1e-3 * np.exp(2.4j * np.arange(len(points)))
    for turn in range(300):
        apart = points[:, None] - points
        distance = np.abs(apart) + np.eye(len(points)) + 1e-9
        if distance.min() > 0.93 * least:
            break
        points = points + 0.4 * (apart / distance * np.maximum(0, least - distance)).sum(axis=1)
        # At last the walls give way, in case the box is too tight.
        if turn < 220:
            points = points + 0.5 * (_clamped(points, box) - points)
    return np.asarray(points, dtype=complex)


def _clamped(points: Points, box: complex) -> Points:
    return np.asarray(points.real.clip(0, box.real) + 1j * points.imag.clip(0, box.imag), dtype=complex)


def _layers(graph: Graph) -> Points:
    """Classes from left to right in the order in which a walker can pass through them."""
    import networkx as nx

    classes = nx.condensation(graph)
    points = np.zeros(len(graph), dtype=complex)
    left = 0.0
    for layer in nx.topological_generations(classes):
        members = sorted(sorted(classes.nodes[each]["members"]) for each in layer)
        top = 0.0
        for states in members:
            shape = _force(nx.relabel_nodes(graph.subgraph(states), {s: at for at, s in enumerate(states)}))
            points[states] = shape - complex(shape.real.min(), shape.imag.min()) + complex(left, top)
            top = points[states].imag.max() + 0.9
        every = [state for states in members for state in states]
        points[every] -= 0.5j * (top - 0.9)
        left = points[every].real.max() + 1.1
    return points


LAYOUTS: dict[str, Callable[[Graph], Points]] = {
    "force": _force,
    "circle": _circle,
    "layers": _layers,
    "rows": _rows,
}
