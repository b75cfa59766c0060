"""Finding a matrix's labels and its body in a table."""

import re
from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.files.reading.cells import LARGEST_ENTRY, is_number, is_whole, is_word, numbers_in, share
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.labels import TOTAL, folded, keyword, numbered
from lilyhop.engine.files.reading.margins import MARGIN_ROWS, SAMPLE, is_remark, skip_rows
from lilyhop.engine.files.reading.sums import near_whole_share
from lilyhop.engine.files.reading.table import Table, Texts

_COMMENTS = re.compile(r"(.* )?(comments?|notes?|remarks?|description|source|status|check(ed)?)")


@dataclass(frozen=True, eq=False)
class Grid:
    body: Table
    row_labels: list[str] | None
    column_labels: list[str] | None
    caption: str = ""  # what the table calls its rows


def find_grid(table: Table, job: Job) -> Grid:
    table, caption = _without_side_column(table, job)
    grid = _labelled(_without_last_words(_without_prose(table, job), job), job)
    (row_word, rows), (_, columns) = map(_without_direction, (grid.row_labels, grid.column_labels))
    if rows and not grid.body.filled[:1].any():
        caption = rows[0]  # pandas names the columns in the corner, and the rows below it
    return Grid(grid.body, rows, columns, row_word or caption or grid.caption)


def _without_direction(labels: list[str] | None) -> tuple[str, list[str] | None]:
    """The word that starts every one of labels such as “From A”, and the labels without it."""
    word = re.match(r"(from|to):? ", labels[0], re.I) if labels and len(labels) > 1 else None
    if not (labels and word) or not all(
        label.startswith(word[0]) or TOTAL.fullmatch(keyword(label)) for label in labels
    ):
        return "", labels
    return word[1], [label.removeprefix(word[0]) for label in labels]


def _labelled(table: Table, job: Job) -> Grid:
    job.show(cell_range=table.cell_range)
    cells = table.cells
    if min(table.height, table.width) == 1 and not is_word(cells[0, 0]):
        return Grid(table, None, None)
    side_words = share(is_word, cells[1:, 0][:SAMPLE]) > 0.5
    if _lacks_corner(table, side_words):
        return Grid(table.part(slice(1, None), slice(1, None)), _labels(cells[1:, 0]), _labels(cells[0, :-1]))
    top_words = share(is_word, cells[0, 1:][:SAMPLE]) > 0.5 or (table.width == 1)
    cornered = _has_corner(table, top_words, side_words)
    top = top_words or cornered or (table.height == table.width + 1 and could_be_labels(cells[0]))
    side = side_words or cornered or (table.width == table.height - top + 1 and _is_numbered_side(table, top))
    if top and not (top_words or cornered):
        job.note("The extra row of numbers on top was read as the states' names.")
    if side and not (side_words or cornered):
        job.note("The extra column of numbers on the left was read as the states' names.")
    if top and not side:  # NumPy writes a header as a comment
        names = _labels(cells[0])
        return Grid(table.part(slice(1, None)), None, [names[0].removeprefix("# "), *names[1:]])
    return Grid(
        table.part(slice(int(top), None), slice(int(side), None)),
        _labels(cells[int(top) :, 0]) if side else None,
        _labels(cells[0, int(side) :]) if top else None,
        cells[0, 0] if top and side else "",
    )


def could_be_labels(texts: Texts) -> bool:
    """Numbers are names only if they all differ and do not look like a row of probabilities."""
    if not all(texts) or len(set(texts)) < len(texts):
        return False
    return all(map(is_whole, texts)) or not near_whole_share(_row_sums(texts[None]), wholes=(1,))


def counts_up(texts: Texts) -> bool:
    return list(texts) in (numbered(len(texts), 0), numbered(len(texts), 1))


def _labels(texts: Texts) -> list[str]:
    """R prints the numbers of rows and columns as [1,] and [,1]."""
    return [re.sub(r"^\[([0-9]+),\]$|^\[,([0-9]+)\]$", r"\1\2", text) for text in texts]


def _lacks_corner(table: Table, side_words: bool) -> bool:
    """R and pandas print the column labels from the very start of the line."""
    top = table.cells[0]
    if not all(top[:-1]) or top[-1]:
        return False
    if not side_words:
        alike = list(top[:2]) == list(table.cells[1:3, 0]) and could_be_labels(top[:-1])
        return alike and (table.separator == " " or rows_sum_alike(table, 1, 1))
    return table.separator == " " or folded(top[0]) in map(folded, table.cells[1:, 0])


