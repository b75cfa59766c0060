"""Observed sequences: in a column of a log, or side by side with one to a row."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_number, is_word, share
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.labels import keyword
from lilyhop.engine.files.reading.lists import STATE, TIME
from lilyhop.engine.files.reading.logs import log_entries
from lilyhop.engine.files.reading.margins import MARGIN_ROWS, SAMPLE, is_remark, skip_rows, without_notes
from lilyhop.engine.files.reading.observations import count_moves
from lilyhop.engine.files.reading.table import Table, table_of, texts_of
from lilyhop.engine.files.reading.times import MONTHS, read_times

_ARROW = re.compile(r"\s*(?:-+>|→)\s*|\s+>\s+")
_MONTH_OR_DAY = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun")


def sequence_entries(table: Table, job: Job) -> Entries:
    job.show(layout="sequence")
    table = _as_states(table.compact(), job)
    options = job.options
    if table.width == 1 or options.column or options.order_by:
        return log_entries(table, job)
    if options.orientation == "rows" or table.height == 1:
        return _row_entries(table, job)
    if not columns_share_states(table):
        return log_entries(table, job)
    if options.orientation == "columns":
        entries = _row_entries(table.transposed(), job)
        job.show(orientation="columns", cell_range=table.cell_range)
        return entries
    _ask_which_way(table, job)
    return _row_entries(table, job)


def columns_share_states(table: Table) -> bool:
    """Whether the same values turn up in different columns, as they do not in the columns of a log."""
    sample = table.cells[:200, :200]
    top = [keyword(text) for text in sample[0] if is_word(text) and np.sum(sample == text) == 1]
    if any(map(STATE.fullmatch, top)) and (table.width == 2 or any(map(TIME.fullmatch, top))):
        return False
    spread = Counter(text for column in sample.T for text in set(column))
    # The first row and the first column may be labels.
    later = sample[int(table.height > 2) :, int(table.width > 2) :]
    shared = [share(lambda text: spread[text] > 1, column) >= 0.5 for column in later.T if any(column)]
    return sum(shared) >= 0.75 * len(shared) or (table.width > 2 and _is_ragged(table) and any(shared))


def _is_ragged(table: Table) -> bool:
    return bool(np.mean(table.filled[:, -1]) < 0.9)


def _as_states(table: Table, job: Job) -> Table:
    """Undo a splitting at spaces that cut names apart, and split what holds a whole sequence in a cell."""
    sample = table.part(slice(SAMPLE))
    arrows = any(_ARROW.search(f" {text} ") for text in sample.cells[:, :SAMPLE].flat)
    if table.separator == " " and (arrows or (job.options.orientation != "rows" and _has_cut_names(table))):
        lines = texts_of(" ".join(filter(None, row)) for row in table.cells.tolist())
        table = replace(table, cells=lines[:, None], columns=table.columns[:1], separator="")
    if table.width == 1 and arrows and not job.options.column:
        paths = table_of([_ARROW.split(text) for text in table.cells[:, 0]])
        return replace(paths, rows=table.rows).compact() if paths.filled.any() else table
    if (
        table.cells.size == 1
        and (letters := table.cells[0, 0]).isalnum()
        and len(letters) >= 2 * len(set(letters))
    ):
        job.note("Each character was read as one state.")
        return table_of([list(letters)])
    return table


def _has_cut_names(table: Table) -> bool:
    """“light rain” under “sun” is one state a line: whole lines recur, or words keep their places."""
    lines = [tuple(filter(None, row)) for row in table.cells[:1000, :SAMPLE].tolist()]
    words = [word for line in lines[1:] for word in line]
    if len(lines) < 3 or min(map(len, lines)) > 1 or any(len(set(line)) < len(line) for line in lines[1:]):
        return False
    if all(len(word) == 1 or is_number(word) for word in words):
        return False
    places = {(word, place) for line in lines[1:] for place, word in enumerate(line)}
    return len(places) == len(set(words)) or len(set(lines[1:])) <= 0.7 * len(lines[1:])


def _ask_which_way(table: Table, job: Job) -> None:
    """Columns headed by names, not by times, may each be a sequence."""
    top = table.cells[0]
    timeless = all(is_word(text) and not re.search("[0-9]", text) for text in top)
    if timeless and not _MONTH_OR_DAY.match(top[-1].lower()) and _is_label_row(table, 0):
        raise job.ask(
            "Each row may be a sequence, or each column. Say which with --orientation rows or "
            "--orientation columns, or choose one column with --column.",
            {f"Each {way[:-1]} is a sequence": {"orientation": way} for way in ("rows", "columns")},
        )


def _row_entries(table: Table, job: Job) -> Entries:
    table = without_notes(table, job)
    job.show(orientation="rows", cell_range=table.cell_range)
    start = 0
    while (
        job.options.header is None
        and start < min(table.height - 1, MARGIN_ROWS)
        and _is_label_row(table, start)
    ):
        start += 1
    start = int(job.options.header and table.height > 1) if job.options.header is not None else start
    header = table.part(slice(max(start - 1, 0), start))
    table = skip_rows(table, start, table.height, job)
    first = table.cells[:, 0].tolist()
    names = set(first)
    if job.options.by or (len(names) == len(first) > 1 and table.width > 2 and _never_recur(names, table)):
        job.note(f"The first column, from {quoted(first[0])} on, was read as the names of the sequences.")
        table = table.part(columns=slice(1, None))
    cells = table.cells
    if header.height and _runs_backwards(header.part(columns=np.isin(header.columns, table.columns))):
        job.note("The columns run newest first, and were read from right to left.")
        cells = cells[:, ::-1]
    # What pads a short row is no missing value.
    filled = cells.astype(bool)
    inside = np.logical_or.accumulate(filled[:, ::-1], axis=1)[:, ::-1]
    rows, columns = np.nonzero(inside)
    linked = np.diff(rows) == 0
    if table.height > 1:
        job.note(f"Each of the {table.height:,} lines of states was read as a sequence of its own.")
    if cells.size and (parted := np.abs(np.diff(table.columns)) > 1).any() and cells is table.cells:
        linked &= ~np.append(parted, False)[columns[:-1]]
    return count_moves(cells[inside], linked, job)


def _never_recur(names: set[str], table: Table) -> bool:
    return names.isdisjoint(table.cells[:, 1:].ravel().tolist())


def _is_label_row(table: Table, row: int) -> bool:
    """A title or a header: nothing in it is seen again, and it is no short sequence of rare states."""
    texts = [text for text in table.cells[row].tolist() if text]
    if is_remark(table, row):
        return True
    below = table.cells[row + 1 :].ravel().tolist()
    shaped = len(texts) == 1 or (table.filled[row, -1] and len(set(texts)) == len(texts))
    return bool(shaped or table.rows[row + 1] - table.rows[row] > 1) and set(texts).isdisjoint(below)


def _runs_backwards(header: Table) -> bool:
    labels = header.cells[0]
    if len(labels) < 2 or not all(labels):
        return False
    try:
        times = read_times(header.transposed(), 0, np.zeros(len(labels), dtype=np.int64)).values
    except InputError:
        return False
    steps = np.diff(times)
    return bool(np.all(steps % 12 == 11 if labels[0].lower() in MONTHS else steps < 0))
