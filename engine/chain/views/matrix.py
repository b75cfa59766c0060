"""The transition matrix as a table, with each row's sum and its stationary share."""

from functools import partial

from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.large import stored_matrix
from lilyhop.engine.chain.model import ChainModel, DrawnChain, LargeChain
from lilyhop.engine.chain.rows import read_rows, share_text
from lilyhop.engine.chain.views.named import Named, largest, value_column
from lilyhop.engine.numbers import probability_text
from lilyhop.engine.tables import Cell, Table, TableColumn, Tone

_MOST_CLASS_COLUMNS = 3
_MOST_LISTED_ARROWS = 8


def matrix_table(model: ChainModel) -> Table:
    return _editable(model) if isinstance(model, DrawnChain) else _listed(model)


def totals_table(model: ChainModel, answers: Overview | None, *, hidden: bool = False) -> Table:
    columns = []
    if isinstance(model, DrawnChain):
        rows = list(read_rows(model).values())

        def total(state: int) -> Cell:
            row = rows[state]
            if row.unreadable:
                return Cell("?", "bad")
            return Cell("1", "muted") if row.sums_to_one else Cell(f"{row.total_text} ≠ 1", "bad")

        columns.append(TableColumn("sum", total))
    if answers is None:
        columns.append(TableColumn("stationary", lambda _: Cell("?" if hidden else "…", "muted")))
    return Named.of(model).table(*columns, *(_stationary_columns(answers) if answers else ()))


def _stationary_columns(answers: Overview) -> list[TableColumn]:
    structure, shares = answers.structure, answers.stationary_values
    closed = structure.closed_classes.tolist()
    if len(closed) == 1:
        return [value_column("stationary", shares, "The distribution that one more step leaves unchanged")]
    if len(closed) > _MOST_CLASS_COLUMNS:
        tip = "Each closed class has a stationary distribution of its own"
        return [value_column("stationary, by class", shares, tip, structure.recurrent)]
    tip = "The stationary distribution of one closed class"
    return [
        value_column(f"stationary {place}", shares, tip, structure.class_of == number)
        for place, number in enumerate(closed, start=1)
    ]


def _editable(model: DrawnChain) -> Table:
    named, rows = Named.of(model), read_rows(model)
    texts = {(arrow.source, arrow.target): arrow.text for arrow in model.arrows}

    def cell(target: int, state: int) -> Cell:
        source = named.ids[state]
        row, text = rows[source], texts.get((source, target))
        if target in row.unreadable:
            return Cell(text or "", "bad", 0, typed=text, tip=row.unreadable[target])
        if text is None and (source != target or row.shares or row.unreadable):
            return Cell("·", "muted", 0, typed="")
        share = row.shares.get(target, 1)
        shown = share_text(text or "", share, digits=4)
        tip = (
            f"{text} = {float(share)!r}"
            if text
            else "Not typed: it takes its share of what is left of the row"
        )
        tone: Tone = "" if text else "muted"
        return Cell(shown, tone, min(1.0, float(share)), typed=text or "", tip=tip, value=float(share))

    columns = (TableColumn(state.name, partial(cell, state.id), tip=state.name) for state in model.states)
    return named.table(*columns, corner="from \\ to")


def _listed(model: LargeChain) -> Table:
    matrix = stored_matrix(model)

    def arrows(state: int) -> Cell:
        row = slice(matrix.indptr[state], matrix.indptr[state + 1])
        targets, shares = matrix.indices[row], matrix.data[row]
        shown = largest(shares, _MOST_LISTED_ARROWS)
        parts = [f"{model.names[targets[arrow]]}: {probability_text(shares[arrow])}" for arrow in shown]
        more = [f"and {len(shares) - len(shown):,} more"] if len(shares) > len(shown) else []
        return Cell(" · ".join(parts + more))

    return Named.of(model).table(TableColumn("to", arrows, words=True), corner="from")
