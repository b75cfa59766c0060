"""Independent walkers on a chain, and the count of where they have been."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lilyhop.engine.arrays import Floats, Ints, Words
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.hop_table import RANDOM_BITS, hop_table, next_state
from lilyhop.engine.compiled import kernel
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.run.settings import RunSettings
from lilyhop.engine.run.simulation import Column, Simulation, Snapshot
from lilyhop.engine.run.streams import new_streams, next_word

States = NDArray[np.uint32]

_SHOWN_WALKERS = 12
_SHOWN_STEPS = 40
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
    def __init__(self, chain: Chain, settings: RunSettings) -> None:
        super().__init__(settings)
        self._chain = chain
        self._table = hop_table(chain)
        self._streams = new_streams(settings.seed, self.chains)
        self._visits = np.zeros(chain.size, dtype=np.int64)
        self._uncounted = np.zeros_like(self._visits)
        # Step t lies in line t mod the ring's length, which is a power of two.
        lines = 1 << max(_SHOWN_STEPS, _RING_ENTRIES // self.chains).bit_length()
        self._ring = np.full((lines, self.chains), chain.size, dtype=np.uint32)
        self.block_steps = max(1, min(lines, _RING_ENTRIES // self.chains))
        self._history_steps = _spread_steps(max(16, min(700, _HISTORY_ENTRIES // chain.size)))
        self._history = np.empty((len(self._history_steps), chain.size), dtype=np.float32)
        self._recorded = 0
        # Step 0 is a hop out of the table's last row, which holds the start distribution.
        self._hop(0, 1, self._uncounted)

    def _hop(self, first: int, steps: int, visits: Ints) -> None:
        table = self._table
        self._bits = _hop(table.rows, table.cells, self._streams, self._ring, visits, first, steps)

    def _take(self, most: int) -> None:
        counting = self.taken >= self.burn_in
        marks = self._history_steps[self._recorded :]
        mark = self.burn_in + int(marks[0]) if len(marks) else math.inf
        steps = int(min(most, mark - self.taken))
        self._hop(self.taken + 1, steps, self._visits if counting else self._uncounted)
        self.taken += steps
        if self.taken == mark:
            self._history[self._recorded] = self._visits / (float(marks[0]) * self.chains)
            self._recorded += 1

    def _last_lines(self, steps: int) -> Ints:
        return np.arange(self.taken + 1 - steps, self.taken + 1) % len(self._ring)

    def draw(self, steps: int) -> list[Column]:
        self.advance(steps)
        return [Column("state", self._ring[self._last_lines(steps)], self._chain.names)]

    def snapshot(self) -> WalkSnapshot:
        lines = self._last_lines(min(_SHOWN_STEPS, self.taken) + 1)
        recent = self._ring[lines, :_SHOWN_WALKERS]
        return WalkSnapshot(
            chains=self.chains,
            burn_in=self.burn_in,
            taken=self.taken,
            chain=self._chain,
            visits=self._visits.copy(),
            walkers=np.bincount(self._ring[lines[-1]], minlength=self._chain.size) / self.chains,
            recent=recent,
            drawn=int(self._bits) / 2**RANDOM_BITS,
            by_intervals=self.taken > 0 and bool(self._table.by_intervals[recent[-2, 0]]),
            history_steps=self._history_steps[: self._recorded],
            history=self._history[: self._recorded],
        )


def _spread_steps(count: int) -> Ints:
    return np.unique(np.geomspace(1, MAX_STEPS, count).round().astype(np.int64))


@kernel
def _hop(
    rows: NDArray[np.uint32], cells: Words, streams: Words, ring: States, visits: Ints, first: int, steps: int
) -> np.uint64:
    """Returns the random bits of the first walker's last hop."""
    mask, walkers = len(ring) - 1, ring.shape[1]
    bits = np.uint64(0)
    for step in range(first, first + steps):
        before, after = np.uint64((step - 1) & mask), np.uint64(step & mask)
        # Walkers are interleaved, so that the processor overlaps their waits for memory.
        for later in range(walkers):
            walker = np.uint64(walkers - 1 - later)
            bits = next_word(streams, walker) >> np.uint64(64 - RANDOM_BITS)  # type: ignore[arg-type]
            state = next_state(rows, cells, ring[before, walker], bits)
            ring[after, walker] = state
            visits[state] += 1
    return bits
