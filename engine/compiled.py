"""How inner loops are compiled: without the GIL, with IEEE errors, and cached on disk."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

_cache_folder_lock = threading.Lock()


def inlined(function: Function) -> Function:
    """A helper that kernels call. It is compiled into each of them."""
    return cast(Function, numba.njit(function, nogil=True, error_model="numpy", forceinline=True))


def kernel(function: Function) -> Function:
    """A loop that Python calls. It compiles on first use."""
    return _cached(function, counts_references=True)


def lean_kernel(function: Function) -> Function:
    """A kernel that makes no array. Its helpers are then free of the atomic counting of references."""
    return _cached(function, counts_references=False)


def _cached(function: Function, counts_references: bool) -> Function:
    # numba notices an edit only in a kernel's own file, so the folder is named for its helpers' files too.
    digest = hashlib.sha256()
    for path in sorted(_source_files(function, set())):
        digest.update(Path(path).read_bytes())
    folder = platformdirs.user_cache_path("lilyhop") / "kernels" / digest.hexdigest()[:16]
    with _cache_folder_lock:
        numba.config.CACHE_DIR = str(folder)
        compiled = numba.njit(function, nogil=True, error_model="numpy", cache=True, _nrt=counts_references)
        return cast(Function, compiled)


def _source_files(function: Callable[..., Any], found: set[str]) -> set[str]:
    found.add(function.__code__.co_filename)
    for value in list(function.__globals__.values()):
        if numba.extending.is_jitted(value) and value.py_func.__code__.co_filename not in found:
            _source_files(value.py_func, found)
    return found
