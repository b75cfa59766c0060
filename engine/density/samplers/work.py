"""The arrays that a sampler's kernel works on, and the parts of a step that most kernels share.

A lane is one moving point. Most chains have one. An ensemble or a ladder has several members, and member m
of chain c is lane m * chains + c, so the first lanes are always the ones whose draws count. Arrays have
spare lanes up to a multiple of four, which may be written and are never used.
"""

import math
from typing import NamedTuple

from lilyhop.engine.arrays import Floats, Words
from lilyhop.engine.compiled import inlined
from lilyhop.engine.density.native import LOG, Handle, X, Y
from lilyhop.engine.run.fours import in_fours, where
from lilyhop.engine.run.normals import EXPONENTIAL, FIRST_NORMAL, SECOND_NORMAL

# Rows of `trial` after the point's own: the log of the Hastings term, and whether it was accepted.
HASTINGS, MOVED, TRIAL_ROWS = 5, 6, 7
# The row of `draws` after X, Y and LOG.
ACCEPTED = 3
# The first rows of `tuning`: a lower-triangular factor that turns standard normals into a move.
XX, YX, YY, OWN_TUNING = range(4)
# A row of `record`: one proposal and its test. It is accepted if log ratio + Hastings + threshold > 0.
FROM_X, FROM_Y, TO_X, TO_Y, LOG_RATIO, LOG_HASTINGS, THRESHOLD, FACTOR = range(8)
OWN_RECORD, RECORD_SIZE = FACTOR + 3, FACTOR + 7
MAX_PATH = 2049


class Work(NamedTuple):
    """A kernel is `advance(work, taken, steps, tunes)`. It counts its evaluations and divergences."""

    formula: Handle
    dimensions: int
    chains: int
    lanes: int
    options: Floats  # the sampler's own numbers
    table: Floats
    state: Floats  # (row, lane)
    trial: Floats  # (row, lane)
    tuning: Floats  # (row, lane)
    scratch: Floats
    streams: Words  # for numbers that are drawn as they are needed
    noise: Floats  # (kind, round, lane), drawn beforehand
    draws: Floats  # (row, step, chain), which the kernel fills in order. It has a few spare steps.
    record: Floats  # (part, entry): what the first chain did in the last step
    path: Floats  # (X or Y, point): the points that it passed on the way


@inlined
def stride(start: Floats, end: Floats, tuning: Floats, lane: int, first: float, second: float) -> None:
    """Move from a point by the factor times two numbers."""
    end[X, lane] = start[X, lane] + tuning[XX, lane] * first
    end[Y, lane] = start[Y, lane] + (tuning[YX, lane] * first + tuning[YY, lane] * second)


@inlined
def propose_nearby(work: Work, turn: int) -> None:
    """A normal step from each lane's point."""
    state, trial, tuning, noise = lanes_in_fours(work)
    for lane in range(0, work.lanes, 4):
        stride(state, trial, tuning, lane, noise[FIRST_NORMAL, turn, lane], noise[SECOND_NORMAL, turn, lane])


@inlined
def lanes_in_fours(work: Work) -> tuple[Floats, Floats, Floats, Floats]:
    return in_fours(work.state), in_fours(work.trial), in_fours(work.tuning), in_fours(work.noise)


@inlined
def log_odds(state: Floats, trial: Floats, lane: int) -> float:
    """The log of the acceptance ratio. It is -inf or NaN for a proposal of zero density."""
    odds: float = trial[LOG, lane] - state[LOG, lane] + trial[HASTINGS, lane]
    return odds


@inlined
def chance(work: Work, lane: int) -> float:
    """That the lane's proposal is accepted."""
    odds = log_odds(work.state, work.trial, lane)
    return math.exp(min(odds, 0.0)) if odds > -700 else 0.0


@inlined
def settle(state: Floats, trial: Floats, lane: int, threshold: float, last_row: int) -> None:
    """The Metropolis-Hastings test, with an exponential variate as minus the log of the uniform one."""
    accepts = trial[MOVED, lane] = log_odds(state, trial, lane) + threshold > 0
    for row in range(last_row + 1):
        state[row, lane] = where(accepts, trial[row, lane], state[row, lane])


@inlined
def settle_all(work: Work, turn: int, last_row: int) -> None:
    state, trial, _, noise = lanes_in_fours(work)
    for lane in range(0, work.lanes, 4):
        settle(state, trial, lane, noise[EXPONENTIAL, turn, lane], last_row)


@inlined
def emit(work: Work, step: int) -> None:
    state, trial, draws = in_fours(work.state), in_fours(work.trial), in_fours(work.draws)
    # Spare lanes spill into the next step, which then overwrites them.
    for chain in range(0, work.chains, 4):
        draws[X, step, chain], draws[Y, step, chain] = state[X, chain], state[Y, chain]
        draws[LOG, step, chain], draws[ACCEPTED, step, chain] = state[LOG, chain], trial[MOVED, chain]


@inlined
def note_proposal(work: Work, part: int, threshold: float) -> None:
    """Record the first chain's proposal, before it is settled."""
    record = work.record
    record[part, FROM_X], record[part, FROM_Y] = work.state[X, 0], work.state[Y, 0]
    record[part, TO_X], record[part, TO_Y] = work.trial[X, 0], work.trial[Y, 0]
    record[part, LOG_RATIO] = work.trial[LOG, 0] - work.state[LOG, 0]
    record[part, LOG_HASTINGS], record[part, THRESHOLD] = work.trial[HASTINGS, 0], threshold
    for row in range(3):
        record[part, FACTOR + row] = work.tuning[row, 0]
