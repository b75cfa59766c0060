"""The .lilyhop document: a model and how to run it, as JSON with a format version."""

import codecs
import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from lilyhop.engine.chain.integrity import check_integrity
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.density.model import DEFAULT_BURN_IN, Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.kinds import Model
from lilyhop.engine.files.printable import printable
from lilyhop.engine.run.settings import RunSettings, SamplerChoice
from lilyhop.engine.value import Value

SUFFIX = ".lilyhop"
FORMAT_VERSION = 1

_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"format_version"')
_DAMAGE = msgspec.DecodeError, ValueError, RecursionError


class Document(Value, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    title: str = ""
    note: str = ""
    model: Model
    run: RunSettings = RunSettings()


class _Header(msgspec.Struct):
    format_version: Annotated[int, msgspec.Meta(ge=1)]


def new_document(model: Model, title: str = "") -> Document:
    """A document for a model that came with no run settings."""
    run = RunSettings()
    if isinstance(model, Density):
        run = RunSettings(burn_in=DEFAULT_BURN_IN, samplers=(SamplerChoice(),))
    return titled(Document(model=model, run=run), title)


def titled(document: Document, title: str) -> Document:
    """A title often comes from a file's name, which need not be valid Unicode."""
    return replace(document, title=title.encode(errors="replace").decode())


def is_document(data: bytes) -> bool:
    return _OPENING.match(data) is not None


def decode_document(content: bytes | str, name: str) -> Document:
    try:
        data = content.encode() if isinstance(content, str) else content.removeprefix(codecs.BOM_UTF8)
        version = msgspec.json.decode(data, type=_Header).format_version
        if version > FORMAT_VERSION:
            raise InputError(
                f"{name} is in format {version}, and this Lilyhop reads format {FORMAT_VERSION}. "
                "A later Lilyhop may open it."
            )
        return _decoded(data)
    except _DAMAGE as error:
        reason = printable(str(error), 200)
        raise InputError(f"{name} is damaged, or is not a Lilyhop document: {reason}.") from None


def save_document(document: Document, path: Path) -> None:
    """A file that would not open again never takes the place of one that does."""
    try:
        data = msgspec.json.format(msgspec.json.encode(document), indent=1)
        _decoded(data)
    except _DAMAGE as error:
        raise InputError(f"Cannot write {path}: it would not open again ({error}).") from None
    with replacing(path) as file:
        file.writelines([data, b"\n"])


def _decoded(data: bytes) -> Document:
    document = msgspec.json.decode(data, type=Document)
    if isinstance(document.model, ChainModel):
        check_integrity(document.model)
    elif isinstance(document.model, Density):
        _check_density(document.model)
    return document


def _check_density(model: Density) -> None:
    """What no edit can break, and the window could not show for the user to mend."""
    if not 1 <= len(model.variables) <= 2:
        raise ValueError(f"it has {len(model.variables)} variables")
    if len({len(column.values) for column in model.data}) > 1:
        raise ValueError("its columns of data differ in length")
    if not all(min(hill.length, hill.width, hill.weight) > 0 for hill in model.hills):
        raise ValueError("a hill has no size")
