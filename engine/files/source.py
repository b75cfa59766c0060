"""Opening whatever the user brings: a document, or a chain or data in any format that Lilyhop reads."""

from dataclasses import dataclass, field
from pathlib import Path

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, decode_document, new_document
from lilyhop.engine.files.reading.columns import numeric_columns
from lilyhop.engine.files.reading.dispatch import parse_text
from lilyhop.engine.files.reading.formats.text import decode
from lilyhop.engine.files.reading.job import Job, Progress
from lilyhop.engine.files.reading.margins import without_title
from lilyhop.engine.files.reading.matrix import matrix_entries
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.files.reading.preview import Ambiguity, Choice, Estimate, Preview, Refusal
from lilyhop.engine.files.reading.rules import chain_from
from lilyhop.engine.limits import MAX_FILE_BYTES

__all__ = [
    "Ambiguity",
    "Choice",
    "Estimate",
    "Opened",
    "Preview",
    "ReadOptions",
    "Refusal",
    "open_source",
    "open_text",
    "read_columns",
    "read_columns_text",
]

PASTED = "The pasted text"
_AS_IT_IS = ReadOptions()


@dataclass(frozen=True)
class Opened:
    document: Document
    notes: tuple[str, ...] = ()  # every repair; empty for a clean file
    preview: Preview = field(default_factory=Preview)


def open_source(path: Path, options: ReadOptions = _AS_IT_IS, progress: Progress | None = None) -> Opened:
    job = Job(options, progress)
    with job.refusing_as(path.name):
        text = decode(_read_bytes(path), job)
        if path.suffix.lower() != SUFFIX:
            return _opened(text, path.stem, job)
    return Opened(decode_document(text, path.name))


def open_text(text: str, options: ReadOptions = _AS_IT_IS) -> Opened:
    job = Job(options)
    with job.refusing_as(PASTED):
        return _opened(text, "", job)


def read_columns(path: Path) -> dict[str, tuple[float, ...]]:
    job = Job()
    with job.refusing_as(path.name):
        return numeric_columns(parse_text(decode(_read_bytes(path), job), job), job)


def read_columns_text(text: str) -> dict[str, tuple[float, ...]]:
    job = Job()
    with job.refusing_as(PASTED):
        return numeric_columns(parse_text(text, job), job)


def _opened(text: str, title: str, job: Job) -> Opened:
    model = chain_from(matrix_entries(without_title(parse_text(text, job), job), job), job)
    return Opened(new_document(model, title), tuple(job.notes), job.preview)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError("The file is larger than 1 GB, which is the limit.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None
