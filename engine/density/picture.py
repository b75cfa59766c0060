"""A density in any box, ready to draw: shades and contours for two variables, or a curve for one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.engine.formula.program import Program

Layer = Literal["posterior", "prior", "likelihood"]

CONTOUR_MASSES = (0.99, 0.95, 0.8, 0.5, 0.2)


@dataclass(frozen=True, eq=False)
class Contour:
    """The edge of the smallest region that holds `mass`. Fill its loops by the even-odd rule."""

    mass: float
    loops: tuple[Floats, ...]  # closed, each shaped (n, 2). Where the box cuts one, it closes just outside.


@dataclass(frozen=True, eq=False)
class Picture:
    box: Box
    shades: Floats  # the density in even cells across the box, from 0 to 1, indexed [x, y]
    contours: tuple[Contour, ...]  # the widest first
    events: tuple[Floats, ...] = ()  # lines round the regions whose probabilities are being estimated


def backdrop(
    reference: Reference, box: Box | None, layer: Layer, estimates: Sequence[str]
) -> Picture | Floats:
    """What lies behind the draws: contours for two variables, or a curve for one."""
    if len(reference.names) == 2:
        edges = (line for text in estimates for line in _event_edges(reference, text, box or reference.view))
        return replace(picture(reference, box, layer), events=tuple(edges))
    if layer == "posterior" and not reference.is_trusted:
        return reference.marginals[0].curve
    return curve(reference, box and box[0], layer)


def widened(box: Box, point: Sequence[float]) -> Box:
    """The box, grown to hold a point if it does not."""
    spans = list(box)
    for axis, (at, (low, high)) in enumerate(zip(point, box, strict=False)):
        if not low <= at <= high:
            margin = 0.06 * (max(high, at) - min(low, at))
            spans[axis] = min(low, at - margin), max(high, at + margin)
    return spans[0], spans[1]


def picture(reference: Reference, box: Box | None = None, layer: Layer = "posterior") -> Picture:
    """For two variables. It takes about 10 ms. With no likelihood, the posterior is the target.

    A prior or a likelihood need not be normalisable, so its contours hold shares of what lies in the box.
    """
    from contourpy import contour_generator

    box = box or reference.view
    program = _program(reference, layer)
    cells = int(np.clip(math.sqrt(3e8 / program.cost), 32, 256))
    # Cell centres, with one cell more on each side, in which the loops close.
    across, up = (low + (high - low) * (np.arange(-1, cells + 1) + 0.5) / cells for low, high in box)
    logs = program(across[:, None], up[None, :])
    inside = logs[1:-1, 1:-1]
    top = float(inside.max())
    if top == -math.inf:
        return Picture(box, np.zeros_like(inside), ())
    levels = _levels_over_support(reference) if layer == "posterior" else _levels_in_box(inside)
    floor = levels[0] - 2 * max(levels[1] - levels[0], 1)
    logs = np.pad(
        np.where(inside == -math.inf, floor, np.maximum(inside, floor - 1e3)), 1, constant_values=floor - 1e3
    )
    lines = contour_generator(across, up, logs.T, line_type="Separate")
    # On a plateau several masses share a level, and the greatest of them is the true one.
    distinct = dict(zip(levels[::-1], CONTOUR_MASSES[::-1], strict=True))
    contours = [
        Contour(
            mass,
            tuple(
                np.asarray(loop, dtype=float) for loop in lines.lines(level - 1e-9 * (1 + 1e-3 * abs(level)))
            ),
        )
        for level, mass in sorted(distinct.items())
    ]
    return Picture(box, np.exp(np.maximum(inside - top, -700)), tuple(contours))


def curve(
    reference: Reference, span: tuple[float, float] | None = None, layer: Layer = "posterior"
) -> Floats:
    """For one variable, shaped (n, 2). A prior or a likelihood is scaled to have area 1 over the span."""
    low, high = span or reference.view[0]
    nodes = reference.sweeps[0].nodes
    places = np.union1d(np.linspace(low, high, 400), nodes[(low < nodes) & (nodes < high)])
    logs = _program(reference, layer)(places)
    if layer == "posterior":
        return np.column_stack([places, np.exp(np.minimum(logs - reference.sweeps[0].log_total, 700))])
    heights = np.exp(logs - max(logs.max(), -1e300))
    return np.column_stack([places, heights / (np.trapezoid(heights, places) or 1)])


def _event_edges(reference: Reference, text: str, box: Box) -> list[Floats]:
    """None unless the formula takes just two values, as a comparison does."""
    from contourpy import contour_generator

    target = reference.target
    program = target.bind(target.expression.estimate(target.read_estimate(text)))
    across, up = (np.linspace(*span, int(np.clip(math.sqrt(3e8 / program.cost), 32, 600))) for span in box)
    values = program(across[None, :], up[:, None])
    inside = values == values.max()
    if inside.all() or not (inside | (values == values.min())).all():
        return []
    lines = contour_generator(across, up, inside.astype(float), line_type="Separate").lines(0.5)
    # Every fourth point, which smooths the grid's steps.
    return [np.vstack([line[:-1:4], line[-1:]]) for line in (np.asarray(each, float) for each in lines[:200])]


def _program(reference: Reference, layer: Layer) -> Program:
    target = reference.target
    if layer == "posterior":
        return target.log_density
    return target.bind(target.expression.prior() if layer == "prior" else target.expression.likelihood())


def _levels_over_support(reference: Reference) -> list[float]:
    logs = reference.target.log_density(*reference.typical_points)
    return [float(level) for level in np.quantile(logs, 1 - np.array(CONTOUR_MASSES), method="lower")]


def _levels_in_box(logs: Floats) -> list[float]:
    descending = np.sort(logs, axis=None)[::-1]
    masses = np.cumsum(np.exp(descending - descending[0]))
    return [
        float(level) for level in descending[np.searchsorted(masses, masses[-1] * np.array(CONTOUR_MASSES))]
    ]
