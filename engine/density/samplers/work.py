"""The arrays that a sampler's kernel works on, and the parts of a step that most kernels share.

A lane is one moving point. Most chains have one. An ensemble or a ladder has several members, and member m
of chain c is lane m * chains + c, so the first lanes are always the ones whose draws count.
"""

import math
from typing import NamedTuple

from lilyhop.engine.arrays import Floats, Words
from lilyhop.engine.compiled import inlined
from lilyhop.engine.density.native import LOG, SLOPE_X, SLOPE_Y, Handle, X, Y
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
    """A kernel is `advance(work, taken, steps, tunes)`. It returns its density evaluations and divergences."""

    formula: Handle
    dimensions: int
    chains: int
    options: Floats  # the sampler's own numbers
    table: Floats
    state: Floats  # (row, lane)
    trial: Floats  # (row, lane)
    tuning: Floats  # (row, lane)
    scratch: Floats
    streams: Words  # for numbers that are drawn as they are needed
    noise: Floats  # (kind, round, lane), drawn beforehand
    draws: Floats  # (row, step, chain), which the kernel fills
    record: Floats  # (part, entry): what the first chain did in the last step
    path: Floats  # (X or Y, point): the points that it passed on the way


@inlined
def propose_nearby(work: Work, turn: int) -> None:
    """A normal step from each lane's point, shaped by its factor."""
    state, trial, tuning, noise = work.state, work.trial, work.tuning, work.noise
    for lane in range(state.shape[1]):
        first, second = noise[FIRST_NORMAL, turn, lane], noise[SECOND_NORMAL, turn, lane]
        trial[X, lane] = state[X, lane] + tuning[XX, lane] * first
        trial[Y, lane] = state[Y, lane] + (tuning[YX, lane] * first + tuning[YY, lane] * second)


@inlined
def log_odds(work: Work, lane: int) -> float:
    """The log of the acceptance ratio. It is -inf or NaN for a proposal of zero density."""
    return float(work.trial[LOG, lane] - work.state[LOG, lane] + work.trial[HASTINGS, lane])


@inlined
def chance(log_ratio: float) -> float:
    return math.exp(min(log_ratio, 0.0)) if log_ratio > -700 else 0.0


@inlined
def settle(work: Work, lane: int, threshold: float, with_slopes: bool) -> None:
    """The Metropolis-Hastings test, with an exponential variate as minus the log of the uniform one."""
    state, trial = work.state, work.trial
    accepts = log_odds(work, lane) + threshold > 0
    trial[MOVED, lane] = accepts
    # Chosen without a branch, which would be mispredicted half the time.
    source = trial if accepts else state
    state[X, lane], state[Y, lane], state[LOG, lane] = source[X, lane], source[Y, lane], source[LOG, lane]
    if with_slopes:
        state[SLOPE_X, lane], state[SLOPE_Y, lane] = source[SLOPE_X, lane], source[SLOPE_Y, lane]


@inlined
def settle_all(work: Work, turn: int, with_slopes: bool) -> None:
    for lane in range(work.state.shape[1]):
        settle(work, lane, work.noise[EXPONENTIAL, turn, lane], with_slopes)


@inlined
def emit(work: Work, step: int) -> None:
    state, draws = work.state, work.draws
    for chain in range(work.chains):
        draws[X, step, chain], draws[Y, step, chain] = state[X, chain], state[Y, chain]
        draws[LOG, step, chain], draws[ACCEPTED, step, chain] = state[LOG, chain], work.trial[MOVED, chain]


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