def _has_corner(table: Table, top_words: bool, side_words: bool) -> bool:
    """Whether the first cell belongs to neither the labels nor the body."""
    corner, top, side = table.cells[0, 0], table.cells[0, 1:], table.cells[1:, 0]
    if min(table.height, table.width) == 1:
        return False
    if corner and not is_word(corner):
        return False
    if top_words and side_words:
        return True
    shared = set(map(folded, top)) & set(map(folded, side)) - {""}
    if corner:
        # The first of a row of names, or of a column of names, is no corner.
        if top_words:
            return _is_numbered_square(table, side) and not rows_sum_alike(table, 1, 0)
        if side_words:
            return bool(shared) or (_is_numbered_square(table, top) and not rows_sum_alike(table, 0, 1))
        return all(map(is_whole, filter(is_number, top))) or len(shared) > len(top) / 2
    # An empty corner may also be the first entry of a matrix that leaves its zeros blank.
    if top_words or side_words:
        return True
    if rows_sum_alike(table, 0, 0) and not rows_sum_alike(table, 1, 1):
        return False
    return len(shared) > len(top) / 2 or (could_be_labels(side) and could_be_labels(top))


def _is_numbered_square(table: Table, labels: Texts) -> bool:
    square = table.height == table.width and could_be_labels(labels)
    return square and (counts_up(labels) or rows_sum_alike(table, 1, 1))


def rows_sum_alike(table: Table, top: int, side: int) -> bool:
    """Whether the first rows of the body are probabilities or percents, if it starts there."""
    return near_whole_share(_row_sums(table.cells[top : top + 5, side:])) == 1


def _row_sums(cells: Texts) -> Floats:
    sums: Floats = np.clip(numbers_in(cells)[1], 0, LARGEST_ENTRY).sum(axis=1)
    return sums


def _is_numbered_side(table: Table, top: bool) -> bool:
    side = table.cells[int(top) :, 0]
    if top:
        return set(side) == set(table.cells[0, 1:]) or (counts_up(side) and rows_sum_alike(table, 1, 1))
    return counts_up(side) or (could_be_labels(side) and rows_sum_alike(table, 0, 1) and len(side) > 1)


def _without_side_column(table: Table, job: Job) -> tuple[Table, str]:
    """Left of the row labels may stand a caption such as “From”, or the row numbers of a data frame."""
    if table.width < 3 or table.height < 3 or share(is_word, table.cells[1:, 1][:SAMPLE]) < 1:
        return table, ""
    texts = table.cells[:, 0][table.filled[:, 0]]
    if len(set(texts)) > 1 and not counts_up(texts[int(table.filled[0, 0]) :]):
        return table, ""
    job.note(f"Skipped the column that holds {quoted(texts[0])}, left of the row labels.")
    return table.part(columns=slice(1, None)).compact(), texts[0]


def _without_last_words(table: Table, job: Job) -> Table:
    """A last column of words holds the row labels, or else comments."""
    words = [text for text in table.cells[1:, -1] if text]
    top, side = (set(map(folded, labels)) for labels in (table.cells[0], table.cells[1:, 0]))
    if table.width < 3 or share(is_word, words) < 1 or any(text.startswith("#") for text in words):
        return table
    if top.issuperset(map(folded, words)) and share(is_word, table.cells[1:, 0]) == 0:
        return table.part(columns=np.roll(np.arange(table.width), 1))
    heading = table.cells[0, -1]
    if not (_COMMENTS.fullmatch(keyword(heading)) and folded(heading) not in side) and (
        heading or table.width <= table.height or not side & top
    ):
        return table
    job.note(f"Skipped the last column, which holds words such as {quoted(words[0])}.")
    return table.part(columns=slice(-1))


def _without_prose(table: Table, job: Job) -> Table:
    """Without the rows of words above the column labels, and the notes below the last state."""
    start = 0
    while start + 2 < table.height and _is_heading(table, start) and _is_heading(table, start + 1):
        if folded(table.cells[start + 1, 0]) in map(folded, table.cells[start, 1:]):
            break  # a state's row, whose entries are at fault
        start += 1
    labels = set(map(folded, _labels(table.cells[start]))) - {""}
    end = table.height
    for row in range(table.height - 1, max(table.height - MARGIN_ROWS, start + 1), -1):
        label, rest = table.cells[row, 0], table.cells[row, 1:][:SAMPLE]
        numbers = sum(map(is_number, rest))
        remark = is_remark(table, row)
        if folded(label) in labels or is_number(label) or numbers > (1 if not remark else 2):
            break
        apart = table.rows[row] - table.rows[row - 1] > 1
        complete = row - start >= table.width - 1 + (share(is_word, table.cells[start, 1:][:SAMPLE]) > 0)
        if (
            remark
            or (not numbers and (apart or complete))
            or (apart and complete and any(map(is_word, rest)))
        ):
            end = row
    return skip_rows(table, start, end, job)


def _is_heading(table: Table, row: int) -> bool:
    return share(is_word, table.cells[row, 1:][:SAMPLE]) == 1
