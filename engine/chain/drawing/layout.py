"""Automatic positions for states."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from msgspec.structs import replace

from lilyhop.engine.chain.drawing.curves import Points
from lilyhop.engine.chain.drawing.drawing import is_drawable
from lilyhop.engine.chain.edits import move_states
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.files.document import Document

if TYPE_CHECKING:
    import networkx as nx

Graph: TypeAlias = "nx.DiGraph[int]"

_ASPECT = 1.9  # of the canvas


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
    return _circle if size <= 12 and pairs >= 0.55 * size * (size - 1) / 2 else _force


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
    points = (points.real * (1.45 if size < 6 else _ASPECT) + 1j * points.imag).round(5)
    return np.asarray(points / np.abs(points - np.roll(points, 1)).mean() * 1.1, dtype=complex)


def _force(graph: Graph) -> Points:
    import networkx as nx

    if len(graph) < 4:
        return _circle(graph) if graph.size() > 2 else _rows(graph)
    joined = graph.to_undirected()
    joined.add_edges_from(pairwise(min(part) for part in nx.connected_components(joined)))
    found = nx.kamada_kawai_layout(joined)
    points = np.array([complex(*found[state]) for state in range(len(graph))])
    # The long axis lies level, with the first state on the left.
    points = points * np.exp(-0.5j * np.angle((points**2).sum()))
    points = points.real * (-1 if points[0].real > 0 else 1) + 1j * points.imag
    # The box has the canvas's shape, and little more room than the states need, so that they show large.
    rows = math.sqrt((1.6 if len(points) <= 12 else 1.15) * len(points) / _ASPECT)
    return _spread_over(points, complex(rows * _ASPECT - 1, rows - 0.8))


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
