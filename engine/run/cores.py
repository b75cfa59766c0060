"""Sharing a run's chains between cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_CACHE_LINE_PAIR = 128  # bytes, which processors fetch together


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(jobs: Sequence[Callable[[], object]], *, worthwhile: bool) -> None:
    """The jobs must release the GIL. Waking a thread takes longer than a short job does."""
    others = [_pool().submit(job) for job in jobs[1:]] if worthwhile else []
    for job in jobs[: len(jobs) - len(others)]:
        job()
    for other in others:
        other.result()


def unshared(array: NDArray[Any]) -> NDArray[Any]:
    """A copy with cache lines of its own, so that writing it never stalls another core."""
    margin = _CACHE_LINE_PAIR // array.itemsize
    copy = np.empty(array.size + 2 * margin, array.dtype)[margin:-margin].reshape(array.shape)
    copy[:] = array
    return copy


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(available_cores(), "core")
