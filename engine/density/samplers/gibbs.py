"""Gibbs: each variable in turn is drawn from its whole conditional, given the other's newest value.

The conditional is tabulated, so a Metropolis-Hastings test corrects the draw. A little of the proposal is a
Cauchy step, which reaches whatever the table leaves out.
"""

import math

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.conditionals import SHARES
from lilyhop.engine.density.native import LOG, X, Y, evaluate
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Move, Shape, Step
from lilyhop.engine.density.samplers.sampler import Chosen, Plan, Sampler, mistake
from lilyhop.engine.density.samplers.work import ACCEPTED, HASTINGS, MOVED, Work, emit, note_proposal, settle
from lilyhop.engine.run.normals import exponential
from lilyhop.engine.run.streams import next_uniform

# The options. Each line of the table holds its quantiles and then its place; its last line holds SHARES.
_FROM_OLD_POINT, _FIRST_LINE = 0, 1
_KNOTS = len(SHARES)
_CAUCHY_SHARE = 0.001


@inlined
def _knot(table: Floats, line: int, across: float, knot: int) -> float:
    return float(table[line, knot] + across * (table[line + 1, knot] - table[line, knot]))


@inlined
def _cell_of(table: Floats, line: int, across: float, value: float) -> int:
    cell, span = 0, _KNOTS // 2
    while span:
        cell += span * (_knot(table, line, across, cell + span) <= value)
        span //= 2
    return cell


@inlined
def _cell_density(table: Floats, line: int, across: float, cell: int) -> float:
    width = _knot(table, line, across, cell + 1) - _knot(table, line, across, cell)
    return float(
        (table[-1, cell + 1] - table[-1, cell]) / (table[-1, _KNOTS - 1] - table[-1, 0]) / max(width, 1e-300)
    )


@inlined
def _table_density(table: Floats, line: int, across: float, value: float) -> float:
    if not _knot(table, line, across, 0) <= value <= _knot(table, line, across, _KNOTS - 1):
        return 0.0
    return _cell_density(table, line, across, _cell_of(table, line, across, value))


