"""The interface that walks and samplers share, so that pacing and export are written once.

A run is a pure function of the model, the settings and the number of steps taken: how those steps were
split between calls changes no draw and no statistic.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from lilyhop.engine.run.settings import RunSettings


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run at one moment. Its arrays are never written again, so any thread may read it."""

    chains: int
    burn_in: int
    taken: int  # steps of each chain, burn-in included

    @property
    def counted(self) -> int:
        return max(0, self.taken - self.burn_in)


@dataclass(frozen=True, eq=False)
class Column:
    """One exported quantity, shaped (step, chain). With `labels`, the values index them."""

    name: str
    values: NDArray[Any]
    labels: tuple[str, ...] | None = None


AnySnapshot = TypeVar("AnySnapshot", bound=Snapshot, covariant=True)


class Simulation(ABC, Generic[AnySnapshot]):
    #: The most steps that one call of `draw` takes.
    block_steps: int

    def __init__(self, settings: RunSettings) -> None:
        self.chains = settings.chains
        self.burn_in = settings.burn_in
        self.taken = 0

    def advance(self, steps: int) -> None:
        """Take `steps` more steps in every chain."""
        end = self.taken + steps
        while self.taken < end:
            stop = min(end, self.burn_in) if self.taken < self.burn_in else end
            self._take(stop - self.taken)

    @abstractmethod
    def _take(self, most: int) -> None:
        """Take from 1 to `most` steps and add them to `taken`. They never straddle the end of burn-in."""

    @abstractmethod
    def draw(self, steps: int) -> list[Column]:
        """Advance by at most `block_steps`, past burn-in, and return those steps."""

    @abstractmethod
    def snapshot(self) -> AnySnapshot:
        """Called once a frame, so it takes well under a millisecond at everyday sizes."""
