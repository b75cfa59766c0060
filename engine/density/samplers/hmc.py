"""Hamiltonian Monte Carlo: a fixed number of leapfrog steps from a random momentum, then a test of the energy."""

from lilyhop.engine.compiled import lean_kernel
from lilyhop.engine.density.native import LOG, SLOPE_Y, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.leapfrog import drift, force, has_diverged, starting_tuning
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
    Work,
    emit,
    log_odds,
    note_proposal,
    settle_all,
)
from lilyhop.engine.run.normals import EXPONENTIAL, FIRST_NORMAL, SECOND_NORMAL
from lilyhop.engine.run.streams import next_uniform

_BEST_RATE = 0.8
_LEAPFROGS, _JITTER = range(2)  # the options
_FIRST, _SECOND, _PACE = range(3)  # the rows of scratch: the momentum, and this step's share of the step size


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    trial, tuning, noise, own = work.trial, work.tuning, work.noise, work.scratch
    leapfrogs, divergences = int(work.options[_LEAPFROGS]), 0
    for step in range(steps):
        for lane in range(work.chains):
            own[_FIRST, lane], own[_SECOND, lane] = (
                noise[FIRST_NORMAL, step, lane],
                noise[SECOND_NORMAL, step, lane],
            )
            own[_PACE, lane] = 1 + work.options[_JITTER] * (2 * next_uniform(work.streams, lane) - 1)
            for row in range(SLOPE_Y + 1):
                trial[row, lane] = work.state[row, lane]
        for leap in range(leapfrogs):
            share = 1.0 if leap else 0.5
            for lane in range(work.chains):
                pace = own[_PACE, lane]
                first, second = force(trial, tuning, lane)
                first = own[_FIRST, lane] = own[_FIRST, lane] + share * pace * first
                second = own[_SECOND, lane] = own[_SECOND, lane] + share * pace * second
                drift(trial, trial, tuning, lane, pace * first, pace * second)
            evaluate(work.formula, trial, 0, work.chains, LOG)
            if step == steps - 1:
                work.path[X, leap], work.path[Y, leap] = trial[X, 0], trial[Y, 0]
        for lane in range(work.chains):
            first, second = force(trial, tuning, lane)
            half = own[_PACE, lane] / 2
            kinetic = (
                (own[_FIRST, lane] + half * first) ** 2 + (own[_SECOND, lane] + half * second) ** 2
            ) / 2
            at_start = (noise[FIRST_NORMAL, step, lane] ** 2 + noise[SECOND_NORMAL, step, lane] ** 2) / 2
            trial[HASTINGS, lane] = at_start - kinetic
            diverged = has_diverged(log_odds(work, lane), kinetic)
            divergences += diverged
            if lane == 0:
                work.record[0, OWN_RECORD], work.record[0, OWN_RECORD + 1] = leapfrogs, diverged
        if step == steps - 1:
            note_proposal(work, 0, noise[EXPONENTIAL, step, 0])
        if tunes:
            tune_size(work, taken + step, _BEST_RATE)
        settle_all(work, step, True)
        emit(work, step)
    return steps * work.chains * leapfrogs, divergences


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    tunes = "step" not in chosen
    # With one fixed length, a path can come back to its start every time. A step size that is set is kept.
    options = [chosen["leapfrogs"], 0.4 * tunes]
    tuning = starting_tuning(reference, chosen, share=0.999, least=0.12)
    return Plan(tuning, tunes, options, scratch=(3, -1), evaluations=chosen["leapfrogs"])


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


HMC = Sampler(
    "hmc",
    "Hamiltonian (HMC)",
    "Gives the point a random push and lets it slide over the log density, then tests the end of its path.",
    (step_setting("Step size"), Setting("leapfrogs", "Leapfrog steps", "count", 1, 1000, 10), DROP_REJECTED),
    _plan,
    _advance,
    _explain,
    needs_gradient=True,
)
