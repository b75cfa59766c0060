"""Several samplers side by side on one target, step for step."""

from dataclasses import dataclass

from msgspec.structs import replace

from lilyhop.engine.density.model import Density
from lilyhop.engine.density.sampling import Sampling
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.settings import RunSettings, SamplerChoice
from lilyhop.engine.run.simulation import Column, Simulation, Snapshot

MAX_COMPARED = 4


@dataclass(frozen=True, eq=False)
class ComparisonSnapshot(Snapshot):
    runs: tuple[DensitySnapshot, ...]  # in the order of the settings' samplers


class Comparison(Simulation[ComparisonSnapshot]):
    """Each sampler draws exactly what it would draw alone."""

    def __init__(self, model: Density, settings: RunSettings, cores: int = 1) -> None:
        super().__init__(settings)
        choices = settings.samplers or (SamplerChoice(),)
        if len(choices) > MAX_COMPARED:
            raise InputError(f"At most {MAX_COMPARED} samplers can run side by side, not {len(choices)}.")
        self._runs = [Sampling(model, replace(settings, samplers=(choice,)), cores) for choice in choices]
        names = [choice.name for choice in choices]
        self._labels = [
            name if names.count(name) == 1 else f"{name}{place}" for place, name in enumerate(names, 1)
        ]
        self.block_steps = self._runs[0].block_steps

    def _take(self, most: int) -> None:
        for run in self._runs:
            run.advance(most)
        self.taken += most

    def draw(self, steps: int) -> list[Column]:
        """With several samplers, each column's name begins with its sampler's."""
        columns = [
            Column(f"{label}_{column.name}" if self._runs[1:] else column.name, column.values)
            for label, run in zip(self._labels, self._runs, strict=True)
            for column in run.draw(steps)
        ]
        self.taken = self._runs[0].taken
        return columns

    def snapshot(self) -> ComparisonSnapshot:
        return ComparisonSnapshot(
            self.chains, self.burn_in, self.taken, tuple(run.snapshot() for run in self._runs)
        )
