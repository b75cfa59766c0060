"""Cells of the CSV files that Lilyhop writes."""

import csv
import io
import re
from collections.abc import Iterable

# With the mark, spreadsheets read names such as "día" as UTF-8.
BYTE_ORDER_MARK = "\ufeff"
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?")


def as_text(text: str) -> str:
    """Behind an apostrophe if a spreadsheet would take it for a formula."""
    risky = text.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if risky and not _NEGATIVE_NUMBER.fullmatch(text) else text


def text_cell(text: str) -> str:
    line = io.StringIO()
    # Quoting other separators too keeps a name in one cell, whichever of them a spreadsheet expects.
    dialect = "unix" if {";", "\t"} & set(text) else "excel"
    csv.writer(line, dialect, lineterminator="\r\n").writerow([as_text(text)])
    return line.getvalue().removesuffix("\r\n")


def header_line(names: Iterable[str], *, marked: bool) -> bytes:
    return (BYTE_ORDER_MARK * marked + ",".join(map(text_cell, names)) + "\n").encode()
