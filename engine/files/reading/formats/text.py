"""From bytes to text, and from separated text to a table."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.table import Table, check_cell_count, table_of_batches, texts_of

SEPARATORS = [",", ";", "\t", "|", " "]
SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "none": "\0"}
SNIFFED_LINES = 60
SNIFFED_CHARACTERS = 200  # of each line
BATCH_CELLS = 2000

# An apostrophe keeps a spreadsheet from running a name as a formula.
_PROTECTED = re.compile(r"'+[=+\-@]")


def decode(data: bytes, job: Job) -> str:
    import chardet

    encoding = (
        job.options.encoding or chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    )
    if not encoding:
        raise InputError("This is not text, nor any other kind of file that holds a chain.")
    try:
        return data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The text cannot be read as {encoding} ({error}). Save it as UTF-8, or name its --encoding."
        ) from None


def split_text(text: str, job: Job, separator: str = "") -> Table:
    separator = separator or _separator(text, job)
    check_cell_count(text.count("\n") + (text.count(separator) if separator != " " else 0))
    table = table_of_batches(_batches(text, separator, job), separator=separator)
    if "'" in text and _PROTECTED.search(text):
        names = texts_of(cell[1:] if _PROTECTED.match(cell) else cell for cell in table.cells.flat)
        table = replace(table, cells=names.reshape(table.cells.shape))
    return table


def _separator(text: str, job: Job) -> str:
    if given := job.options.separator:
        given = SEPARATOR_NAMES.get(given, given)
        if len(given) > 1 or given in '"\r\n':
            raise InputError(f"The separator is one character, or tab, space or none; not {quoted(given)}.")
        return given
    import clevercsv

    lines = text[: 10**6].split("\n", SNIFFED_LINES)[:SNIFFED_LINES]
    sample = "\n".join(line[:SNIFFED_CHARACTERS] for line in lines)
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=SEPARATORS)
    return (dialect and dialect.delimiter) or SEPARATOR_NAMES["none"]


def _batches(text: str, separator: str, job: Job) -> Iterator[list[list[str]]]:
    # A text stream would take four bytes a character.
    data = io.BytesIO(text.encode(errors="replace"))
    lines = io.TextIOWrapper(data, "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    size, rows, reported = data.getbuffer().nbytes, 1, 0.0
    try:
        while batch := list(islice(reader, rows)):
            yield batch
            rows = BATCH_CELLS // (len(batch[-1]) + 1) + 1
            if (share := 0.6 * data.tell() / size) > reported + 0.01:
                job.advance(reported := share)
    except csv.Error as error:
        raise InputError(
            f"Line {reader.line_num} cannot be split into cells ({error}). "
            "Look for a stray quotation mark there or above it."
        ) from None
