"""The first walker's last hop, in words."""

from collections.abc import Mapping, Sequence

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.numbers import probability_text

_MOST_LISTED = 4

Offer = tuple[float, float]  # the chances that a move is proposed, and that it is then accepted


def explain_hop(
    snapshot: WalkSnapshot, names: Sequence[str], offers: Mapping[int, Offer] | None = None
) -> str:
    """`offers` are the proposals out of the state that it left, if the chain is a Metropolis-Hastings one."""
    who = "Walker 1" if snapshot.chains > 1 else "The walker"
    now = int(snapshot.recent[-1, 0])
    if not snapshot.taken:
        return f"{who} starts at {names[now]}. Press Play, or Step for one hop."
    before, matrix = int(snapshot.recent[-2, 0]), snapshot.chain.matrix
    row = slice(matrix.indptr[before], matrix.indptr[before + 1])
    targets, shares = matrix.indices[row].tolist(), matrix.data[row]
    outcome = f"It {'stays at' if now == before else 'hops to'} {names[now]}."
    if offers:
        outcome = f"{_why(before, now, offers, names)} {outcome}"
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


def _why(before: int, now: int, offers: Mapping[int, Offer], names: Sequence[str]) -> str:
    """The walk draws from the resulting matrix, whose entries the drawing shows only as products."""
    if now != before:
        proposed, accepted = map(probability_text, offers[now])
        return f"The move to {names[now]} is proposed with chance {proposed} and accepted with {accepted}."
    rejected = sum(proposed * (1 - accepted) for proposed, accepted in offers.values())
    parts = [f"{probability_text(offers[before][0])} for its loop"] if before in offers else []
    parts += [f"{probability_text(rejected)} for proposals that are rejected"] if rejected else []
    return f"The chance of staying is {' plus '.join(parts)}."


def _digits_that_tell_apart(values: Floats) -> int:
    """So that the number drawn is never shown on the very end of an interval."""
    return next((digits for digits in range(2, 6) if len(np.unique(values.round(digits))) == len(values)), 6)
