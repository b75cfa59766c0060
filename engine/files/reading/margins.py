"""What surrounds a table: titles above it, notes below it, and other tables."""

import re
from itertools import pairwise

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.files.reading.cells import is_number, is_word, share
from lilyhop.engine.files.reading.job import Job, listed
from lilyhop.engine.files.reading.table import Table

MARGIN_ROWS = 50  # the most rows that a title or the notes may take
SAMPLE = 40  # the cells of a row or a column that show what it holds

_REMARK = re.compile(
    r"(#|//|%|\*+)\s|#$|sep=|(sources?|notes?|quelle|fuente|n\.b\.)\s*[:.]|[^\d:]+:(\s|$)", re.I
)


def is_remark(text: str) -> bool:
    """Whether a row that starts so is prose: a comment, or a label and a colon."""
    return _REMARK.match(text) is not None


def without_title(table: Table, job: Job) -> Table:
    """A compact table from its first real row on."""
    table = table.compact()
    top = table.part(slice(MARGIN_ROWS))
    start = max((row for row in range(1, top.height) if _is_below_title(top, row)), default=0)
    return skip_rows(table, start, table.height, job)


def _is_below_title(top: Table, row: int) -> bool:
    counts = np.sum(top.filled, axis=1)
    reaches = top.width - np.argmax(top.filled[:, ::-1], axis=1)
    if counts[row] < 2 or (row == 1 and top.width == top.height == 2 and not top.cells[0, 0]):
        return False
    cells = top.cells[row, :SAMPLE]
    heading = share(is_word, cells[1:]) == 1 or (not cells[0] and reaches[row] == reaches[row:].max())
    apart = top.rows[row] - top.rows[row - 1] > 1 and not is_double_spaced(top)
    for above in range(row):
        texts = [text for text in top.cells[above, :SAMPLE] if text]
        worded = not texts or any(map(is_word, texts))
        narrower = reaches[above] < reaches[row] and bool(top.cells[above, 0])
        # Text that is split at spaces breaks a title into any number of cells.
        prose = top.separator == " " and apart and reaches[above] != reaches[row]
        if not (
            (counts[above] == 1 and (worded or heading))
            or (texts and is_remark(" ".join(texts[:2])) and (apart or heading or texts[0] == "#"))
            or (worded and (prose or (narrower and (apart or (heading and counts[above] < counts[row])))))
        ):
            return False
    return True


def without_notes(table: Table, job: Job) -> Table:
    """A list without the prose below it. A lone word directly below may be data, and stays."""
    end = table.height
    for row in range(table.height - 1, max(table.height - MARGIN_ROWS, 0), -1):
        texts = [text for text in table.cells[row, :SAMPLE] if text]
        apart = table.rows[row] - table.rows[row - 1] > 1
        lone = len(texts) == 1 and table.width > 1 and is_word(table.cells[row, 0])
        if is_remark(" ".join(texts[:2])) or (lone and (apart or texts[0].count(" ") > 1)):
            end = row
        elif not lone:
            break
    return skip_rows(table, 0, end, job)


def skip_rows(table: Table, start: int, end: int, job: Job) -> Table:
    """Keep the rows from `start` to `end`, and say what that leaves out."""
    for skipped, where in ((range(start), "above"), (range(end, table.height), "below")):
        if skipped:
            job.note(f"Skipped {listed([table.line(row) for row in skipped], 3)} {where} the table.")
    return table.part(slice(start, end)).compact() if end - start < table.height else table


def is_double_spaced(table: Table) -> bool:
    return table.height > 2 and bool(np.all(np.diff(table.rows) > 1))


def ask_which_table(table: Table, job: Job) -> None:
    """Raise a question if empty rows or columns divide the cells into several tables of numbers."""
    ranges = []
    for rows in _runs(table.rows):
        band = table.part(rows).compact()
        for columns in _runs(band.columns):
            block = band.part(columns=columns).compact()
            numbers = sum(map(is_number, block.cells[:SAMPLE, :SAMPLE].flat))
            if min(block.height, block.width) > 1 and numbers > 2:
                ranges.append(block.cell_range)
    if len(ranges) > 1:
        raise job.ask(
            f"There are {len(ranges):,} tables here, at {listed(ranges)}. "
            f"Choose one, as with --range {ranges[0]}.",
            {f"The table at {cells}": {"cell_range": cells} for cells in ranges},
        )


def _runs(numbers: Ints) -> list[slice]:
    """The first few stretches of consecutive numbers."""
    breaks = [0, *(np.flatnonzero(np.diff(numbers) > 1) + 1).tolist(), len(numbers)]
    return [slice(start, end) for start, end in pairwise(breaks[:MARGIN_ROWS])]
