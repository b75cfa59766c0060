"""From SOURCE and the options to a document."""

from pathlib import Path

from msgspec.structs import replace

from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.examples import find_example
from lilyhop.gui.cli.options import CHAIN_NAMES, DENSITY_NAMES, READING_NAMES, Options, given
from lilyhop.gui.cli.printing import progress_bar


def load(source: str | None, options: Options) -> tuple[Document, tuple[str, ...]]:
    """The document, and the notes on how it was read."""
    document, notes = (None, ()) if source is None else _open(source, options)
    if document is None and not given(options, ("density", "log_density")):
        raise InputError(
            "Name a file or an example, or give --density or --log-density. See lilyhop examples."
        )
    if document is None or isinstance(document.model, Density):
        document = _density_options(document, options)
    else:
        from lilyhop.engine.chain.options import apply_options

        _refuse(options, DENSITY_NAMES, f"is for a density, and {source} is a chain")
        model = apply_options(document.model, **given(options, ("start", "param", *CHAIN_NAMES)))
        document = replace(document, model=model)
    run = replace(document.run, **given(options, ("seed", "chains", "burn_in")))
    return replace(document, run=replace(run, stop_at=options["steps"] or run.stop_at)), notes


def _open(source: str, options: Options) -> tuple[Document, tuple[str, ...]]:
    path = Path(source)
    if not path.is_file() and (example := find_example(source)):
        _refuse(options, READING_NAMES, f"is for a file, and {source} is an example")
        return example, ()
    if not path.exists():
        raise InputError(f'There is no file or example "{source}". See lilyhop examples.')
    from lilyhop.engine.files.source import ReadOptions, open_source

    with progress_bar(f"Reading {path.name}") as progress:
        opened = open_source(path, ReadOptions(**given(options, READING_NAMES)), progress)
    return opened.document, opened.notes


def _density_options(document: Document | None, options: Options) -> Document:
    from lilyhop.engine.density.options import apply_options

    _refuse(options, (*CHAIN_NAMES, *READING_NAMES), "is for a chain, not a density")
    chosen = given(options, ("start", "param", *DENSITY_NAMES))
    if "start" in chosen:
        chosen["start"] = chosen["start"][-1]
    return apply_options(document, **chosen)


def _refuse(options: Options, names: tuple[str, ...], reason: str) -> None:
    for name in given(options, names):
        raise InputError(f"--{name.replace('_', '-')} {reason}.")
