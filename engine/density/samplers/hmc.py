"""Hamiltonian Monte Carlo: leapfrog steps from a random momentum, then a test of the energy."""

from lilyhop.engine.arrays import Floats
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, SLOPE_X, SLOPE_Y, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.leapfrog import divergence, kinetic_energy, starting_tuning
from lilyhop.engine.density.samplers.sampler import (
    DROP_REJECTED,
    Chosen,
    Plan,
    Sampler,
    Setting,
    step_setting,
)
from lilyhop.engine.density.samplers.tuning import tune_size
from lilyhop.engine.density.samplers.work import (
    HASTINGS,
    OWN_RECORD,
    XX,
    YX,
    YY,
    Work,
    emit,
    lanes_in_fours,
    log_odds,
    note_proposal,
    settle_all,
)
from lilyhop.engine.run.fours import in_fours, uniforms
from lilyhop.engine.run.normals import EXPONENTIAL, FIRST_NORMAL, SECOND_NORMAL
from lilyhop.engine.run.streams import next_word

_BEST_RATE = 0.8
_LEAPFROGS, _JITTER = range(2)  # the options
# The rows of scratch. The path is followed by its velocity, which the gradient changes through a matrix. That
# is the shortest chain of operations from one gradient to the next. The momentum comes from their sum.
_VELOCITY_X, _VELOCITY_Y, _PULL_XX, _PULL_XY, _PULL_YY, _SUM_X, _SUM_Y, _PACE, _DIVERGED = range(9)


@inlined
def _leap(start: Floats, trial: Floats, own: Floats, lane: int, share: float) -> None:
    slope_x, slope_y = share * start[SLOPE_X, lane], share * start[SLOPE_Y, lane]
    along = own[_VELOCITY_X, lane] + own[_PULL_XX, lane] * slope_x + own[_PULL_XY, lane] * slope_y
    across = own[_VELOCITY_Y, lane] + own[_PULL_XY, lane] * slope_x + own[_PULL_YY, lane] * slope_y
    trial[X, lane], trial[Y, lane] = start[X, lane] + along, start[Y, lane] + across
    own[_VELOCITY_X, lane], own[_VELOCITY_Y, lane] = along, across
    own[_SUM_X, lane], own[_SUM_Y, lane] = own[_SUM_X, lane] + slope_x, own[_SUM_Y, lane] + slope_y


@inlined
def _launch(work: Work, step: int) -> None:
    (state, trial, tuning, noise), own, jitter = (
        lanes_in_fours(work),
        in_fours(work.scratch),
        work.options[_JITTER],
    )
    for lane in range(0, work.chains, 4):
        pace = own[_PACE, lane] = 1 + jitter * (2 * uniforms(next_word(in_fours(work.streams), lane)) - 1)
        xx, yx, yy = pace * tuning[XX, lane], pace * tuning[YX, lane], pace * tuning[YY, lane]
        first, second = noise[FIRST_NORMAL, step, lane], noise[SECOND_NORMAL, step, lane]
        own[_VELOCITY_X, lane], own[_VELOCITY_Y, lane] = xx * first, yx * first + yy * second
        own[_PULL_XX, lane], own[_PULL_XY, lane], own[_PULL_YY, lane] = xx * xx, xx * yx, yx * yx + yy * yy
        own[_SUM_X, lane] = own[_SUM_Y, lane] = 0.0
        _leap(state, trial, own, lane, 0.5)


@inlined
def _land(work: Work, step: int) -> None:
    (state, trial, tuning, noise), own = lanes_in_fours(work), in_fours(work.scratch)
    for lane in range(0, work.chains, 4):
        sum_x = own[_PACE, lane] * (own[_SUM_X, lane] + trial[SLOPE_X, lane] / 2)
        sum_y = own[_PACE, lane] * (own[_SUM_Y, lane] + trial[SLOPE_Y, lane] / 2)
        first, second = noise[FIRST_NORMAL, step, lane], noise[SECOND_NORMAL, step, lane]
        kinetic = kinetic_energy(
            first + tuning[XX, lane] * sum_x + tuning[YX, lane] * sum_y, second + tuning[YY, lane] * sum_y
        )
        trial[HASTINGS, lane] = kinetic_energy(first, second) - kinetic
        own[_DIVERGED, lane] = divergence(log_odds(state, trial, lane), kinetic)


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    trial, own = in_fours(work.trial), in_fours(work.scratch)
    leapfrogs, divergences = int(work.options[_LEAPFROGS]), 0.0
    for step in range(steps):
        _launch(work, step)
        for leap in range(leapfrogs):
            for lane in range(0, work.chains if leap else 0, 4):
                _leap(trial, trial, own, lane, 1.0)
            evaluate(work.formula, work.trial, 0, work.chains, LOG)
            if step == steps - 1:
                work.path[X, leap], work.path[Y, leap] = work.trial[X, 0], work.trial[Y, 0]
        _land(work, step)
        for lane in range(work.chains):
            divergences += work.scratch[_DIVERGED, lane]
        if step == steps - 1:
            note_proposal(work, 0, work.noise[EXPONENTIAL, step, 0])
            work.record[0, OWN_RECORD], work.record[0, OWN_RECORD + 1] = leapfrogs, work.scratch[_DIVERGED, 0]
        if tunes:
            tune_size(work, taken + step, _BEST_RATE)
        settle_all(work, step, SLOPE_Y)
        emit(work, step)
    return steps * work.chains * leapfrogs, int(divergences)


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    tunes = "step" not in chosen
    # With one fixed length, a path can come back to its start every time. A step size that is set is kept.
    options = [chosen["leapfrogs"], 0.4 * tunes]
    tuning = starting_tuning(reference, chosen, share=0.999, least=0.12)
    return Plan(tuning, tunes, options, scratch=(_DIVERGED + 1, -1), evaluations=chosen["leapfrogs"])


def _explain(step: Step) -> Explanation:
    move = step.moves[0]
    leapfrogs, diverged = move.own[:2]
    path = step.path[: int(leapfrogs)]
    outcome = (
        "Its energy blew up, which is a divergence, so it is rejected."
        if diverged
        else move.test_text("the factor for the change in momentum")
    )
    shapes = (
        step.shape("dots", "guide", path),
        step.shape("arrow", "accepted" if move.is_accepted else "rejected", move.start, path),
    )
    return Explanation(
        f"Given a random push, the point slid for {leapfrogs:.0f} leapfrog steps. {outcome}", shapes
    )


SAMPLER = Sampler(
    "hmc",
    "Hamiltonian (HMC)",
    "Gives the point a random push and lets it slide over the log density, then tests the end of its path.",
    (step_setting("Step size"), Setting("leapfrogs", "Leapfrog steps", "count", 1, 1000, 10), DROP_REJECTED),
    _plan,
    _advance,
    _explain,
    needs_gradient=True,
)
