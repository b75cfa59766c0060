"""From bytes to text, and from separated text to a table."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import check_size
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.margins import MARGIN_ROWS
from lilyhop.engine.files.reading.table import (
    Batch,
    Table,
    batch_of,
    check_cell_count,
    table_of_batches,
    texts_of,
)
from lilyhop.engine.files.writing.csv_text import LIST_HEADER, MATRIX_CORNER
from lilyhop.engine.limits import MAX_FILE_BYTES, MAX_TRANSITIONS

SEPARATORS = [",", ";", "\t", "|", " "]
SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "none": "\0"}
SNIFFED_LINES = 60
SNIFFED_CHARACTERS = 200  # of each line
BATCH_CELLS = 2000

# An apostrophe keeps a spreadsheet from running a name as a formula.
_PROTECTED = re.compile(r"'+[=+\-@]")
# Entries that the sniffer would not know for numbers: 1/3, and 0,3 with other separators beside it.
_ENTRY = re.compile(r"[0-9]+/[0-9]+|(?<=[;\t| ])[0-9]+,[0-9]+%?(?![^;\t| ])|^[0-9]+,[0-9]+%?(?=[;\t| ])")
_NO_QUOTE = re.compile("['~]")  # which the sniffer would try as quotation marks
_PROSE = re.compile(r"# .*|[^;\t|]*\b[^\W\d]+:? [a-z]+ [a-z]+\b[^;\t|]*")


def decode(data: bytes, job: Job) -> str:
    import chardet

    encoding = (
        job.options.encoding
        or chardet.detect(data, max_bytes=MAX_FILE_BYTES, prefer_superset=True)["encoding"]
    )
    if not encoding:
        raise InputError("This is not text, nor any other kind of file that holds a chain.")
    job.show(encoding=None if data.isascii() else encoding)
    if not job.options.encoding and not re.match("utf|ascii|.*1252", encoding, re.I):
        job.note(f"The text was read as {encoding}. If names look wrong, choose another with --encoding.")
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The text cannot be read as {encoding} ({error}). "
            "Save it as UTF-8, or choose another with --encoding."
        ) from None


def tidied(text: str) -> str:
    """One kind of line end, one way to write each accent, and none of what copying leaves unseen."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for unseen in "\0\x1a\u200b\ufeff":
        text = text.replace(unseen, "")
    if "```" in text[:100]:
        text = re.sub(r"(?m)^```\w*$", "", text)
    return unicodedata.normalize("NFC", text)


def split_text(text: str, job: Job, separator: str = "") -> Table:
    separator = separator or _separator(text, job)
    _check_size(text, separator)
    table = table_of_batches(_batches(text, separator, job), separator=separator)
    if "'" in text and _PROTECTED.search(text):
        names = texts_of(cell[1:] if _PROTECTED.match(cell) else cell for cell in table.cells.flat)
        table = replace(table, cells=names.reshape(table.cells.shape))
    return table


def _check_size(text: str, separator: str) -> None:
    """Counting characters is quick, and cells take ten times the memory of their text."""
    lines = text.count("\n")
    cells = lines + (text.count(separator) if separator != " " else 0)
    check_cell_count(cells)
    if lines > MAX_TRANSITIONS + MARGIN_ROWS:
        raise InputError(f"It has {lines:,} rows, and the limit is {MAX_TRANSITIONS:,}.")
    if lines * lines < 4 * cells and cells > MAX_TRANSITIONS:  # a matrix: count the entries that are not 0
        kept = b"123456789\n" + separator.encode()[:1]
        marks = bytes.maketrans(kept, b"111111111,,")
        digits = text.encode(errors="replace").translate(marks, bytes(set(range(256)) - set(kept)))
        check_size(0, digits.count(b"1,") - 4 * lines)  # less any labels and totals


def _separator(text: str, job: Job) -> str:
    if given := job.options.separator:
        given = SEPARATOR_NAMES.get(given, given)
        if len(given) > 1 or given in '"\r\n':
            raise InputError(f"The separator is one character, or tab, space or none; not {quoted(given)}.")
        return given
    if text.startswith((f"{MATRIX_CORNER},", ",".join(LIST_HEADER) + "\n")):
        return ","  # Lilyhop wrote it, and the sniffer can take the corner's spaces for separators
    import clevercsv

    try:
        dialect = clevercsv.Sniffer().sniff("\n".join(_sample(text)), delimiters=SEPARATORS)
    except (clevercsv.Error, ValueError) as error:
        raise InputError(
            f"Its cells cannot be told apart ({error}). Say what divides them with --separator."
        ) from None
    return (dialect and dialect.delimiter) or SEPARATOR_NAMES["none"]


def _sample(text: str) -> list[str]:
    """The first lines of the table itself, without the sentences above and below it."""
    lines = [line[:SNIFFED_CHARACTERS] for line in text[: 10**6].split("\n", SNIFFED_LINES)[:SNIFFED_LINES]]
    lines = [_NO_QUOTE.sub("a", _ENTRY.sub("1", line)) for line in lines if line.strip()]
    rows = [line for line in lines if not _PROSE.fullmatch(line) or line.count(",") > 1]
    return rows if len(rows) > 1 else lines


def _batches(text: str, separator: str, job: Job) -> Iterator[Batch]:
    # A text stream would take four bytes a character.
    data = io.BytesIO(text.encode(errors="replace"))
    lines = io.TextIOWrapper(data, "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    size, rows = data.getbuffer().nbytes, 1
    try:
        while batch := list(islice(reader, rows)):
            yield batch_of(batch)
            rows = BATCH_CELLS // (len(batch[-1]) + 1) + 1
            job.advance(0.5 * data.tell() / size)
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num} cannot be split into cells ({error}). "
            "Look for a stray quotation mark there or above it."
        ) from None
