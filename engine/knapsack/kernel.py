"""The steps of a search. Each takes the same time, however many items there are.

Here items are numbered in order of weight, so that a swap can look for a partner of much the same weight.
One more, with no value and no weight, stands for no item.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Ints, Words
from lilyhop.engine.compiled import inlined, kernel
from lilyhop.engine.run.streams import next_word

# A chain's totals, and the first of what is logged for each step.
VALUE, WEIGHT, BEST, ACCEPTED = range(4)
TOTALS = 4
ENTERING, LEAVING = 4, 5
LOGGED = 6

_REACHES = 1024
_BLOCK = 256
_FEW_MOVES = 8  # in a block
_DRAW = 2**32 - 1
_CELL_BITS = 10
# A move is accepted if its loss over the temperature is below -log(u). These bracket that by u's first bits.
_LIMITS = np.append(np.inf, -np.log(np.arange(1, 2**_CELL_BITS + 1) / 2**_CELL_BITS))

Flags = NDArray[np.uint8]
Picks = NDArray[np.int32]


@lru_cache(maxsize=4)
def swap_reaches(size: int, lightening: float) -> Ints:
    """A row for each chain in turn. Every fourth never leans, which suits items whose values differ more."""
    return np.array([_reaches(size, share) for share in (lightening, lightening, lightening, 1 / 2)])


def _reaches(size: int, lightening: float) -> Ints:
    """How many places heavier the item that leaves is: near and far alike, on a logarithmic scale."""
    count = round(_REACHES * lightening)
    lighter, heavier = (np.geomspace(1, size, each, endpoint=False) for each in (count, _REACHES - count))
    return np.concatenate([lighter, -heavier]).astype(np.int64)


@kernel
def search_steps(
    values: Ints,
    weights: Ints,
    capacity: int,
    reaches: Ints,
    coldness: float,
    steps: int,
    streams: Words,
    totals: Ints,
    sacks: Flags,
    bests: Flags,
    bins_per_value: float,
    visits: Ints,
    draws: Ints,
) -> tuple[int, int, float, bool]:
    """Returns the first chain's last step: the items proposed in and out, the draw, and whether it moved.

    Empty `reaches` allow no swaps. `draws`, unless it is empty, takes the log as (step, chain, entry).
    """
    words = np.zeros(_BLOCK, dtype=np.int64)
    # In an array, so that the compiler cannot turn them back into branches.
    masks = -np.arange(2)
    picks = np.zeros((3, _BLOCK), dtype=np.int32)
    log = np.zeros((LOGGED, _BLOCK), dtype=np.int64)
    bins = np.zeros(_BLOCK, dtype=np.uint64)
    count, restless = 1, True
    for chain in range(len(totals) - 1, -1, -1):
        sack, total, own_reaches = sacks[chain], totals[chain], reaches[chain % len(reaches)]
        # Only `_move` has to wait for the step before, so all else is done for a block at a time.
        for first in range(0, steps, _BLOCK):
            count = min(_BLOCK, steps - first)
            for step in range(count):
                words[step] = next_word(streams, _at(chain))  # type: ignore[arg-type]
            _propose(len(values) - 1, own_reaches, count, words, picks)
            best_before, moves_before = total[BEST], total[ACCEPTED]
            _move(
                values,
                weights,
                capacity,
                reaches.size > 0,
                coldness,
                restless,
                count,
                words,
                picks,
                masks,
                total,
                sack,
                log,
            )
            restless = total[ACCEPTED] - moves_before > _FEW_MOVES
            if total[BEST] > best_before:
                _keep_best(sack, bests[chain], log, count)
            # A cold chain sits still for whole blocks, and adding to one bin step by step is slow.
            binned, each = (count, 1) if total[ACCEPTED] > moves_before else (1, count)
            for step in range(binned):
                bins[step] = np.int64((log[VALUE, step] + 0.5) * bins_per_value)
            for step in range(binned):
                visits[bins[step]] += each
            for step in range(count if len(draws) else 0):
                for entry in range(LOGGED):
                    draws[first + step, chain, entry] = log[entry, step]
    last = count - 1
    return log[ENTERING, last], log[LEAVING, last], _uniform(words[last]), log[ACCEPTED, last] != 0


@inlined
def _propose(size: int, reaches: Ints, count: int, words: Ints, picks: Picks) -> None:
    """Each step's item, then its neighbour if it is out of the sack, and if it is in.

    Of a word, 22 bits choose the item, 10 its neighbour, and 32 are the draw. An item that is proposed a
    little more often than another changes no stationary share, since a flip is its own reverse.
    """
    for step in range(count):
        picks[0, step] = (words[step] >> 42 & 0x3FFFFF) * size >> 22
    if len(reaches):
        for step in range(count):
            picks[1, step] = reaches[_at(words[step] >> 32 & _REACHES - 1)]
        for step in range(count):
            item, reach = np.int64(picks[0, step]), np.int64(picks[1, step])
            picks[1, step] = item + reach if 0 <= item + reach < size else item
            picks[2, step] = item - reach if 0 <= item - reach < size else item


@inlined
def _move(
    values: Ints,
    weights: Ints,
    capacity: int,
    may_swap: bool,
    coldness: float,
    restless: bool,
    count: int,
    words: Ints,
    picks: Picks,
    masks: Ints,
    total: Ints,
    sack: Flags,
    log: Ints,
) -> None:
    """Outcomes are hard to foresee, so they are applied with `masks` and not branched on.

    The exception is a chain that is not `restless`: it refuses nearly every move, and need not wait to see.
    """
    nothing = len(values) - 1
    value, weight, best, moves = total[VALUE], total[WEIGHT], total[BEST], total[ACCEPTED]
    for step in range(count):
        item = neighbour = np.int64(picks[0, step])
        inside = np.int64(sack[_at(item)])
        partner, swaps = nothing, np.int64(0)
        if may_swap:
            neighbour = picks[1, step] + (picks[2, step] - picks[1, step]) * inside
            swaps = np.int64(sack[_at(neighbour)]) ^ inside
            partner += (neighbour - nothing) * swaps
        entering = item + (partner - item) * inside
        leaving = item + partner - entering
        gain = values[_at(entering)] - values[_at(leaving)]
        load = weights[_at(entering)] - weights[_at(leaving)]
        loss, cell = -gain * coldness, (words[step] & _DRAW) >> 32 - _CELL_BITS
        willing = loss <= _LIMITS[_at(cell + 1)]
        if (loss < _LIMITS[_at(cell)]) != willing:
            willing = _uniform(words[step]) < math.exp(-loss)
        mask = masks[_at(willing & (weight + load <= capacity))]
        accepted = mask & 1
        if restless or accepted:
            value, weight = value + (gain & mask), weight + (load & mask)
            best, moves = max(best, value), moves + accepted
            sack[_at(neighbour)] = inside ^ swaps ^ accepted & swaps
            sack[_at(item)] = inside ^ accepted
        log[VALUE, step], log[WEIGHT, step], log[BEST, step] = value, weight, best
        log[ACCEPTED, step], log[ENTERING, step], log[LEAVING, step] = accepted, entering, leaving
    total[VALUE], total[WEIGHT], total[BEST], total[ACCEPTED] = value, weight, best, moves


@inlined
def _keep_best(sack: Flags, best: Flags, log: Ints, count: int) -> None:
    """The sack as it was when the block first reached its best value."""
    for item in range(len(sack)):
        best[item] = sack[item]
    step = count - 1
    while step and log[BEST, step - 1] == log[BEST, step]:
        if log[ACCEPTED, step]:
            best[log[ENTERING, step]], best[log[LEAVING, step]] = 0, 1
        step -= 1


@inlined
def _uniform(word: int) -> float:
    return ((word & _DRAW) + 0.5) * 2.0**-32


@inlined
def _at(index: Any) -> np.uint64:
    """An index that is known not to be negative needs no check for that."""
    return np.uint64(index)
