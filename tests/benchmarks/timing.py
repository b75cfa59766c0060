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


def million_steps_a_second(prepare, chains):
    """`prepare(steps)` gives the work to time. The best length of run counts, of those up to about 0.3 s."""
    steps, seconds, rates = 50_000 // chains, 0, []
    while seconds < 0.1:
        steps *= 4
        seconds = best_seconds(prepare(steps))
        rates.append(steps * chains / seconds / 1e6)
    return max(rates)
