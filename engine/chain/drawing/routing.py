"""Choosing bends, the directions of loops and the places of labels, so that things keep off each other."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from lilyhop.engine.chain.drawing.curves import LOOP_REACH, RADIUS, Curve, Points, bowed, distances_to

_CLEARANCE = RADIUS + 14
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)
_LABEL_STOPS = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.19, 0.81, 0.13])
LABEL_HEIGHT = 24.0


def label_width(text: str) -> float:
    return 16 + 8.2 * len(text)


def route(source: complex, target: complex, others: Points, *, has_opposite: bool) -> Curve:
    """The straightest curve that clears the other states. Opposite arrows each keep to their left."""
    length = abs(target - source)
    if has_opposite:
        least = min(max(0.1 * length, 17), 44)
        bends = [least + extra for extra in (0, 24, 48, 76, 110, 150)]
    else:
        bends = [0, *(side * bend for bend in (30, 62, 90, 125, 165) for side in (1, -1))]
    near = others[np.abs(others - (source + target) / 2) < length / 2 + 2 * RADIUS]
    best, best_room = bowed(source, target, bends[0]), -math.inf
    for bend in bends if len(near) else ():
        curve = bowed(source, target, bend)
        room = distances_to(curve.samples[::2], near).min()
        if room >= _CLEARANCE:
            return curve
        # A wide swing must earn its length.
        if room - abs(bend) / 12 > best_room:
            best, best_room = curve, room - abs(bend) / 12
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


class LabelPlacer:
    """Slides each label along its arrow to where it covers least."""

    def __init__(self, states: Points, curves: Iterable[Curve], placed: Mapping[complex, float]) -> None:
        samples = [curve.samples for curve in curves]
        # In a tangle some line is under every label, so lines are left out of the choice.
        self._lines = np.array(samples) if len(samples) <= 80 else np.empty((0, 2), dtype=complex)
        self._centres = np.array([*states, *placed], dtype=complex)
        self._half_widths = np.array([*[RADIUS] * len(states), *(width / 2 for width in placed.values())])
        self._half_heights = np.array([*[RADIUS] * len(states), *[LABEL_HEIGHT / 2] * len(placed)])

    def place(self, curve: Curve, width: float, *, slides: bool = True) -> complex:
        places = curve.along(_LABEL_STOPS if slides else _LABEL_STOPS[:1])
        apart = places[:, None] - self._centres
        across = np.maximum(0, self._half_widths + width / 2 + 3 - np.abs(apart.real))
        down = np.maximum(0, self._half_heights + LABEL_HEIGHT / 2 + 3 - np.abs(apart.imag))
        crossed = (distances_to(self._lines, places) < 18).sum(axis=0)
        best = complex(places[np.argmin((across * down).sum(axis=1) + 12 * crossed + np.arange(len(places)))])
        self._centres = np.append(self._centres, best)
        self._half_widths = np.append(self._half_widths, width / 2)
        self._half_heights = np.append(self._half_heights, LABEL_HEIGHT / 2)
        return best
