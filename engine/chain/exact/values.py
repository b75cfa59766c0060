"""Answers as numbers: floats always, fractions where they are known, and text for both.

A float is 0 only for an impossible event and infinite only for "never". A value too small or too
large for a float is held as TINY or HUGE, and is shown as out of range.
"""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.numbers import exact_text, probability_text

TINY = 5e-324
HUGE = sys.float_info.max
# Below this a float has lost digits.
SMALLEST = sys.float_info.min
_LONGEST_SHOWN_TERM = 10**9


@dataclass(frozen=True, eq=False)
class Values:
    """An array of answers. `exact` runs through it row by row, and is meaningless where it is infinite."""

    floats: Floats
    exact: tuple[Fraction, ...] | None = None

    @classmethod
    def of(cls, fractions: Iterable[Fraction]) -> "Values":
        exact = tuple(fractions)
        return cls(np.array([to_float(value) for value in exact]), exact)

    def fraction(self, *index: int) -> Fraction | None:
        position = int(np.ravel_multi_index(index or (0,), self.floats.shape))
        if self.exact is None or not math.isfinite(self.floats.flat[position]):
            return None
        return self.exact[position]

    def text(self, *index: int) -> str:
        """One entry, such as "5/12 = 0.4167". A single value needs no index."""
        return value_text(float(self.floats[index or 0]), self.fraction(*index))

    def take(self, positions: Ints | list[int]) -> "Values":
        """Some entries, counted row by row."""
        exact = None if self.exact is None else tuple(self.exact[position] for position in positions)
        return Values(self.floats.ravel()[positions], exact)

    def row(self, number: int) -> "Values":
        width = self.floats.shape[1]
        return self.take(np.arange(number * width, (number + 1) * width))

    def infinite_at(self, never: Bools) -> "Values":
        return Values(np.where(never, np.inf, self.floats), self.exact)

    def positive_at(self, possible: Bools) -> "Values":
        """The same, with what underflowed marked as out of range and not as impossible."""
        return Values(np.where(possible, np.maximum(self.floats, TINY), self.floats), self.exact)


def to_float(value: Fraction) -> float:
    try:
        size = max(float(abs(value)), TINY) if value else 0.0
    except OverflowError:
        size = HUGE
    return -size if value < 0 else size


def out_of_range(values: Floats) -> Bools:
    size = np.abs(values)
    return np.asarray(((size > 0) & (size < SMALLEST)) | (size == HUGE))


def fraction_text(value: Fraction) -> str:
    """Lowest terms at any length, where `str` refuses more than 4,300 digits."""
    from flint import fmpz

    numerator = str(fmpz(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{fmpz(value.denominator)}"


def is_short(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) < _LONGEST_SHOWN_TERM


def value_text(value: float, exact: Fraction | None = None, digits: int = 4) -> str:
    """A value for a table cell, after its fraction if that is short enough to read."""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if out_of_range(np.array(value)):
        return f"out of range ({'over 1e308' if abs(value) > 1 else 'under 1e-308'})"
    if exact is not None and is_short(exact) and exact.denominator == 1:
        return f"{exact.numerator:,}"
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        decimal = f"{value:,.0f}"
    else:
        # Rounding alone puts a float this near to 1.
        inexact_one = exact is None and abs(value - 1) < 1e-14
        decimal = probability_text(1 if inexact_one else value, digits).replace("e+", "e")
    return f"{exact} = {decimal}" if exact is not None and is_short(exact) else decimal


def term_text(values: Values, *index: int) -> str:
    """One entry as a term of a sum: a short decimal or a fraction if either is exact, or else rounded."""
    exact = values.fraction(*index)
    if exact is None or not is_short(exact):
        return value_text(float(values.floats[index]), exact)
    return exact_text(exact)


def listed(states: Ints | Sequence[int], names: Sequence[str], most: int = 4) -> str:
    """States in a sentence: "A, B and C", or "A, B, C and 17 more"."""
    shown = [names[state] for state in states[: most if len(states) <= most else most - 1]]
    if len(states) > most:
        shown.append(f"{len(states) - len(shown):,} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
