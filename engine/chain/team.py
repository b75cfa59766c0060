"""The walkers that one core moves, and the loop that moves them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Ints, Words
from lilyhop.engine.chain.hop_table import RANDOM_BITS, HopTable, next_state
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.run.cores import unshared
from lilyhop.engine.run.streams import next_word

States = NDArray[np.uint32]

_FEW_WALKERS = 2


class Team(NamedTuple):
    streams: Words
    ring: States  # (line, walker): step t lies in line t mod the length, which is a power of two
    bits: Words  # the random bits of each walker's last hop
    visits: Ints


def new_team(table: HopTable, streams: Words, lines: int) -> Team:
    """At step 0."""
    walkers, states = streams.shape[1], len(table.rows) - 1
    team = Team(
        unshared(streams),
        unshared(np.zeros((lines, walkers), np.uint32)),
        unshared(np.zeros(walkers, np.uint64)),
        unshared(np.zeros(states, np.int64)),
    )
    # The start is a hop out of the table's last row, whose width may be its own.
    team.ring[-1] = states
    hop(table._replace(width=np.uint64(0)), team, 0, 1, False)
    return team


@inlined
def _draw(team: Team, walker: int) -> None:
    team.bits[walker] = next_word(team.streams, walker) >> np.uint64(64 - RANDOM_BITS)


@lean_kernel
def hop(table: HopTable, team: Team, first: int, steps: int, counts: bool) -> None:
    mask, walkers = len(team.ring) - 1, len(team.bits)
    for step in range(first, first + steps):
        before, after = team.ring[np.uint64((step - 1) & mask)], team.ring[np.uint64(step & mask)]
        if walkers <= _FEW_WALKERS:
            for walker in range(walkers):
                _draw(team, walker)
                state = after[walker] = next_state(table, before[walker], team.bits[walker])
                team.visits[state] += counts
            continue
        # In loops of their own, the draws use vector instructions and the hops' waits for memory overlap.
        for walker in range(walkers):
            _draw(team, walker)
        for walker in range(walkers):
            after[walker] = next_state(table, before[walker], team.bits[walker])
        for walker in range(walkers):
            team.visits[after[walker]] += counts
