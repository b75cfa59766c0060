"""The engine thread. The window states its wishes and reads the latest status, and never waits."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from lilyhop.engine.run.pacing import Batches, Pace, RateMeter
from lilyhop.engine.run.simulation import Simulation, Snapshot
from lilyhop.engine.run.wanted import Cancelled, only_while

Build = Callable[[], Simulation[Snapshot]]

# Less than a batch takes, so that every frame finds a new snapshot.
_SECONDS_BETWEEN_SNAPSHOTS = 0.004


@dataclass(frozen=True)
class Status:
    snapshot: Snapshot | None = None  # None while preparing, and after an error
    error: Exception | None = None
    playing: bool = False
    working: bool = False  # steps or a snapshot are still to come
    finished: bool = False  # it stands at the step where it was told to stop
    speed: float = 1.0  # steps a second that were asked for
    rate: float = 0.0  # steps a second that each chain takes


class Runner:
    def __init__(self) -> None:
        self._wishes = threading.Condition()
        self._build: Build | None = None
        self._loads = 0  # tells the current run from work that was begun for an older one
        self._playing = self._closed = False
        self._pace = Pace()
        self._goal = 0  # the step to reach at full speed, playing or not
        self._end = math.inf
        self._taken = 0  # counts the batch in progress too
        self._snapshot: Snapshot | None = None
        self._error: Exception | None = None
        self._meter = RateMeter()
        self._thread = threading.Thread(target=self._serve, name="engine", daemon=True)
        self._thread.start()

    @property
    def status(self) -> Status:
        with self._wishes:
            shown = self._snapshot.taken if self._snapshot else -1
            finished = shown >= self._end
            playing = self._playing and not finished
            behind = shown < max(self._taken, min(self._goal, self._end))
            working = self._build is not None and not self._error and (playing or behind)
            rate = self._meter.rate if playing else 0.0
            return Status(self._snapshot, self._error, playing, working, finished, self._pace.speed, rate)

    def load(self, build: Build) -> None:
        """Start again from step 0 with a new simulation. A run that was playing plays on."""
        with self._wishes:
            self._build, self._snapshot, self._error = build, None, None
            self._loads += 1
            self._goal = self._taken = 0
            self._wake()

    def restart(self) -> None:
        if self._build:
            self.load(self._build)

    def play(self) -> None:
        with self._wishes:
            if self._taken >= self._end:
                self.restart()
            self._playing = True
            self._wake()

    def pause(self) -> None:
        with self._wishes:
            self._playing, self._goal = False, 0
            self._wake()

    def step(self) -> None:
        with self._wishes:
            self._playing = False
            self.hurry_to(max(self._goal, self._taken) + 1)

    def hurry_to(self, step: int) -> None:
        with self._wishes:
            self._goal = int(min(step, self._end))
            self._wake()

    def set_speed(self, steps_a_second: float) -> None:
        with self._wishes:
            self._pace.speed = steps_a_second
            self._wishes.notify()

    def stop_at(self, step: int | None) -> None:
        """Burn-in counts towards `step`. A run that is past it is replayed up to it."""
        with self._wishes:
            end = math.inf if step is None else step
            # Waking makes a step due at once, which would hurry a slow run along at every edit.
            if end == self._end:
                return
            self._end = end
            if step is not None and self._taken > step:
                self.restart()
                self._goal = step
            self._wake()

    def close(self) -> None:
        with self._wishes:
            self._closed = True
            self._wishes.notify()
        # A compilation cannot be interrupted, and is not worth waiting for.
        self._thread.join(timeout=0.5)

    def _wake(self) -> None:
        self._pace.begin()
        self._meter = RateMeter()
        self._wishes.notify()

    def _serve(self) -> None:
        served = 0
        while True:
            with self._wishes:
                while not self._closed and self._loads == served:
                    self._wishes.wait()
                if self._closed or self._build is None:
                    return
                served, build = self._loads, self._build
            try:
                self._drive(self._prepare(build), served)
            except Cancelled:
                continue
            except Exception as error:  # the window reports it, and the document stays editable
                with self._wishes:
                    if self._loads == served:
                        self._snapshot, self._error = None, error

    def _prepare(self, build: Build) -> Simulation[Snapshot]:
        with only_while(lambda: self._build is build and not self._closed):
            return build()

    def _drive(self, simulation: Simulation[Snapshot], load: int) -> None:
        """Run one simulation until it is replaced."""
        batches = Batches(simulation)
        shown, next_snapshot = -1, 0.0
        while True:
            with self._wishes:
                if self._closed or self._loads != load:
                    return
                steps = self._claim_steps(batches.size) if shown >= 0 else 0
                if not steps and shown == simulation.taken:
                    self._wishes.wait(self._pace.seconds_to_next() if self._playing else None)
                    continue
            batches.advance(steps)
            if not steps or time.perf_counter() >= next_snapshot:
                began = time.perf_counter()
                snapshot = simulation.snapshot()
                # Snapshots of a very large run may take a fifth of the time, and no more.
                cost = time.perf_counter() - began
                shown, next_snapshot = snapshot.taken, began + max(_SECONDS_BETWEEN_SNAPSHOTS, 5 * cost)
                with self._wishes:
                    if self._loads == load:
                        self._snapshot = snapshot
                        self._meter.note(shown)

    def _claim_steps(self, most: int) -> int:
        most = int(min(most, self._end - self._taken))
        if self._goal > self._taken:
            steps = min(most, self._goal - self._taken)
        else:
            steps = self._pace.take(most) if self._playing else 0
        self._taken += steps
        if self._taken >= self._end:
            self._playing = False
        return steps
