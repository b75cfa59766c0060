"""Millions of CSV rows a second: each column's texts lie in one buffer, and a kernel interleaves them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Ints
from lilyhop.engine.compiled import kernel
from lilyhop.engine.files.writing.csv_text import text_cell

Letters = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Texts:
    """Text number i runs from `starts[i]` to `starts[i + 1]`, and ends in a comma."""

    letters: Letters
    starts: Ints


def label_texts(labels: Iterable[str]) -> Texts:
    cells = [f"{text_cell(label)},".encode() for label in labels]
    return Texts(np.frombuffer(b"".join(cells), np.uint8), np.cumsum([0, *map(len, cells)]))


def number_texts(values: NDArray[Any]) -> Texts:
    """The shortest texts that read back as the same numbers. JSON's are ten times faster than `repr`."""
    numbers = (values * 1).tolist()
    if np.isfinite(values).all():
        joined = msgspec.json.encode(numbers)[1:-1]
    else:
        joined = ",".join(map(repr, numbers)).encode()
    letters = np.frombuffer(joined + b",", np.uint8)
    return Texts(letters, np.append(0, np.flatnonzero(letters == ord(",")) + 1))


def number_column(values: NDArray[Any]) -> tuple[Texts, Ints]:
    """From (step, chain). A chain that stays put repeats its numbers, which are then spelled only once."""
    moved = np.ones(values.shape, np.bool_)
    np.not_equal(values[1:], values[:-1], out=moved[1:])
    picks = np.maximum.accumulate((np.cumsum(moved).reshape(moved.shape) - 1) * moved)
    return number_texts(values[moved]), picks.ravel()


def joined_rows(columns: Sequence[tuple[Texts, Ints]]) -> bytes:
    """Each column comes with the number of the text that it shows in each row."""
    lengths = np.zeros(len(columns[0][1]), np.int64)
    for texts, picks in columns:
        _add_lengths(lengths, texts.starts, picks)
    ends = np.cumsum(lengths)
    rows, places = np.empty(ends[-1], np.uint8), ends - lengths
    for texts, picks in columns:
        _append_cells(rows, places, texts.letters, texts.starts, picks)
    rows[ends - 1] = ord("\n")
    return rows.tobytes()


@kernel
def _add_lengths(lengths: Ints, starts: Ints, picks: Ints) -> None:
    for row in range(len(picks)):
        lengths[row] += starts[picks[row] + 1] - starts[picks[row]]


@kernel
def _append_cells(rows: Letters, places: Ints, letters: Letters, starts: Ints, picks: Ints) -> None:
    for row in range(len(picks)):
        place = places[row]
        for letter in range(starts[picks[row]], starts[picks[row] + 1]):
            rows[place] = letters[letter]
            place += 1
        places[row] = place
