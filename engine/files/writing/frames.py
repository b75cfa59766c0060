"""Which moment of a run each frame of an animation shows, and for how long."""

from typing import NamedTuple

LEAST_SECONDS, DEFAULT_SECONDS, MOST_SECONDS = 1, 8, 120

_FRAMES_A_SECOND = 12.5
_MOST_FRAMES = 400
_MOST_PIXELS = 250_000_000  # of all frames, which the encoder holds at once
_LEAST_FRAMES_OF_A_HOP = 3
_LAST_FRAME_PART = 0.12  # of the whole length: time to see the outcome before it starts again


class Frame(NamedTuple):
    step: int  # counted, after burn-in
    through: float  # how far through that step, up to 1
    milliseconds: int


def plan_frames(steps: int, seconds: int, pixels: int, *, smooth: bool) -> list[Frame]:
    """With `smooth`, a slow run has frames within its steps. A long run starts slowly and gathers speed."""
    moving = seconds * (1 - _LAST_FRAME_PART)
    most = max(2, min(round(moving * _FRAMES_A_SECOND), _MOST_FRAMES, _MOST_PIXELS // pixels))
    if steps <= most:
        parts = most // steps if smooth and most // steps >= _LEAST_FRAMES_OF_A_HOP else 1
        moments = [(step, part / parts) for step in range(1, steps + 1) for part in range(1, parts + 1)]
    else:
        # One step a frame, and the rest in geometric growth, which is how an estimate settles.
        rest = steps - most
        moments = [(frame + round((rest + 1) ** (frame / most)) - 1, 1.0) for frame in range(1, most)]
        moments.append((steps, 1.0))
    # A GIF counts in hundredths of a second.
    starts = [10 * round(100 * moving * frame / len(moments)) for frame in range(len(moments) + 1)]
    ends = [*starts[1:], 1000 * seconds]
    return [
        Frame(*moment, end - start)
        for moment, start, end in zip([(0, 1.0), *moments], starts, ends, strict=True)
    ]
