"""Arrays of non-negative numbers m · 2^e, whose exponents cannot overflow."""

from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.chain.exact.values import HUGE, TINY

_BELOW_ALL = -(2**60)


@dataclass(frozen=True, eq=False)
class Wide:
    mantissa: Floats
    exponent: Ints

    @classmethod
    def of(cls, values: Floats, exponent: Ints | int = 0) -> "Wide":
        mantissa, shift = np.frexp(values)
        return cls(mantissa, shift.astype(np.int64) + exponent)

    def __getitem__(self, index: Ints) -> "Wide":
        return Wide(self.mantissa[index], self.exponent[index])

    def __mul__(self, other: "Wide") -> "Wide":
        return Wide.of(self.mantissa * other.mantissa, self.exponent + other.exponent)

    def __truediv__(self, other: "Wide") -> "Wide":
        return Wide.of(self.mantissa / other.mantissa, self.exponent - other.exponent)

    def floats(self) -> Floats:
        with np.errstate(over="ignore"):
            values = np.ldexp(self.mantissa, np.clip(self.exponent, -2000, 2000).astype(np.int32))
        return np.where(self.mantissa > 0, np.clip(values, TINY, HUGE), 0.0)

    def shares(self, group_of: Ints) -> Floats:
        """Each value over the total of its group, or 0 where that total is 0."""
        top = np.full(group_of.max() + 1, _BELOW_ALL)
        np.maximum.at(top, group_of, np.where(self.mantissa > 0, self.exponent, _BELOW_ALL))
        scaled = Wide(self.mantissa, self.exponent - top[group_of])
        totals = np.bincount(group_of, scaled.floats())
        return (scaled / Wide.of(np.where(totals > 0, totals, 1.0)[group_of])).floats()
