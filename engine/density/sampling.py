"""A run of one sampler on one target."""

import math
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.driver import Rig, driver_for
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.native import LOG, SLOPE_Y, X, Y
from lilyhop.engine.density.reference import exact_reference
from lilyhop.engine.density.samplers.explanation import Move, Step
from lilyhop.engine.density.samplers.registry import chosen_sampler
from lilyhop.engine.density.samplers.sampler import Plan
from lilyhop.engine.density.samplers.work import ACCEPTED, MAX_PATH, OWN_TUNING, RECORD_SIZE, TRIAL_ROWS, Work
from lilyhop.engine.density.snapshot import DensitySnapshot, distance_to_exact
from lilyhop.engine.density.starts import starting_points
from lilyhop.engine.density.tally import FIRST_ESTIMATE_DRAWN, Tally, new_tally
from lilyhop.engine.errors import InputError
from lilyhop.engine.formula.program import Program
from lilyhop.engine.run.fours import padded
from lilyhop.engine.run.settings import RunSettings, SamplerChoice
from lilyhop.engine.run.simulation import Column, Simulation
from lilyhop.engine.run.streams import new_streams

_MAX_LANES = 1_200_000
# The points in one block of the driver's loop. They fit in the fastest cache.
_BLOCK_POINTS = 512
_NO_EXPORT = np.empty((0, 0, 0))


def start_sampling(model: Density, settings: RunSettings) -> "Sampling":
    """Run the first of `settings.samplers`, or Metropolis. Raises InputError for anything that cannot run."""
    return Sampling(model, settings, settings.samplers[0] if settings.samplers else SamplerChoice())


