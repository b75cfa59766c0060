"""The .lilyhop document: a model and how to run it, as JSON with a format version."""

from pathlib import Path

import msgspec

from lilyhop.engine.chain.integrity import check_integrity
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.density.model import DEFAULT_BURN_IN, Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.kinds import Model
from lilyhop.engine.run.settings import RunSettings, SamplerChoice
from lilyhop.engine.value import Value

SUFFIX = ".lilyhop"
FORMAT_VERSION = 1


class Document(Value, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    title: str = ""
    note: str = ""
    model: Model
    run: RunSettings = RunSettings()


class _Header(msgspec.Struct):
    format_version: int


def new_document(model: Model, title: str = "") -> Document:
    """A document for a model that came with no run settings."""
    if isinstance(model, Density):
        run = RunSettings(burn_in=DEFAULT_BURN_IN, samplers=(SamplerChoice(),))
        return Document(title=title, model=model, run=run)
    return Document(title=title, model=model)


def decode_document(text: str, name: str) -> Document:
    try:
        version = msgspec.json.decode(text, type=_Header).format_version
        if version != FORMAT_VERSION:
            raise InputError(
                f"{name} is in format {version}, and this Lilyhop reads format {FORMAT_VERSION}. "
                "A later Lilyhop may open it."
            )
        document = msgspec.json.decode(text, type=Document)
        if isinstance(document.model, ChainModel):
            check_integrity(document.model)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a Lilyhop document: {error}.") from None
    return document


def save_document(document: Document, path: Path) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")
