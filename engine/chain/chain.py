"""A valid chain: what every answer and every walk starts from."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from lilyhop.engine.arrays import Floats

ExactRow = dict[int, Fraction]
Matrix: TypeAlias = "csr_array[np.float64, tuple[int, int]]"


@dataclass(frozen=True, eq=False)
class Chain:
    names: tuple[str, ...]
    matrix: Matrix  # positive entries only, in column order
    exact: tuple[ExactRow, ...] | None = None  # the same rows, where they are rational and few
    start: ExactRow = field(default_factory=lambda: {0: Fraction(1)})

    @classmethod
    def from_rows(cls, names: tuple[str, ...], rows: list[ExactRow]) -> "Chain":
        """From rows that each sum to 1. A positive entry stays positive, however small."""
        exact = tuple({to: row[to] for to in sorted(row) if row[to]} for row in rows)
        values = [max(float(share), 5e-324) for row in exact for share in row.values()]
        columns = np.array([to for row in exact for to in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, exact)], dtype=np.int32)
        return cls(names, csr_array((np.array(values), columns, starts), shape=(len(rows),) * 2), exact)

    @property
    def size(self) -> int:
        return len(self.names)

    @cached_property
    def start_shares(self) -> Floats:
        shares = np.zeros(self.size)
        shares[list(self.start)] = [float(share) for share in self.start.values()]
        return shares
