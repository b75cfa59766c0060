"""The numbers behind a table or a plot, for a spreadsheet or a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.writing.csv_text import BYTE_ORDER_MARK, number_cell, text_cell
from lilyhop.engine.files.writing.latex import latex_table, write_latex
from lilyhop.engine.files.writing.workbook import Entry, write_workbook
from lilyhop.engine.numbers import parse_number, probability_text
from lilyhop.engine.plots import Bars, Lines, Series
from lilyhop.engine.run.job import Progress, no_progress
from lilyhop.engine.tables import Cell, Table, TableColumn

TABLE_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook", ".tex": "LaTeX"}

_MOST_COPIED_CELLS = 200_000


def as_table(shown: Table | Bars | Lines | str) -> Table:
    """Text is lines of working."""
    if isinstance(shown, Table):
        return shown
    if isinstance(shown, str):
        lines = shown.splitlines()
        return Table(len(lines), lambda row: Cell(lines[row]), (), "working")
    return _bars_table(shown) if isinstance(shown, Bars) else _lines_table(shown)


def stacked_table(plots: Sequence[Lines]) -> Table:
    """Plots that stand one above another share their x, and each has a y of its own."""
    series = [
        replace(each, label=f"{plot.y_label}, {name}")
        for plot in plots
        for name, each in _named(plot).items()
    ]
    return _lines_table(Lines(tuple(series), plots[-1].x_label, "value"))


def numbers_table(corner: str, names: Sequence[str], columns: Mapping[str, Floats]) -> Table:
    made = [TableColumn(title, partial(_number, values)) for title, values in columns.items()]
    return Table(len(names), lambda row: Cell(names[row]), made, corner)


def grid_table(corner: str, names: Sequence[str], values: Floats) -> Table:
    columns = [TableColumn(name, partial(_number, values[:, place])) for place, name in enumerate(names)]
    return Table(len(names), lambda row: Cell(names[row]), columns, corner)


def write_table(table: Table, path: Path, progress: Progress) -> None:
    suffix = path.suffix.lower()
    if suffix not in TABLE_FORMATS:
        raise InputError(f"Cannot write {path}: a table is written as {', '.join(TABLE_FORMATS)}.")
    if suffix == ".tex":
        write_latex(latex_table(table), path)
        return
    with replacing(path) as file:
        if suffix == ".xlsx":
            write_workbook(_header(table), _entries(table, progress), table.rows, file)
        else:
            file.write(BYTE_ORDER_MARK.encode())
            file.writelines(line.encode() for line in _lines(table, ",", progress))


def pasted_text(table: Table) -> str:
    """Cells between tabs, which is what a spreadsheet expects of the clipboard."""
    if (cells := table.rows * (1 + len(table.columns))) > _MOST_COPIED_CELLS:
        raise InputError(f"{cells:,} cells are too many for the clipboard. Export them as CSV.")
    return "".join(_lines(table, "\t", no_progress))


def _lines(table: Table, separator: str, progress: Progress) -> Iterator[str]:
    yield separator.join(map(text_cell, _header(table))) + "\n"
    for row in _entries(table, progress):
        cells = (text_cell(entry) if isinstance(entry, str) else number_cell(entry) for entry in row)
        yield separator.join(cells) + "\n"


def _header(table: Table) -> list[str]:
    return [table.corner, *(column.title for column in table.columns)]


def _entries(table: Table, progress: Progress) -> Iterator[list[Entry]]:
    for row in range(table.rows):
        cells = (_entry(column.cell(row), words=column.words) for column in table.columns)
        yield [table.name(row).text, *cells]
        if row % 64 == 0:
            progress(row / table.rows)


def _entry(cell: Cell, *, words: bool) -> Entry:
    if cell.value is not None:
        return cell.value
    if cell.text in ("·", "–"):
        return "" if cell.shade is None else 0.0
    # What the user typed may have a decimal comma. What Lilyhop printed has commas between thousands.
    number = None if words else parse_number(cell.typed or cell.text.replace(",", ""))
    return cell.text if number is None or abs(number) > 1e300 else float(number)


def _number(values: Floats, row: int) -> Cell:
    value = float(values[row])
    if np.isnan(value):
        return Cell()
    return Cell(
        f"{value:,.0f}" if value.is_integer() and abs(value) < 1e15 else probability_text(value, 4),
        value=value,
    )


def _bars_table(bars: Bars) -> Table:
    columns = {bars.y_label or "height": bars.heights}
    if bars.exact is not None:
        columns["exact"] = bars.exact
    if bars.noise is not None:
        columns["expected noise (95%)"] = bars.noise
    return numbers_table("name", bars.labels, columns)


def _lines_table(lines: Lines) -> Table:
    """One row for each point."""
    drawn = _named(lines)
    names = [name for name, series in drawn.items() for _ in series.x]
    x = np.concatenate([np.empty(0), *(series.x for series in drawn.values())])
    y = np.concatenate([np.empty(0), *(series.y for series in drawn.values())])
    columns = [TableColumn(lines.x_label or "x", partial(_number, x))]
    if lines.y_names:
        columns.append(TableColumn("state", lambda row: Cell(lines.y_names[round(y[row])]), words=True))
    else:
        columns.append(TableColumn(lines.y_label or "y", partial(_number, y)))
    return Table(len(names), lambda row: Cell(names[row]), columns, "series")


def _named(lines: Lines) -> dict[str, Series]:
    drawn: dict[str, Series] = {}
    for series in lines.series:
        # Dots on a line add no numbers.
        if series.label or not any(each.x is series.x and each.y is series.y for each in drawn.values()):
            drawn[_series_name(series, drawn)] = series
    return drawn


def _series_name(series: Series, earlier: Mapping[str, Series]) -> str:
    """One with no label of its own is named after the labelled one of its colour."""
    kin = next((each.label for each in earlier.values() if each.label and each.colour == series.colour), "")
    name = series.label or (f"{kin} ({series.style})" if kin else f"series {len(earlier) + 1}")
    return f"{name} ({len(earlier) + 1})" if name in earlier else name
