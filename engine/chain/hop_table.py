"""The table that turns one random number into one hop, in constant time.

A row cuts [0, 1) into equal cells, and each cell leads to one state below its cut and another above it.
A short row gets so many cells that they reproduce its cumulative intervals, which a student can follow.
A long row gets about a cell an arrow, filled by Vose's alias method. Only the row's arrows are ever entered.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Bools, Floats, Ints, Words
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.limits import MAX_DRAWN_STATES

# 44 random bits times a width below 2^20 still fit in a word.
RANDOM_BITS = 44
_MOST_INTERVALS = 12
_MOST_INTERVAL_CELLS = 2048
_MOST_PADDED_CELLS = 2048


class HopTable(NamedTuple):
    """One row for each state, and a last one that draws the start."""

    rows: NDArray[np.uint32]  # first cell, number of cells
    cells: Words  # the cut, and the two states in the halves of one word
    by_intervals: Bools
    width: np.uint64  # of every state's row, if they are alike, which spares a wait for memory; else 0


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
    width = widths[:-1].max()
    if alike := width * chain.size <= max(_MOST_PADDED_CELLS, 1.5 * widths.sum()):
        widths[:-1] = width
    rows = np.column_stack([np.cumsum(widths) - widths, widths]).astype(np.uint32)
    table = HopTable(
        rows, np.empty((widths.sum(), 2), dtype=np.uint64), by_intervals, np.uint64(width * alike)
    )
    _fill_cells(
        starts, targets, shares, table, np.empty(widths.max()), np.empty(widths.max(), dtype=np.int64)
    )
    return table


@inlined
def next_state(table: HopTable, state: np.uint32, bits: np.uint64) -> np.uint32:
    if table.width:
        first, width = np.uint64(state) * table.width, table.width
    else:
        first, width = np.uint64(table.rows[state, 0]), np.uint64(table.rows[state, 1])
    point, cells = bits * width, table.cells
    cell = first + (point >> np.uint64(RANDOM_BITS))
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
def _fill_alias(
    targets: Words, shares: Floats, cells: Words, first: int, heights: Floats, work: Ints
) -> None:
    """`work` stacks the short cells from its bottom and the tall ones from its top."""
    width, last = len(heights), len(shares) - 1
    short, tall = 0, width
    for cell in range(width):
        # Cells beyond the arrows have no share of their own.
        heights[cell] = shares[cell] * width if cell <= last else 0.0
        _set_cell(cells, first, cell, 1.0, targets[min(cell, last)], targets[min(cell, last)])
        if heights[cell] < 1:
            work[short] = cell
            short += 1
        else:
            tall -= 1
            work[tall] = cell
    while short > 0 and tall < width:
        cell, giver = work[short - 1], work[tall]
        _set_cell(cells, first, cell, heights[cell], targets[min(cell, last)], targets[giver])
        heights[giver] = (heights[giver] + heights[cell]) - 1
        if heights[giver] < 1:
            work[short - 1] = giver
            tall += 1
        else:
            short -= 1


@lean_kernel
def _fill_cells(
    starts: Ints, targets: Words, shares: Floats, table: HopTable, heights: Floats, work: Ints
) -> None:
    for row in range(len(table.rows)):
        begin, end, first, width = starts[row], starts[row + 1], table.rows[row, 0], table.rows[row, 1]
        if table.by_intervals[row]:
            _fill_intervals(targets[begin:end], shares[begin:end], table.cells, first, width)
        else:
            _fill_alias(targets[begin:end], shares[begin:end], table.cells, first, heights[:width], work)
