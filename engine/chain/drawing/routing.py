"""Choosing bends, the directions of loops and the places of labels, so that things keep off each other."""

from collections.abc import Collection, Mapping

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.drawing.curves import (
    LOOP_REACH,
    RADIUS,
    Curve,
    Points,
    distances_to,
    room_beside,
    unit,
)

_CLEARANCE = RADIUS + 14
_EITHER_SIDE = np.array([0, 30, -30, 62, -62, 90, -90, 125, -125, 165, -165])
_WIDER = np.array([0, 12, 24, 36, 48, 62, 76, 92, 110, 130, 150])
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)
_LABEL_STOPS = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.19, 0.81, 0.13])
LABEL_HEIGHT = 24.0


def label_width(text: str) -> float:
    return 16 + 8.2 * len(text)


def free_bends(sources: Points, targets: Points, has_opposite: Bools, states: Points) -> Floats:
    """For each arrow, the least bend that clears the other states. Opposite arrows keep to their left."""
    lengths = np.abs(targets - sources)
    # The labels of an upright pair stand side by side, and need more room between their arrows.
    least = np.maximum(np.minimum(0.1 * lengths, 44), 17 + 8 * np.sin(np.angle(targets - sources)) ** 2)
    bends = np.where(has_opposite[:, None], least[:, None] + _WIDER, _EITHER_SIDE)
    # Every state as each arrow sees it, which runs from 0 along the real axis.
    seen = (states - sources[:, None]) * np.exp(-1j * np.angle(targets - sources))[:, None]
    near = (np.abs(seen.real - lengths[:, None] / 2) < lengths[:, None] / 2 + 14) & (np.abs(seen.imag) < 250)
    arrows, others = np.nonzero(near & (states != sources[:, None]) & (states != targets[:, None]))
    points = seen[arrows, others]
    best, best_score = bends[:, 0].copy(), np.full(len(bends), -np.inf)
    for bend in bends.T:
        room = np.full(len(bends), np.inf)
        np.minimum.at(room, arrows, room_beside(lengths[arrows], bend[arrows], points))
        # A wide swing must earn its length.
        score = np.where(room >= _CLEARANCE, np.inf, room - np.abs(bend) / 12)
        best, best_score = np.where(score > best_score, bend, best), np.maximum(score, best_score)
        blocked = best_score[arrows] < np.inf
        arrows, points = arrows[blocked], points[blocked]
        if not len(arrows):
            break
    return best


def free_direction(centre: complex, states: Points, lines: Points) -> float:
    """Where a loop has most room, away from `states` and from the points on other arrows."""
    tops = centre + LOOP_REACH * 0.85 * _DIRECTIONS
    lines = lines[np.abs(lines - centre) < 3 * LOOP_REACH]
    others = states[states != centre]
    room = np.minimum(
        np.abs(tops[:, None] - lines).min(axis=1, initial=80),
        np.abs(tops[:, None] - others).min(axis=1, initial=np.inf) - RADIUS,
    )
    # Among equally free directions, outward looks best, and failing that, up.
    outward = centre - states.mean() - 1j
    return float(np.angle(_DIRECTIONS[np.argmax(room + 6 * (_DIRECTIONS * abs(outward) / outward).real)]))


def _top_of_loop(curve: Curve, width: float) -> complex:
    """A wide label on a sideways loop moves out, or it would hide the loop and touch the state."""
    top = curve.at(0.5)
    outward = unit(top - (curve.start + curve.end) / 2)
    return top + outward.real * max(0, width / 2 - 22)


class LabelPlacer:
    """Slides each label along its arrow to where it covers least."""

    def __init__(self, states: Points, curves: Collection[Curve], placed: Mapping[complex, float]) -> None:
        # In a tangle some line is under every label, so lines are left out of the choice.
        self._lines = np.array([curve.samples for curve in curves]) if len(curves) <= 80 else None
        self._centres = np.array([*states, *placed], dtype=complex)
        self._half_widths = np.array([*[RADIUS] * len(states), *(width / 2 for width in placed.values())])
        self._half_heights = np.array([*[RADIUS] * len(states), *[LABEL_HEIGHT / 2] * len(placed)])

    def place(self, curve: Curve, width: float, *, slides: bool = True) -> complex:
        places = curve.along(_LABEL_STOPS) if slides else np.array([_top_of_loop(curve, width)])
        apart = places[:, None] - self._centres
        across = np.maximum(0, self._half_widths + width / 2 + 3 - np.abs(apart.real))
        down = np.maximum(0, self._half_heights + LABEL_HEIGHT / 2 + 3 - np.abs(apart.imag))
        crossed = 0 if self._lines is None else (distances_to(self._lines, places) < 18).sum(axis=0)
        best = complex(places[np.argmin((across * down).sum(axis=1) + 12 * crossed + np.arange(len(places)))])
        self._centres = np.append(self._centres, best)
        self._half_widths = np.append(self._half_widths, width / 2)
        self._half_heights = np.append(self._half_heights, LABEL_HEIGHT / 2)
        return best
