"""From SOURCE and the options to a document."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document
from lilyhop.engine.files.examples import find_example
from lilyhop.engine.files.kinds import kind_of
from lilyhop.gui.cli.options import MODEL_NAMES, READING_NAMES, Options, given
from lilyhop.gui.cli.printing import progress_bar


def load(source: str | None, options: Options) -> tuple[Document, tuple[str, ...]]:
    """The document, and the notes on how it was read."""
    document, notes = (None, ()) if source is None else open_unchanged(source, options)
    if document is None and not given(options, ("density", "log_density")):
        raise InputError(
            "Name a file or an example, or give --density or --log-density. See lilyhop examples."
        )
    document = _with_model_options(document, options)
    run = replace(document.run, **given(options, ("seed", "chains", "burn_in")))
    return replace(document, run=replace(run, stop_at=options["steps"] or run.stop_at)), notes


def open_unchanged(source: str, options: Options) -> tuple[Document, tuple[str, ...]]:
    """As it was saved, finished or not."""
    path = Path(source)
    if not os.path.isfile(path) and (example := find_example(source)):  # noqa: PTH113
        _refuse(options, READING_NAMES, f"is for a file, and {source} is an example")
        return example, ()
    if not os.path.exists(path):  # noqa: PTH110 (pathlib raises for a name that is too long)
        raise InputError(f'There is no file or example "{source}". See lilyhop examples.')
    from lilyhop.engine.files.source import ReadOptions, open_source

    reading = ReadOptions(**given(options, READING_NAMES))
    if options["capacity"] is not None and path.suffix.lower() != SUFFIX:
        from lilyhop.engine.knapsack.options import open_items

        return open_items(path, reading)
    with progress_bar(f"Reading {path.name}") as progress:
        opened = open_source(path, reading, progress)
    return opened.document, opened.notes


def _with_model_options(document: Document | None, options: Options) -> Document:
    kind = kind_of(document.model) if document else "density"
    for other, names in MODEL_NAMES.items():
        foreign = tuple(name for name in names if name not in MODEL_NAMES[kind])
        _refuse(options, foreign, f"is for a {other}, and this is a {kind}")
    chosen = given(options, MODEL_NAMES[kind])
    if document and isinstance(document.model, ChainModel):
        from lilyhop.engine.chain import options as chain_options

        return replace(document, model=chain_options.apply_options(document.model, **chosen))
    if document and kind == "knapsack":
        from lilyhop.engine.knapsack import options as knapsack_options

        return knapsack_options.apply_options(document, **chosen)
    from lilyhop.engine.density import options as density_options

    if "start" in chosen:
        chosen["start"] = chosen["start"][-1]
    return density_options.apply_options(document, **chosen)


def _refuse(options: Options, names: tuple[str, ...], reason: str) -> None:
    for name in given(options, names):
        raise InputError(f"--{name.replace('_', '-')} {reason}.")


def protect_inputs(out: Path, source: str | None, options: Options) -> None:
    for name in (source, options.get("data")):
        with suppress(OSError):  # one of them is no file
            if name and out.samefile(name):
                raise InputError(f"{out} is the file being read. Write to another.")
