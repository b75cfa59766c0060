"""The shape of one arrow: a cubic Bézier curve from rim to rim."""

import cmath
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Floats

Points = NDArray[np.complex128]

RADIUS = 40.0  # of a state
LOOP_REACH = 1.9 * RADIUS  # from a state's centre to the top of its loop

_SAMPLES = np.linspace(0, 1, 21)


@dataclass(frozen=True)
class Curve:
    start: complex
    leaving: complex
    arriving: complex
    end: complex

    def at(self, t: float) -> complex:
        return complex(self.along(np.array([t]))[0])

    def along(self, t: NDArray[np.float64]) -> Points:
        s = 1 - t
        points = s * s * (s * self.start + 3 * t * self.leaving) + t * t * (
            3 * s * self.arriving + t * self.end
        )
        return np.asarray(points, dtype=np.complex128)

    @cached_property
    def samples(self) -> Points:
        return self.along(_SAMPLES)

    @property
    def heading(self) -> complex:
        """The direction of the arrowhead, which follows the last stretch rather than the very end."""
        return unit(self.end - (0.85 * self.arriving + 0.15 * self.leaving))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


# Most arrows outlast an edit, and keep their samples.
@lru_cache(maxsize=4096)
def bowed(source: complex, target: complex, bend: float) -> Curve:
    """Its middle stands `bend` to the left of the straight line."""
    middle = (source + target) / 2 - 1j * bend * unit(target - source)
    aim = 2 * middle - (source + target) / 2
    start, end = source + RADIUS * unit(aim - source), target + RADIUS * unit(aim - target)
    control = 2 * middle - (start + end) / 2
    return Curve(start, (start + 2 * control) / 3, (end + 2 * control) / 3, end)


def room_beside(lengths: Floats, bends: Floats, points: Points) -> Floats:
    """About how far `points` are from bowed arrows that run from 0 to `lengths`. The three broadcast."""
    half = lengths / 2
    rim = RADIUS / np.hypot(half, 2 * bends + 1e-9)
    # Between the rims the curve is a parabola.
    reach, rise = np.maximum(half * (1 - rim), 1), bends * (1 - 2 * rim)
    along = points.real - half
    t = np.clip(along / reach, -1, 1)
    across, slope = points.imag + bends - rise * t * t, 2 * rise * t / reach
    room: Floats = np.sqrt((along - t * reach) ** 2 + across**2 / (1 + slope**2))
    return room


def loop(centre: complex, direction: float) -> Curve:
    def point(radii: float, turn: float) -> complex:
        return centre + cmath.rect(radii * RADIUS, direction + turn)

    return Curve(point(1, -0.45), point(2.75, -0.6), point(2.75, 0.6), point(1, 0.45))


def bend_through(source: complex, target: complex, point: complex) -> float:
    """The bend that brings an arrow level with `point`, straight if it nearly is."""
    bend = -((point - source) / unit(target - source)).imag
    return 0.0 if abs(bend) < 6 else bend


def direction_to(centre: complex, point: complex) -> float:
    return cmath.phase(point - centre)


def distances_to(samples: Points, points: Points) -> NDArray[np.float64]:
    """From each line of samples, shaped (..., sample), to each point: shaped (..., point)."""
    starts, steps = samples[..., :-1, None], np.diff(samples)[..., None]
    offsets = points - starts
    along = np.clip((offsets * steps.conj()).real / (np.abs(steps) ** 2 + 1e-12), 0, 1)
    nearest: NDArray[np.float64] = np.abs(offsets - along * steps).min(axis=-2)
    return nearest
