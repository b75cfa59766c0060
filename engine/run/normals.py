"""Normal and exponential variates in bulk.

The Box-Muller transform has no branches and takes a fixed number of words from each stream. So it runs on
vector instructions, and the numbers do not depend on how many are asked for at once.
"""

import math
from typing import Any

from numba import types
from numba.extending import intrinsic

from lilyhop.engine.arrays import Floats, Words
from lilyhop.engine.compiled import inlined
from lilyhop.engine.formula import vector_math
from lilyhop.engine.run.fours import in_fours, uniforms
from lilyhop.engine.run.streams import next_word

# The first axis of an array of noise.
FIRST_NORMAL, SECOND_NORMAL, EXPONENTIAL = range(3)


def _vectorisable(emit: Any) -> Any:
    def define(_context: Any, _x: Any) -> Any:
        return types.float64(types.float64), lambda _context, builder, _signature, inputs: emit(
            builder, *inputs
        )

    return intrinsic(define)


def _series(first_power: int) -> Any:
    """From the square of a small angle: its cosine if `first_power` is 0, or else its sine over itself."""
    coefficients = [(-1) ** term / math.factorial(2 * term + first_power) for term in range(8)]
    return _vectorisable(lambda builder, square: vector_math.polynomial(builder, square, coefficients))


_log = _vectorisable(vector_math.log_of_normal)
_cosine = _series(0)
_sine_ratio = _series(1)


@inlined
def normal_pair(first: float, second: float) -> tuple[float, float]:
    """From two uniforms on [0, 1)."""
    quarter = (second - 0.5) * (math.pi / 2)
    cosine, sine = _cosine(quarter * quarter), quarter * _sine_ratio(quarter * quarter)
    cosine, sine = cosine * cosine - sine * sine, 2 * cosine * sine
    radius = math.sqrt(2 * exponential(first))
    return radius * (cosine * cosine - sine * sine), radius * 2 * cosine * sine


@inlined
def exponential(uniform: float) -> float:
    return -float(_log(1 - uniform))


@inlined
def fill_noise(streams: Words, noise: Floats, rounds: int) -> None:
    """Fill the first rounds of `noise`, which is shaped (3, round, stream), in fours."""
    sources, out = in_fours(streams), in_fours(noise)
    for stream in range(0, noise.shape[2], 4):
        for turn in range(rounds):
            for kind in range(3):
                out[kind, turn, stream] = uniforms(next_word(sources, stream))
    flat = noise.reshape((3, noise.shape[1] * noise.shape[2]))
    first, second, third = flat[0], flat[1], flat[2]
    for place in range(rounds * noise.shape[2]):
        first[place], second[place] = normal_pair(first[place], second[place])
    for place in range(rounds * noise.shape[2]):
        third[place] = exponential(third[place])
