"""What surrounds a table: titles above it, notes below it, and other tables."""

import re
from itertools import pairwise

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.files.reading.cells import is_number, is_word, share
from lilyhop.engine.files.reading.job import Job, listed, quoted
from lilyhop.engine.files.reading.labels import TOTAL, keyword
from lilyhop.engine.files.reading.table import Table

MARGIN_ROWS = 50  # the most rows that a title or the notes may take
SAMPLE = 40  # the cells of a row or a column that show what it holds

_COMMENT = re.compile(r"(#|//) |sep=|(sources?|notes?|quelle|fuente|n\.b\.)\s*[:.]|[^\d:]+:$", re.I)
_PRINTED_NAME = re.compile(r".+ =|[0-9]+×[0-9]+ \S+:")  # above a matrix, by MATLAB and by Julia
_SMALL_WORDS = frozenset(["are", "by", "for", "in", "is", "of", "the"])
_CAPTION = re.compile(r"[#%*]+\s|[^\d:]+:\s")


def is_remark(table: Table, row: int) -> bool:
    """Whether a row is prose. A state may be called “Stage: one”, but then its row is full."""
    texts = [text for text in table.cells[row, :SAMPLE] if text]
    if not texts:
        return False
    if len(texts) <= 2 and _PRINTED_NAME.fullmatch(" ".join(texts)):
        return True
    full = len(texts) == min(table.width, SAMPLE)
    spaced = table.separator == " " and (texts[0] in ("#", "%", "//") or _is_sentence(table, row, texts))
    if not (spaced or _COMMENT.match(texts[0]) or (_CAPTION.match(texts[0]) and not full)):
        return False
    named = table.filled[row, 0] and (table.cells[:SAMPLE, 1:] == texts[0]).any()
    return not (named or (full and not spaced and _is_edge(table, row)))


def _is_edge(table: Table, row: int) -> bool:
    """Whether a full row leads to a state of the other rows, and is no edge that was commented out."""
    if table.width < 2 or not table.filled[row, :2].all():
        return False
    source, target = table.cells[row, :2]
    if (bare := source.lstrip("#/% ")) != source and table.mentions[bare]:
        return False
    return table.mentions[target] > 1 or table.mentions[source] > 1


def _is_sentence(table: Table, row: int, texts: list[str]) -> bool:
    """Splitting at spaces cuts a sentence into cells, which fit neither the table's width nor its names."""
    if len(texts) < 3 or share(str.islower, texts[1:]) < 0.5:
        return False
    if len(texts) > 3 and not _SMALL_WORDS.isdisjoint(texts) and texts[0].istitle():
        return True
    others = table.part(np.flatnonzero(np.arange(min(table.height, SAMPLE)) != row), slice(SAMPLE))
    widths = np.sum(others.filled, axis=1).tolist()
    fits = 2 * widths.count(len(texts)) >= len(widths)
    return not fits and set(filter(is_word, texts)).isdisjoint(others.cells.flat)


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
    # A header may be written as a comment, but then it is as wide as the row below.
    if is_remark(top, row) and (top.separator == " " or counts[row] not in counts[row + 1 : row + 2]):
        return False
    cells = top.cells[row, :SAMPLE]
    heading = share(is_word, cells[1:]) == 1 or (not cells[0] and reaches[row] == reaches[row:].max())
    apart = top.rows[row] - top.rows[row - 1] > 1 and not is_double_spaced(top)
    for above in range(row):
        texts = [text for text in top.cells[above, :SAMPLE] if text]
        worded = not texts or any(map(is_word, texts))
        unique = bool(top.cells[above, 0]) and np.sum(top.cells[:, :SAMPLE] == top.cells[above, 0]) == 1
        narrower = reaches[above] < reaches[row] and unique and row + 1 < top.height
        # Spaces or commas in a title break it into any number of cells.
        prose = (
            apart
            and unique
            and (reaches[above] != reaches[row] if top.separator == " " else _is_phrase(texts))
        )
        if not (
            (above == row - 1 and _spans_header(top, row))
            or (counts[above] == 1 and (worded or heading))
            or (is_remark(top, above) and (apart or heading or top.separator == " "))
            or (worded and (prose or (narrower and (apart or (heading and counts[above] < counts[row])))))
        ):
            return False
    return True


def _is_phrase(texts: list[str]) -> bool:
    return len(texts) == 2 and texts[0].count(" ") > 1 and texts[1][:1].islower()


def _spans_header(top: Table, row: int) -> bool:
    """Whether the row above groups this row's headings, each of its words over a few columns."""
    above, cells, below = top.cells[row - 1, :SAMPLE], top.cells[row, :SAMPLE], top.cells[row + 1 :, :SAMPLE]
    grouping = bool(above[0]) and not all(above) and share(is_word, above) == 1
    seen_elsewhere = {*above, *below.flat}
    return grouping and len(below) > 1 and all(map(is_word, cells)) and seen_elsewhere.isdisjoint(cells)


def without_notes(table: Table, job: Job) -> Table:
    """A list without the prose below it. A lone word directly below may be data, and stays."""
    table = _without_comments(table, job)
    end = table.height
    for row in range(table.height - 1, max(table.height - MARGIN_ROWS, 0), -1):
        texts = [text for text in table.cells[row, :SAMPLE] if text]
        apart = table.rows[row] - table.rows[row - 1] > 1
        lone = len(texts) == 1 and table.width > 1 and is_word(table.cells[row, 0])
        if _is_total(table, row) or is_remark(table, row) or (lone and (apart or texts[0].count(" ") > 1)):
            end = row
        elif not lone:
            break
    return skip_rows(table, 0, end, job)


def _without_comments(table: Table, job: Job) -> Table:
    """Lines that start with # may stand anywhere below the header."""
    first = table.cells[:, 0].tolist()
    if "#" not in "".join(first):
        return table
    rows = [row for row, text in enumerate(first) if row and text[:1] == "#" and is_remark(table, row)]
    if not rows:
        return table
    job.note(f"Skipped comments such as {quoted(table.line(rows[0]))}.")
    return table.part(np.delete(np.arange(table.height), rows)).compact()


def _is_total(table: Table, row: int) -> bool:
    words = [text for text in table.cells[row, :SAMPLE] if is_word(text)]
    if table.width == 1 or words != [table.cells[row, 0]] or not TOTAL.fullmatch(keyword(words[0])):
        return False
    return not (table.cells[:row] == words[0]).any()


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
