"""Rows of text and numbers as an xlsx workbook, in which text is never a formula or a date."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from lilyhop.engine.errors import InputError

Entry = str | float

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_576, 16_384, 32_767


class _Unrounded(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def write_workbook(
    header: Sequence[str], rows: Iterable[Sequence[Entry]], count: int, file: BinaryIO
) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if count >= _MOST_ROWS or len(header) > _MOST_COLUMNS:
        raise InputError(
            f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns, and this needs "
            f"{count + 1:,} and {len(header):,}. Write it as .csv."
        )
    with tempfile.TemporaryDirectory() as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet, bold = book.add_worksheet("Lilyhop"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, len(header) - 1, 14)

        def write(row: int, entries: Sequence[Entry]) -> None:
            for column, entry in enumerate(entries):
                if not isinstance(entry, str) and math.isfinite(entry):
                    sheet.write_number(row, column, _Unrounded(entry))
                elif len(text := str(entry)) > _LONGEST_TEXT:
                    raise InputError(f'"{text[:20]}…" is too long for a cell. Write it as .csv.')
                elif text.startswith("<r>") and text.endswith("</r>"):
                    # XlsxWriter would pass this on as markup.
                    sheet.write_rich_string(row, column, text[0], text[1], text[2:])
                elif text:
                    sheet.write_string(row, column, text, None if row and column else bold)

        try:
            write(0, header)
            for row, entries in enumerate(rows, start=1):
                write(row, entries)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            sheet.row_data_fh.close()
