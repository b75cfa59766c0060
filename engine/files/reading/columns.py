"""A table of data: named columns of numbers."""

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import DASHES, is_number, numbers_in, share, thousands_mark
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.margins import without_notes, without_title
from lilyhop.engine.files.reading.table import Table
from lilyhop.engine.limits import MAX_DATA_ROWS


def _named_rows(table: Table, job: Job) -> tuple[list[str], Table]:
    """The names in the header row, and the rows below it."""
    table = without_notes(without_title(table, job), job)
    names = table.cells[0].tolist()
    if share(is_number, names) == 1:
        raise InputError(f"Row {table.rows[0]} holds numbers, and the first row must name the columns.")
    if table.height == 1:
        raise InputError("The table has a header but no rows of data.")
    if table.height - 1 > MAX_DATA_ROWS:
        raise InputError(f"The table has {table.height - 1:,} rows, and the limit is {MAX_DATA_ROWS:,}.")
    return names, table.part(slice(1, None))


def numeric_columns(table: Table, job: Job) -> dict[str, tuple[float, ...]]:
    """Columns that hold mostly words are left out, and so are a data frame's unnamed row numbers."""
    names, body = _named_rows(table, job)
    columns: dict[str, tuple[float, ...]] = {}
    for index, name in enumerate(names):
        if (index == 0 and not name) or share(is_number, body.cells[:1000, index]) < 0.5:
            continue
        if not name:
            row = int(np.argmax(body.filled[:, index]))
            raise InputError(f"The number in {body.place(row, index)} is in a column with no name.")
        if name in columns:
            raise InputError(f"Two columns are called {quoted(name)}. Rename one.")
        columns[name] = column_values(body, index, name)
    if not columns:
        raise InputError("The table has no column of numbers.")
    return columns


def column_values(body: Table, index: int, name: str) -> tuple[float, ...]:
    cells = body.cells[:, index]
    values = numbers_in(cells, _thousands(body, index))[1]
    missing = np.array([not text or text in DASHES for text in cells])
    faulty = np.flatnonzero(missing | ~np.isfinite(values))
    if faulty.size:
        row = int(faulty[0])
        fault = f"holds {quoted(cells[row])}, which is not a number" if cells[row] else "is empty"
        raise InputError(
            f"The column {quoted(name)} in {body.place(row, index)} {fault}. Correct it, or remove the row."
        )
    return tuple(values.tolist())


def _thousands(body: Table, index: int) -> str:
    """Data has no sums to go by, so the other columns and the separator must tell 1,234 from 1.234."""
    mark, certain = thousands_mark(body.cells[:, index])
    if not mark or certain:
        return mark
    table_mark, certain = thousands_mark(body.cells)
    if table_mark != mark:
        return ""
    if certain or (mark == "," and body.separator == ","):
        return mark
    if mark == "." or body.separator == ";":
        return ""
    row = next(row for row, text in enumerate(body.cells[:, index]) if mark in text)
    raise InputError(
        f"The comma of {quoted(body.cells[row, index])} in {body.place(row, index)} may mark thousands or "
        "decimals. Write the column with a decimal point and no grouping."
    )
