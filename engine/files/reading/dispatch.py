"""Which format a source is in."""

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.formats.text import split_text
from lilyhop.engine.files.reading.job import Job
from lilyhop.engine.files.reading.table import Table


def parse_text(text: str, job: Job) -> Table:
    table = split_text(text, job)
    if not table.filled.any():
        raise InputError("It is empty.")
    return table
