"""Chains of a chosen size, from the families that textbooks use."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.chain.drawing.layout import lay_out
from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.chain.model import Arrow, ChainModel, DrawnChain, State
from lilyhop.engine.errors import InputError
from lilyhop.engine.limits import MAX_DRAWN_STATES, MAX_STATES, MAX_TRANSITIONS
from lilyhop.engine.value import Parameter

_GRID_SPACING = 200.0
_RANDOM_ARROWS = 3

# Both are shaped (state, move). A move goes to its target in proportion to its weight.
Moves = tuple[Ints, Ints]


def _neighbours(size: int) -> Ints:
    return np.column_stack([np.arange(size) + 1, np.arange(size) - 1])


def _birth_death(size: int, _seed: int) -> Moves:
    return _neighbours(size).clip(0, size - 1), np.tile([2, 3], (size, 1))


def _cycle(size: int, _seed: int) -> Moves:
    return _neighbours(size) % size, np.ones((size, 2), dtype=np.int64)


def _grid(side: int, _seed: int) -> Moves:
    rows, columns = np.divmod(np.arange(side * side)[:, None], side)
    targets = (rows + np.array([-1, 1, 0, 0])).clip(0, side - 1) * side
    targets += (columns + np.array([0, 0, -1, 1])).clip(0, side - 1)
    return targets, np.ones_like(targets)


def _complete(size: int, _seed: int) -> Moves:
    targets = (np.arange(size)[:, None] + np.arange(1, size)) % size
    return targets, np.ones_like(targets)


def _random(size: int, seed: int) -> Moves:
    words = (np.random.PCG64(seed).random_raw((2, size, _RANDOM_ARROWS)) >> np.uint64(1)).astype(np.int64)
    targets = words[0] % size
    # One arrow of each state lies on a tour of them all, so that every state reaches every other.
    targets[:, 0] = (np.arange(size) + 1) % size
    cuts = 1 + words[1, :, :2] % 4
    return targets, np.column_stack([cuts, 10 - cuts.sum(axis=1)])


@dataclass(frozen=True)
class Family:
    title: str
    about: str
    moves: Callable[[int, int], Moves]
    usual: int
    least: int = 2
    most: int = MAX_STATES
    size_name: str = "States"
    layout: str | None = None
    slider: float | None = None  # if there is one, the two moves have the chances p and 1-p


FAMILIES = {
    "birth-death": Family(
        "Birth and death",
        "A count that goes up with chance p and down otherwise, and stays put at either end.",
        _birth_death,
        usual=6,
        layout="rows",
        slider=0.4,
    ),
    "cycle": Family(
        "Cycle",
        "A ring, walked forwards with chance p and backwards otherwise. One of even length is periodic.",
        _cycle,
        usual=7,
        least=3,
        layout="circle",
        slider=0.5,
    ),
    "grid": Family(
        "Grid",
        "A square board, walked up, down, left or right. A step into a wall stays put.",
        _grid,
        usual=3,
        most=math.isqrt(MAX_STATES),
        size_name="States along a side",
    ),
    "complete": Family(
        "Complete graph",
        "Every state leads to every other with the same chance.",
        _complete,
        usual=5,
        most=math.isqrt(MAX_TRANSITIONS),
        layout="circle",
    ),
    "random": Family(
        "Random",
        "Up to three arrows out of each state, such that every state reaches every other.",
        _random,
        6,
    ),
}


def family_chain(name: str, size: int, seed: int = 1) -> ChainModel:
    """Drawn and laid out if it is small enough, and else a large chain with no slider."""
    family = FAMILIES[name]
    if not family.least <= size <= family.most:
        raise InputError(
            f"{family.size_name} must be from {family.least:,} to {family.most:,}, not {size:,}."
        )
    targets, weights = family.moves(size, seed)
    count, first = len(targets), 0 if name == "birth-death" else 1
    names = tuple(map(str, range(first, first + count)))
    if count > MAX_DRAWN_STATES:
        shares: Floats = weights / weights.sum(axis=1, keepdims=True)
        starts = np.arange(count + 1) * targets.shape[1]
        return large_chain(names, csr_array((shares.ravel(), targets.ravel(), starts), shape=(count, count)))
    arrows = [
        Arrow(state, target, text)
        for state in range(count)
        for target, text in sorted(_texts(family, targets[state].tolist(), weights[state].tolist()).items())
    ]
    places = [(_GRID_SPACING * (at % size), _GRID_SPACING * (at // size)) for at in range(count)]
    model = DrawnChain(
        states=tuple(map(State, range(count), names, places)),
        arrows=tuple(arrows),
        parameters=() if family.slider is None else (Parameter("p", family.slider, 0.0, 1.0),),
    )
    return model if name == "grid" else lay_out(model, family.layout)


def _texts(family: Family, targets: list[int], weights: list[int]) -> dict[int, str]:
    if family.slider is not None:
        return dict(zip(targets, ("p", "1-p"), strict=True))
    merged, total = dict.fromkeys(targets, 0), sum(weights)
    for target, weight in zip(targets, weights, strict=True):
        merged[target] += weight
    return {
        target: f"{weight / 10:g}" if total == 10 else str(Fraction(weight, total))
        for target, weight in merged.items()
    }
