"""A drawn chain as shapes and words, ready for the canvas or a figure."""

import cmath
import itertools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeGuard

import numpy as np

from lilyhop.engine.chain.drawing import curves
from lilyhop.engine.chain.drawing.curves import LOOP_REACH, RADIUS, Curve, Points
from lilyhop.engine.chain.drawing.routing import (
    LABEL_HEIGHT,
    LabelPlacer,
    free_bends,
    free_direction,
    label_width,
)
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.model import Arrow, ChainModel, DrawnChain
from lilyhop.engine.chain.rows import Row, read_rows, share_text
from lilyhop.engine.numbers import parse_number, probability_text

# More arrows than this are a tangle, which a heat map shows better.
MOST_ARROWS = 1200
# Above this many arrows, an edit leaves the labels that it does not touch where they were.
_MOST_PLACED_AFRESH = 100
RARE_SHARE = 0.05
_SIX_WAYS = [cmath.rect(1, cmath.pi * turn / 3) for turn in range(6)]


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
    quiet: bool = False  # its label waits until it is pointed at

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
            if not edge.quiet and abs(apart.real) <= half.real and abs(apart.imag) <= half.imag:
                return ends
        return None

    def arrow_at(self, point: complex, slack: float) -> Ends | None:
        if not self.edges:
            return None
        distances = curves.distances_to(self._samples, np.array([point]))[:, 0]
        return list(self.edges)[distances.argmin()] if distances.min() <= slack else None

    def place_of(self, item: int | Ends) -> complex:
        return self.nodes[item].centre if isinstance(item, int) else self.edges[item].label_at

    def free_place(self, near: complex) -> complex:
        """`near` itself if a state fits there, and else the closest place with room for arrows as well."""
        if self.state_at(near, slack=1.5 * RADIUS) is None:
            return near
        rings = (near + 5 * RADIUS * ring * way for ring in itertools.count(1) for way in _SIX_WAYS)
        return next(at for at in rings if self.state_at(at, slack=3 * RADIUS) is None)

    def arrows_from(self, state: int) -> list[Ends]:
        return [ends for ends in self.edges if ends[0] == state]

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
    *,
    thinned: bool = False,
) -> Drawing:
    """During a drag, arrows that touch no moving state stay as they were in `before`.

    If `thinned`, the rare arrows of a crowded chain are quiet.
    """
    centres = _centres(model)
    places = np.array(list(centres.values()), dtype=complex)
    rows = read_rows(model)
    implied = {state for state, row in rows.items() if not row.shares and not row.unreadable}
    arrows = {(arrow.source, arrow.target): arrow for arrow in model.arrows}
    arrows |= {(state, state): Arrow(state, state) for state in sorted(implied)}
    earlier = before.edges if before and (moving or len(arrows) > _MOST_PLACED_AFRESH) else {}
    edges = {e: edge for e, edge in earlier.items() if moving and e[0] not in moving and e[1] not in moving}
    shapes = _shapes(arrows, centres, {ends: edge.curve for ends, edge in edges.items()})
    crowded = thinned and len(arrows) > max(24, 4 * len(centres))
    unplaced: dict[Ends, Edge] = {}
    for ends in arrows.keys() - edges.keys():
        arrow, row, is_implied = arrows[ends], rows[ends[0]], ends[0] in implied
        unreadable = arrow.target in row.unreadable
        label = _label(arrow.text, None if unreadable else row.shares.get(arrow.target, 1))
        if acceptance and ends[0] != ends[1] and ends in acceptance:
            label = f"{label} × {probability_text(acceptance[ends], 2)}"
        share = min(1.0, float(row.shares.get(arrow.target, is_implied)))
        quiet = crowded and 0 < share < RARE_SHARE
        at = earlier[ends].label_at if ends in earlier else 0
        edge = Edge(shapes[ends], label, at, share, bool(arrow.text), is_implied, unreadable, quiet)
        (edges if edge == earlier.get(ends) else unplaced)[ends] = edge
    placer = LabelPlacer(places, shapes.values(), {e.label_at: label_width(e.label) for e in edges.values()})
    # Loops and short arrows have the least choice, so they choose first.
    for ends in sorted(unplaced, key=lambda e: (unplaced[e].quiet, abs(centres[e[0]] - centres[e[1]]), e)):
        edge = unplaced[ends]
        at = placer.place(edge.curve, label_width(edge.label), slides=ends[0] != ends[1])
        edges[ends] = replace(edge, label_at=at)
    return Drawing(_nodes(model, rows, edges, before.nodes if before and moving else {}), edges)


def _nodes(
    model: DrawnChain, rows: Mapping[int, Row], edges: Mapping[Ends, Edge], kept: Mapping[int, Node]
) -> dict[int, Node]:
    """Those in `kept` change only in where they stand."""
    centres = _centres(model)
    if kept:
        return {
            state: node if node.centre == centres[state] else replace(node, centre=centres[state])
            for state, node in kept.items()
        }
    starts = {state for state, text in model.start if parse_number(text)} or set(list(centres)[:1])
    places = np.array(list(centres.values()), dtype=complex)
    lines = np.append(_points(e.curve for e in edges.values()), [e.label_at for e in edges.values()])
    return {
        state.id: Node(
            state.name,
            centres[state.id],
            "" if rows[state.id].sums_to_one or rows[state.id].unreadable else rows[state.id].total_text,
            free_direction(centres[state.id], places, lines) if state.id in starts else None,
            state.id in model.targets,
        )
        for state in model.states
    }


def _centres(model: DrawnChain) -> dict[int, complex]:
    return {state.id: complex(*state.position or (0, 0)) for state in model.states}


def _points(shapes: Iterable[Curve]) -> Points:
    return np.concatenate([np.empty(0, dtype=complex), *(curve.samples for curve in shapes)])


def _shapes(
    arrows: Mapping[Ends, Arrow], centres: Mapping[int, complex], kept: dict[Ends, Curve]
) -> dict[Ends, Curve]:
    places = np.array(list(centres.values()), dtype=complex)
    shapes = dict(kept)
    wanted = [ends for ends in arrows if ends[0] != ends[1] and ends not in shapes]
    sources, targets = (np.array([centres[ends[end]] for ends in wanted], dtype=complex) for end in (0, 1))
    has_opposite = np.array([ends[::-1] in arrows for ends in wanted], dtype=bool)
    for ends, free in zip(wanted, free_bends(sources, targets, has_opposite, places).tolist(), strict=True):
        bend = arrows[ends].bend
        shapes[ends] = curves.bowed(centres[ends[0]], centres[ends[1]], free if bend is None else bend)
    loops = [arrow for ends, arrow in arrows.items() if ends not in shapes]
    lines = _points(shapes.values() if loops else ())
    for arrow in loops:
        centre = centres[arrow.source]
        loop = curves.loop(
            centre, free_direction(centre, places, lines) if arrow.bend is None else arrow.bend
        )
        shapes[arrow.source, arrow.target], lines = loop, np.append(lines, loop.samples)
    return shapes


@lru_cache(maxsize=2 * MOST_ARROWS)
def _label(text: str, share: Fraction | int | None) -> str:
    """`share` is None if the text is no probability."""
    if share is None:
        return text if len(text) <= 12 else text[:11] + "…"
    value = share_text(text, share, digits=3)
    return f"{text} = {value}" if 0 < len(text) <= 10 and parse_number(text) is None else value
