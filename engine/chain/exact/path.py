"""The probability of a typed path: the product of its arrows' probabilities."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.values import SMALLEST, Values, term_text
from lilyhop.engine.errors import InputError

MOST_CHARACTERS = 20_000
_SEPARATOR = re.compile(r"[\s,;>→⟶⇒–—=-]*")
_MOST_BITS = 60_000
_MOST_SHOWN_FACTORS = 12


@dataclass(frozen=True, eq=False)
class PathProbability:
    states: tuple[int, ...]
    factors: Values  # one for each step
    given_first: Values  # for a walker that is at the path's first state
    from_start: Values  # the same, times the chance of starting there
    log10: float  # of given_first; it stays in range on a long path


def parse_path(text: str, names: Sequence[str]) -> tuple[int, ...]:
    """Read names between commas, spaces or arrows. Of several readings, the one with fewest states wins."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"A path can have up to {MOST_CHARACTERS:,} characters.")
    find, lengths = _finder(names), sorted({len(name) for name in names} - {0}, reverse=True)
    joinable = lengths == [1]  # such as HHT
    text = text.strip()
    # By position where a name may begin: the number of names before it, the last one, and where that began.
    readings = {0: (0, -1, 0)}
    for begin in range(len(text)):
        if begin not in readings:
            continue
        for end in (begin + length for length in lengths if begin + length <= len(text)):
            if (state := find(text[begin:end])) is None:
                continue
            reading = (readings[begin][0] + 1, state, begin)
            # A name can itself begin with a separator, as -1 does, so any part of the gap may end it.
            nearest = end if joinable or end == len(text) else end + 1
            for following in range(nearest, _gap_end(text, end) + 1):
                if following not in readings or reading[0] < readings[following][0]:
                    readings[following] = reading
    if len(text) not in readings:
        rest = text[max(readings) :]
        word = re.split(r"\s*(?:[,;→]|-?>)", rest)[0] or rest
        raise InputError(f'There is no state "{word[:40]}", at character {max(readings) + 1} of the path.')
    if not text:
        raise InputError("Type a path: the names of states, with commas or arrows between them.")
    states, position = [], len(text)
    while position:
        _, state, position = readings[position]
        states.append(state)
    return tuple(reversed(states))


def path_probability(chain: Chain, states: Sequence[int]) -> PathProbability:
    steps, start = list(pairwise(states)), chain.start.get(states[0], Fraction(0))
    if chain.exact is not None:
        factors = Values.of(chain.exact[source].get(target, Fraction(0)) for source, target in steps)
    else:
        factors = Values(np.array([chain.matrix[source, target] for source, target in steps], np.float64))
    possible = bool(factors.floats.all())
    log10 = math.fsum(np.log10(factors.floats)) if possible else -math.inf
    if (
        factors.exact is not None
        and sum(part.denominator.bit_length() for part in factors.exact) <= _MOST_BITS
    ):
        product = math.prod(factors.exact, start=Fraction(1))
        both = Values.of([product, product * start])
    else:
        products = math.prod(factors.floats.tolist()) * np.array([1.0, float(start)])
        both = Values(products).positive_at(np.array([possible, possible and start > 0]))
    return PathProbability(tuple(states), factors, both.take([0]), both.take([1]), log10)


def path_sentence(path: PathProbability, names: Sequence[str]) -> str:
    factors = path.factors
    if not factors.floats.all():
        step = int(factors.floats.argmin())
        source, target = path.states[step : step + 2]
        return f"Impossible: the chain never moves from {names[source]} to {names[target]}."
    result = path.given_first.text()
    if path.given_first.floats[0] < SMALLEST:
        result = f"about 10^{path.log10:.2f}"
    if 1 < len(factors.floats) <= _MOST_SHOWN_FACTORS:
        result = f"{' × '.join(term_text(factors, step) for step in range(len(factors.floats)))} = {result}"
    return f"From {names[path.states[0]]}, this path has probability {result}."


def _finder(names: Sequence[str]) -> Callable[[str], int | None]:
    """Looks a name up as it is spelt, or else in any case if only one state fits."""
    spelt = {name: state for state, name in enumerate(names)}
    folded: dict[str, int | None] = {}
    for name, state in spelt.items():
        folded[name.lower()] = None if name.lower() in folded else state
    return lambda word: spelt.get(word, folded.get(word.lower()))


def _gap_end(text: str, position: int) -> int:
    gap = _SEPARATOR.match(text, position)
    return gap.end() if gap else position
