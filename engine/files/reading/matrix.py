"""A table read as a matrix: one row and one column for each state."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import check_entries, entries_in, is_word
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.grid import Grid, counts_up, find_grid
from lilyhop.engine.files.reading.job import Job, listed, quoted
from lilyhop.engine.files.reading.labels import folded, keyword, numbered, respellings
from lilyhop.engine.files.reading.margins import ask_which_table
from lilyhop.engine.files.reading.table import Table, column_letters, texts_of
from lilyhop.engine.files.reading.totals import find_states

Axes = tuple[list[str], Ints, Ints]  # the names, and the state of each row and of each column


def matrix_entries(table: Table, job: Job) -> Entries:
    job.show(layout="matrix")
    try:
        return grid_entries(find_grid(table, job), job)
    except InputError:
        ask_which_table(table, job)
        raise


def grid_entries(grid: Grid, job: Job) -> Entries:
    body = grid.body
    if not body.filled.any():
        raise InputError("The table has labels but no rows of numbers.")
    _check_one_header(grid)
    counts = np.sum(body.filled, axis=1)
    if body.separator == " " and (short := np.flatnonzero((counts > 0) & (counts < body.width))).size:
        raise InputError(
            f"Row {body.rows[short[0]]} has {counts[short[0]]} of {body.width} entries, and spaces cannot "
            "show which are blank. Write the zeros, or divide the cells with commas or tabs."
        )
    texts, values = entries_in(body.cells, body.separator, lambda cells: (cells.sum(1), cells.sum(0)), job)
    check_entries(values, lambda index: body.cells.flat[index], lambda index: _place(grid, index))
    rows, columns = find_states(grid, values, job)
    states = Grid(
        body.part(rows, columns),
        grid.row_labels and list(compress(grid.row_labels, rows)),
        grid.column_labels and list(compress(grid.column_labels, columns)),
    )
    if not (rows.all() and columns.all()):
        texts, values = texts[np.ix_(rows, columns)], values[np.ix_(rows, columns)]
    _check_labels(states)
    names, row_states, column_states = _axes(states, job)
    filled = states.body.filled
    sources, targets = (ends[filled] for ends in np.broadcast_arrays(row_states[:, None], column_states))
    entries = Entries(names, sources, targets, values[filled], texts[filled])
    _ask_about_direction(grid.caption, values, job)
    return replace(
        entries, column_order=np.append(column_states, np.setdiff1d(range(len(names)), column_states))
    )


def _check_one_header(grid: Grid) -> None:
    if grid.column_labels and is_word(grid.column_labels[0]):
        rows = np.flatnonzero(np.all(grid.body.cells[:, :2] == texts_of(grid.column_labels[:2]), axis=1))
        if rows.size:
            raise InputError(
                f"Row {grid.body.rows[rows[0]]} repeats the column labels, so there are several tables. "
                "Choose one with --range."
            )


def _place(grid: Grid, index: int) -> str:
    row, column = divmod(index, grid.body.width)
    label = f", the row of {quoted(grid.row_labels[row])}," if grid.row_labels else ""
    return f"in {grid.body.place(row, column)}{label}"


def _check_labels(grid: Grid) -> None:
    letters = [column_letters(number) for number in grid.body.columns.tolist()]
    for labels, line, places in (
        (grid.row_labels, "row", grid.body.rows.tolist()),
        (grid.column_labels, "column", letters),
    ):
        seen: dict[str, object] = {}
        for label, place in zip(labels or (), places, strict=False):
            if not label:
                raise InputError(
                    f"{line.title()} {place} has entries but no label. Name it, or look for a row with a "
                    "cell too many, as when a decimal comma is also the separator."
                )
            if label in seen:
                raise InputError(
                    f"The label {quoted(label)} is repeated, in {line}s {seen[label]} and {place}. "
                    "Rename one, or if these are several tables, choose one with --range."
                )
            seen[label] = place


def _axes(grid: Grid, job: Job) -> Axes:
    height, width = grid.body.height, grid.body.width
    if grid.row_labels and grid.column_labels:
        return _matched(grid.row_labels, grid.column_labels, job)
    labels = grid.row_labels or grid.column_labels
    if not labels and (placed := _with_blank_lines(grid.body)):
        return placed
    if height != width:
        raise InputError(
            f"The table at {grid.body.cell_range} is {height:,} by {width:,} numbers, and "
            "a matrix is square. Label both its rows and its columns, choose one table with --range, "
            "or use --read-as edges or --read-as sequence."
        )
    return labels or numbered(height), np.arange(height), np.arange(width)


def _with_blank_lines(body: Table) -> Axes | None:
    """With no labels, only its place tells a state whose row or column is all blank."""
    rows = body.rows - body.rows[0]
    height = int(rows[-1]) + 1
    for columns in (body.columns - 1, body.columns - body.columns[0]):
        width = int(columns[-1]) + 1
        if height == width:
            return numbered(width), rows, columns
    return None


def _without_footnote(label: str) -> str:
    return folded(re.sub(r"(?<=\S) ?(?:[*†‡¹²³]+|\[\w\]|\([0-9a-z]\))$", "", label))


def _matched(rows: Sequence[str], columns: Sequence[str], job: Job) -> Axes:
    respelled = respellings(rows, columns, _without_footnote)
    spelled = [respelled.get(label, label) for label in columns]
    matches = len(set(rows).intersection(spelled))
    if len(rows) == len(columns) and 2 * matches < len(rows):
        job.note("The row and column labels differ, so they were matched by position.")
        # A data frame numbers its rows, and may call its columns V1, V2 and so on.
        named = counts_up(texts_of(rows)) and not any(label[-1].isdigit() for label in columns)
        return list(columns if named else rows), np.arange(len(rows)), np.arange(len(rows))
    if not matches:
        raise InputError(
            f"No row label ({listed(rows, 3)}) is also a column label ({listed(columns, 3)}), and the table "
            "is not square. Label them alike, or use --read-as edges or --read-as sequence."
        )
    if respelled:
        job.note(
            f"The columns {listed(sorted(respelled))} were matched to rows spelled a little differently."
        )
    state_of = {name: state for state, name in enumerate(dict.fromkeys([*rows, *spelled]))}
    if len(rows) == len(columns) and (unmatched := [name for name in spelled if state_of[name] >= len(rows)]):
        job.note(f"No row is labelled {listed(unmatched)}. If that is a misspelling, correct it.")
    if unentered := sorted(set(rows).difference(spelled)):
        job.note(f"No column is labelled {listed(unentered)}. If that is no state, use --drop.")
    return list(state_of), np.arange(len(rows)), np.array([state_of[name] for name in spelled])


def _ask_about_direction(caption: str, values: Floats, job: Job) -> None:
    """Sums cannot show which way counts run, so it matters if the rows are captioned “to”."""
    backwards = re.fullmatch(r"to( \w+)?( from( \w+)?)?|(next|target|destination)( state)?", keyword(caption))
    if not backwards or job.options.orientation or np.any(values % 1):
        return
    if not any(np.all(values.sum(axis) == whole) for axis in (0, 1) for whole in (1, 100)):
        raise job.ask(
            f"The rows are headed {quoted(caption)}, so the moves from a state may be in its column. "
            "Say which with --orientation columns or --orientation rows.",
            {f"Moves are from the {way}": {"orientation": way} for way in ("columns", "rows")},
        )
