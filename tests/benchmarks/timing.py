"""How both sides of a comparison are timed."""

import time

TRIES = 3


def best_seconds(work):
    """After one call that is not timed, in which anything can compile."""
    work()
    seconds = []
    for _ in range(TRIES):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def million_steps_a_second(prepare, chains, most=4 * 10**8):
    """`prepare(steps)` gives the work to time. Runs grow until one takes a third of a second."""
    steps = 100_000 // chains
    while (seconds := best_seconds(prepare(steps))) < 0.33 and 4 * steps * chains <= most:
        steps *= 4
    return steps * chains / seconds / 1e6
