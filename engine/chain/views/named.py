"""A chain's states as every view labels and colours them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.states import state_ids, state_names
from lilyhop.engine.tables import Cell, Table, TableColumn


@dataclass(frozen=True, eq=False)
class Named:
    names: tuple[str, ...]
    ids: Sequence[int]  # which are also the numbers of their colours

    @classmethod
    def of(cls, model: ChainModel) -> "Named":
        return cls(state_names(model), state_ids(model))

    def cell(self, state: int) -> Cell:
        return Cell(self.names[state], colour=self.ids[state], tip=self.names[state])

    def table(self, *columns: TableColumn, corner: str = "") -> Table:
        return Table(len(self.names), self.cell, columns, corner)


def value_cell(values: Values, *index: int, shaded: bool = False) -> Cell:
    value = float(values.floats[index or 0])
    text = values.text(*index)
    shade = min(value, 1.0) if shaded else None
    return Cell(text, "" if value else "muted", shade, tip=f"{text} ({value!r})", value=value)


def value_column(
    title: str, values: Values, tip: str = "", applies: Callable[[int], bool] = lambda _: True
) -> TableColumn:
    return TableColumn(
        title, lambda row: value_cell(values, row) if applies(row) else Cell("·", "muted"), tip=tip
    )


def largest(shares: Floats, most: int) -> Ints:
    """Every state in order if there are few, and else those with the largest shares, largest first."""
    if len(shares) <= most:
        return np.arange(len(shares))
    # Rounding keeps equal shares in the states' own order.
    rounded = shares.astype(np.float32)
    bar = np.partition(rounded, -most)[-most]
    above = np.flatnonzero(rounded > bar)
    chosen = np.append(above, np.flatnonzero(rounded == bar)[: most - len(above)])
    return chosen[np.argsort(-rounded[chosen], kind="stable")]
