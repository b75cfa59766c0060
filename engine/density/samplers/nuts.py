"""The No-U-Turn sampler, in its multinomial form, with the tree built by a loop.

The path doubles, forwards or backwards at random, until it or any aligned part of it turns back on itself.
"""

import math

from lilyhop.engine.arrays import Floats
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, SLOPE_Y, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.leapfrog import (
    DIVERGENCE,
    divergence,
    force,
    kinetic_energy,
    starting_tuning,
)
from lilyhop.engine.density.samplers.sampler import (
    Chosen,
    Plan,
    Sampler,
    Setting,
    step_setting,
)
from lilyhop.engine.density.samplers.tuning import gain, rescale
from lilyhop.engine.density.samplers.work import (
    FROM_X,
    FROM_Y,
    MAX_PATH,
    MOVED,
    OWN_RECORD,
    Work,
    emit,
    stride,
)
from lilyhop.engine.run.normals import FIRST_NORMAL, SECOND_NORMAL
from lilyhop.engine.run.streams import next_uniform

_BEST_RATE = 0.8
_MAX_DEPTH = 10
# The columns of scratch. The ends and the candidate are points. Then, for each level of the tree, the
# momentum at the start of the current part, and the sum of momenta before it.
_BACK_END, _FRONT_END, _CANDIDATE, _FIRST_LEVEL = range(4)
_FIRST, _SECOND = SLOPE_Y + 1, SLOPE_Y + 2  # rows for an end's momentum
_GROWING, _TURNED, _TURNED_WITHIN, _LEFT_SUPPORT, _DIVERGED = range(5)


@inlined
def _copy_point(source: Floats, column: int, destination: Floats, to: int) -> None:
    for row in range(SLOPE_Y + 1):
        destination[row, to] = source[row, column]


@inlined
def _turns_within(
    own: Floats, leaf: int, first: float, second: float, sum_first: float, sum_second: float
) -> bool:
    """Note this leaf in the parts that it begins, and test those that it ends. The sums leave it out."""
    level = 1
    while level < _MAX_DEPTH and leaf % (1 << level) == 0:
        column = _FIRST_LEVEL + level
        own[0, column], own[1, column], own[2, column], own[3, column] = first, second, sum_first, sum_second
        level += 1
    level = 1
    while (leaf + 1) % (1 << level) == 0:
        column = _FIRST_LEVEL + level
        along, across = sum_first + first - own[2, column], sum_second + second - own[3, column]
        if along * first + across * second <= 0 or along * own[0, column] + across * own[1, column] <= 0:
            return True
        level += 1
    return False


