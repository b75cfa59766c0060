"""What the command's options do to a knapsack."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document, new_document
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.knapsack.moves import check_way, chosen_way
from lilyhop.engine.knapsack.problem import read_amount
from lilyhop.engine.knapsack.reading import read_items
from lilyhop.engine.run.settings import SamplerChoice


def open_items(path: Path, reading: ReadOptions) -> tuple[Document, tuple[str, ...]]:
    model, notes = read_items(path, reading)
    return new_document(model, path.stem), notes


def apply_options(
    document: Document,
    *,
    capacity: str | None = None,
    sampler: str | None = None,
    set: Sequence[str] = (),  # noqa: A002 (the option's own name)
) -> Document:
    if capacity is not None:
        read_amount(capacity, "--capacity")
        document = replace(document, model=replace(document.model, capacity=capacity.strip()))
    if sampler is None and not set:
        return document
    way = chosen_way(document.run)
    if sampler is not None and (name := sampler.strip().lower()) != way.name:
        way = SamplerChoice(name)
    way = replace(way, settings=tuple((dict(way.settings) | dict(map(_setting, set))).items()))
    check_way(way)
    return replace(document, run=replace(document.run, samplers=(way,)))


def _setting(text: str) -> tuple[str, float]:
    name, equals, number = text.partition("=")
    if not equals:
        raise InputError(f'--set takes NAME=VALUE, as in temperature=20, and not "{text}".')
    return name.strip().lower(), float(read_amount(number, f"The setting {name.strip()}"))
