"""Telling a row or a column of totals from a state."""

import re
from collections.abc import Sequence

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.grid import Grid
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.labels import TOTAL, folded, keyword
from lilyhop.engine.files.reading.sums import MOST_ROUNDING, near_whole_share

_SAMPLE_SIZE = re.compile(r"n|n ?obs|obs|observations|counts?|issuers|sample size|(number|no) of .*")
_ANSWER = re.compile(r"(stationary|steady state|equilibrium|limiting|long run|pi|π)( distribution| vector)?")


def find_states(grid: Grid, values: Floats, job: Job) -> tuple[Bools, Bools]:
    """Which rows and which columns of the body are states."""
    height, width = values.shape
    rows, columns = np.ones(height, dtype=bool), np.ones(width, dtype=bool)
    row_labels, column_labels = grid.row_labels, grid.column_labels
    if not row_labels and not column_labels and height == width:
        both = height > 2 and _adds_up(values, -1) and _adds_up(values.T, -1) and not _is_stochastic(values)
        found_column = found_row = height - 1 if both else None
    else:
        found_column = _totals_column(values, column_labels, row_labels, "column")
        if found_column is not None:
            columns[found_column] = False
        found_row = _totals_column(values[:, columns].T, row_labels, column_labels, "row")
    for found, kept, labels, line in (
        (found_row, rows, row_labels, "row"),
        (found_column, columns, column_labels, "column"),
    ):
        if found is not None:
            kept[found] = False
            name = f" {quoted(labels[found])}" if labels and labels[found] else ""
            job.note(f"Skipped the {line} of totals{name}.")
    if row_labels and column_labels and rows[-1] and height > width:
        last = row_labels[-1]
        if _ANSWER.fullmatch(keyword(last)) and folded(last) not in map(folded, column_labels):
            rows[-1] = False
            job.note(f"Skipped the last row, {quoted(last)}, which is no state.")
    if row_labels and rows.all() and height > 2 and _adds_up(values, -1) and _adds_up(values.T, -1):
        job.note(
            f"{quoted(row_labels[-1])} was read as a state, though its entries are the totals of the others. "
            "If it is none, leave it out with --drop."
        )
    return rows, columns


def _totals_column(
    values: Floats, labels: Sequence[str] | None, others: Sequence[str] | None, line: str
) -> int | None:
    """The column that holds totals, if any. `others` are the labels of the rows."""
    height, width = values.shape
    if width < 2:
        return None
    if labels is None:
        return width - 1 if width > height and _adds_up(values, -1) else None
    other_keys = set(map(folded, others or ()))
    for index in (width - 1, 0):
        label, rest = labels[index], np.delete(values, index, axis=1)
        paired = bool(label) and folded(label) in other_keys
        if not label:
            if _adds_up(values, index):
                return index
        elif TOTAL.fullmatch(keyword(label)):
            if paired and (_stochastic_share(values) == 1 or _stochastic_share(values.T) == 1):
                continue  # the sums need it, so it is a state with an unlucky name
            if _adds_up(values, index) or (not paired and (_is_stochastic(rest) or _is_stochastic(rest.T))):
                return index
            if _is_stochastic(values) or (paired and not _nearly_adds_up(values, index)):
                continue
            if not paired and keyword(label) in ("all", "check"):
                continue
            raise InputError(
                f"The {line} {quoted(label)} does not hold the sums of the other {line}s. "
                "Correct it, or leave it out with --range."
            )
        elif not paired and others and _is_spare(labels, other_keys, width > height):
            sized = _SAMPLE_SIZE.fullmatch(keyword(label)) and _is_stochastic(rest)
            summed = height > 1 and width > 2 and _adds_up(values, index) and index
            if (sized or summed) and not _is_stochastic(values) and not _is_stochastic(values.T):
                return index
    return None


def _is_spare(labels: Sequence[str], other_keys: set[str], wide: bool) -> bool:
    """Whether one label could go and leave a square table, or a label for every row."""
    return wide or sum(folded(label) not in other_keys for label in labels) == 1


def _matches(values: Floats, index: int) -> Bools:
    totals = values[:, index]
    sums = np.delete(values, index, axis=1).sum(axis=1)
    counts = np.all(values % 1 == 0) and not np.all(totals[totals > 0] == 100)
    close: Bools = np.abs(sums - totals) <= (0 if counts else MOST_ROUNDING + 1e-9) * totals
    close[-1] |= totals[-1] == 0  # where two lines of totals meet, the cell is often empty
    return close


def _adds_up(values: Floats, index: int) -> bool:
    return bool(values[:, index].any() and _matches(values, index).all())


def _nearly_adds_up(values: Floats, index: int) -> bool:
    return bool(_matches(values, index).mean() >= 0.5)


def _is_stochastic(values: Floats) -> bool:
    return _stochastic_share(values) > 0.5


def _stochastic_share(values: Floats) -> float:
    """The share of the rows that sum to about 1, or to about 100."""
    sums = values.sum(axis=1)
    return near_whole_share(sums[sums > 0])
