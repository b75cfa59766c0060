"""Independence Metropolis-Hastings: every proposal comes from one fixed distribution.

That is the uniform within full bounds, and otherwise a fitted Student t with two degrees of freedom.
"""

import math

import numpy as np

from lilyhop.engine.compiled import inlined, lean_kernel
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
from lilyhop.engine.density.samplers.work import HASTINGS, XX, YX, YY, Work, emit, note_proposal, settle_all
from lilyhop.engine.density.scales import overall_fit
from lilyhop.engine.density.target import Target
from lilyhop.engine.run.normals import EXPONENTIAL, FIRST_NORMAL, SECOND_NORMAL, exponential
from lilyhop.engine.run.streams import next_uniform

# The options, after the centre, or the lowest corner, at X and Y.
_IS_UNIFORM, _USES_HASTINGS = 2, 3


@inlined
def _spread(work: Work, lane: int, x: float, y: float) -> float:
    """The t's density is this to the power -(1 + dimensions / 2)."""
    first = (x - work.options[X]) / work.tuning[XX, lane]
    second = (y - work.options[Y] - work.tuning[YX, lane] * first) / work.tuning[YY, lane]
    return float(2 + first * first + (second * second if work.dimensions == 2 else 0.0))


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    state, trial, tuning, options = work.state, work.trial, work.tuning, work.options
    for step in range(steps):
        for lane in range(work.chains):
            if options[_IS_UNIFORM]:
                first, second = next_uniform(work.streams, lane), next_uniform(work.streams, lane)
            else:
                widening = 1 / math.sqrt(exponential(next_uniform(work.streams, lane)))
                first = widening * work.noise[FIRST_NORMAL, step, lane]
                second = widening * work.noise[SECOND_NORMAL, step, lane]
            trial[X, lane] = options[X] + tuning[XX, lane] * first
            trial[Y, lane] = options[Y] + tuning[YX, lane] * first + tuning[YY, lane] * second
            if options[_USES_HASTINGS]:
                ratio = _spread(work, lane, trial[X, lane], trial[Y, lane])
                ratio /= _spread(work, lane, state[X, lane], state[Y, lane])
                trial[HASTINGS, lane] = (1 + work.dimensions / 2) * math.log(ratio)
        evaluate(work.formula, trial, 0, work.chains, LOG)
        if step == steps - 1:
            note_proposal(work, 0, work.noise[EXPONENTIAL, step, 0])
        settle_all(work, step, LOG)
        emit(work, step)
    return steps * work.chains, 0


def _is_open(target: Target) -> bool:
    return not np.all(np.isfinite(target.bounds))


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    if _is_open(reference.target):
        centre, factor = overall_fit(reference)
        return Plan(factor * chosen["spread"], options=[*centre, False, not chosen.get("omit_hastings")])
    (left, right), (bottom, top) = (*reference.target.bounds, (0, 0))[:2]
    return Plan(np.array([right - left, 0, top - bottom]), options=[left, bottom, True, False])


def _explain(step: Step) -> Explanation:
    move = step.moves[0]
    if _is_open(step.reference.target):
        text = (
            f"Proposed from a fixed Student t, wherever the chain is. {move.test_text(step.hastings_name())}"
        )
        return Explanation(
            text, (step.ellipse(overall_fit(step.reference)[0], move.factor), step.arrow(move))
        )
    left, right = step.reference.target.bounds[0]
    bottom, top = (0, 1 / (right - left)) if step.is_flat else step.reference.target.bounds[1]
    corners = [(left, bottom), (left, top), (right, top), (right, bottom), (left, bottom)]
    box = step.shape("line", "proposal", corners, lift=False)
    return Explanation(f"Proposed uniformly within the bounds. {move.test_text()}", (box, step.arrow(move)))


SAMPLER = Sampler(
    "independence",
    "Independence Metropolis-Hastings",
    "Proposes from one fixed distribution: uniform within full bounds, or else a fitted Student t.",
    (
        Setting("spread", "Spread of the proposal", "number", 0.01, 100, 1, _is_open),
        DROP_REJECTED,
        omit_hastings(_is_open),
    ),
    _plan,
    _advance,
    _explain,
)
