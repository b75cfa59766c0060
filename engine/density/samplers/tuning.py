"""Tuning in burn-in, by stochastic approximation. Each lane tunes itself."""

import math

from lilyhop.engine.compiled import inlined
from lilyhop.engine.density.samplers.work import OWN_TUNING, XX, YX, YY, Work, chance
from lilyhop.engine.run.normals import FIRST_NORMAL, SECOND_NORMAL

# The row of `tuning` that limits `rescale`.
LARGEST_XX = OWN_TUNING


@inlined
def gain(taken: int) -> float:
    """Large enough at first to mend a scale that is wrong a million times over."""
    return float(4 / (taken + 10) ** (2 / 3))


@inlined
def best_walk_rate(dimensions: int) -> float:
    """The acceptance rate at which a random walk on a normal target mixes fastest."""
    return 0.44 if dimensions == 1 else 0.35


@inlined
def rescale(work: Work, lane: int, log_factor: float) -> None:
    factor = min(math.exp(log_factor), work.tuning[LARGEST_XX, lane] / work.tuning[XX, lane])
    for row in range(3):
        work.tuning[row, lane] *= factor


@inlined
def tune_size(work: Work, taken: int, rate: float) -> None:
    """Grow each lane's step if its proposal was likelier to be accepted than `rate`, or else shrink it."""
    speed = gain(taken)
    for lane in range(work.lanes):
        rescale(work, lane, speed * (chance(work, lane) - rate))


@inlined
def tune_shape(work: Work, taken: int, turn: int) -> None:
    """The same for a random walk, but only along the direction just tried, as in Vihola's method."""
    tuning, speed, rate = work.tuning, gain(taken), best_walk_rate(work.dimensions)
    for lane in range(work.lanes):
        first = work.noise[FIRST_NORMAL, turn, lane]
        second = work.noise[SECOND_NORMAL, turn, lane] if work.dimensions == 2 else 0.0
        growth = math.expm1(2 * speed * (chance(work, lane) - rate))
        weight = growth / (first * first + second * second + 1e-300)
        # Multiply by the Cholesky factor of I + weight * z z'.
        along = math.sqrt(1 + weight * first * first)
        tuning[XX, lane] *= along
        tuning[YX, lane] = tuning[YX, lane] * along + tuning[YY, lane] * weight * first * second / along
        tuning[YY, lane] *= math.sqrt(1 + growth) / along
