"""Random items, of the kinds that are used to test knapsack solvers."""

from collections.abc import Callable

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.knapsack.model import Item, Knapsack

_HEAVIEST = 1000

# From the weights and as many random numbers from 1 to 1000, to the values.
KINDS: dict[str, Callable[[Ints, Ints], Ints]] = {
    "Value unrelated to weight": lambda weights, noise: noise,
    "Value within 100 of weight": lambda weights, noise: np.maximum(1, weights + noise // 5 - 100),
    "Value is weight + 100 (hard)": lambda weights, noise: weights + 100,
    "Value equals weight": lambda weights, noise: weights,
}


def random_knapsack(size: int, kind: str, seed: int, share: float = 0.3) -> Knapsack:
    """The sack holds `share` of the total weight."""
    words = np.random.PCG64(seed).random_raw((size, 2))
    weights, noise = (words % _HEAVIEST + 1).astype(np.int64).T
    amounts = zip(KINDS[kind](weights, noise).tolist(), weights.tolist(), strict=True)
    items = tuple(Item("", str(value), str(weight)) for value, weight in amounts)
    return Knapsack(str(max(int(weights.min()), round(share * int(weights.sum())))), items)
