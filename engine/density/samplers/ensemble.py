"""The affine-invariant ensemble: Goodman and Weare's stretch move.

A chain is a whole ensemble. A step moves each walker in turn, and the chain's draw is its first walker.
"""

import math

import numpy as np

from lilyhop.engine.compiled import lean_kernel
from lilyhop.engine.density.native import LOG, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.sampler import (
    DROP_REJECTED,
    Chosen,
    Plan,
    Sampler,
    Setting,
    omit_hastings,
)
from lilyhop.engine.density.samplers.work import HASTINGS, OWN_RECORD, Work, emit, note_proposal, settle
from lilyhop.engine.run.normals import exponential
from lilyhop.engine.run.streams import next_uniform

_STRETCH, _HASTINGS_POWER = range(2)  # the options


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    state, trial, chains = work.state, work.trial, work.chains
    walkers, most = work.lanes // chains, work.options[_STRETCH]
    for step in range(steps):
        # The first walker goes last, so that the others are still where it saw them when the step is shown.
        for walker in range(walkers - 1, -1, -1):
            for chain in range(chains):
                lane = walker * chains + chain
                other = int((walkers - 1) * next_uniform(work.streams, lane))
                other += other >= walker
                stretch = (1 + (most - 1) * next_uniform(work.streams, lane)) ** 2 / most
                for axis in (X, Y):
                    pivot = state[axis, other * chains + chain]
                    trial[axis, lane] = pivot + stretch * (state[axis, lane] - pivot)
                trial[HASTINGS, lane] = work.options[_HASTINGS_POWER] * math.log(stretch)
                if lane == 0:
                    own = work.record[0]
                    own[OWN_RECORD], own[OWN_RECORD + 1], own[OWN_RECORD + 2] = other, stretch, most
            evaluate(work.formula, trial, walker * chains, chains, LOG)
            for lane in range(walker * chains, (walker + 1) * chains):
                threshold = exponential(next_uniform(work.streams, lane))
                if lane == 0 and step == steps - 1:
                    note_proposal(work, 0, threshold)
                settle(work.state, work.trial, lane, threshold, LOG)
        emit(work, step)
    return steps * work.lanes, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    power = 0 if chosen.get("omit_hastings") else reference.target.dimensions - 1
    tuning = np.zeros((3, int(chosen["walkers"])))
    return Plan(tuning, options=[chosen["stretch"], power], noise_rounds=0, needs_distinct_starts=True)


def _explain(step: Step) -> Explanation:
    move = step.moves[0]
    other, stretch, most = move.own[:3]
    pivot = step.members[int(other)]
    reach = [pivot + factor * (move.start - pivot) for factor in (1 / most, most)]
    shapes = (
        step.shape("dots", "guide", step.members[1:]),
        step.shape("line", "guide", pivot, move.start),
        step.shape("line", "proposal", reach, lift=False),
        step.arrow(move),
    )
    test = move.test_text("" if step.is_flat else step.hastings_name())
    return Explanation(
        f"Walker 1 proposes to stand {stretch:.2f} times as far from walker {other + 1:.0f}. {test}", shapes
    )


SAMPLER = Sampler(
    "ensemble",
    "Affine-invariant ensemble",
    "Moves a crowd of walkers, each along the line through another, so that scale and tilt do not matter.",
    (
        Setting("walkers", "Walkers in each chain", "count", 4, 200, 8),
        Setting("stretch", "Greatest stretch", "number", 1.01, 100, 2),
        DROP_REJECTED,
        omit_hastings(lambda target: target.dimensions == 2),
    ),
    _plan,
    _advance,
    _explain,
)
