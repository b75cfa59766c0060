"""Sharing a run's chains between cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.run.job import Result

_CACHE_LINE_PAIR = 128  # bytes, which processors fetch together


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def shares(chains: int, teams: int) -> list[slice]:
    """Even shares, none of them empty."""
    teams = max(1, min(teams, chains))
    return [slice(chains * team // teams, chains * (team + 1) // teams) for team in range(teams)]


def side_by_side(jobs: Sequence[Callable[[], Result]], *, worthwhile: bool) -> list[Result]:
    """The jobs must release the GIL. Waking a thread takes longer than a short job does."""
    others = [_pool().submit(job) for job in jobs[1:]] if worthwhile else []
    return [job() for job in jobs[: len(jobs) - len(others)]] + [other.result() for other in others]


def unshared(array: NDArray[Any]) -> NDArray[Any]:
    """A copy on cache lines of its own, so that writing it never stalls another core."""
    room = np.empty(array.nbytes + 2 * _CACHE_LINE_PAIR, np.uint8)
    copy = np.ndarray(array.shape, array.dtype, room, -room.ctypes.data % _CACHE_LINE_PAIR)
    copy[...] = array
    return copy


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(available_cores(), "core")
