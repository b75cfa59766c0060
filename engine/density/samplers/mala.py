"""The Metropolis-adjusted Langevin algorithm: a normal step whose centre is moved up the gradient."""

from lilyhop.engine.compiled import lean_kernel
from lilyhop.engine.density.native import LOG, SLOPE_Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.leapfrog import force, kinetic_energy, starting_tuning
from lilyhop.engine.density.samplers.sampler import (
    DROP_REJECTED,
    Chosen,
    Plan,
    Sampler,
    omit_hastings,
    step_setting,
)
from lilyhop.engine.density.samplers.tuning import tune_size
from lilyhop.engine.density.samplers.work import (
    HASTINGS,
    Work,
    emit,
    lanes_in_fours,
    note_proposal,
    settle_all,
    stride,
)
from lilyhop.engine.run.fours import in_fours
from lilyhop.engine.run.normals import EXPONENTIAL, FIRST_NORMAL, SECOND_NORMAL

_BEST_RATE = 0.574


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    (state, trial, tuning, noise), moves = lanes_in_fours(work), in_fours(work.scratch)
    uses_hastings = work.options[0] != 0
    for step in range(steps):
        for lane in range(0, work.chains, 4):
            first, second = force(state, tuning, lane)
            first = moves[0, lane] = noise[FIRST_NORMAL, step, lane] + first / 2
            second = moves[1, lane] = noise[SECOND_NORMAL, step, lane] + second / 2
            stride(state, trial, tuning, lane, first, second)
        evaluate(work.formula, work.trial, 0, work.chains, LOG)
        for lane in range(0, work.chains if uses_hastings else 0, 4):
            # The normal numbers that proposed the way here, against those that would propose the way back.
            first, second = force(trial, tuning, lane)
            there = kinetic_energy(noise[FIRST_NORMAL, step, lane], noise[SECOND_NORMAL, step, lane])
            trial[HASTINGS, lane] = there - kinetic_energy(
                moves[0, lane] + first / 2, moves[1, lane] + second / 2
            )
        if step == steps - 1:
            note_proposal(work, 0, work.noise[EXPONENTIAL, step, 0])
            work.path[0, 0], work.path[1, 0] = force(work.state, work.tuning, 0)
        if tunes:
            tune_size(work, taken + step, _BEST_RATE)
        settle_all(work, step, SLOPE_Y)
        emit(work, step)
    return steps * work.chains, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    tuning = starting_tuning(reference, chosen, share=0.995, least=0.3)
    return Plan(tuning, "step" not in chosen, [not chosen.get("omit_hastings")], scratch=(2, -1))


def _explain(step: Step) -> Explanation:
    move = step.moves[0]
    centre = move.start + move.factor @ step.path[0] / 2
    shapes = (
        step.ellipse(centre, move.factor),
        step.shape("arrow", "guide", move.start, centre),
        step.arrow(move),
    )
    return Explanation(
        f"The gradient moves the proposal's centre uphill. {move.test_text(step.hastings_name())}", shapes
    )


SAMPLER = Sampler(
    "mala",
    "Langevin (MALA)",
    "Proposes a normal step whose centre is moved uphill, along the gradient.",
    (step_setting("Step size"), DROP_REJECTED, omit_hastings()),
    _plan,
    _advance,
    _explain,
    needs_gradient=True,
)