@inlined
def _propose(work: Work, lane: int, axis: int) -> None:
    table, old, given = work.table, work.state[axis, lane], work.state[1 - axis, lane]
    line = int(work.options[_FIRST_LINE + axis])
    count = int(work.options[_FIRST_LINE + axis + 1]) - 1 - line
    while count > 1:
        line += count // 2 * (table[line + count // 2, _KNOTS] <= given)
        count -= count // 2
    across = (given - table[line, _KNOTS]) / (table[line + 1, _KNOTS] - table[line, _KNOTS])
    cauchy_share = 0.0 if work.options[_FROM_OLD_POINT] else _CAUCHY_SHARE if 0 <= across <= 1 else 0.5
    across = min(max(across, 0.0), 1.0)
    scale = _knot(table, line, across, _KNOTS * 5 // 8) - _knot(table, line, across, _KNOTS * 3 // 8) + 1e-300
    uniform = next_uniform(work.streams, lane)
    if next_uniform(work.streams, lane) < cauchy_share:
        new = old + scale * math.tan(math.pi * (uniform - 0.5))
        forward = _table_density(table, line, across, new)
    else:
        share = table[-1, 0] + uniform * (table[-1, _KNOTS - 1] - table[-1, 0])
        cell = _cell_of(table, len(table) - 2, 1.0, share)
        low, high = _knot(table, line, across, cell), _knot(table, line, across, cell + 1)
        new = low + (high - low) * (share - table[-1, cell]) / (table[-1, cell + 1] - table[-1, cell])
        forward = _cell_density(table, line, across, cell)
    cauchy = cauchy_share / (1 - cauchy_share) / (math.pi * scale * (1 + ((new - old) / scale) ** 2))
    work.trial[axis, lane], work.trial[1 - axis, lane] = new, given
    work.trial[HASTINGS, lane] = math.log(
        (_table_density(table, line, across, old) + cauchy) / (forward + cauchy)
    )


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    state, old = work.state, work.scratch
    from_old_point = work.options[_FROM_OLD_POINT] != 0
    for step in range(steps):
        for lane in range(work.chains):
            old[X, lane], old[LOG, lane], old[ACCEPTED, lane] = state[X, lane], state[LOG, lane], 0.0
        for axis in range(work.dimensions):
            for lane in range(work.chains):
                _propose(work, lane, axis)
            evaluate(work.formula, work.trial, 0, work.chains, LOG)
            for lane in range(work.chains):
                threshold = exponential(next_uniform(work.streams, lane))
                if from_old_point:
                    # Untested, since a rejection would bring back some of the correlation that this loses.
                    work.trial[HASTINGS, lane], threshold = 0.0, math.inf
                if lane == 0 and step == steps - 1:
                    note_proposal(work, axis, threshold)
                settle(work.state, work.trial, lane, threshold, LOG)
                old[ACCEPTED, lane] += work.trial[MOVED, lane] / work.dimensions
                work.trial[MOVED, lane] = old[ACCEPTED, lane]
                if from_old_point:
                    # The new x is set aside while y is drawn, and then put back.
                    state[X, lane], old[X, lane] = old[X, lane], state[X, lane]
                    state[LOG, lane] = old[LOG, lane]
        if from_old_point:
            evaluate(work.formula, state, 0, work.chains, LOG)
        emit(work, step)
    return steps * work.chains * work.dimensions, 0


def _plan(reference: Reference, chosen: Chosen) -> Plan:
    tables = [np.column_stack([each.quantiles, each.places]) for each in reference.conditionals]
    options = [chosen.get("old_point", 0), 0, *np.cumsum([len(table) for table in tables])]
    # SHARES goes in twice, so that it can be searched as a pair of lines is.
    table = np.vstack([*tables, *[np.append(SHARES, 0)] * 2])
    return Plan(np.zeros(3), options=options, noise_rounds=0, table=table, scratch=(4, -1), evaluations=2)


def _conditional_shape(step: Step, move: Move, axis: int) -> Shape:
    """The conditional density, drawn standing on the line along which it was cut."""
    view = step.reference.view
    ends = [*view[axis], move.start[axis], move.end[axis]]
    close = step.reference.conditionals[axis].at(np.full(len(SHARES), move.start[1 - axis]), SHARES)
    points = np.tile(move.start, (200 + len(SHARES), 1))
    points[:, axis] = np.sort(
        np.append(np.linspace(min(ends), max(ends), 200), np.clip(close, min(ends), max(ends)))
    )
    logs = step.reference.target.log_density(points[:, X], points[:, Y])
    base = points[[-1, 0]].copy()
    if logs.max() > -math.inf:
        points[:, 1 - axis] += np.exp(logs - logs.max()) * (view[1 - axis][1] - view[1 - axis][0]) / 8
    return step.shape("area", "proposal", points, base)


def _explain(step: Step) -> Explanation:
    names = step.reference.names
    shapes: list[Shape] = []
    sentences = []
    for axis, (name, move) in enumerate(zip(names, step.moves, strict=False)):
        if step.is_flat:
            sentences.append(
                f"With one variable, Gibbs draws from the target itself: {name} = {move.proposal[X]:.3g}."
            )
        else:
            shapes.append(_conditional_shape(step, move, axis))
            which = "" if axis == X else "the old " if step.mistakes else "the new "
            sentences.append(
                f"Holding {which}{names[1 - axis]} at {move.start[1 - axis]:.3g}, drew {name} = "
                f"{move.proposal[axis]:.3g} from the density along that line."
            )
        if not move.is_accepted:
            sentences.append(f"The test that corrects the tabulated curve rejected it, so {name} stays.")
    return Explanation(" ".join(sentences), (*shapes, *map(step.arrow, step.moves[: len(names)])))


GIBBS = Sampler(
    "gibbs",
    "Gibbs",
    "Draws each variable in turn from its conditional distribution, given the other.",
    (
        mistake(
            "old_point", "Update both variables from the old point", lambda target: target.dimensions == 2
        ),
    ),
    _plan,
    _advance,
    _explain,
)
