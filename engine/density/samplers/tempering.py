"""Parallel tempering: random walks on ever flatter versions of the target, which swap their points.

At temperature T the density is target^(1/T) * base^(1 - 1/T). The base is a Cauchy as wide as the view. It
keeps every rung normalisable, which a power of a heavy-tailed target alone is not.
"""

import math

import numpy as np

from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Move, Step, draw_text
from lilyhop.engine.density.samplers.metropolis import explain_walk, plan_walk
from lilyhop.engine.density.samplers.sampler import Chosen, Plan, Sampler, Setting, step_setting
from lilyhop.engine.density.samplers.tuning import tune_shape
from lilyhop.engine.density.samplers.work import (
    FROM_X,
    FROM_Y,
    HASTINGS,
    LOG_RATIO,
    MOVED,
    OWN_RECORD,
    OWN_TUNING,
    THRESHOLD,
    TO_X,
    TO_Y,
    Work,
    emit,
    note_proposal,
    propose_nearby,
    settle_all,
)
from lilyhop.engine.density.scales import conditional_widths, local_factor
from lilyhop.engine.run.normals import EXPONENTIAL, exponential
from lilyhop.engine.run.streams import next_uniform

_COLDNESS = OWN_TUNING  # 1 / T
_WIDTH_X, _WIDTH_Y = 2, 3  # the options, after the base's centre at X and Y
_BASE_HERE, _BASE_THERE = range(2)  # the rows of scratch: its log at the point, and at the proposal
# Neighbours this far apart swap a little over half the time.
_TEMPERATURE_RATIO = 2.5
_MAX_RUNGS = 40


@inlined
def _log_base(work: Work, x: float, y: float) -> float:
    options = work.options
    return -1.5 * math.log(
        1 + ((x - options[X]) / options[_WIDTH_X]) ** 2 + ((y - options[Y]) / options[_WIDTH_Y]) ** 2
    )


@inlined
def _try_swap(work: Work, cold: int, hot: int, records: bool) -> None:
    state, base = work.state, work.scratch
    advantage = state[LOG, hot] - base[_BASE_HERE, hot] - (state[LOG, cold] - base[_BASE_HERE, cold])
    log_ratio = (work.tuning[_COLDNESS, cold] - work.tuning[_COLDNESS, hot]) * advantage
    threshold = exponential(next_uniform(work.streams, cold))
    if records:
        record = work.record
        record[1, FROM_X], record[1, FROM_Y] = state[X, cold], state[Y, cold]
        record[1, TO_X], record[1, TO_Y] = state[X, hot], state[Y, hot]
        record[1, LOG_RATIO], record[1, THRESHOLD] = log_ratio, threshold
        record[1, OWN_RECORD] = 1 / work.tuning[_COLDNESS, cold]
        record[1, OWN_RECORD + 1] = 1 / work.tuning[_COLDNESS, hot]
    if log_ratio + threshold > 0:
        for row in (X, Y, LOG):
            state[row, cold], state[row, hot] = state[row, hot], state[row, cold]
        base[_BASE_HERE, cold], base[_BASE_HERE, hot] = base[_BASE_HERE, hot], base[_BASE_HERE, cold]


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    state, trial, base, chains = work.state, work.trial, work.scratch, work.chains
    lanes = work.lanes
    for lane in range(lanes):
        base[_BASE_HERE, lane] = _log_base(work, state[X, lane], state[Y, lane])
    for step in range(steps):
        propose_nearby(work, step)
        evaluate(work.formula, trial, 0, lanes, LOG)
        for lane in range(lanes):
            base[_BASE_THERE, lane] = _log_base(work, trial[X, lane], trial[Y, lane])
            # What turns the target's ratio into this rung's.
            change = base[_BASE_THERE, lane] - base[_BASE_HERE, lane] - (trial[LOG, lane] - state[LOG, lane])
            trial[HASTINGS, lane] = (1 - work.tuning[_COLDNESS, lane]) * change
        if step == steps - 1:
            note_proposal(work, 0, work.noise[EXPONENTIAL, step, 0])
            work.record[1, OWN_RECORD] = 0.0
        if tunes:
            tune_shape(work, taken + step, step)
        settle_all(work, step, LOG)
        for lane in range(lanes):
            base[_BASE_HERE, lane] = base[int(trial[MOVED, lane]), lane]
        # Even and odd pairs take turns, which carries a point along the ladder faster than random pairs do.
        for rung in range((taken + step) % 2, lanes // chains - 1, 2):
            for cold in range(rung * chains, (rung + 1) * chains):
                _try_swap(work, cold, cold + chains, step == steps - 1 and rung < 2 and cold == rung * chains)
        emit(work, step)
    return steps * lanes, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    dimensions = reference.target.dimensions
    ranges = np.array([*reference.view[:dimensions], (-1, 1)][:2])
    widths = np.diff(ranges)[:, 0] / 2
    # Hot enough for a single mode to spread over the whole view.
    local = conditional_widths(local_factor(reference))[::2]
    hottest = chosen.get("hottest", min(max(np.max(widths[:dimensions] / local[:dimensions]) ** 2, 4), 1e14))
    rungs = chosen.get("temperatures", min(1 + math.ceil(math.log(hottest, _TEMPERATURE_RATIO)), _MAX_RUNGS))
    temperatures = np.geomspace(1, hottest, int(rungs))
    walk = plan_walk(reference, chosen)
    tuning = np.vstack([np.outer(walk.tuning, np.sqrt(temperatures)), 1 / temperatures])
    fitted = {"temperatures": rungs, "hottest": float(hottest)}
    return Plan(tuning, walk.tunes, [*ranges.mean(axis=1), *widths], scratch=(2, -1), fitted=fitted)


def _swap_text(swap: Move) -> str:
    cold, hot = swap.own[:2]
    pair = (
        f"Its point and the one at temperature {hot:.3g}"
        if cold == 1
        else f"The points at temperatures {cold:.3g} and {hot:.3g}"
    )
    outcome = "swap" if swap.is_accepted else "stay"
    drawn = draw_text(swap.log_odds, swap.entries[THRESHOLD])
    return f"{pair} try to swap. {drawn}, their ratio, so they {outcome}."


def _explain(step: Step) -> Explanation:
    walk, swap = explain_walk(step), step.moves[1]
    shapes = (step.shape("dots", "guide", step.members[1:]), *walk.shapes)
    sentence = f"Hot copies roam a flatter target while the cold chain steps. {walk.sentence}"
    if not swap.own[0]:
        return Explanation(sentence, shapes)
    link = step.shape("line", "accepted" if swap.is_accepted else "rejected", swap.start, swap.proposal)
    return Explanation(f"{sentence} {_swap_text(swap)}", (*shapes, link))


SAMPLER = Sampler(
    "tempering",
    "Parallel tempering",
    "Runs hotter copies that cross between modes easily, and swaps their points down to the cold chain.",
    (
        step_setting("Proposal width"),
        Setting("temperatures", "Temperatures", "count", 2, _MAX_RUNGS),
        Setting("hottest", "Hottest", "number", 1.01, 1e14),
    ),
    _plan,
    _advance,
    _explain,
)
