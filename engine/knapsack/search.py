"""Independent chains over the choices of items. They start from the empty sack and know no other answer."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack import kernel
from lilyhop.engine.knapsack.history import EvenHistory
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.moves import Schedule, chosen_way, schedule_for
from lilyhop.engine.knapsack.problem import Choice, Problem, resolve
from lilyhop.engine.knapsack.stationary import VALUE_BINS, bin_width
from lilyhop.engine.run.settings import RunSettings
from lilyhop.engine.run.simulation import Column, Simulation, Snapshot
from lilyhop.engine.run.streams import new_streams

_MOST_CHAIN_ITEMS = 50_000_000
_TRACED_CHAINS = 4
_TRACE_ROWS = 512
_BATCHES = 32
_NO_DRAWS = np.empty((0, 0, kernel.LOGGED), dtype=np.int64)


@dataclass(frozen=True)
class Step:
    """What was proposed, and what became of it."""

    entering: int | None
    leaving: int | None
    drawn: float
    accepted: bool
    temperature: float


@dataclass(frozen=True, eq=False)
class SearchSnapshot(Snapshot):
    problem: Problem
    schedule: Schedule
    in_sack: Bools  # of the first chain
    in_best: Bools  # the best choice of any chain so far, burn-in included
    last_step: Step | None  # of the first chain
    accepted: int  # counted steps that moved, in all chains
    visits: Ints  # counted steps of all chains, by bin of value
    batch_visits: Ints  # (mark, bin): the same at evenly spaced marks
    trace: Floats  # rows of step, temperature, best value and the first chains' values; the last is now
    records: tuple[tuple[int, int], ...]  # the step and the best value in units, at ever wider spacing

    @cached_property
    def now(self) -> Choice:
        return self.problem.choice(self.in_sack)

    @cached_property
    def best(self) -> Choice:
        return self.problem.choice(self.in_best)

    @property
    def acceptance(self) -> float:
        return self.accepted / (self.counted * self.chains) if self.counted else math.nan


def start_search(model: Knapsack, settings: RunSettings) -> Simulation[SearchSnapshot]:
    return Search(resolve(model), settings)


class Search(Simulation[SearchSnapshot]):
    def __init__(self, problem: Problem, settings: RunSettings) -> None:
        super().__init__(settings)
        if self.chains * problem.size > _MOST_CHAIN_ITEMS:
            most = _MOST_CHAIN_ITEMS // problem.size
            raise InputError(f"With {problem.size:,} items there is room for {most:,} chains at most.")
        self.block_steps = max(1, (1 << 16) // self.chains)
        self._problem = problem
        self._schedule = schedule_for(problem, chosen_way(settings))
        # The kernel's numbers for the items, and back. In both, the last stands for no item.
        self._items = np.append(np.argsort(problem.weights, kind="stable"), problem.size)
        self._places = np.argsort(self._items)[:-1]
        self._values = np.append(problem.values, 0)[self._items]
        self._weights = np.append(problem.weights, 0)[self._items]
        self._reaches = np.empty((1, 0), dtype=np.int64)
        self._value_unit, self._bins_per_value = float(problem.value_unit), 1 / bin_width(problem)
        self._streams = new_streams(settings.seed, self.chains)
        self._totals = np.zeros((self.chains, kernel.TOTALS), dtype=np.int64)
        self._sacks, self._bests = np.zeros((2, self.chains, problem.size + 1), dtype=np.uint8)
        self._visits = np.zeros(VALUE_BINS, dtype=np.int64)
        self._draws = _NO_DRAWS
        self._temperature = self._schedule.hot
        self._trace = EvenHistory(_TRACE_ROWS, self._trace_row())
        self._batches = EvenHistory(_BATCHES, self._visits)
        self._records: list[tuple[int, int]] = []
        self._next_record = 1
        # Compiling is part of preparing, not of the first step.
        self._steps(0)

    def _steps(self, steps: int) -> None:
        self._last_step = kernel.search_steps(
            self._values,
            self._weights,
            self._problem.capacity,
            self._reaches,
            self._value_unit / self._temperature,
            steps,
            self._streams,
            self._totals,
            self._sacks,
            self._bests,
            self._bins_per_value,
            self._visits,
            self._draws,
        )

    def _take(self, most: int) -> None:
        self._temperature, holds = self._schedule.at(self.taken)
        if self._schedule.anneals:
            self._reaches = kernel.swap_reaches(self._problem.size, self._schedule.lightening(self.taken))
        batch_end = self.burn_in + self._batches.next_step
        steps = int(min(most, holds, min(self._trace.next_step, batch_end, self._next_record) - self.taken))
        self._steps(steps)
        self._draws = self._draws[steps:]
        self.taken += steps
        if self.taken <= self.burn_in:
            self._visits[:] = self._totals[:, kernel.ACCEPTED] = 0
        if self.taken == self._trace.next_step:
            self._trace.add(self._trace_row())
        if self.taken == batch_end:
            self._batches.add(self._visits)
        if self.taken == self._next_record:
            self._records.append((self.taken, self._best_units))
            self._next_record += 1 + self.taken // 12

    @property
    def _best_units(self) -> int:
        return int(self._totals[:, kernel.BEST].max())

    def _trace_row(self) -> list[float]:
        units = self._best_units, *self._totals[:_TRACED_CHAINS, kernel.VALUE].tolist()
        return [self.taken, self._temperature, *(each * self._value_unit for each in units)]

    def draw(self, steps: int) -> list[Column]:
        draws = self._draws = np.empty((steps, self.chains, kernel.LOGGED), dtype=np.int64)
        self.advance(steps)
        value, weight, best, accepted, *proposed = np.moveaxis(draws, 2, 0)
        entered, left = np.where(accepted, proposed, self._problem.size)
        problem, names = self._problem, (*self._problem.names, "")
        return [
            Column("value", _amounts(value, *problem.value_unit.as_integer_ratio())),
            Column("weight", _amounts(weight, *problem.weight_unit.as_integer_ratio())),
            Column("best_value", _amounts(best, *problem.value_unit.as_integer_ratio())),
            Column("put_in", self._items[entered], names),
            Column("taken_out", self._items[left], names),
        ]

    def snapshot(self) -> SearchSnapshot:
        *items, drawn, accepted = self._last_step
        entering, leaving = (None if item == self._problem.size else int(self._items[item]) for item in items)
        return SearchSnapshot(
            chains=self.chains,
            burn_in=self.burn_in,
            taken=self.taken,
            problem=self._problem,
            schedule=self._schedule,
            in_sack=self._sacks[0, self._places] > 0,
            in_best=self._bests[self._totals[:, kernel.BEST].argmax(), self._places] > 0,
            last_step=Step(entering, leaving, drawn, accepted, self._temperature) if self.taken else None,
            accepted=int(self._totals[:, kernel.ACCEPTED].sum()),
            visits=self._visits.copy(),
            batch_visits=self._batches.rows,
            trace=np.vstack([self._trace.rows, self._trace_row()]),
            records=(*self._records, (self.taken, self._best_units)),
        )


def _amounts(units: Ints, top: int, bottom: int) -> NDArray[Any]:
    """Dividing last makes three tenths 0.3, and not 0.30000000000000004."""
    if bottom == 1 and top * max(1, int(units.max())) < 2**63:
        return units * top
    return units * float(top) / float(bottom)
