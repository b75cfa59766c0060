"""A rectangle of cell texts that remembers where each came from."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.job import quoted
from lilyhop.engine.limits import MAX_TRANSITIONS

MAX_CELLS = 4 * MAX_TRANSITIONS  # the longest edge list, and a column to spare

Texts = NDArray[Any]  # of str objects
Selection = slice | Bools | Ints
Batch = tuple[list[str], Ints]  # the cells of some rows, and how many each row has
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Table:
    cells: Texts  # without outer spaces
    rows: Ints  # the source's numbers, from 1
    columns: Ints
    separator: str = ""  # empty unless the table was split from text

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def filled(self) -> Bools:
        return self.cells.astype(bool)

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often each text is in the first two columns, where an edge list has its states."""
        return Counter(self.cells[:, :2].flat)

    @property
    def cell_range(self) -> str:
        return f"{self.address(0, 0)}:{self.address(-1, -1)}"

    def address(self, row: int, column: int) -> str:
        return f"{column_letters(int(self.columns[column]))}{self.rows[row]}"

    def place(self, row: int, column: int) -> str:
        return f"row {self.rows[row]} (cell {self.address(row, column)})"

    def line(self, row: int) -> str:
        """A row's texts, to be quoted."""
        return ", ".join(filter(None, self.cells[row, :20]))

    def require_filled(self, column: int, consequence: str) -> None:
        if not self.filled[:, column].all():
            place = self.place(int(np.argmin(self.filled[:, column])), column)
            raise InputError(f"There is nothing in {place}, {consequence}. Fill it in, or remove the row.")

    def transposed(self) -> "Table":
        return Table(self.cells.T, self.columns, self.rows)

    def part(self, rows: Selection = ALL, columns: Selection = ALL) -> "Table":
        rows, columns = _as_view(rows), _as_view(columns)
        part = replace(
            self, cells=self.cells[rows][:, columns], rows=self.rows[rows], columns=self.columns[columns]
        )
        if "filled" in vars(self):  # finding it again would visit every text
            vars(part)["filled"] = self.filled[rows][:, columns]
        return part

    def compact(self) -> "Table":
        """Without its empty rows and columns."""
        if self.cells.size and self.filled.all():
            return self
        return self.part(np.any(self.filled, axis=1), np.any(self.filled, axis=0))

    def within(self, cell_range: str) -> "Table":
        corner = r"\$?([A-Z]{1,4})\$?([0-9]{1,9})"
        match = re.fullmatch(f"{corner}:{corner}", cell_range.strip().upper())
        if not match:
            raise InputError(f"The range {quoted(cell_range)} is not written like B2:F6.")
        top, bottom = sorted((int(match[2]), int(match[4])))
        left, right = sorted((_column_number(match[1]), _column_number(match[3])))
        part = self.part(
            (top <= self.rows) & (self.rows <= bottom), (left <= self.columns) & (self.columns <= right)
        )
        if not part.filled.any():
            raise InputError(f"The range {cell_range} is empty.")
        return part


def _as_view(selection: Selection) -> Selection:
    """Keeping everything needs no copy."""
    return (
        ALL
        if isinstance(selection, np.ndarray) and selection.dtype == bool and selection.all()
        else selection
    )


def batch_of(rows: Sequence[Sequence[str]]) -> Batch:
    return list(map(str.strip, chain.from_iterable(rows))), np.fromiter(map(len, rows), np.int64)


def table_of(rows: Sequence[Sequence[str]], first_cell: tuple[int, int] = (1, 1)) -> Table:
    return table_of_batches([batch_of(rows)], first_cell)


def table_of_batches(
    batches: Iterable[Batch], first_cell: tuple[int, int] = (1, 1), separator: str = ""
) -> Table:
    """Short rows are padded. Batches keep few lists alive, which spares the garbage collector."""
    texts, counts = [texts_of([])], [np.zeros(0, dtype=np.int64)]
    height = width = 0
    for batch, lengths in batches:
        height, width = height + len(lengths), max(width, int(lengths.max(initial=0)))
        check_cell_count(height * width)
        texts.append(np.fromiter(batch, object, len(batch)))
        counts.append(lengths)
    cells = np.concatenate(texts)
    if len(cells) < height * width:
        padded = np.full((height, width), "", dtype=object)
        padded[np.arange(width) < np.concatenate(counts)[:, None]] = cells
        cells = padded
    rows, columns = np.arange(height) + first_cell[0], np.arange(width) + first_cell[1]
    return Table(cells.reshape(height, width), rows, columns, separator)


def texts_of(texts: Iterable[str]) -> Texts:
    return np.fromiter(texts, dtype=object)


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"The table has more than {MAX_CELLS:,} cells, which is the limit. "
            f"A chain may have {MAX_TRANSITIONS:,} transitions; give a sparse one as an edge list."
        )


def column_letters(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before > 0 else "") + chr(ord("A") + last)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
