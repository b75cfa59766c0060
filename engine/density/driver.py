"""The loop around a sampler's kernel: noise, steps and statistics, in blocks small enough to stay in cache.

The sampler comes in as an address, so this compiles once for all of them, and one call from Python covers any
number of steps without the GIL. numba's own function arguments would give up the GIL again on every call, to
look that address up.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numba
from numba.extending import intrinsic

from lilyhop.engine.arrays import Floats, Ints, Words
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.native import LOG, X, Y, evaluate
from lilyhop.engine.density.samplers.sampler import Advance
from lilyhop.engine.density.samplers.work import ACCEPTED, MOVED, OWN_TUNING, Work
from lilyhop.engine.density.tally import (
    FIRST_ESTIMATE_DRAWN,
    Tally,
    count_draws,
    record_ring,
    record_thinned,
    steps_left_in_batch,
)
from lilyhop.engine.run.normals import fill_noise

_AVERAGE_EVERY = 8
_MAX_RETRIES = 200


def _signature_of_advance(work: Any) -> Any:
    whole = numba.types.int64
    return numba.types.UniTuple(whole, 2)(work, whole, whole, numba.types.boolean)


def _call_kernel(_context: Any, address: Any, work: Any, _taken: Any, _steps: Any, _tunes: Any) -> Any:
    called = _signature_of_advance(work)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        convention, form = context.call_conv, (called.return_type, called.args)
        function = builder.inttoptr(arguments[0], convention.get_function_type(*form).as_pointer())
        status, result = convention.call_function(builder, function, *form, arguments[1:])
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return called.return_type(address, *called.args), generate


_advance_at = intrinsic(_call_kernel)


class Rig(NamedTuple):
    """What the loop needs besides the sampler's own work."""

    burn_in: int
    block_steps: int
    tunes: bool
    noise_rounds: int
    noise_streams: Words
    estimates: Ints  # a formula's handle in each row
    mean_factor: Floats  # (row, lane), over the second half of burn-in
    # Empty unless rejected steps are dropped: each lane's state, and then whether it has moved.
    held: Floats
    held_record: Floats
    held_path: Floats


@inlined
def _copy(source: Floats, destination: Floats) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            destination[row, column] = source[row, column]


@inlined
def _hold_accepted(work: Work, rig: Rig, is_last_try: bool) -> bool:
    """Set aside the chains that have just made their first move, and tell whether all have."""
    held, state = rig.held, work.state
    are_all_held = True
    for chain in range(work.chains):
        if held[-1, chain] == 0 and (work.trial[MOVED, chain] > 0 or is_last_try):
            held[-1, chain] = 1 + work.trial[MOVED, chain]
            for lane in range(chain, work.lanes, work.chains):
                for row in range(len(state)):
                    held[row, lane] = state[row, lane]
            if chain == 0:
                _copy(work.record, rig.held_record)
                _copy(work.path, rig.held_path)
        are_all_held &= held[-1, chain] > 0
    return are_all_held


@inlined
def _release_held(work: Work, rig: Rig) -> None:
    _copy(rig.held[:-1], work.state)
    _copy(rig.held_record, work.record)
    _copy(rig.held_path, work.path)
    for chain in range(work.chains):
        for row in (X, Y, LOG):
            work.draws[row, 0, chain] = work.state[row, chain]
        work.draws[ACCEPTED, 0, chain], rig.held[-1, chain] = rig.held[-1, chain] - 1, 0.0


@inlined
def _average_tuning(work: Work, rig: Rig, taken: int) -> None:
    """Freeze the mean of the later factors, which is steadier than the last one."""
    samples = taken // _AVERAGE_EVERY - rig.burn_in // 2 // _AVERAGE_EVERY
    for row in range(OWN_TUNING):
        for lane in range(work.lanes):
            if samples > 0 and taken % _AVERAGE_EVERY == 0:
                rig.mean_factor[row, lane] += (work.tuning[row, lane] - rig.mean_factor[row, lane]) / samples
            if samples > 0 and taken == rig.burn_in:
                work.tuning[row, lane] = rig.mean_factor[row, lane]


@lean_kernel
def _drive(
    advance: int, work: Work, rig: Rig, tally: Tally, taken: int, end: int, export: Floats
) -> tuple[int, int]:
    draws, first = work.draws, taken
    flat_draws = draws.reshape((len(draws), draws.shape[1] * draws.shape[2]))
    evaluations = divergences = 0
    while taken < end:
        counted = taken - rig.burn_in
        tunes = rig.tunes and counted < 0
        drops = len(rig.held) > 0 and counted >= 0
        steps = 1 if drops else min(end - taken, rig.block_steps)
        if counted >= 0:
            steps = min(steps, steps_left_in_batch(tally, counted))
        elif tunes:
            steps = min(steps, _AVERAGE_EVERY - taken % _AVERAGE_EVERY)
        for attempt in range(_MAX_RETRIES):
            fill_noise(rig.noise_streams, work.noise, steps * rig.noise_rounds)
            costs = _advance_at(advance, work, taken, steps, tunes)
            evaluations, divergences = evaluations + costs[0], divergences + costs[1]
            if not drops or _hold_accepted(work, rig, attempt == _MAX_RETRIES - 1):
                break
        if drops:
            _release_held(work, rig)
        if tunes:
            _average_tuning(work, rig, taken + steps)
        record_thinned(tally.trace, draws, taken + 1, steps)
        for ring in (tally.recent, tally.latest):
            record_ring(ring, draws, taken, steps, end)
        if counted >= 0:
            for estimate in range(len(rig.estimates)):
                handle = rig.estimates[estimate, 0], rig.estimates[estimate, 1]
                evaluate(handle, flat_draws, 0, steps * work.chains, FIRST_ESTIMATE_DRAWN + estimate)
            count_draws(tally, draws, counted, steps)
            record_thinned(tally.kept, draws, counted, steps)
        for row in range(len(export)):
            _copy(draws[row, :steps], export[row, taken - first :])
        taken += steps
    return evaluations, divergences


def driver_for(
    advance: Advance, work: Work, rig: Rig, tally: Tally
) -> Callable[[int, int, Floats], tuple[int, int]]:
    """Compile, or load from the cache. The result takes the steps from one count to another.

    It copies the first rows of their draws into an array shaped (row, step, chain), and returns the number of
    density evaluations and of divergences.
    """
    kernels: tuple[Any, Any] = (advance, _drive)
    signature = _signature_of_advance(numba.typeof(work))
    kernels[0].compile(signature)
    compiled = kernels[0].overloads[signature.args]
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    entry = kernels[1].compile(tuple(map(numba.typeof, (address, work, rig, tally, 0, 0, work.draws))))
    return partial(entry, address, work, rig, tally)
