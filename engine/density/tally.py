"""Running statistics of the draws, in memory that does not grow with the run.

Each sum takes one chain's draws in order, so it does not depend on how the steps were split into calls.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.compiled import inlined
from lilyhop.engine.density.native import X, Y
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.work import ACCEPTED

# The rows of `sums` after X and Y, all about the origin. A row for each estimate follows.
SQUARE_X, SQUARE_Y, PRODUCT, ACCEPTANCES, FIRST_ESTIMATE = range(2, 7)
# The row of `draws` at which the estimates begin.
FIRST_ESTIMATE_DRAWN = ACCEPTED + 1
# Fine bins give quantiles. A run of them makes a cell of the joint histogram.
FINE_BINS, FINE_PER_CELL = 4096, 32
CELLS = FINE_BINS // FINE_PER_CELL
# With this many chains, their means give a standard error by themselves.
MANY_CHAINS = 32

_ORIGIN, _LOW, _BINS_PER_UNIT = range(3)
_BY_CHAIN = ("sums", "batches", "trace", "kept", "recent", "latest")


class Tally(NamedTuple):
    frame: Floats  # (origin, low edge or bins per unit; axis)
    sums: Floats  # (quantity, chain), since the last whole batch
    batches: Floats  # (batch, quantity, chain)
    fine_counts: Ints  # (axis, bin), with a cell's worth of bins for the outside at each end
    joint_counts: Ints  # (x cell, y cell), with a cell for the outside at each end
    # Tapes of points, each shaped (slot, axis, chain), for the first few chains.
    trace: Floats  # the whole run from step 0, thinned
    kept: Floats  # the counted steps, thinned
    recent: Floats  # a ring of the last steps of many chains
    latest: Floats  # a longer ring for fewer chains

    @property
    def origin(self) -> Floats:
        origin: Floats = self.frame[_ORIGIN]
        return origin


def new_tally(reference: Reference, chains: int, estimates: int) -> Tally:
    frame = np.zeros((3, 2))
    for axis, (low, high) in enumerate(reference.view[: reference.target.dimensions]):
        frame[:, axis] = reference.sweeps[axis].axis.centre, low, FINE_BINS / (high - low)
    quantities = FIRST_ESTIMATE + estimates
    kept, shown = min(chains, MANY_CHAINS), min(chains, 2000)
    return Tally(
        frame=frame,
        sums=np.zeros((quantities, chains)),
        batches=np.zeros((2 * min(256, 1024 // chains) if chains < MANY_CHAINS else 0, quantities, chains)),
        fine_counts=np.zeros((2, FINE_BINS + 2 * FINE_PER_CELL), dtype=np.int64),
        joint_counts=np.zeros((CELLS + 2, CELLS + 2), dtype=np.int64),
        trace=np.zeros((1024, 2, min(chains, 8))),
        kept=np.zeros((2 * (4096 // kept), 2, kept)),
        recent=np.zeros((2000 // shown, 2, shown)),
        latest=np.zeros((2048, 2, min(chains, 4))),
    )


def part_of(tally: Tally, chains: slice) -> Tally:
    """For some chains of a run that has not begun."""
    return tally._replace(**{name: getattr(tally, name)[..., chains] for name in _BY_CHAIN})


def joined(parts: Sequence[Tally]) -> Tally:
    if len(parts) == 1:
        return parts[0]
    return parts[0]._replace(
        fine_counts=np.sum([part.fine_counts for part in parts], axis=0),
        joint_counts=np.sum([part.joint_counts for part in parts], axis=0),
        **{name: np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in _BY_CHAIN},
    )


def stride_for(count: int, slots: int) -> int:
    """The least power of two at which every so-many of `count` items fit in the slots."""
    stride = 1
    while count > stride * slots:
        stride *= 2
    return stride


_stride_for = inlined(stride_for)


@inlined
def _copy_points(draws: Floats, step: int, tape: Floats, slot: int) -> None:
    for chain in range(tape.shape[2]):
        tape[slot, X, chain], tape[slot, Y, chain] = draws[X, step, chain], draws[Y, step, chain]


@inlined
def record_thinned(tape: Floats, draws: Floats, before: int, steps: int) -> None:
    """Keep every so-many points. When the tape is full, every other one goes."""
    stride = _stride_for(before, len(tape))
    index = (before + stride - 1) // stride * stride
    while index < before + steps:
        if index == stride * len(tape):
            for slot in range(len(tape) // 2):
                for axis in (X, Y):
                    for chain in range(tape.shape[2]):
                        tape[slot, axis, chain] = tape[2 * slot, axis, chain]
            stride *= 2
        _copy_points(draws, index - before, tape, index // stride)
        index += stride


@inlined
def record_ring(ring: Floats, draws: Floats, before: int, steps: int, end: int) -> None:
    """Points that will have been overwritten by step `end` are skipped."""
    for step in range(max(0, end - len(ring) - before), steps):
        _copy_points(draws, step, ring, (before + step) % len(ring))


@inlined
def steps_left_in_batch(tally: Tally, counted: int) -> int:
    if len(tally.batches) == 0:
        return 1 << 62
    size = _stride_for(counted + 1, len(tally.batches))
    return size - counted % size


@inlined
def _fine_bin(value: float, low: float, bins_per_unit: float) -> np.uint32:
    place = (value - low) * bins_per_unit + FINE_PER_CELL
    place = place if place > 0 else 0.0
    return np.uint32(np.int32(place if place < FINE_BINS + FINE_PER_CELL else FINE_BINS + FINE_PER_CELL))


@inlined
def count_draws(tally: Tally, draws: Floats, counted: int, steps: int) -> None:
    """The steps must not run past the end of a batch."""
    sums, frame, fine, joint = tally.sums, tally.frame, tally.fine_counts, tally.joint_counts
    origin_x, low_x, per_x = frame[_ORIGIN, X], frame[_LOW, X], frame[_BINS_PER_UNIT, X]
    origin_y, low_y, per_y = frame[_ORIGIN, Y], frame[_LOW, Y], frame[_BINS_PER_UNIT, Y]
    for chain in range(sums.shape[1]):
        sum_x, sum_y, accepted = sums[X, chain], sums[Y, chain], sums[ACCEPTANCES, chain]
        square_x, square_y, product = sums[SQUARE_X, chain], sums[SQUARE_Y, chain], sums[PRODUCT, chain]
        for step in range(steps):
            x, y = draws[X, step, chain] - origin_x, draws[Y, step, chain] - origin_y
            sum_x, sum_y, accepted = sum_x + x, sum_y + y, accepted + draws[ACCEPTED, step, chain]
            square_x, square_y, product = square_x + x * x, square_y + y * y, product + x * y
            across, up = (
                _fine_bin(draws[X, step, chain], low_x, per_x),
                _fine_bin(draws[Y, step, chain], low_y, per_y),
            )
            fine[X, across] += 1
            fine[Y, up] += 1
            joint[across // np.uint32(FINE_PER_CELL), up // np.uint32(FINE_PER_CELL)] += 1
        sums[X, chain], sums[Y, chain], sums[ACCEPTANCES, chain] = sum_x, sum_y, accepted
        sums[SQUARE_X, chain], sums[SQUARE_Y, chain], sums[PRODUCT, chain] = square_x, square_y, product
        for estimate in range(len(sums) - FIRST_ESTIMATE):
            total = sums[FIRST_ESTIMATE + estimate, chain]
            for step in range(steps):
                total += draws[FIRST_ESTIMATE_DRAWN + estimate, step, chain]
            sums[FIRST_ESTIMATE + estimate, chain] = total
    if steps == steps_left_in_batch(tally, counted):
        _close_batch(tally, counted + steps)


@inlined
def _close_batch(tally: Tally, counted: int) -> None:
    batches, sums = tally.batches, tally.sums
    filled = counted // _stride_for(counted, len(batches))
    for quantity in range(sums.shape[0]):
        for chain in range(sums.shape[1]):
            batches[filled - 1, quantity, chain], sums[quantity, chain] = sums[quantity, chain], 0.0
            for pair in range(filled // 2 if filled == len(batches) else 0):
                batches[pair, quantity, chain] = (
                    batches[2 * pair, quantity, chain] + batches[2 * pair + 1, quantity, chain]
                )
