"""A chain's states as every view labels and colours them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.chain.exact.values import Values, fraction_text
from lilyhop.engine.chain.model import ChainModel, StateTexts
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

    def only(self, states: Ints) -> "Named":
        return Named(
            tuple(self.names[state] for state in states), [self.ids[state] for state in states.tolist()]
        )


def value_cell(values: Values, *index: int, shaded: bool = False) -> Cell:
    value = float(values.floats[index or 0])
    text = values.text(*index)
    whole = fraction_text(exact) if (exact := values.fraction(*index)) is not None else ""
    tip = f"{whole} = {value!r}" if 0 < len(whole) < 400 else repr(value)
    return Cell(text, "" if value else "muted", min(value, 1.0) if shaded else None, tip=tip, value=value)


# Cells come from partials of plain functions, so that a table can be sent back from another process.
def value_column(title: str, values: Values, tip: str = "", applies: Bools | None = None) -> TableColumn:
    return TableColumn(title, partial(_cell_where, values, applies), tip=tip)


def grid_columns(titles: Iterable[str], values: Values, *, shaded: bool = True) -> list[TableColumn]:
    return [
        TableColumn(title, partial(_grid_cell, values, at, shaded), tip=title)
        for at, title in enumerate(titles)
    ]


def typed_column(title: str, key: str, named: Named, texts: StateTexts, blank: str) -> TableColumn:
    """Numbers that the user gives to states. `blank` is what none stands for."""
    return TableColumn(title, partial(_typed_cell, named.ids, dict(texts), blank), tip="Type here", key=key)


def _cell_where(values: Values, applies: Bools | None, row: int) -> Cell:
    return value_cell(values, row) if applies is None or applies[row] else Cell("·", "muted")


def _grid_cell(values: Values, column: int, shaded: bool, row: int) -> Cell:
    return value_cell(values, row, column, shaded=shaded)


def _typed_cell(ids: Sequence[int], texts: dict[int, str], blank: str, row: int) -> Cell:
    text = texts.get(ids[row], "")
    return Cell(text or blank, "" if text else "muted", shade=0.15, typed=text)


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
