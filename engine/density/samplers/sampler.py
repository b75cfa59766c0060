"""What every sampler declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.explanation import Explanation, Step
from lilyhop.engine.density.samplers.work import Work
from lilyhop.engine.density.target import Target

Advance = Callable[[Work, int, int, bool], tuple[int, int]]
Chosen = Mapping[str, float]  # the settings that the user has set


@dataclass(frozen=True)
class Setting:
    """`low` and `high` are hard limits. For a slider, see `registry.slider_range`."""

    name: str
    label: str
    # A length is in the units of the variables. A mistake is a switch, 0 or 1, that makes the sampler wrong.
    kind: Literal["length", "number", "count", "mistake"]
    low: float = 1e-100
    high: float = 1e100
    default: float | None = None  # None: it is fitted to the target, or tuned in burn-in
    applies: Callable[[Target], bool] = lambda _target: True


@dataclass(frozen=True, eq=False)
class Plan:
    """How one run of a sampler begins."""

    tuning: Floats  # the rows of a lane's tuning, or (row, member) if a chain has several members
    tunes: bool = False
    options: Sequence[float] = ()
    noise_rounds: int = 1  # rounds of noise that each step uses
    table: Floats = field(default_factory=lambda: np.empty((0, 0)))
    scratch: tuple[int, int] = (0, 0)  # its shape, in which -1 stands for the number of lanes
    needs_distinct_starts: bool = False
    evaluations: float = 1  # of the density, for each lane in a step, roughly
    fitted: Chosen = field(default_factory=dict)  # settings that were left alone, as fitted to the target

    def in_use(self, factor: Floats) -> dict[str, float]:
        """What stands in for settings that were left alone. The step is that of a circle of equal area."""
        xx, _, yy = map(float, factor)
        return {**self.fitted, "step": (xx * yy) ** 0.5 if yy else xx} if self.tunes else dict(self.fitted)


@dataclass(frozen=True)
class Sampler:
    name: str
    title: str
    summary: str
    settings: tuple[Setting, ...]
    plan: Callable[[Reference, Chosen], Plan]
    advance: Advance
    explain: Callable[[Step], Explanation]
    needs_gradient: bool = False

    def settings_for(self, target: Target) -> tuple[Setting, ...]:
        """Those that change what this sampler does on this target."""
        return tuple(setting for setting in self.settings if setting.applies(target))


def step_setting(label: str) -> Setting:
    return Setting("step", label, "length")


def mistake(name: str, label: str, applies: Callable[[Target], bool] = lambda _target: True) -> Setting:
    return Setting(name, label, "mistake", 0, 1, 0, applies)


def omit_hastings(applies: Callable[[Target], bool] = lambda _target: True) -> Setting:
    return mistake("omit_hastings", "Leave out the Hastings term", applies)


DROP_REJECTED = mistake("drop_rejected", "Drop rejected steps")


def starting_factor(reference: Reference, chosen: Chosen, fitted: Floats) -> Floats:
    """A step that the user has set is round, and in the units of the variables."""
    if "step" not in chosen:
        return fitted
    return np.array([chosen["step"], 0.0, chosen["step"] * (reference.target.dimensions - 1)])
