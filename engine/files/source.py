"""Opening whatever the user brings: a document, or a chain or data in any format that Lilyhop reads."""

from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from lilyhop.engine.chain.model import DrawnChain, LargeChain
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, decode_document, is_document, new_document
from lilyhop.engine.files.reading.columns import numeric_columns
from lilyhop.engine.files.reading.dispatch import file_bytes, parse, read_table, unpacked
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
    "read_columns",
    "source_name",
]

PASTED = "The pasted text"
_AS_IT_IS = ReadOptions()


@dataclass(frozen=True)
class Opened:
    document: Document
    notes: tuple[str, ...] = ()  # every repair; empty for a clean file
    preview: Preview = field(default_factory=Preview)


def open_source(
    source: Path | str, options: ReadOptions = _AS_IT_IS, progress: Progress = no_progress
) -> Opened:
    """From a file, or pasted text.

    Raises an InputError that names the source: a Refusal if it has a preview, an Ambiguity if choices.
    """
    job, name = Job(options, progress), source_name(source)
    title, suffix = (source.stem, source.suffix) if isinstance(source, Path) else ("", "")
    with job.refusing_as(name):
        content = _content(source, job)
    if isinstance(content, bytes):
        document = decode_document(content, name)
        with job.refusing_as(name):
            document = _edited(document, job)
    else:
        with job.refusing_as(name):
            document = new_document(chain_from(_entries(content, suffix, job), job), title)
    job.advance(1.0)
    return Opened(document, tuple(job.notes), job.preview)


def read_columns(source: Path | str, options: ReadOptions = _AS_IT_IS) -> dict[str, tuple[float, ...]]:
    """The numeric columns of a data table, by the names in its header."""
    job = Job(options)
    with job.refusing_as(source_name(source)):
        return numeric_columns(read_table(source, job, "data is a table with a row of names on top"), job)


def source_name(source: Path | str) -> str:
    return source.name if isinstance(source, Path) else PASTED


def _content(source: Path | str, job: Job) -> bytes | str | Table | Entries:
    """A document stays bytes. It is UTF-8 by definition, and a guess at its encoding could hide damage."""
    if isinstance(source, str):
        return (
            source.encode(errors="replace") if is_document(source[:200].encode(errors="replace")) else source
        )
    data = file_bytes(source)
    return data if source.suffix.lower() == SUFFIX or is_document(data) else unpacked(data, job)


def _entries(content: str | Table | Entries, suffix: str, job: Job) -> Entries:
    parsed = parse(content, suffix, job)
    return parsed if isinstance(parsed, Entries) else table_entries(parsed, job)


def _edited(document: Document, job: Job) -> Document:
    if not (job.options.drop or job.options.absorb):
        return document
    if not isinstance(document.model, DrawnChain | LargeChain):
        raise InputError("--drop and --absorb take the states of a chain, and this is not a chain.")
    return replace(document, model=edited_chain(document.model, job))
