"""The table that turns one random number into one hop, in constant time.

A row cuts [0, 1) into equal cells, and each cell leads to one state below its cut and another above it.
A short row gets so many cells that they reproduce its cumulative intervals, which a student can follow.
A long row gets one cell an arrow, filled by Vose's alias method. Only arrows of the row are ever entered.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Bools, Floats, Ints, Words
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.compiled import inlined, kernel
from lilyhop.engine.limits import MAX_DRAWN_STATES

# 44 random bits times a width below 2^20 still fit in a word.
RANDOM_BITS = 44
_MOST_INTERVALS = 12
_MOST_INTERVAL_CELLS = 2048


@dataclass(frozen=True, eq=False)
class HopTable:
    """One row for each state, and a last one that draws the start."""

    rows: NDArray[np.uint32]  # first cell, number of cells
    cells: Words  # the cut, and the two states in the halves of one word
    by_intervals: Bools


def hop_table(chain: Chain) -> HopTable:
    matrix, start = chain.matrix, np.array(list(chain.start))
    starts = np.append(matrix.indptr, matrix.nnz + len(start)).astype(np.int64)
    targets = np.append(matrix.indices, start).astype(np.uint64)
    shares = np.append(matrix.data, chain.start_shares[start])
    lengths = np.diff(starts)
    # Cells narrower than the least share hold one cut at most.
    least = np.minimum.reduceat(shares, starts[:-1])
    needed = (1 / np.maximum(least, 1 / _MOST_INTERVAL_CELLS)).astype(np.int64) + 1
    by_intervals = (lengths <= _MOST_INTERVALS) & (needed <= _MOST_INTERVAL_CELLS)
    by_intervals &= chain.size <= MAX_DRAWN_STATES
    widths = np.where(by_intervals, needed, lengths)
    rows = np.column_stack([np.cumsum(widths) - widths, widths]).astype(np.uint32)
    cells = np.empty((widths.sum(), 2), dtype=np.uint64)
    work = np.empty(lengths.max(), dtype=np.int64)
    _fill_cells(starts, targets, shares, by_intervals, rows, cells, work)
    return HopTable(rows, cells, by_intervals)


@inlined
def next_state(rows: NDArray[np.uint32], cells: Words, state: np.uint32, bits: np.uint64) -> np.uint32:
    point = bits * np.uint64(rows[state, 1])
    cell = np.uint64(rows[state, 0]) + (point >> np.uint64(RANDOM_BITS))
    # A shift, because a branch here would be mispredicted half of the time.
    return np.uint32(cells[cell, 1] >> (np.uint64(point >= cells[cell, 0]) << np.uint64(5)))


@inlined
def _set_cell(cells: Words, first: int, cell: int, part: float, below: np.uint64, above: np.uint64) -> None:
    cut = np.uint64(min(max(part, 0.0), 1.0) * 2.0**RANDOM_BITS)
    cells[first + cell, 0] = (np.uint64(cell) << np.uint64(RANDOM_BITS)) + cut
    cells[first + cell, 1] = below | (above << np.uint64(32))


@inlined
def _fill_intervals(targets: Words, shares: Floats, cells: Words, first: int, width: int) -> None:
    arrow, last = 0, len(shares) - 1
    end = shares[0] * width
    for cell in range(width):
        while end <= cell and arrow < last:
            arrow += 1
            end += shares[arrow] * width
        _set_cell(cells, first, cell, end - cell, targets[arrow], targets[min(arrow + 1, last)])


@inlined
def _fill_alias(targets: Words, shares: Floats, cells: Words, first: int, work: Ints) -> None:
    """Uses up `shares`. `work` stacks the short cells from its bottom and the tall ones from its top."""
    width = len(shares)
    short, tall = 0, width
    for cell in range(width):
        shares[cell] *= width
        _set_cell(cells, first, cell, 1.0, targets[cell], targets[cell])
        if shares[cell] < 1:
            work[short] = cell
            short += 1
        else:
            tall -= 1
            work[tall] = cell
    while short > 0 and tall < width:
        cell, giver = work[short - 1], work[tall]
        _set_cell(cells, first, cell, shares[cell], targets[cell], targets[giver])
        shares[giver] = (shares[giver] + shares[cell]) - 1
        if shares[giver] < 1:
            work[short - 1] = giver
            tall += 1
        else:
            short -= 1


@kernel
def _fill_cells(
    starts: Ints,
    targets: Words,
    shares: Floats,
    by_intervals: Bools,
    rows: NDArray[np.uint32],
    cells: Words,
    work: Ints,
) -> None:
    for row in range(len(rows)):
        begin, end = starts[row], starts[row + 1]
        if by_intervals[row]:
            _fill_intervals(targets[begin:end], shares[begin:end], cells, rows[row, 0], rows[row, 1])
        else:
            _fill_alias(targets[begin:end], shares[begin:end], cells, rows[row, 0], work)
