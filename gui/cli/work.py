"""What analyze, run and export do with a document."""

from pathlib import Path

from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, save_document
from lilyhop.engine.report import Report
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.cli.printing import progress_bar

_STEPS_OF_A_FIGURE = 2000


def simulate(document: Document, draws_to: Path | None = None) -> Snapshot:
    from lilyhop.engine.files.draws import write_draws
    from lilyhop.engine.run.start import start_run

    steps = document.run.stop_at
    if not steps:
        raise InputError("Say how many steps to take, with --steps N. N is at least 1.")
    simulation = start_run(document)
    with progress_bar("Sampling") as progress:
        if draws_to:
            write_draws(simulation, steps, draws_to, progress)
        else:
            run_to(simulation, document.run.burn_in + steps, progress)
    return simulation.snapshot()


def analysis(document: Document, steps: int | None) -> Report:
    model = document.model
    if isinstance(model, Density):
        from lilyhop.engine.density.report import analyze_density

        return analyze_density(model)
    from lilyhop.engine.chain.model_report import analyze_model

    return analyze_model(model, steps)


def run_results(snapshot: Snapshot) -> Report:
    from lilyhop.engine.chain.walk import WalkSnapshot
    from lilyhop.engine.chain.walk_report import walk_report

    if isinstance(snapshot, WalkSnapshot):
        return walk_report(snapshot)
    from lilyhop.engine.density.report import run_report

    return run_report(snapshot)  # type: ignore[arg-type]


def export(document: Document, out: Path, view: str | None, *, steps_given: bool) -> None:
    suffix, model = out.suffix.lower(), document.model
    if suffix == SUFFIX:
        save_document(document, out)
    elif suffix == ".png":
        _export_figure(document, out, view, steps_given)
    elif suffix != ".csv":
        raise InputError(f"Cannot write {out}: the name must end in {SUFFIX}, .png or .csv.")
    elif view == "draws" or (view is None and (steps_given or isinstance(model, Density))):
        simulate(document, out)
    elif view in (None, "matrix") and not isinstance(model, Density):
        from lilyhop.engine.files.matrix_csv import write_matrix

        with progress_bar(f"Writing {out.name}") as progress:
            write_matrix(model, out, progress)
    else:
        raise InputError(f'There is no CSV view "{view}". The views are draws and, for a chain, matrix.')


def _export_figure(document: Document, out: Path, view: str | None, steps_given: bool) -> None:
    from msgspec.structs import replace

    from lilyhop.gui.cli.qt import start_qt

    start_qt(offscreen=True)
    from lilyhop.gui.export.figure import save_png

    document = replace(
        document, run=replace(document.run, stop_at=document.run.stop_at or _STEPS_OF_A_FIGURE)
    )
    snapshot = simulate(document)
    if isinstance(document.model, Density):
        from lilyhop.gui.density.figures import document_figures
    else:
        from lilyhop.gui.chain.figures import document_figures

        view = view or ("visits" if steps_given else None)
    figures = document_figures(document, snapshot)
    if view is not None and view not in figures:
        raise InputError(f'There is no view "{view}". The views are {", ".join(figures)}.')
    save_png(figures[view or next(iter(figures))], out)
