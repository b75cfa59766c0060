"""Adaptive Metropolis: a random walk whose proposal takes the covariance of the chain's own burn-in."""

import math

import numpy as np

from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, X, Y
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.metropolis import explain_walk, try_nearby
from lilyhop.engine.density.samplers.sampler import (
    DROP_REJECTED,
    Chosen,
    Plan,
    Sampler,
    starting_factor,
    step_setting,
)
from lilyhop.engine.density.samplers.tuning import best_walk_rate, gain
from lilyhop.engine.density.samplers.work import (
    OWN_RECORD,
    OWN_TUNING,
    XX,
    YX,
    YY,
    Work,
    chance,
    emit,
    settle_all,
)
from lilyhop.engine.density.scales import conditional_widths, local_factor

_SIZE, _VARIANCE_X, _COVARIANCE, _VARIANCE_Y, _MEAN_X, _MEAN_Y = range(OWN_TUNING, OWN_TUNING + 6)


@inlined
def _learn(work: Work, lane: int, taken: int) -> None:
    tuning = work.tuning
    if taken == 0:
        tuning[_MEAN_X, lane], tuning[_MEAN_Y, lane] = work.state[X, lane], work.state[Y, lane]
    # Later points weigh more, so that the way in from a distant start is forgotten.
    weight = 5 / (taken + 25)
    dx, dy = work.state[X, lane] - tuning[_MEAN_X, lane], work.state[Y, lane] - tuning[_MEAN_Y, lane]
    tuning[_MEAN_X, lane] += weight * dx
    tuning[_MEAN_Y, lane] += weight * dy
    for row, product in ((_VARIANCE_X, dx * dx), (_COVARIANCE, dx * dy), (_VARIANCE_Y, dy * dy)):
        tuning[row, lane] += weight * (product - tuning[row, lane])
    size, along = tuning[_SIZE, lane], math.sqrt(tuning[_VARIANCE_X, lane])
    shared = tuning[_COVARIANCE, lane] / along
    tuning[XX, lane], tuning[YX, lane] = size * along, size * shared
    tuning[YY, lane] = size * math.sqrt(max(tuning[_VARIANCE_Y, lane] - shared**2, 1e-12 * shared**2))


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    work.record[0, OWN_RECORD] = tunes
    for step in range(steps):
        try_nearby(work, step, step == steps - 1)
        for lane in range(work.chains if tunes else 0):
            excess = chance(work, lane) - best_walk_rate(work.dimensions)
            work.tuning[_SIZE, lane] *= math.exp(gain(taken + step) * excess)
        settle_all(work, step, LOG)
        for lane in range(work.chains if tunes else 0):
            _learn(work, lane, taken + step)
        emit(work, step)
    return steps * work.chains, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    size = 2.4 / reference.target.dimensions**0.5
    xx, _, yy = starting_factor(reference, chosen, size * conditional_widths(local_factor(reference)))
    return Plan(np.array([xx, 0, yy, size, (xx / size) ** 2, 0, (yy / size) ** 2, 0, 0]), tunes=True)


def _explain(step: Step) -> Explanation:
    walk = explain_walk(step)
    stage = (
        "is still learning its shape from the draws"
        if step.moves[0].own[0]
        else "has the shape learnt in burn-in"
    )
    return Explanation(f"The step {stage}. {walk.sentence}", walk.shapes)


SAMPLER = Sampler(
    "adaptive",
    "Adaptive Metropolis",
    "A random walk that learns the shape of its proposal from its own burn-in.",
    (step_setting("First proposal width"), DROP_REJECTED),
    _plan,
    _advance,
    _explain,
)
