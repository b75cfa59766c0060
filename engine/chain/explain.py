"""The first walker's last hop, in words."""

from collections.abc import Sequence

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.numbers import probability_text

_MOST_LISTED = 4


def explain_hop(snapshot: WalkSnapshot, names: Sequence[str]) -> str:
    who = "Walker 1" if snapshot.chains > 1 else "The walker"
    now = int(snapshot.recent[-1, 0])
    if not snapshot.taken:
        return f"{who} starts at {names[now]}. Press Play, or Step for one hop."
    before, matrix = int(snapshot.recent[-2, 0]), snapshot.chain.matrix
    row = slice(matrix.indptr[before], matrix.indptr[before + 1])
    targets, shares = matrix.indices[row].tolist(), matrix.data[row]
    outcome = f"It {'stays at' if now == before else 'hops to'} {names[now]}."
    if len(targets) == 1:
        return f"{who}, at {names[before]}, has no choice. {outcome}"
    chosen = targets.index(now)
    if not snapshot.by_intervals:
        return (
            f"{who}, at {names[before]}, drew {snapshot.drawn:.4f}, and an alias table turned that into "
            f"one of {len(targets):,} arrows, of probability {probability_text(shares[chosen])}. {outcome}"
        )
    ends = np.append(0, np.cumsum(shares))
    digits = _digits_that_tell_apart(np.append(ends, snapshot.drawn))
    listed = range(len(targets)) if len(targets) <= _MOST_LISTED else [chosen]
    ends = ends.round(digits)
    intervals = ", ".join(f"{ends[at]:g} to {ends[at + 1]:g} leads to {names[targets[at]]}" for at in listed)
    return f"{who}, at {names[before]}, drew {snapshot.drawn:.{digits}f}: {intervals}. {outcome}"


def _digits_that_tell_apart(values: Floats) -> int:
    """So that the number drawn is never shown on the very end of an interval."""
    return next((digits for digits in range(2, 6) if len(np.unique(values.round(digits))) == len(values)), 6)
