"""Spreadsheet workbooks: xlsx, xls and ods."""

import io
from itertools import islice
from typing import TYPE_CHECKING

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_number
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import find_by_name_or_number
from lilyhop.engine.files.reading.table import Table, batch_of, check_cell_count, table_of_batches

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def read_workbook(data: bytes, job: Job) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in sheets]
            job.show(sheets=tuple(names))
            if job.options.sheet:
                wanted = [names[find_by_name_or_number(job.options.sheet, names, "sheet")]]
            else:
                wanted = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _only_table(
                [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted], job
            )
    except CalamineError as error:
        raise InputError(f"It cannot be read as a workbook: {error}.") from None
    job.show(sheet=sheet.name)
    job.advance(0.3)
    check_cell_count(sheet.height * sheet.width)
    top, left = sheet.start or (0, 0)
    rows = sheet.to_python(preserve_errors=True)
    batches = (
        batch_of([[_text(cell) for cell in row] for row in rows[start : start + 500]])
        for start in range(0, len(rows), 500)
    )
    return table_of_batches(batches, (top + 1, left + 1))


def _only_table(sheets: list["CalamineSheet"], job: Job) -> "CalamineSheet":
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise InputError("It is empty.")
    tables = [sheet for sheet in filled if not _is_prose(sheet)] or filled
    names = [sheet.name for sheet in tables]
    if len(tables) > 1:
        raise job.ask(
            f"There are tables on the sheets {listed(names)}. "
            f"Choose one, as with --sheet {as_argument(names[0])}.",
            {f"The sheet {name}": {"sheet": name} for name in names},
        )
    if len(filled) > 1:
        job.note(f"The sheet {quoted(names[0])} was read; the others hold only a little text.")
    return tables[0]


def _is_prose(sheet: "CalamineSheet") -> bool:
    """A cover or a page of notes: few cells, none repeated, and hardly a number."""
    if sheet.height * sheet.width > 1000:
        return False
    texts = [_text(cell) for row in sheet.to_python() for cell in row if cell != ""]
    return len(set(texts)) == len(texts) and len(list(islice(filter(is_number, texts), 2))) < 2


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))  # an error cell has its text as `value`
