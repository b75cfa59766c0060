"""A drawn chain as shapes and words, ready for the canvas or a figure."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeGuard

import numpy as np

from lilyhop.engine.chain.drawing import curves
from lilyhop.engine.chain.drawing.curves import LOOP_REACH, RADIUS, Curve, Points
from lilyhop.engine.chain.drawing.routing import LABEL_HEIGHT, LabelPlacer, free_direction, label_width, route
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.model import Arrow, ChainModel, DrawnChain
from lilyhop.engine.chain.rows import Row, read_rows, share_text
from lilyhop.engine.numbers import parse_number, probability_text

# More arrows than this are a tangle, which a heat map shows better.
MOST_ARROWS = 1200


@dataclass(frozen=True)
class Node:
    name: str
    centre: complex
    wrong_sum: str  # what its row sums to, unless that is 1
    start_from: float | None  # if walkers start here, a free direction for the mark
    is_target: bool


@dataclass(frozen=True)
class Edge:
    curve: Curve
    label: str
    label_at: complex
    share: float
    typed: bool
    implied: bool  # the loop of a state with no arrow out
    unreadable: bool

    @property
    def label_size(self) -> complex:
        return complex(label_width(self.label), LABEL_HEIGHT)


@dataclass(frozen=True)
class Drawing:
    nodes: Mapping[int, Node]
    edges: Mapping[Ends, Edge]

    @cached_property
    def bounds(self) -> tuple[complex, complex]:
        """The top left and bottom right corners."""
        reaches = [(node.centre, (RADIUS + 8) * (1 + 1j)) for node in self.nodes.values()]
        reaches += [
            (start_mark(node)[0], 26 + 18j) for node in self.nodes.values() if node.start_from is not None
        ]
        for edge in self.edges.values():
            reaches += [(edge.label_at, edge.label_size / 2), (edge.curve.samples[10], 8 + 8j)]
        centres, halves = np.array(reaches or [(0, 0)], dtype=complex).T
        low, high = centres - halves, centres + halves
        return complex(low.real.min(), low.imag.min()), complex(high.real.max(), high.imag.max())

    def state_at(self, point: complex, slack: float = 0) -> int | None:
        distances = {state: abs(node.centre - point) for state, node in self.nodes.items()}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest is not None and distances[nearest] <= RADIUS + slack else None

    def label_at(self, point: complex) -> Ends | None:
        for ends, edge in reversed(list(self.edges.items())):
            apart, half = point - edge.label_at, edge.label_size / 2
            if abs(apart.real) <= half.real and abs(apart.imag) <= half.imag:
                return ends
        return None

    def arrow_at(self, point: complex, slack: float) -> Ends | None:
        if not self.edges:
            return None
        distances = curves.distances_to(self._samples, np.array([point]))[:, 0]
        return list(self.edges)[distances.argmin()] if distances.min() <= slack else None

    @cached_property
    def _samples(self) -> Points:
        return np.array([edge.curve.samples for edge in self.edges.values()])


def is_drawable(model: ChainModel) -> TypeGuard[DrawnChain]:
    return isinstance(model, DrawnChain) and len(model.arrows) <= MOST_ARROWS


def start_mark(node: Node) -> tuple[complex, complex]:
    """Where the word "start" stands, and the direction from the state to it."""
    direction = complex(np.exp(1j * (node.start_from or 0.0)))
    return node.centre + (LOOP_REACH + 6 * abs(direction.real)) * direction, direction


def draw(
    model: DrawnChain,
    acceptance: Mapping[Ends, float] | None = None,
    before: Drawing | None = None,
    moving: Collection[int] = (),
) -> Drawing:
    """During a drag, arrows that touch no moving state stay as they were in `before`."""
    centres = {state.id: complex(*state.position or (0, 0)) for state in model.states}
    places = np.array(list(centres.values()), dtype=complex)
    rows = read_rows(model)
    implied = [Arrow(state, state) for state, row in rows.items() if not row.shares and not row.unreadable]
    arrows = {(arrow.source, arrow.target): arrow for arrow in (*model.arrows, *implied)}
    edges = {
        ends: edge
        for ends, edge in (before.edges if before else {}).items()
        if ends[0] not in moving and ends[1] not in moving
    }
    shapes = _shapes(arrows, centres, {ends: edge.curve for ends, edge in edges.items()})
    placer = LabelPlacer(places, shapes.values(), {e.label_at: e.label_size.real for e in edges.values()})
    # Loops and short arrows have the least choice, so they choose first.
    for ends in sorted(arrows.keys() - edges.keys(), key=lambda e: (abs(centres[e[0]] - centres[e[1]]), e)):
        arrow, row = arrows[ends], rows[ends[0]]
        label = _label(arrow, row)
        if acceptance and ends[0] != ends[1] and ends in acceptance:
            label = f"{label} × {probability_text(acceptance[ends], 2)}"
        at = placer.place(shapes[ends], label_width(label), slides=ends[0] != ends[1])
        share = min(1.0, float(row.shares.get(arrow.target, 1 if arrow in implied else 0)))
        unreadable = arrow.target in row.unreadable
        edges[ends] = Edge(shapes[ends], label, at, share, bool(arrow.text), arrow in implied, unreadable)
    starts = {state for state, text in model.start if parse_number(text)} or set(list(centres)[:1])
    lines = _points(shapes)
    nodes = {
        state.id: Node(
            state.name,
            centres[state.id],
            "" if rows[state.id].sums_to_one or rows[state.id].unreadable else rows[state.id].total_text,
            free_direction(centres[state.id], places, lines) if state.id in starts else None,
            state.id in model.targets,
        )
        for state in model.states
    }
    return Drawing(nodes, edges)


def _points(shapes: Mapping[Ends, Curve]) -> Points:
    return np.concatenate([np.empty(0, dtype=complex), *(curve.samples for curve in shapes.values())])


def _shapes(
    arrows: Mapping[Ends, Arrow], centres: Mapping[int, complex], kept: dict[Ends, Curve]
) -> dict[Ends, Curve]:
    places = np.array(list(centres.values()), dtype=complex)
    shapes = dict(kept)
    for (source, target), arrow in arrows.items():
        if source != target and (source, target) not in shapes:
            start, end = centres[source], centres[target]
            others = places[(places != start) & (places != end)]
            shapes[source, target] = (
                route(start, end, others, has_opposite=(target, source) in arrows)
                if arrow.bend is None
                else curves.bowed(start, end, arrow.bend)
            )
    lines = _points(shapes)
    for (state, _), arrow in arrows.items():
        if (arrow.source, arrow.target) not in shapes:
            direction = free_direction(centres[state], places, lines) if arrow.bend is None else arrow.bend
            shapes[state, state] = curves.loop(centres[state], direction)
            lines = np.append(lines, shapes[state, state].samples)
    return shapes


def _label(arrow: Arrow, row: Row) -> str:
    text = arrow.text
    if arrow.target in row.unreadable:
        return text if len(text) <= 12 else text[:11] + "…"
    value = share_text(text, row.shares.get(arrow.target, 1), digits=3)
    return f"{text} = {value}" if 0 < len(text) <= 10 and parse_number(text) is None else value
