"""Opening whatever the user brings: a document, or a chain or data in any format that Lilyhop reads."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from lilyhop.engine.chain.model import DrawnChain, LargeChain
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, decode_document, new_document
from lilyhop.engine.files.reading.columns import numeric_columns
from lilyhop.engine.files.reading.dispatch import load_file, parse
from lilyhop.engine.files.reading.edits import edited_chain
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.job import Job
from lilyhop.engine.files.reading.layout import table_entries
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.files.reading.preview import Ambiguity, Choice, Estimate, Preview, Refusal
from lilyhop.engine.files.reading.rules import chain_from
from lilyhop.engine.files.reading.table import Table
from lilyhop.engine.run.job import Progress, no_progress

__all__ = [
    "PASTED",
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
_DOCUMENT = re.compile(r'\s*\{\s*"format_version"')


@dataclass(frozen=True)
class Opened:
    document: Document
    notes: tuple[str, ...] = ()  # every repair; empty for a clean file
    preview: Preview = field(default_factory=Preview)


def open_source(path: Path, options: ReadOptions = _AS_IT_IS, progress: Progress = no_progress) -> Opened:
    """Raises an InputError that names the file: a Refusal if it has a preview, an Ambiguity if choices."""
    job = Job(options, progress)
    with job.refusing_as(path.name):
        content = load_file(path, job)
    return _opened(content, path, job)


def open_text(text: str, options: ReadOptions = _AS_IT_IS, progress: Progress = no_progress) -> Opened:
    return _opened(text, None, Job(options, progress))


def read_columns(path: Path, options: ReadOptions = _AS_IT_IS) -> dict[str, tuple[float, ...]]:
    """The numeric columns of a data table, by the names in its header."""
    job = Job(options)
    with job.refusing_as(path.name):
        return numeric_columns(parse(load_file(path, job), path.suffix, job), job)


def read_columns_text(text: str, options: ReadOptions = _AS_IT_IS) -> dict[str, tuple[float, ...]]:
    job = Job(options)
    with job.refusing_as(PASTED):
        return numeric_columns(parse(text, "", job), job)


def _opened(content: str | Table | Entries, path: Path | None, job: Job) -> Opened:
    name, title, suffix = (path.name, path.stem, path.suffix) if path else (PASTED, "", "")
    if isinstance(content, str) and (suffix.lower() == SUFFIX or _DOCUMENT.match(content)):
        document = decode_document(content, name)
        with job.refusing_as(name):
            document = _edited(document, job)
    else:
        with job.refusing_as(name):
            document = new_document(chain_from(_entries(content, suffix, job), job), title)
    job.advance(1.0)
    return Opened(document, tuple(job.notes), job.preview)


def _entries(content: str | Table | Entries, suffix: str, job: Job) -> Entries:
    parsed = parse(content, suffix, job)
    return parsed if isinstance(parsed, Entries) else table_entries(parsed, job)


def _edited(document: Document, job: Job) -> Document:
    if not (job.options.drop or job.options.absorb):
        return document
    if not isinstance(document.model, DrawnChain | LargeChain):
        raise InputError("--drop and --absorb take the states of a chain, and this is not a chain.")
    return replace(document, model=edited_chain(document.model, job))
