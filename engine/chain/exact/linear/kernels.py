"""The loops of sparse elimination without subtraction, on numbers m · 2^(UNIT_BITS · e).

Row i of the factors holds L's entries in starts[i]:middles[i] and U's in middles[i]:starts[i + 1].
The last column, one past the states, is the leak. A stored m lies within 2^±200, so that a product of
two is still a float.
"""

import heapq

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.compiled import inlined, kernel

UNIT_BITS = 400
_UNIT = 2.0**UNIT_BITS
_LIMIT = 2.0 ** (UNIT_BITS // 2)
_SHRINK = np.array([1.0, _UNIT**-1, _UNIT**-2, 0.0])

Int32s = NDArray[np.int32]
# starts, middles, columns, mantissas, exponents, and the pivots' mantissas and exponents
Factors = tuple[Ints, Ints, NDArray[np.uint32], Floats, Int32s, Floats, Ints]


@inlined
def _tidy(mantissa: float, exponent: int) -> tuple[float, int]:
    while mantissa > _LIMIT:
        mantissa, exponent = mantissa / _UNIT, exponent + 1
    while 0 < mantissa < 1 / _LIMIT:
        mantissa, exponent = mantissa * _UNIT, exponent - 1
    return mantissa, exponent


@inlined
def _add(mantissas: Floats, exponents: Ints, at: int, mantissa: float, exponent: int) -> None:
    gap = exponents[at] - exponent
    if mantissas[at] == 0:
        mantissas[at], exponents[at] = mantissa, exponent
    elif gap >= 0:
        mantissas[at] += mantissa * _SHRINK[min(gap, 3)]
    elif mantissa > 0:
        mantissas[at], exponents[at] = mantissa + mantissas[at] * _SHRINK[min(-gap, 3)], exponent


@kernel
def eliminate(row_starts: Ints, targets: Ints, moves: Floats, factors: Factors, budget: int) -> bool:
    """Fill the factors row by row. False if they run out of room, or the budget of products does."""
    starts, middles, columns, mantissas, exponents, pivots, pivot_exponents = factors
    size = len(middles)
    row, row_exponents = np.zeros(size + 1), np.zeros(size + 1, np.int64)
    found = np.zeros(size + 1, np.int64)  # the columns that the row has entries in
    in_range = np.zeros(size, np.bool_)  # rows of U whose exponents are all 0
    earlier = [0]
    earlier.pop()
    filled = 0
    for state in range(size):
        count, queued, plain = 0, 0, True
        for entry in range(row_starts[state], row_starts[state + 1]):
            to = targets[entry]
            row[to], row_exponents[to] = _tidy(moves[entry], 0)
            plain = plain and row_exponents[to] == 0
            found[count] = to
            count += 1
        while True:
            for position in range(queued, count):
                if found[position] < state:
                    heapq.heappush(earlier, found[position])
            queued = count
            if budget < 0 or filled + count > len(columns):
                return False
            if not earlier:
                break
            via = heapq.heappop(earlier)
            weight, scale = _tidy(row[via], row_exponents[via])
            columns[filled], mantissas[filled], exponents[filled] = via, weight, scale
            filled += 1
            plain = plain and scale == 0 and in_range[via]
            span = slice(middles[via], starts[via + 1])
            onward, shares, scales = columns[span], mantissas[span], exponents[span]
            budget -= len(onward)
            for step in range(len(onward)):
                column = onward[step]
                if row[column] == 0:
                    found[count] = column
                    count += 1
                if plain:
                    row[column] += weight * shares[step]
                else:
                    _add(row, row_exponents, column, weight * shares[step], scale + scales[step])
        for to in found[:count]:
            if to > state:
                _add(pivots, pivot_exponents, state, row[to], row_exponents[to])
        pivots[state], pivot_exponents[state] = _tidy(pivots[state], pivot_exponents[state])
        middles[state], in_range[state] = filled, True
        for to in found[:count]:
            if to > state:
                share, scale = _tidy(row[to] / pivots[state], row_exponents[to] - pivot_exponents[state])
                columns[filled], mantissas[filled], exponents[filled] = to, share, scale
                in_range[state] &= scale == 0
                filled += 1
            row[to], row_exponents[to] = 0.0, 0
        starts[state + 1] = filled
    return True


@kernel
def substitute(factors: Factors, values: Floats, scales: Ints, left: bool) -> None:
    """Turn b, with one more entry of 0 for the leak, into x: a sweep forwards and then one backwards."""
    starts, middles, columns, mantissas, exponents, pivots, pivot_exponents = factors
    size = len(middles)
    for state in range(size):
        values[state], scales[state] = _tidy(values[state], 0)
    for turn in range(2 * size):
        state = turn if turn < size else 2 * size - 1 - turn
        lower = (turn < size) != left
        first, last = (starts[state], middles[state]) if lower else (middles[state], starts[state + 1])
        if not left:
            for entry in range(first, last):
                other = columns[entry]
                _add(
                    values, scales, state, mantissas[entry] * values[other], exponents[entry] + scales[other]
                )
        if lower:
            values[state] /= pivots[state]
            scales[state] -= pivot_exponents[state]
        value, scale = _tidy(values[state], scales[state])
        values[state], scales[state] = value, scale
        if left:
            for entry in range(first, last):
                _add(values, scales, columns[entry], mantissas[entry] * value, exponents[entry] + scale)
