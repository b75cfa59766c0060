"""Random-walk Metropolis: a normal step, accepted with the ratio of the densities."""

from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.sampler import (
    DROP_REJECTED,
    Chosen,
    Plan,
    Sampler,
    starting_factor,
    step_setting,
)
from lilyhop.engine.density.samplers.tuning import tune_shape
from lilyhop.engine.density.samplers.work import Work, emit, note_proposal, propose_nearby, settle_all
from lilyhop.engine.density.scales import local_factor
from lilyhop.engine.run.normals import EXPONENTIAL


@inlined
def try_nearby(work: Work, step: int, records: bool) -> None:
    propose_nearby(work, step)
    evaluate(work.formula, work.trial, 0, work.chains, LOG)
    if records:
        note_proposal(work, 0, work.noise[EXPONENTIAL, step, 0])


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    for step in range(steps):
        try_nearby(work, step, step == steps - 1)
        if tunes:
            tune_shape(work, taken + step, step)
        settle_all(work, step, LOG)
        emit(work, step)
    return steps * work.chains, 0


def plan_walk(reference: Reference, chosen: Chosen) -> Plan:
    fitted = 2.4 / reference.target.dimensions**0.5 * local_factor(reference)
    return Plan(starting_factor(reference, chosen, fitted), tunes="step" not in chosen)


def explain_walk(step: Step) -> Explanation:
    move = step.moves[0]
    return Explanation(move.test_text(), (step.ellipse(move.start, move.factor), step.arrow(move)))


SAMPLER = Sampler(
    "metropolis",
    "Random-walk Metropolis",
    "Proposes a normal step from the current point, and accepts it by the ratio of the densities.",
    (step_setting("Proposal width"), DROP_REJECTED),
    plan_walk,
    _advance,
    explain_walk,
)
