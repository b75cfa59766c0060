"""One piece of work done away from the window's thread, with progress and cancel."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar

from lilyhop.engine.run.wanted import Cancelled, only_while

Progress = Callable[[float], None]
Result = TypeVar("Result")


def no_progress(_: float) -> None:
    """For work that nobody watches."""


class Job(Generic[Result]):
    """Heavy work holds the GIL for long, so it goes to a process, and must be picklable."""

    def __init__(self, work: Callable[[Progress], Result], *, heavy: bool = False) -> None:
        self.fraction: float | None = None
        self._cancelled = False
        self._result: Result
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._do, args=(work, heavy), name="job", daemon=True)
        self._thread.start()

    def wait(self, seconds: float = 0) -> bool:
        """Whether it has ended."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def cancel(self) -> None:
        self._cancelled = True

    def result(self) -> Result:
        if self._error:
            raise self._error
        return self._result

    def _do(self, work: Callable[[Progress], Result], heavy: bool) -> None:
        try:
            with only_while(lambda: not self._cancelled):
                self._result = self._in_process(work) if heavy else work(self._report)
        except (Exception, Cancelled) as error:
            self._error = error

    def _report(self, fraction: float | None) -> None:
        if self._cancelled:
            raise Cancelled
        self.fraction = fraction

    def _in_process(self, work: Callable[[Progress], Result]) -> Result:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=_serve, args=(work, theirs), daemon=True)
        process.start()
        theirs.close()
        try:
            while True:
                message: tuple[str, Any] = ours.recv() if ours.poll(0.02) else ("progress", self.fraction)
                kind, value = message
                if kind == "error":
                    raise value
                if kind == "result":
                    result: Result = value
                    return result
                self._report(value)
        except EOFError:
            raise MemoryError("the system ended the work, most likely for lack of memory") from None
        finally:
            process.kill()
            process.join()
            ours.close()


def _end_with_parent() -> None:
    """A window that is killed cannot cancel its jobs, and they may run for minutes."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(work: Callable[[Progress], Any], pipe: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        pipe.send(("result", work(lambda fraction: pipe.send(("progress", fraction)))))
    except Exception as error:
        pipe.send(("error", error))
