"""Slice sampling, by Neal's stepping out and shrinking, along each column of the factor in turn."""

import math

import numpy as np

from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Shape, Step, ratio_text
from lilyhop.engine.density.samplers.sampler import Chosen, Plan, Sampler, starting_factor, step_setting
from lilyhop.engine.density.samplers.tuning import gain
from lilyhop.engine.density.samplers.work import (
    MOVED,
    OWN_RECORD,
    THRESHOLD,
    XX,
    YX,
    YY,
    Work,
    emit,
    note_proposal,
    settle,
)
from lilyhop.engine.density.scales import local_factor
from lilyhop.engine.run.normals import exponential
from lilyhop.engine.run.streams import next_uniform

_MAX_WIDTHS = 64
_MAX_MISSES = 200
_UP = np.array([0.0, 1.0])
_LEFT, _RIGHT, _MISSES = range(OWN_RECORD, OWN_RECORD + 3)


@inlined
def _is_in_slice(work: Work, lane: int, axis: int, distance: float, depth: float) -> bool:
    state, trial, tuning = work.state, work.trial, work.tuning
    trial[X, lane] = state[X, lane] + (0.0 if axis else distance * tuning[XX, lane])
    trial[Y, lane] = state[Y, lane] + distance * tuning[YY if axis else YX, lane]
    evaluate(work.formula, trial, lane, 1, LOG)
    return bool(trial[LOG, lane] - state[LOG, lane] + depth > 0)


@inlined
def _slice_along(work: Work, lane: int, axis: int, records: bool) -> tuple[int, int]:
    """Return how often the interval was widened, and how many draws missed."""
    depth = exponential(next_uniform(work.streams, lane))
    left = -next_uniform(work.streams, lane)
    right, widened = left + 1, 0
    # The limit is split at random between the ends, which keeps the move reversible.
    leftwards = int(_MAX_WIDTHS * next_uniform(work.streams, lane))
    for _ in range(leftwards):
        if not _is_in_slice(work, lane, axis, left, depth):
            break
        left, widened = left - 1, widened + 1
    for _ in range(_MAX_WIDTHS - 1 - leftwards):
        if not _is_in_slice(work, lane, axis, right, depth):
            break
        right, widened = right + 1, widened + 1
    if records:
        work.record[axis, _LEFT], work.record[axis, _RIGHT] = left, right
    misses = 0
    while misses < _MAX_MISSES:
        distance = left + (right - left) * next_uniform(work.streams, lane)
        if _is_in_slice(work, lane, axis, distance, depth):
            break
        left, right = (distance, right) if distance < 0 else (left, distance)
        if records:
            point = axis * _MAX_MISSES + misses
            work.path[X, point], work.path[Y, point] = work.trial[X, lane], work.trial[Y, lane]
        misses += 1
    if records:
        note_proposal(work, axis, depth)
        work.record[axis, _MISSES] = misses
    settle(work.state, work.trial, lane, depth, LOG)
    return widened, misses


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    evaluations = 0
    for step in range(steps):
        for lane in range(work.chains):
            moved = 0.0
            for axis in range(work.dimensions):
                widened, misses = _slice_along(work, lane, axis, lane == 0 and step == steps - 1)
                evaluations += 3 + widened + misses
                moved += work.trial[MOVED, lane] / work.dimensions
                if tunes:
                    # Widening and missing balance at about the cheapest width.
                    factor = math.exp(gain(taken + step) / 2 * (widened - misses) / max(widened + misses, 1))
                    for row in range(2 * axis, 2 + axis):
                        work.tuning[row, lane] *= factor
            work.trial[MOVED, lane] = moved
        emit(work, step)
    return evaluations, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    factor = starting_factor(reference, chosen, 3 * local_factor(reference))
    return Plan(factor, "step" not in chosen, noise_rounds=0, evaluations=10)


def _explain(step: Step) -> Explanation:
    shapes: list[Shape] = []
    sentences = []
    for axis, move in enumerate(step.moves[: step.reference.target.dimensions]):
        left, right, misses = move.own[:3]
        missed = step.path[axis * _MAX_MISSES :][: int(misses)]
        interval = [move.start + end * move.factor[:, axis] for end in (left, right)]
        level = step.height(move.start[X]) * math.exp(-move.entries[THRESHOLD]) if step.is_flat else 0
        shapes += [
            step.shape("line", "proposal", interval + level * _UP, lift=False),
            step.shape("dots", "rejected", missed + level * _UP, lift=False),
            step.arrow(move),
        ]
        share = ratio_text(-move.entries[THRESHOLD])
        tries = {0: "at the first try", 1: "after 1 miss"}.get(int(misses), f"after {misses:.0f} misses")
        sentences.append(
            f"Then the same along a second line, at {share} times the density, {tries}."
            if axis
            else f"Drew a level, {share} times the density here, and widened an interval until its ends "
            f"lay below it. Found a point above the level {tries}; a miss shrinks the interval."
        )
    return Explanation(" ".join(sentences), tuple(shapes))


SAMPLER = Sampler(
    "slice",
    "Slice",
    "Draws a level under the density, then a point along a line where the density is above that level.",
    (step_setting("Interval width"),),
    _plan,
    _advance,
    _explain,
)
