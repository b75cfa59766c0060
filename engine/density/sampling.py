"""A run of one sampler on one target."""

import math
import time
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.native import LOG
from lilyhop.engine.density.reference import exact_reference
from lilyhop.engine.density.samplers.explanation import Move, Step
from lilyhop.engine.density.samplers.registry import chosen_sampler
from lilyhop.engine.density.samplers.work import ACCEPTED, OWN_TUNING
from lilyhop.engine.density.snapshot import DensitySnapshot, distance_to_exact
from lilyhop.engine.density.starts import starting_points
from lilyhop.engine.density.tally import FIRST_ESTIMATE_DRAWN, Tally, joined, new_tally
from lilyhop.engine.density.team import Orders, Team
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.cores import shares, side_by_side
from lilyhop.engine.run.settings import RunSettings, SamplerChoice
from lilyhop.engine.run.simulation import Column, Simulation
from lilyhop.engine.run.streams import new_streams

_MAX_LANES = 1_200_000
# Work, in multiplications, roughly. A call ends within a tenth of a second, so that a run can be interrupted.
_LEAST_SHARED_WORK, _MOST_WORK = 2e6, 5e8


class Sampling(Simulation[DensitySnapshot]):
    def __init__(self, model: Density, settings: RunSettings, cores: int = 1) -> None:
        """Runs the first of `settings.samplers`, or Metropolis. Raises InputError if that cannot run."""
        super().__init__(settings)
        choice = settings.samplers[0] if settings.samplers else SamplerChoice()
        self._sampler = sampler = chosen_sampler(choice)
        self._reference = reference = exact_reference(model)
        target = reference.target
        in_effect = sampler.settings_for(target)
        given = dict(choice.settings)
        values = {setting.name: given.get(setting.name, setting.default) for setting in in_effect}
        self._chosen = {name: value for name, value in values.items() if value is not None}
        self._mistakes = tuple(
            each for each in in_effect if each.kind == "mistake" and self._chosen[each.name]
        )
        self._ignored = tuple(name for name in given if name not in values)
        self._estimates = model.estimates
        self._plan = plan = sampler.plan(reference, self._chosen)
        members = self.members = plan.tuning.size // len(plan.tuning)
        if members * self.chains > _MAX_LANES:
            raise InputError(
                f"{self.chains:,} chains of {members} points are over the limit, {_MAX_LANES:,} points."
            )
        orders = Orders(
            sampler.advance,
            plan,
            target.gradient if sampler.needs_gradient else target.log_density,
            [target.bind(target.expression.estimate(target.read_estimate(text))) for text in model.estimates],
            target.dimensions,
            self.burn_in,
            bool(self._chosen.get("drop_rejected")),
        )
        # Two streams for each lane, dealt chain by chain, so that more chains leave the first as they were.
        dealt = new_streams(settings.seed, 2 * members * self.chains).reshape(4, self.chains, members, 2)
        tally = new_tally(reference, self.chains, len(model.estimates))
        # Chains that drop rejected steps wait for each other, so their draws would depend on the teams.
        self._teams = [
            Team(orders, chains, dealt.transpose(3, 0, 2, 1), tally)
            for chains in shares(self.chains, 1 if orders.drops_rejected else cores)
        ]
        self.place(
            starting_points(model, reference, settings.seed, self.chains, members, plan.needs_distinct_starts)
        )
        self.block_steps = max(1, 2**17 // self.chains)
        self._step_work = members * self.chains * plan.evaluations * (50 + orders.formula.cost)
        self._most_steps = max(1, int(_MOST_WORK / self._step_work))
        self._distances = np.empty((0, 2))
        self._next_distance = 1
        self._evaluations = self._divergences = 0
        self._seconds = 0.0

    def place(self, points: Floats) -> None:
        """Before the first step, put the chains at points shaped (axis, member, chain)."""
        for team in self._teams:
            team.place(points[..., team.chains])

    @property
    def _tally(self) -> Tally:
        return joined([team.tally for team in self._teams])

    def _take(self, most: int) -> None:
        self._run(most, rows=0)

    def _run(self, most: int, rows: int) -> list[Floats]:
        """Each team's first rows of draws, shaped (row, step, chain)."""
        first = self.taken
        end = min(first + min(most, self._most_steps), self.burn_in + self._next_distance)
        draws = [np.empty((rows, end - first, team.work.chains)) for team in self._teams]
        began = time.perf_counter()
        costs = side_by_side(
            [partial(team.drive, first, end, own) for team, own in zip(self._teams, draws, strict=True)],
            worthwhile=(end - first) * self._step_work >= _LEAST_SHARED_WORK,
        )
        self.taken = end
        if first >= self.burn_in:
            self._seconds += time.perf_counter() - began
            self._evaluations += sum(evaluations for evaluations, _ in costs)
            self._divergences += sum(divergences for _, divergences in costs)
        if end == self.burn_in + self._next_distance:
            if self._reference.is_trusted:
                distance = distance_to_exact(self._tally, self._reference)
                self._distances = np.vstack([self._distances, (self._next_distance, distance)])
            self._next_distance = math.ceil(1.25 * self._next_distance)
        return draws

    def draw(self, steps: int) -> list[Column]:
        self.advance(max(0, self.burn_in - self.taken))
        end = self.taken + min(steps, self.block_steps)
        parts = [np.empty((FIRST_ESTIMATE_DRAWN, 0, self.chains))]
        while self.taken < end:
            parts.append(np.concatenate(self._run(end - self.taken, FIRST_ESTIMATE_DRAWN), axis=2))
        draws = np.concatenate(parts, axis=1)
        return [
            *(Column(name, draws[axis]) for axis, name in enumerate(self._reference.names)),
            Column("log_density", draws[LOG]),
            Column("accepted", (draws[ACCEPTED] > 0).astype(np.int64)),
        ]

    def snapshot(self) -> DensitySnapshot:
        work = self._teams[0].work
        last_step = Step(
            self._reference,
            frozenset(mistake.name for mistake in self._mistakes),
            tuple(map(Move, work.record.copy())),
            _frozen(work.path).T,
            self._teams[0].points[..., 0].T.copy(),
        )
        return DensitySnapshot(
            chains=self.chains,
            burn_in=self.burn_in,
            taken=self.taken,
            reference=self._reference,
            sampler=self._sampler,
            mistakes=self._mistakes,
            settings=self._plan.in_use(work.tuning[:OWN_TUNING, 0]) | self._chosen,
            ignored=self._ignored,
            estimates=self._estimates,
            points=np.hstack([team.points[:, 0] for team in self._teams]).T,
            distances=self._distances,
            evaluations=self._evaluations,
            divergences=self._divergences,
            seconds=self._seconds,
            tally=Tally(*(_frozen(array) for array in self._tally)),
            last_step=last_step if self.taken else None,
        )


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only copy. `copy` lets go of the GIL, and winning it back takes far longer than copying."""
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)