@inlined
def _transition(work: Work, lane: int, step: int, records: bool) -> tuple[int, float, int]:
    """Return the number of leapfrogs, their mean chance of acceptance, and why the path ended."""
    state, trial, tuning, own = work.state, work.trial, work.tuning, work.scratch
    total_first = work.noise[FIRST_NORMAL, step, lane]
    total_second = work.noise[SECOND_NORMAL, step, lane] if work.dimensions == 2 else 0.0
    energy = kinetic_energy(total_first, total_second) - state[LOG, lane]
    for end in range(2):
        _copy_point(state, lane, own, end)
        own[_FIRST, end], own[_SECOND, end] = total_first, total_second
    weight, chances, leapfrogs, behind, ending = 1.0, 0.0, 0, 0, _GROWING
    trial[MOVED, lane] = 0.0
    for depth in range(int(work.options[0])):
        end = _FRONT_END if next_uniform(work.streams, lane) < 0.5 else _BACK_END
        way = 2.0 * end - 1
        _copy_point(own, end, trial, lane)
        first, second = own[_FIRST, end], own[_SECOND, end]
        new_weight = sum_first = sum_second = 0.0
        for leaf in range(1 << depth):
            push_first, push_second = force(trial, tuning, lane)
            first, second = first + way / 2 * push_first, second + way / 2 * push_second
            stride(trial, trial, tuning, lane, way * first, way * second)
            evaluate(work.formula, trial, lane, 1, LOG)
            push_first, push_second = force(trial, tuning, lane)
            first, second = first + way / 2 * push_first, second + way / 2 * push_second
            leapfrogs, behind = leapfrogs + 1, behind + 1 - end
            if records:
                point = MAX_PATH // 2 + (leapfrogs - behind if end else -behind)
                work.path[X, point], work.path[Y, point] = trial[X, lane], trial[Y, lane]
            kinetic = kinetic_energy(first, second)
            log_weight = energy - kinetic + trial[LOG, lane]
            if not log_weight > -DIVERGENCE:
                ending = _DIVERGED if divergence(log_weight, kinetic) else _LEFT_SUPPORT
                break
            leaf_weight = math.exp(min(log_weight, 600.0))
            chances, new_weight = chances + min(leaf_weight, 1.0), new_weight + leaf_weight
            if next_uniform(work.streams, lane) * new_weight <= leaf_weight:
                _copy_point(trial, lane, own, _CANDIDATE)
            if _turns_within(own, leaf, first, second, sum_first, sum_second):
                ending = _TURNED_WITHIN
                break
            sum_first, sum_second = sum_first + first, sum_second + second
        if ending != _GROWING:
            break
        # Favouring the new half carries the chain further, and is still exact.
        if next_uniform(work.streams, lane) * weight < new_weight:
            _copy_point(own, _CANDIDATE, state, lane)
            trial[MOVED, lane] = 1.0
        _copy_point(trial, lane, own, end)
        own[_FIRST, end], own[_SECOND, end] = first, second
        weight, total_first, total_second = (
            weight + new_weight,
            total_first + sum_first,
            total_second + sum_second,
        )
        for side in range(2):
            if total_first * own[_FIRST, side] + total_second * own[_SECOND, side] <= 0:
                ending = _TURNED
        if ending != _GROWING:
            break
    if records:
        work.record[0, OWN_RECORD], work.record[0, OWN_RECORD + 1] = behind, leapfrogs - behind
        work.record[0, OWN_RECORD + 2] = ending
    return leapfrogs, chances / leapfrogs, ending


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    evaluations = divergences = 0
    for step in range(steps):
        work.record[0, FROM_X], work.record[0, FROM_Y] = work.state[X, 0], work.state[Y, 0]
        for lane in range(work.chains):
            leapfrogs, rate, ending = _transition(work, lane, step, lane == 0 and step == steps - 1)
            evaluations, divergences = evaluations + leapfrogs, divergences + (ending == _DIVERGED)
            if tunes:
                rescale(work, lane, gain(taken + step) * (rate - _BEST_RATE))
        emit(work, step)
    return evaluations, divergences


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    tuning = starting_tuning(reference, chosen, share=0.999, least=0.02)
    scratch = (_SECOND + 1, _FIRST_LEVEL + _MAX_DEPTH + 1)
    return Plan(tuning, "step" not in chosen, [chosen["depth"]], scratch=scratch, evaluations=30)


_ENDINGS = {
    _GROWING: "it reached its greatest length",
    _TURNED: "its ends turned back towards each other",
    _TURNED_WITHIN: "its newest part turned back, and that part is not used",
    _LEFT_SUPPORT: "it reached zero density, and its newest part is not used",
    _DIVERGED: "its energy blew up, which is a divergence, and its newest part is not used",
}


def _explain(step: Step) -> Explanation:
    start, end = step.moves[0].start, step.members[0]
    behind, ahead, ending = map(int, step.moves[0].own[:3])
    middle = MAX_PATH // 2
    path = (step.path[middle - behind : middle], start, step.path[middle + 1 : middle + 1 + ahead])
    stayed = bool((start == end).all())
    sentence = (
        f"Given a random push, the path doubled, forwards or backwards at random, until {_ENDINGS[ending]}. "
        f"That took {behind + ahead} leapfrog step{'s' * (behind + ahead > 1)}. One of its points was drawn, "
        f"favouring those of low energy{', and it is the current one' * stayed}."
    )
    outcome = step.shape("dots", "rejected", start) if stayed else step.shape("arrow", "accepted", start, end)
    return Explanation(
        sentence, (step.shape("line", "proposal", *path), step.shape("dots", "guide", *path), outcome)
    )


SAMPLER = Sampler(
    "nuts",
    "No-U-Turn (NUTS)",
    "Hamiltonian Monte Carlo that extends its path until it turns back, and draws a point from it.",
    (step_setting("Step size"), Setting("depth", "Most doublings", "count", 1, _MAX_DEPTH, _MAX_DEPTH)),
    _plan,
    _advance,
    _explain,
    needs_gradient=True,
)
