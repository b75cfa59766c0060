"""Cells of the CSV files that Lilyhop writes."""

import csv
import io
from collections.abc import Iterable

# With the mark, spreadsheets read names such as "día" as UTF-8.
BYTE_ORDER_MARK = "\ufeff"


def text_cell(text: str) -> str:
    """Quoted as needed, and behind an apostrophe if a spreadsheet would take it for a formula."""
    if text.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r")) and not _is_plain_number(text):
        text = f"'{text}"
    line = io.StringIO()
    # Quoting other separators too keeps a name in one cell, whichever of them a spreadsheet expects.
    quoting = csv.QUOTE_ALL if {";", "\t"} & set(text) else csv.QUOTE_MINIMAL
    csv.writer(line, quoting=quoting).writerow([text])
    return line.getvalue().removesuffix("\r\n")


def header_line(names: Iterable[str], *, marked: bool) -> bytes:
    return (BYTE_ORDER_MARK * marked + ",".join(map(text_cell, names)) + "\n").encode()


def _is_plain_number(text: str) -> bool:
    return text.startswith("-") and text[1:].replace(".", "", 1).isdecimal()
