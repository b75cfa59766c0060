"""Cells of the CSV files that Lilyhop writes."""

import re
from collections.abc import Iterable

# With the mark, spreadsheets read names such as "día" as UTF-8.
BYTE_ORDER_MARK = "\ufeff"
MATRIX_CORNER = "from \\ to"
LIST_HEADER = ("from", "to", "probability")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?(e[+-]?\d+)?")
# Quoting other separators too keeps a name in one cell, whichever of them a spreadsheet expects.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def as_text(text: str) -> str:
    """Behind an apostrophe if a spreadsheet would take it for a formula."""
    risky = text.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{text}" if risky and not _NEGATIVE_NUMBER.fullmatch(text) else text


def text_cell(text: str) -> str:
    text = as_text(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def number_cell(number: float) -> str:
    """The shortest decimal that reads back the same. A spreadsheet would take 1/3 for a date."""
    return repr(float(number)).removesuffix(".0")


def header_line(names: Iterable[str], *, marked: bool) -> bytes:
    return (BYTE_ORDER_MARK * marked + ",".join(map(text_cell, names)) + "\n").encode()
