"""The chains that one core moves, and the arrays that it moves them in."""

import math
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lilyhop.engine.arrays import Floats, Words
from lilyhop.engine.density.driver import Rig, driver_for
from lilyhop.engine.density.native import LOG, SLOPE_Y, X, Y
from lilyhop.engine.density.samplers.sampler import Advance, Plan
from lilyhop.engine.density.samplers.work import MAX_PATH, OWN_TUNING, RECORD_SIZE, TRIAL_ROWS, Work
from lilyhop.engine.density.tally import FIRST_ESTIMATE_DRAWN, Tally, part_of
from lilyhop.engine.formula.program import Program
from lilyhop.engine.run.cores import unshared
from lilyhop.engine.run.fours import padded

Arrays = TypeVar("Arrays", Work, Rig, Tally)

# The points in one block of the driver's loop. They fit in the fastest cache.
_BLOCK_POINTS = 512


class Orders(NamedTuple):
    """What is the same for every team. It keeps alive the programs whose addresses the kernels hold."""

    advance: Advance
    plan: Plan
    formula: Program
    estimators: list[Program]
    dimensions: int
    burn_in: int
    drops_rejected: bool


class Team:
    def __init__(self, orders: Orders, chains: slice, streams: Words, tally: Tally) -> None:
        """`tally` and `streams`, shaped (own or noise, word, member, chain), are those of the whole run."""
        self.chains, self._orders = chains, orders
        own, noise = streams[..., chains]
        self.work = _unshared(_new_work(orders, own))
        self.tally = _unshared(part_of(tally, chains))
        self.drive = driver_for(
            orders.advance, self.work, _unshared(_new_rig(orders, self.work, noise)), self.tally
        )

    @property
    def points(self) -> Floats:
        """Shaped (axis, member, chain)."""
        return self.work.state[:LOG, : self.work.lanes].reshape(2, -1, self.work.chains)

    def place(self, points: Floats) -> None:
        state, formula = self.work.state[:, : self.work.lanes], self._orders.formula
        state[:LOG] = points.reshape(2, -1)
        state[LOG : LOG + formula.outputs] = formula(state[X], state[Y])
        self.tally.trace[0] = state[:LOG, : self.tally.trace.shape[2]]


def _unshared(arrays: Arrays) -> Arrays:
    fields: list[Any] = [unshared(each) if isinstance(each, np.ndarray) else each for each in arrays]
    return type(arrays)(*fields)


def _in_lanes(array: Any) -> Any:
    """From (row, member, chain) to (row, lane), with the spare lanes."""
    lanes = array[0].size
    return np.pad(array.reshape(len(array), lanes), ((0, 0), (0, padded(lanes) - lanes)))


def _new_work(orders: Orders, streams: Words) -> Work:
    plan, (_, members, chains) = orders.plan, streams.shape
    width = padded(members * chains)
    block_steps = _block_steps(width)
    spare_steps = math.ceil((padded(chains) - chains) / chains)
    return Work(
        formula=orders.formula.handle,
        dimensions=orders.dimensions,
        chains=chains,
        lanes=members * chains,
        options=np.array(plan.options, dtype=float),
        table=plan.table,
        state=np.zeros((SLOPE_Y + 1, width)),
        trial=np.zeros((TRIAL_ROWS, width)),
        tuning=_in_lanes(np.repeat(plan.tuning.reshape(-1, members, 1).astype(float), chains, axis=2)),
        scratch=np.zeros([width if size < 0 else size for size in plan.scratch]),
        streams=_in_lanes(streams),
        noise=np.zeros((3, block_steps * plan.noise_rounds, width)),
        draws=np.zeros((FIRST_ESTIMATE_DRAWN + len(orders.estimators), block_steps + spare_steps, chains)),
        record=np.zeros((2, RECORD_SIZE)),
        path=np.zeros((2, MAX_PATH)),
    )


def _new_rig(orders: Orders, work: Work, streams: Words) -> Rig:
    rows, width = work.state.shape
    return Rig(
        burn_in=orders.burn_in,
        block_steps=_block_steps(width),
        tunes=orders.plan.tunes,
        noise_rounds=orders.plan.noise_rounds,
        noise_streams=_in_lanes(streams),
        estimates=np.array([each.handle for each in orders.estimators], dtype=np.int64).reshape(-1, 2),
        mean_factor=np.zeros((OWN_TUNING, width)),
        held=np.zeros((rows + 1 if orders.drops_rejected else 0, width)),
        held_record=np.zeros_like(work.record),
        held_path=np.zeros_like(work.path),
    )


def _block_steps(width: int) -> int:
    return max(1, _BLOCK_POINTS // width)
