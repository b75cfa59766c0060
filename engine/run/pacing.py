"""When steps are due, how many go in a batch, and how fast they went."""

import math
import time
from collections.abc import Callable

from lilyhop.engine.run.simulation import Simulation, Snapshot

FULL_SPEED = math.inf

_BATCH_SECONDS = 0.005


class Pace:
    """Steps fall due at `speed` a second, the first of them at once."""

    def __init__(self) -> None:
        self.speed = 1.0
        self.begin()

    def begin(self) -> None:
        self._due = 1.0
        self._counted_to: float | None = None

    def take(self, most: int) -> int:
        now = time.perf_counter()
        if self.speed == FULL_SPEED:
            self._due, self._counted_to = 0.0, now
            return most
        # Fast paces are counted a frame at a time, so that the thread sleeps in between.
        if self._counted_to is None:
            self._counted_to = now
        elif now - self._counted_to >= _BATCH_SECONDS:
            self._due += (now - self._counted_to) * self.speed
            self._counted_to = now
        # Time lost to a stall is not made up in a rush.
        self._due = min(self._due, 1 + self.speed / 4)
        steps = min(most, int(self._due))
        self._due -= steps
        return steps

    def seconds_to_next(self) -> float:
        return max(_BATCH_SECONDS, (1 - self._due) / self.speed)


class Batches:
    """Advances a simulation, and learns how many steps take a few milliseconds."""

    def __init__(self, simulation: Simulation[Snapshot]) -> None:
        self._simulation = simulation
        self.size = 1

    def advance(self, steps: int) -> None:
        began = time.perf_counter()
        self._simulation.advance(steps)
        seconds = time.perf_counter() - began
        if seconds > 2 * _BATCH_SECONDS:
            self.size = max(1, self.size * 3 // 4)
        elif steps == self.size and seconds < _BATCH_SECONDS:
            self.size += 1 + self.size // 2


def run_to(simulation: Simulation[Snapshot], step: int, progress: Callable[[float], None]) -> None:
    """Advance at full speed, in batches short enough to report progress and to be interrupted."""
    batches = Batches(simulation)
    while simulation.taken < step:
        batches.advance(min(batches.size, step - simulation.taken))
        progress(simulation.taken / step)


class RateMeter:
    """Steps a second, over the last half second or so."""

    def __init__(self) -> None:
        self.rate = 0.0
        self._mark: tuple[float, int] | None = None

    def note(self, taken: int) -> None:
        now = time.perf_counter()
        if self._mark is None:
            self._mark = now, taken
        elif now - self._mark[0] >= 0.5:
            self.rate = (taken - self._mark[1]) / (now - self._mark[0])
            self._mark = now, taken
