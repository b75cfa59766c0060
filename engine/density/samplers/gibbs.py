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
from lilyhop.engine.run.fours import where
from lilyhop.engine.run.normals import EXPONENTIAL
from lilyhop.engine.run.streams import next_uniform

# The options: a switch, the first line of each axis and the end of the last, then each line's place.
_FROM_OLD_POINT, _FIRST_LINE, _FIRST_PLACE = 0, 1, 4
_KNOTS = len(SHARES)
_CAUCHY_SHARE = 0.001
# The cell in which each even slice of the shares begins, so that a draw seldom has to search.
_FIRST_CELLS = np.searchsorted(SHARES[1:], np.linspace(SHARES[0], SHARES[-1], 4096, False)).astype(np.uint8)
# Rows of scratch, after the old point's: where each lane is in the table.
_LINE, _ACROSS, _CAUCHY, _OLD_CELL, _SCRATCH_ROWS = range(ACCEPTED + 1, ACCEPTED + 6)


@inlined
def _knot(work: Work, lane: int, knot: float) -> float:
    """Unsigned indices need no test for counting from the end."""
    line, column = np.uint32(work.scratch[_LINE, lane]), np.uint32(knot)
    first, second = work.table[line, column], work.table[line + np.uint32(1), column]
    return float(first + work.scratch[_ACROSS, lane] * (second - first))


@inlined
def _cell_of(work: Work, lane: int, value: float) -> int:
    cell, span = 0, _KNOTS // 2
    while span:
        cell += span * (_knot(work, lane, cell + span) <= value)
        span //= 2
    return cell


@inlined
def _find_lines(work: Work, axis: int, places: Floats) -> None:
    """The lanes take each halving together, so that their waits for memory overlap."""
    lines, given, first = work.scratch[_LINE], work.state[1 - axis], work.options[_FIRST_LINE + axis]
    for lane in range(work.chains):
        lines[lane] = first
    gaps = int(work.options[_FIRST_LINE + axis + 1] - first) - 1
    while gaps > 1:
        for lane in range(work.chains):
            middle = lines[lane] + gaps // 2
            lines[lane] = where(places[np.uint32(middle)] <= given[lane], middle, lines[lane])
        gaps -= gaps // 2


@inlined
def _density(work: Work, lane: int, cell: float, value: float) -> float:
    low, high = _knot(work, lane, cell), _knot(work, lane, cell + 1)
    share = (SHARES[np.uint32(cell + 1)] - SHARES[np.uint32(cell)]) / (SHARES[-1] - SHARES[0])
    return share / max(high - low, 1e-300) if low <= value <= high else 0.0


@inlined
def _look_up(work: Work, axis: int) -> None:
    own, given, places = work.scratch, work.state[1 - axis], work.options[_FIRST_PLACE:]
    _find_lines(work, axis, places)
    for lane in range(work.chains):
        line = np.uint32(own[_LINE, lane])
        across = (given[lane] - places[line]) / (places[line + 1] - places[line])
        own[_CAUCHY, lane] = (
            0.0 if work.options[_FROM_OLD_POINT] else _CAUCHY_SHARE if 0 <= across <= 1 else 0.5
        )
        own[_ACROSS, lane] = min(max(across, 0.0), 1.0)
    for lane in range(work.chains):
        own[_OLD_CELL, lane] = _cell_of(work, lane, work.state[axis, lane])


@inlined
def _draw_from_table(work: Work, lane: int) -> tuple[int, float]:
    """A cell, and a value in it."""
    uniform = next_uniform(work.streams, lane)
    share = SHARES[0] + uniform * (SHARES[-1] - SHARES[0])
    cell = _FIRST_CELLS[int(uniform * len(_FIRST_CELLS))]
    while SHARES[cell + 1] < share and cell < _KNOTS - 2:
        cell += 1
    low, high = _knot(work, lane, cell), _knot(work, lane, cell + 1)
    along = max(share - SHARES[cell], 0.0) / (SHARES[cell + 1] - SHARES[cell])
    return cell, min(high, low + (high - low) * along)


@inlined
def _propose(work: Work, lane: int, axis: int) -> None:
    own, trial, old = work.scratch, work.trial, work.state[axis, lane]
    cauchy_share = own[_CAUCHY, lane]
    scale = _knot(work, lane, _KNOTS * 5 // 8) - _knot(work, lane, _KNOTS * 3 // 8) + 1e-300
    if next_uniform(work.streams, lane) < cauchy_share:
        new = old + scale * math.tan(math.pi * (next_uniform(work.streams, lane) - 0.5))
        cell = _cell_of(work, lane, new)
    else:
        cell, new = _draw_from_table(work, lane)
    cauchy = cauchy_share / (1 - cauchy_share) / (math.pi * scale * (1 + ((new - old) / scale) ** 2))
    back = _density(work, lane, own[_OLD_CELL, lane], old) + cauchy
    trial[HASTINGS, lane] = math.log(back / (_density(work, lane, cell, new) + cauchy))
    trial[axis, lane], trial[1 - axis, lane] = new, work.state[1 - axis, lane]


@lean_kernel
def _advance(work: Work, taken: int, steps: int, tunes: bool) -> tuple[int, int]:
    state, old = work.state, work.scratch
    from_old_point = work.options[_FROM_OLD_POINT] != 0
    for step in range(steps):
        for lane in range(work.chains):
            old[X, lane], old[LOG, lane], old[ACCEPTED, lane] = state[X, lane], state[LOG, lane], 0.0
        for axis in range(work.dimensions):
            _look_up(work, axis)
            for lane in range(work.chains):
                _propose(work, lane, axis)
            evaluate(work.formula, work.trial, 0, work.chains, LOG)
            for lane in range(work.chains):
                threshold = work.noise[EXPONENTIAL, step * work.dimensions + axis, lane]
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
    first, last = reference.conditionals[0], reference.conditionals[-1]
    table = np.vstack([first.quantiles, last.quantiles])
    options = [chosen.get("old_point", 0), 0, len(first.places), len(table), *first.places, *last.places]
    return Plan(
        np.zeros(3),
        options=options,
        noise_rounds=reference.target.dimensions,
        table=table,
        scratch=(_SCRATCH_ROWS, -1),
        evaluations=2,
    )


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


SAMPLER = Sampler(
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
