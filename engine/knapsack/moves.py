"""The three ways to move, and the temperature at each step."""

import math
from dataclasses import dataclass

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack.problem import Problem
from lilyhop.engine.run.settings import RunSettings, SamplerChoice

LOWEST_TEMPERATURE, HIGHEST_TEMPERATURE = 1e-120, 1e120
# A cycle of annealing cools in this many equal stages.
STAGES = 32
_LIGHTENING_STAGES = 16


@dataclass(frozen=True)
class Way:
    title: str
    about: str
    settings: tuple[str, ...] = ()


WAYS = {
    "annealing": Way(
        "Annealing",
        "Cools from hot to cold, in cycles that double in length. It also swaps one item for another.",
        ("hot", "cold"),
    ),
    "metropolis": Way(
        "Metropolis", "Visits each choice in proportion to exp(value / temperature).", ("temperature",)
    ),
    "walk": Way("Plain walk", "Pays no heed to value: every choice that fits is visited equally often."),
}


@dataclass(frozen=True)
class Schedule:
    """Temperatures are in the values' own terms. That of the plain walk is infinite."""

    way: str
    hot: float
    cold: float
    first_stage: int = 1  # steps

    @property
    def anneals(self) -> bool:
        return self.way == "annealing"

    def cycle(self, taken: int) -> int:
        """That of the next step, from 0."""
        return (taken // (STAGES * self.first_stage) + 1).bit_length() - 1

    def at(self, taken: int) -> tuple[float, float]:
        """The temperature of the next step, and for how many steps it holds."""
        if not self.anneals:
            return self.hot, math.inf
        stage, left = self._stage(taken)
        return self.hot * (self.cold / self.hot) ** (stage / (STAGES - 1)), left

    def lightening(self, taken: int) -> float:
        """The share of swaps that propose a lighter item for a heavier one.

        Most do, while it is hot. Otherwise the sack settles with a few items too few, because there are so
        many more ways to fill it with heavy ones.
        """
        return 7 / 8 if self._stage(taken)[0] < _LIGHTENING_STAGES else 1 / 2

    def _stage(self, taken: int) -> tuple[int, int]:
        length = self.first_stage << self.cycle(taken)
        stage, into = divmod(taken - STAGES * (length - self.first_stage), length)
        return stage, length - into


def chosen_way(settings: RunSettings) -> SamplerChoice:
    return settings.samplers[0] if settings.samplers else SamplerChoice("annealing")


def check_way(choice: SamplerChoice) -> None:
    if choice.name not in WAYS:
        raise InputError(f'A knapsack has no sampler "{choice.name}". Its samplers are {", ".join(WAYS)}.')
    known = WAYS[choice.name].settings
    for name, value in choice.settings:
        if name not in known:
            has = f"Its settings are: {', '.join(known)}." if known else "It has none."
            owner = next((f" That is for {way}." for way in WAYS if name in WAYS[way].settings), "")
            raise InputError(f'The sampler {choice.name} has no setting "{name}".{owner} {has}')
        if not LOWEST_TEMPERATURE <= value <= HIGHEST_TEMPERATURE:
            raise InputError(f"The setting {name} is {value:g}. It must lie between 1e-120 and 1e120.")


def fitted_temperatures(problem: Problem) -> dict[str, float]:
    """From the values alone: hot enough to give up a typical item, cold enough to tell close ones apart."""
    values = problem.values[problem.values > 0].astype(float)
    if not len(values):
        values = np.ones(1)
    typical = float(values.mean())
    gaps = np.diff(np.unique(values))
    close = min(float(np.median(gaps)) if len(gaps) else typical, float(np.median(values)) / 20)
    fitted = {"temperature": typical / 2, "hot": typical / 3, "cold": close / 4}
    return {name: float(f"{units * problem.value_unit:.2g}") for name, units in fitted.items()}


def schedule_for(problem: Problem, choice: SamplerChoice) -> Schedule:
    check_way(choice)
    given = dict(choice.settings)
    temperatures = fitted_temperatures(problem) | given
    if choice.name != "annealing":
        fixed = temperatures["temperature"] if choice.name == "metropolis" else math.inf
        return Schedule(choice.name, fixed, fixed)
    hot, cold = temperatures["hot"], temperatures["cold"]
    if cold > hot and len(given) == 2:
        raise InputError(f"Annealing cools, so cold ({cold:g}) must not be above hot ({hot:g}).")
    # A fitted end gives way to one that was set.
    hot, cold = (hot, min(hot, cold)) if "hot" in given else (max(hot, cold), cold)
    return Schedule(choice.name, hot, cold, max(1, problem.size // 8))
