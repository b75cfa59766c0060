"""Componentwise Metropolis: a random-walk step along each axis in turn, each with its own width."""

import math

from lilyhop.engine.compiled import lean_kernel
from lilyhop.engine.density.native import LOG, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Shape, Step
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
    MOVED,
    XX,
    YY,
    Work,
    chance,
    emit,
    note_proposal,
    settle_all,
)
from lilyhop.engine.density.scales import conditional_widths, local_factor
from lilyhop.engine.run.normals import EXPONENTIAL, FIRST_NORMAL


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    state, trial, accepted = work.state, work.trial, work.scratch
    for step in range(steps):
        for axis in range(work.dimensions):
            turn, width = step * work.dimensions + axis, YY if axis else XX
            for lane in range(work.chains):
                trial[axis, lane] = (
                    state[axis, lane] + work.tuning[width, lane] * work.noise[FIRST_NORMAL, turn, lane]
                )
                trial[1 - axis, lane] = state[1 - axis, lane]
            evaluate(work.formula, trial, 0, work.chains, LOG)
            if step == steps - 1:
                note_proposal(work, axis, work.noise[EXPONENTIAL, turn, 0])
            for lane in range(work.chains if tunes else 0):
                excess = chance(work, lane) - best_walk_rate(1)
                work.tuning[width, lane] *= math.exp(gain(taken + step) * excess)
            settle_all(work, turn, LOG)
            for lane in range(work.chains):
                accepted[0, lane] = trial[MOVED, lane] = (
                    axis * accepted[0, lane] + trial[MOVED, lane] / work.dimensions
                )
        emit(work, step)
    return steps * work.chains * work.dimensions, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    factor = starting_factor(reference, chosen, 2.4 * conditional_widths(local_factor(reference)))
    rounds = reference.target.dimensions
    return Plan(factor, "step" not in chosen, noise_rounds=rounds, scratch=(1, -1), evaluations=rounds)


def _explain(step: Step) -> Explanation:
    shapes: list[Shape] = []
    sentences = []
    for axis, (name, move) in enumerate(zip(step.reference.names, step.moves, strict=False)):
        reach = move.factor[:, axis]
        bar = step.shape("line", "proposal", move.start - reach, move.start + reach)
        shapes += [step.ellipse(move.start, move.factor) if step.is_flat else bar, step.arrow(move)]
        sentences.append(f"Along {name}: {move.test_text(rejection=f'{name} stays')}")
    return Explanation(" ".join(sentences), tuple(shapes))


SAMPLER = Sampler(
    "componentwise",
    "Componentwise Metropolis",
    "Proposes a step in one variable at a time, and tests each step by itself.",
    (step_setting("Proposal width"), DROP_REJECTED),
    _plan,
    _advance,
    _explain,
)
