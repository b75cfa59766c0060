"""A file as it is and as it was understood, as tables to show before it is opened."""

from functools import partial

from lilyhop.engine.files.reading.preview import Preview
from lilyhop.engine.files.reading.table import column_letters
from lilyhop.engine.numbers import count_text, probability_text
from lilyhop.engine.tables import Cell, Table, TableColumn, listed_table

_LAYOUTS = {"matrix": "a matrix of {}", "edges": "a list of arrows with {}", "sequence": "observed sequences"}


def reading_sentence(preview: Preview) -> str:
    what = _LAYOUTS.get(preview.layout or "", "a chain").format(preview.unit or "probabilities")
    shown = (
        f" The first {len(preview.states)} are shown."
        if 0 < len(preview.states) < preview.state_count
        else ""
    )
    return f"Read as {what}: {count_text(preview.state_count, 'state')}.{shown}"


def raw_table(preview: Preview) -> Table:
    top, left = preview.first_cell

    def cell(column: int, row: int) -> Cell:
        return Cell(preview.cells[row][column], shade=0, tip=preview.cells[row][column])

    width = len(preview.cells[0]) if preview.cells else 0
    columns = [TableColumn(column_letters(left + at), partial(cell, at), words=True) for at in range(width)]
    return Table(len(preview.cells), lambda row: Cell(str(top + row)), columns)


def chain_table(preview: Preview) -> Table:
    rows = [
        [Cell(name, colour=state, tip=name), *map(_share, preview.probabilities[state])]
        for state, name in enumerate(preview.states)
    ]
    return listed_table("from \\ to", preview.states, rows)


def counts_table(preview: Preview) -> Table:
    rows = [
        [
            Cell(f"{each.source} → {each.target}"),
            Cell(f"{each.count:,}", value=each.count),
            Cell(f"{each.total:,}", value=each.total),
            Cell(probability_text(each.count / each.total), value=each.count / each.total),
            Cell(f"{probability_text(each.low)} to {probability_text(each.high)}"),
        ]
        for each in preview.estimates
    ]
    return listed_table("", ["count", "out of", "share", "95% interval"], rows)


def _share(value: float) -> Cell:
    return Cell(probability_text(value, 4), shade=value, value=value) if value else Cell("·", "muted", 0)
