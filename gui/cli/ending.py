"""Being told to stop while a file is half written."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def clearing_up_if_ended() -> Iterator[None]:
    """Python unwinds on Ctrl+C, but by default not on `kill`, which would leave the draft behind."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
