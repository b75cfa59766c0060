"""Matrices that hold binary numbers: NumPy's .npy and .npz, SciPy's sparse .npz, and Matrix Market."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import check_entries
from lilyhop.engine.files.reading.edges import BOTH_WAYS, without_repeats
from lilyhop.engine.files.reading.entries import Entries, check_size
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import find_by_name_or_number, numbered
from lilyhop.engine.files.reading.table import Table, check_cell_count, table_of, texts_of
from lilyhop.engine.limits import MAX_DRAWN_STATES

_NOT_A_NUMBER = re.compile(r"[^0-9eE.+\-\s]|\.[0-9]*\.")


@contextmanager
def _refusing_damage(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers that old versions wrote
            yield
    except InputError:
        raise
    except Exception as error:  # what these libraries raise for a damaged file is of no one kind
        if re.search("Python objects|Object arrays", str(error)):
            raise InputError(
                "The array holds Python objects, which are never loaded. Save it as numbers."
            ) from None
        raise InputError(f"It cannot be read as {kind}: {str(error).rstrip('.')}.") from None


def read_npy(data: bytes, job: Job) -> Table | Entries:
    with _refusing_damage("a NumPy array"):
        array = np.load(io.BytesIO(data), allow_pickle=False)
    return _from_array(array, job)


def read_npz(data: bytes, job: Job) -> Table | Entries:
    with _refusing_damage("NumPy arrays"), np.load(io.BytesIO(data), allow_pickle=False) as archive:
        if "format" not in archive.files or "shape" not in archive.files:
            matrix: Any = np.asarray(archive[_array_name(archive.files, job)])
        else:
            _check_shape(archive["shape"].tolist())
            matrix = sparse.load_npz(io.BytesIO(data))
            check_size(0, matrix.nnz)
            if hasattr(matrix, "check_format"):
                matrix.check_format(full_check=True)  # conversion would trust the indices
            matrix = sparse.coo_array(matrix)
    return _from_array(matrix, job) if isinstance(matrix, np.ndarray) else _from_sparse(matrix, job)


def read_matrix_market(text: str, job: Job) -> Entries:
    from scipy.io import mminfo, mmread

    text = text.lstrip()
    header = re.match(r"(\s*%.*\n)*", text)
    # The library reads as much of a number as it can, so 0,3 would be 0.
    if stray := _NOT_A_NUMBER.search(text, header.end() if header else 0):
        line = text.count("\n", 0, stray.start()) + 1
        raise InputError(f"Line {line} holds {quoted(stray[0])}, which is no part of a Matrix Market number.")
    data = text.encode(errors="replace") + b"\n"
    with _refusing_damage("Matrix Market"):
        height, width, count, storage, field, symmetry = mminfo(io.BytesIO(data))
        _check_shape([height, width])
        if storage == "array":
            check_cell_count(height * width)
        else:
            check_size(height, count)
        if field == "integer" and re.search("[.eE]", text[header.end() if header else 0 :]):
            raise ValueError("its header says integer, and it holds decimals")
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    if field == "pattern" and symmetry != "general":
        job.note(BOTH_WAYS)
    return _from_sparse(matrix, job, counted=field == "pattern")


def _array_name(names: list[str], job: Job) -> str:
    job.show(sheets=tuple(names))
    if not names:
        raise InputError("It is empty.")
    if len(names) > 1 and not job.options.sheet:
        raise job.ask(
            f"It holds the arrays {listed(names)}. Choose one, as with --sheet {as_argument(names[0])}.",
            {f"The array {name}": {"sheet": name} for name in names},
        )
    name = names[find_by_name_or_number(job.options.sheet or names[0], names, "array")]
    job.show(sheet=name)
    return name


def _from_array(array: NDArray[Any], job: Job) -> Table | Entries:
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufUS":
        raise InputError(
            f"The array has the shape {array.shape} and the type {array.dtype}, and is no table."
        )
    square = array.ndim == 2 and array.shape[0] == array.shape[1] and array.dtype.kind in "biuf"
    if square and job.options.read_as not in ("edges", "sequence") and not job.options.cell_range:
        check_size(len(array), int(np.count_nonzero(array)))
        return _from_sparse(array, job)
    check_cell_count(array.size)
    with _refusing_damage("text"):
        rows = (array[:, None] if array.ndim == 1 else array).astype(str)
    ending = ".0" if array.dtype.kind == "f" else ""
    return table_of([[text.removesuffix(ending) for text in row] for row in rows.tolist()])


def _check_shape(shape: list[int]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(f"The matrix is {' by '.join(map(str, shape))}, and a chain's is square.")
    check_size(shape[0])


def _from_sparse(matrix: Any, job: Job, counted: bool = False) -> Entries:
    job.show(layout="matrix")
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"The matrix holds {matrix.dtype} values, and a chain's are real numbers.")
    if not isinstance(matrix, np.ndarray):
        cells = matrix.tocoo()
        (sources, targets), stored = cells.coords, cells.data
    else:
        sources, targets = np.nonzero(matrix)
        stored = matrix[sources, targets]
    size = matrix.shape[0]
    entries = Entries(
        numbered(size), sources.astype(np.int64), targets.astype(np.int64), np.array(stored, np.float64)
    )
    check_entries(entries.values, lambda at: str(stored[at]), entries.pair)
    if stored.dtype.kind == "f" and stored.dtype.itemsize < 8 and size <= MAX_DRAWN_STATES:
        texts = texts_of(map(str, stored))  # 0.3, where the wider number is 0.30000001192092896
        entries = replace(entries, texts=texts, values=texts.astype(np.float64))
    entries = replace(entries, counted=counted or stored.dtype.kind == "b")
    return without_repeats(entries, lambda _: "in the file", len(sources), job)
