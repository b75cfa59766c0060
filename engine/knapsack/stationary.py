"""The distribution of the sack's value in the long run at a fixed temperature, by listing every choice."""

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.knapsack.bounds import fractional_bound
from lilyhop.engine.knapsack.problem import Problem

MOST_LISTED_ITEMS = 20
VALUE_BINS = 2048

_ROUND_WIDTHS: list[int] = [step * 10**power for power in range(20) for step in (1, 2, 5)]


def round_width(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is at least `least`."""
    return next(width for width in _ROUND_WIDTHS if width >= least)


def bin_width(problem: Problem) -> int:
    """In units of value, such that every choice has a bin."""
    most, _ = fractional_bound(problem.values.astype(float), problem.weights.astype(float), problem.capacity)
    return round_width(most / (VALUE_BINS - 2))


def feasible_choices(problem: Problem) -> tuple[Ints, Ints]:
    """Each choice that fits, with a bit for each item, and its value in units. The empty one is first."""
    bits = values = weights = np.zeros(1, dtype=np.int64)
    for item in range(problem.size):
        room = weights + problem.weights[item] <= problem.capacity
        bits = np.append(bits, bits[room] | 1 << item)
        values = np.append(values, values[room] + problem.values[item])
        weights = np.append(weights, weights[room] + problem.weights[item])
    return bits, values


def value_shares(problem: Problem, temperature: float) -> Floats:
    """By bin, as the search counts its visits."""
    _, values = feasible_choices(problem)
    weights = np.exp((values - values.max()) * (float(problem.value_unit) / temperature))
    bins = ((values + 0.5) * (1 / bin_width(problem))).astype(np.int64)
    return np.asarray(np.bincount(bins, weights, VALUE_BINS) / weights.sum(), dtype=float)