class Sampling(Simulation[DensitySnapshot]):
    def __init__(self, model: Density, settings: RunSettings, choice: SamplerChoice) -> None:
        super().__init__(settings)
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
        # The kernels hold only the addresses of these.
        self._formula = target.gradient if sampler.needs_gradient else target.log_density
        self._estimators = [
            target.bind(target.expression.estimate(target.read_estimate(text))) for text in model.estimates
        ]
        self._plan = plan = sampler.plan(reference, self._chosen)
        members = self.members = plan.tuning.size // len(plan.tuning)
        if members * self.chains > _MAX_LANES:
            raise InputError(
                f"{self.chains:,} chains of {members} points are over the limit, {_MAX_LANES:,} points."
            )
        self._work, rig = _allocate(
            plan, settings, self._formula, target.dimensions, self._estimators, self._chosen
        )
        self._tally = new_tally(reference, self.chains, len(model.estimates))
        self.place(
            starting_points(model, reference, settings.seed, self.chains, members, plan.needs_distinct_starts)
        )
        self._drive = driver_for(sampler.advance, self._work, rig, self._tally)
        self.block_steps = max(1, 2**17 // self.chains)
        # A call ends within about a tenth of a second, so that the run can be interrupted.
        self._most_steps = max(
            1, int(5e8 / (members * self.chains * plan.evaluations * (50 + self._formula.cost)))
        )
        self._distances = np.empty((0, 2))
        self._next_distance = 1
        self._evaluations = self._divergences = 0
        self._seconds = 0.0

    def place(self, points: Floats) -> None:
        """Before the first step, put the chains at points shaped (axis, member, chain)."""
        state = self._work.state[:, : self._work.lanes]
        state[:LOG] = points.reshape(2, -1)
        state[LOG : LOG + self._formula.outputs] = self._formula(state[X], state[Y])
        self._tally.trace[0] = state[:LOG, : self._tally.trace.shape[2]]

    def _take(self, most: int) -> None:
        self._run(min(most, self._most_steps), _NO_EXPORT)

    def _run(self, most: int, export: Floats) -> None:
        is_counted = self.taken >= self.burn_in
        end = min(self.taken + most, self.burn_in + self._next_distance)
        began = time.perf_counter()
        evaluations, divergences = self._drive(self.taken, end, export)
        self.taken = end
        if is_counted:
            self._seconds += time.perf_counter() - began
            self._evaluations += evaluations
            self._divergences += divergences
        if end == self.burn_in + self._next_distance:
            if self._reference.is_trusted:
                distance = distance_to_exact(self._tally, self._reference)
                self._distances = np.vstack([self._distances, (self._next_distance, distance)])
            self._next_distance = math.ceil(1.25 * self._next_distance)

    def draw(self, steps: int) -> list[Column]:
        self.advance(max(0, self.burn_in - self.taken))
        end = self.taken + min(steps, self.block_steps)
        parts = [np.empty((FIRST_ESTIMATE_DRAWN, 0, self.chains))]
        while (first := self.taken) < end:
            part = np.empty((FIRST_ESTIMATE_DRAWN, min(end - first, self._most_steps), self.chains))
            self._run(part.shape[1], part)
            parts.append(part[:, : self.taken - first])
        draws = np.concatenate(parts, axis=1)
        return [
            *(Column(name, draws[axis]) for axis, name in enumerate(self._reference.names)),
            Column("log_density", draws[LOG]),
            Column("accepted", (draws[ACCEPTED] > 0).astype(np.int64)),
        ]

    def snapshot(self) -> DensitySnapshot:
        work = self._work
        last_step = Step(
            self._reference,
            frozenset(mistake.name for mistake in self._mistakes),
            tuple(map(Move, work.record.copy())),
            _frozen(work.path).T,
            work.state[:LOG, : work.lanes : self.chains].T.copy(),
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
            points=work.state[:LOG, : self.chains].copy().T,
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


def _allocate(
    plan: Plan,
    settings: RunSettings,
    formula: Program,
    dimensions: int,
    estimators: list[Program],
    chosen: dict[str, float],
) -> tuple[Work, Rig]:
    chains = settings.chains
    tuning = np.repeat(plan.tuning.reshape(len(plan.tuning), -1).astype(float), chains, axis=1)
    lanes = tuning.shape[1]
    width = padded(lanes)
    block_steps = max(1, _BLOCK_POINTS // width)
    # Two streams for each lane, dealt chain by chain, so that more chains leave the first ones as they were.
    streams = np.ones((2, 4, width), dtype=np.uint64)
    dealt = new_streams(settings.seed, 2 * lanes).reshape(4, chains, -1, 2)
    streams[:, :, :lanes] = dealt.transpose(3, 0, 2, 1).reshape(2, 4, lanes)
    work = Work(
        formula=formula.handle,
        dimensions=dimensions,
        chains=chains,
        lanes=lanes,
        options=np.array(plan.options, dtype=float),
        table=np.ascontiguousarray(plan.table),
        state=np.zeros((SLOPE_Y + 1, width)),
        trial=np.zeros((TRIAL_ROWS, width)),
        tuning=np.pad(tuning, ((0, 0), (0, width - lanes))),
        scratch=np.zeros([width if size < 0 else size for size in plan.scratch]),
        streams=streams[0].copy(),
        noise=np.zeros((3, block_steps * plan.noise_rounds, width)),
        draws=np.zeros(
            (
                FIRST_ESTIMATE_DRAWN + len(estimators),
                block_steps + math.ceil((padded(chains) - chains) / chains),
                chains,
            )
        ),
        record=np.zeros((2, RECORD_SIZE)),
        path=np.zeros((2, MAX_PATH)),
    )
    rig = Rig(
        burn_in=settings.burn_in,
        block_steps=block_steps,
        tunes=plan.tunes,
        noise_rounds=plan.noise_rounds,
        noise_streams=streams[1].copy(),
        estimates=np.array([each.handle for each in estimators], dtype=np.int64).reshape(-1, 2),
        mean_factor=np.zeros((OWN_TUNING, width)),
        held=np.zeros((len(work.state) + 1 if chosen.get("drop_rejected") else 0, width)),
        held_record=work.record.copy(),
        held_path=work.path.copy(),
    )
    return work, rig
