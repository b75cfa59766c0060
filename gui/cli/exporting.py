"""The export command."""

from pathlib import Path
from typing import Any

import click

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, save_document
from lilyhop.gui.cli.loading import load, protect_inputs
from lilyhop.gui.cli.options import given, model_options
from lilyhop.gui.cli.printing import print_results, progress_bar
from lilyhop.gui.cli.work import simulate

_STEPS_OF_A_FIGURE = 2000


@click.command()
@click.argument("names", nargs=-1, metavar="SOURCE OUT")
@click.option("--view", metavar="NAME", help="Which plot to draw, or for CSV: matrix or draws.")
@model_options
@click.option("--json", "as_json", is_flag=True, help="Print strict JSON alone.")
def export(names: tuple[str, ...], view: str | None, as_json: bool, **options: Any) -> None:
    """Convert or draw, by OUT's extension."""
    if len(names) != 2 and not (len(names) == 1 and given(options, ("density", "log_density"))):
        raise InputError("Give a SOURCE and the file to write, as in: lilyhop export frog frog.png")
    source, out = names[0] if len(names) == 2 else None, Path(names[-1])
    document, notes = load(source, options)
    if out.suffix.lower() != SUFFIX:
        protect_inputs(out, source, options)
    _write(document, out, view, steps_given=options["steps"] is not None)
    print_results({"written": str(out), "notes": list(notes)}, "file", as_json=as_json)


def _write(document: Document, out: Path, view: str | None, *, steps_given: bool) -> None:
    suffix, model = out.suffix.lower(), document.model
    if suffix == SUFFIX:
        save_document(document, out)
    elif suffix == ".png":
        _export_figure(document, out, view, steps_given)
    elif suffix != ".csv":
        raise InputError(f"Cannot write {out}: the name must end in {SUFFIX}, .png or .csv.")
    elif view == "draws" or (view is None and (steps_given or not isinstance(model, ChainModel))):
        simulate(document, out)
    elif view in (None, "matrix") and isinstance(model, ChainModel):
        from lilyhop.engine.files.writing.chains import write_chain as write_matrix

        with progress_bar(f"Writing {out.name}") as progress:
            write_matrix(model, out, progress)
    else:
        raise InputError(f'There is no CSV view "{view}". The views are draws and, for a chain, matrix.')


def _export_figure(document: Document, out: Path, view: str | None, steps_given: bool) -> None:
    from msgspec.structs import replace

    from lilyhop.gui.cli.qt import start_qt

    start_qt(offscreen=True)
    from lilyhop.gui.export.figure import save_png
    from lilyhop.gui.kinds import document_figures

    document = replace(
        document, run=replace(document.run, stop_at=document.run.stop_at or _STEPS_OF_A_FIGURE)
    )
    snapshot = simulate(document)
    if steps_given and isinstance(document.model, ChainModel):
        view = view or "visits"
    figures = document_figures(document, snapshot)
    if view is not None and view not in figures:
        raise InputError(f'There is no view "{view}". The views are {", ".join(figures)}.')
    save_png(figures[view or next(iter(figures))], out)
