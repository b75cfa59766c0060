"""Independent walkers on a chain, and the count of where they have been."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.hop_table import RANDOM_BITS, hop_table
from lilyhop.engine.chain.team import States, hop, new_team
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.run.cores import shares, side_by_side
from lilyhop.engine.run.settings import RunSettings
from lilyhop.engine.run.simulation import Column, Simulation, Snapshot
from lilyhop.engine.run.streams import new_streams

_SHOWN_WALKERS = 12
_SHOWN_STEPS = 40
_LEAST_TEAM = 16
_LEAST_SHARED_HOPS = 100_000
_RING_ENTRIES = 1 << 16
_HISTORY_ENTRIES = 8_000_000


@dataclass(frozen=True, eq=False)
class WalkSnapshot(Snapshot):
    chain: Chain  # its names are those of the moment when the run began
    visits: Ints  # counted steps of every walker, by state
    walkers: Floats  # the share of walkers now in each state
    recent: States  # (step, walker): the last steps of the first walkers, ending with now
    drawn: float  # the random number that chose the first walker's last hop
    by_intervals: bool  # whether that hop was read off cumulative intervals
    history_steps: Ints  # counted steps, ever further apart
    history: NDArray[np.float32]  # (those steps, state): the shares of visits then

    @property
    def total_visits(self) -> int:
        return self.counted * self.chains

    @property
    def frequencies(self) -> Floats:
        return self.visits / float(max(1, self.total_visits))


class Walk(Simulation[WalkSnapshot]):
    def __init__(self, chain: Chain, settings: RunSettings, cores: int = 1) -> None:
        super().__init__(settings)
        self._chain = chain
        self._table = hop_table(chain)
        lines = 1 << max(_SHOWN_STEPS, _RING_ENTRIES // self.chains).bit_length()
        self.block_steps = max(1, min(lines, _RING_ENTRIES // self.chains))
        streams = new_streams(settings.seed, self.chains)
        teams = shares(self.chains, min(cores, self.chains // _LEAST_TEAM))
        self._teams = [new_team(self._table, streams[:, walkers], lines) for walkers in teams]
        self._history_steps = _spread_steps(max(16, min(700, _HISTORY_ENTRIES // chain.size)))
        self._history = np.empty((len(self._history_steps), chain.size), dtype=np.float32)
        self._recorded = 0

    def _take(self, most: int) -> None:
        marks = self._history_steps[self._recorded :]
        mark = self.burn_in + int(marks[0]) if len(marks) else math.inf
        steps = int(min(most, mark - self.taken))
        counts = self.taken >= self.burn_in
        hops = [partial(hop, self._table, team, self.taken + 1, steps, counts) for team in self._teams]
        side_by_side(hops, worthwhile=steps * self.chains >= _LEAST_SHARED_HOPS)
        self.taken += steps
        if self.taken == mark:
            self._history[self._recorded] = self._visits() / (float(marks[0]) * self.chains)
            self._recorded += 1

    def _visits(self) -> Ints:
        return np.asarray(np.sum([team.visits for team in self._teams], axis=0))

    def _last(self, steps: int, teams: int | None = None, walkers: int | None = None) -> States:
        lines = np.arange(self.taken + 1 - steps, self.taken + 1) % len(self._teams[0].ring)
        return np.hstack([team.ring[lines, :walkers] for team in self._teams[:teams]])

    def draw(self, steps: int) -> list[Column]:
        self.advance(steps)
        return [Column("state", self._last(steps), self._chain.names)]

    def snapshot(self) -> WalkSnapshot:
        recent = self._last(min(_SHOWN_STEPS, self.taken) + 1, teams=1, walkers=_SHOWN_WALKERS)
        return WalkSnapshot(
            chains=self.chains,
            burn_in=self.burn_in,
            taken=self.taken,
            chain=self._chain,
            visits=self._visits(),
            walkers=np.bincount(self._last(1)[0], minlength=self._chain.size) / self.chains,
            recent=recent,
            drawn=int(self._teams[0].bits[0]) / 2**RANDOM_BITS,
            by_intervals=self.taken > 0 and bool(self._table.by_intervals[recent[-2, 0]]),
            history_steps=self._history_steps[: self._recorded],
            history=self._history[: self._recorded],
        )


def _spread_steps(count: int) -> Ints:
    return np.unique(np.geomspace(1, MAX_STEPS, count).round().astype(np.int64))
