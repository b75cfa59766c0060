"""The two answers that a search is measured against: greedy, and the optimum.

The optimum comes from dynamic programming over an expanding core (Pisinger). With the items in order of value
per weight, it starts from those that fit in a row, and lets ever more items round that break change sides. A
partial choice is dropped if another is no heavier and worth as much, or if its bound cannot beat the best.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.knapsack.bounds import ROUNDING, counting_bound
from lilyhop.engine.knapsack.problem import Choice, Problem
from lilyhop.engine.run.job import Progress, no_progress

# Partial choices, at once and in all: a few seconds and 300 MB.
_MOST_AT_ONCE = 1_200_000
_MOST_IN_ALL = 30_000_000


@dataclass(frozen=True, eq=False)
class Optimum:
    choice: Choice  # the best that the method found
    bound: Fraction  # no choice is worth more

    @property
    def proven(self) -> bool:
        return self.choice.value == self.bound


def greedy(problem: Problem) -> Choice:
    """By value per weight, passing over what no longer fits."""
    taken, room = np.zeros(problem.size, dtype=bool), problem.capacity
    for item in _by_value_per_weight(problem, problem.weights):
        if (weight := int(problem.weights[item])) <= room:
            taken[item], room = True, room - weight
    return problem.choice(taken)


def optimum(problem: Problem, progress: Progress = no_progress) -> Optimum:
    """Only weights rounded down give a true bound, and only weights rounded up a choice sure to fit."""
    hopeful = _solve(problem, problem.weights_rounded_down, progress)
    if hopeful.choice.weight <= problem.exact_capacity:
        return hopeful
    choice = _solve(problem, problem.weights, progress).choice
    return Optimum(choice, max(hopeful.bound, choice.value))


def _solve(problem: Problem, weights: Ints, progress: Progress) -> Optimum:
    order = np.array(_by_value_per_weight(problem, weights), dtype=np.int64)
    taken = np.zeros(problem.size, dtype=bool)
    # What weighs nothing is always taken.
    taken[order] = True
    order = order[weights[order] > 0]
    gap = 0
    if sum(weights[order].tolist()) > problem.capacity:
        taken[order], gap = _Core(problem.values[order], weights[order], problem.capacity).solve(progress)
    choice = problem.choice(taken)
    return Optimum(choice, choice.value + gap * problem.value_unit)


def _by_value_per_weight(problem: Problem, whole_weights: Ints) -> list[int]:
    values, weights = problem.values.tolist(), whole_weights.tolist()
    useful = np.flatnonzero(problem.fits & (problem.values > 0)).tolist()
    # Two different ratios of 62-bit numbers differ by more than 2^-124.
    return sorted(useful, key=lambda item: (weights[item] << 128) // values[item])


class _Core:
    def __init__(self, values: Ints, weights: Ints, capacity: int) -> None:
        self._values, self._weights, self._capacity = values, weights, capacity
        self._whole = sum(load <= capacity for load in accumulate(weights.tolist()))
        # The items from `_low` up to `_high` have had their turn.
        self._low = self._high = self._whole
        # The partial choices, lightest first. Their excess is their weight less the capacity.
        self._worth = np.array([values[: self._whole].sum()])
        self._excess = np.array([weights[: self._whole].sum() - capacity])
        # For each turn: its item, and each choice's place before it, inverted if the item changed sides.
        self._turns: list[tuple[int, NDArray[np.int32]]] = []
        self._best = -1
        self._best_at: tuple[int, int, int | None] = 0, 0, None  # turns, place, and one more item to flip

    def solve(self, progress: Progress) -> tuple[Bools, int]:
        """The best choice found, and how much more the optimum may be worth."""
        bound = counting_bound(self._values, self._weights, self._capacity, self._whole)
        work = paired_at = 0
        while len(self._worth) and self._best < bound:
            if work >= paired_at:
                self._pair_with_one_more()
                paired_at = work + work // 4 + len(self._values) // 8
            if work > _MOST_IN_ALL or len(self._worth) > _MOST_AT_ONCE:
                return self._best_choice(), max(0, bound - self._best)
            if self._high - self._low == len(self._values):
                break
            self._take_turn()
            work += len(self._worth)
            progress(work / _MOST_IN_ALL)
        return self._best_choice(), 0

    def _take_turn(self) -> None:
        if self._high < len(self._values) and (not self._low or len(self._turns) % 2 == 0):
            item, sign, self._high = self._high, 1, self._high + 1
        else:
            item, sign, self._low = self._low - 1, -1, self._low - 1
        places = np.arange(len(self._worth), dtype=np.int32)
        excess = np.concatenate([self._excess, self._excess + sign * self._weights[item]])
        order = np.argsort(excess, kind="stable")
        worth = np.concatenate([self._worth, self._worth + sign * self._values[item]])[order]
        excess, places = excess[order], np.concatenate([places, ~places])[order]
        keep = np.append(True, worth[1:] > np.maximum.accumulate(worth)[:-1])
        # Room is filled at no more than the next item's rate, and made at no less than the last one's.
        filling = self._rate(self._high) if self._high < len(self._values) else 0.0
        change = -excess * np.where(excess > 0, self._rate(max(0, self._low - 1)), filling)
        keep &= (worth - self._best) + change + ROUNDING * np.abs(change) >= 1
        keep &= excess <= self._weights[: self._low].sum()
        self._worth, self._excess = worth[keep], excess[keep]
        self._turns.append((item, places[keep]))
        if fitting := int(np.searchsorted(self._excess, 0, side="right")):
            self._offer(int(self._worth[fitting - 1]), fitting - 1, None)

    def _rate(self, item: int) -> float:
        return float(self._values[item] / self._weights[item])

    def _pair_with_one_more(self) -> None:
        """Complete each choice with one item from outside the core: a good answer early prunes the rest."""
        if not self._turns:
            self._offer(int(self._worth[0]), 0, None)
        for items, sign in ((np.arange(self._high, len(self._values)), 1), (np.arange(self._low), -1)):
            if not len(items):
                continue
            items = items[np.argsort(sign * self._weights[items], kind="stable")]
            gains = sign * self._values[items]
            allowed = np.searchsorted(sign * self._weights[items], -self._excess, side="right")
            totals = np.where(allowed > 0, self._worth + np.maximum.accumulate(gains)[allowed - 1], -1)
            if allowed[place := int(totals.argmax())]:
                self._offer(int(totals[place]), place, int(items[gains[: allowed[place]].argmax()]))

    def _offer(self, worth: int, place: int, extra: int | None) -> None:
        if worth > self._best:
            self._best, self._best_at = worth, (len(self._turns), place, extra)

    def _best_choice(self) -> Bools:
        turns, place, extra = self._best_at
        taken = np.arange(len(self._values)) < self._whole
        if extra is not None:
            taken[extra] ^= True
        for item, places in reversed(self._turns[:turns]):
            if (place := int(places[place])) < 0:
                taken[item], place = not taken[item], ~place
        return taken
