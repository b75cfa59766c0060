"""Keeping slow work out of the window's frames."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer

from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.run.job import Job, Progress, Result

_NOTICEABLE_SECONDS = 0.2


def describe(error: BaseException) -> str:
    """A sentence for the user about any failure."""
    if isinstance(error, InputError | NoAnswer):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    return f"Lilyhop met a fault of its own ({type(error).__name__}: {error}). The document is unharmed."


@dataclass(frozen=True)
class _Request:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    heavy: bool


class Latest(QObject):
    """Runs one job at a time, and answers only the newest request, on the window's thread."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: _Request | None = None
        self._running: tuple[_Request, Job[Any]] | None = None
        self._since = 0.0
        self._timer = QTimer(self, interval=8)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    @property
    def slow(self) -> bool:
        """Whether the user has waited long enough to be told."""
        return self.busy and time.perf_counter() - self._since > _NOTICEABLE_SECONDS

    @property
    def fraction(self) -> float | None:
        return self._running[1].fraction if self._running else None

    def request(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object],
        *,
        heavy: bool = False,
    ) -> None:
        """Heavy work goes to a process, so it must be picklable."""
        if not self.busy:
            self._since = time.perf_counter()
        self.cancel()
        self._wanted = _Request(work, done, failed, heavy)
        self._timer.start()
        self._poll()

    def cancel(self, wait_seconds: float = 0) -> None:
        self._wanted = None
        if self._running:
            self._running[1].cancel()
            self._running[1].wait(wait_seconds)

    def _poll(self) -> None:
        if self._running and self._running[1].wait():
            (request, job), self._running = self._running, None
            if request is self._wanted:
                self._wanted = None
                try:
                    result = job.result()
                except Exception as error:
                    request.failed(error)
                else:
                    request.done(result)
        if not self._running:
            if self._wanted:
                self._running = self._wanted, Job(self._wanted.work, heavy=self._wanted.heavy)
            else:
                self._timer.stop()


class Throttle:
    """Lets something be redrawn a few times a second, and less often if it is costly."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.due = 0.0

    def run(self, redraw: Callable[[], object]) -> bool:
        began = time.perf_counter()
        if began < self.due:
            return False
        redraw()
        self.due = began + max(self.seconds, 4 * (time.perf_counter() - began))
        return True
