"""Letting long work stop, however deep it is, once nobody wants its result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_wanted: ContextVar[Callable[[], bool]] = ContextVar("is_wanted", default=lambda: True)


class Cancelled(BaseException):
    """Unwinds work that is no longer wanted."""


@contextmanager
def only_while(is_wanted: Callable[[], bool]) -> Iterator[None]:
    """Work in this block, on this thread, may raise Cancelled once `is_wanted` gives False."""
    token = _is_wanted.set(is_wanted)
    try:
        yield
    finally:
        _is_wanted.reset(token)


def stop_if_unwanted() -> None:
    if not _is_wanted.get()():
        raise Cancelled
