"""What no choice can beat. Each bound allows parts of items, which makes the problem easy."""

import math

import numpy as np

from lilyhop.engine.arrays import Floats, Ints

# More than sums of 10,000 floats can be off by, relative to their terms.
ROUNDING = 4e-12


def fractional_bound(values: Floats, weights: Floats, capacity: float) -> tuple[float, float]:
    """Dantzig's bound, and the number of items that it takes."""
    useful = values > 0
    values, weights = values[useful], weights[useful]
    order = np.argsort(weights / values)
    values, weights = values[order], weights[order]
    loads = np.cumsum(weights)
    whole = int(np.searchsorted(loads, capacity, side="right"))
    if whole == len(values):
        return float(values.sum()), whole
    part = (capacity - (loads[whole] - weights[whole])) / weights[whole]
    return float(values[:whole].sum() + part * values[whole]), float(whole + part)


def counting_bound(values: Ints, weights: Ints, capacity: int, whole: int) -> int:
    """A choice has at most `whole` items, or more. A price on each item bounds either case (Martello, Toth).

    This is what proves the optimum when value is nearly proportional to weight.
    """
    real_values, real_weights = values.astype(float), weights.astype(float)
    reach = float(real_values.sum())

    def least(count: int, low: float, high: float) -> float:
        found = math.inf
        for _ in range(80):
            price = (low + high) / 2
            value, taken = fractional_bound(real_values - price, real_weights, capacity)
            found = min(found, value + price * count + ROUNDING * (value + abs(price * count)))
            low, high = (price, high) if taken > count else (low, price)
        return found

    bound = least(whole, 0, reach)
    if sum(sorted(weights.tolist())[: whole + 1]) <= capacity:
        bound = max(bound, least(whole + 1, -reach, 0))
    return math.floor(bound)
