"""What `export` writes, by the file's suffix and the view. Qt is loaded only for what must be drawn."""

from pathlib import Path

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, save_document
from lilyhop.engine.files.writing.chains import CHAIN_FORMATS, write_chain
from lilyhop.engine.files.writing.frames import DEFAULT_SECONDS
from lilyhop.engine.files.writing.latex import write_latex
from lilyhop.engine.files.writing.sizes import DEFAULT_DPI, page_for
from lilyhop.engine.files.writing.tables import as_table, write_table
from lilyhop.gui.cli import views
from lilyhop.gui.cli.ending import clearing_up_if_ended
from lilyhop.gui.cli.options import Options, given
from lilyhop.gui.cli.printing import progress_bar
from lilyhop.gui.cli.qt import start_qt
from lilyhop.gui.cli.work import simulate

_PICTURES = (".png", ".svg", ".pdf")
_SUFFIXES = (*_PICTURES, ".gif", ".tex", ".html", *CHAIN_FORMATS, ".gv", ".npz", SUFFIX)
_ONLY_FOR = {
    "size": (*_PICTURES, ".gif"),
    "dpi": _PICTURES,
    "text_size": (*_PICTURES, ".gif"),
    "background": (*_PICTURES, ".gif"),
    "seconds": (".gif",),
    "thin": (".csv", ".npz"),
}


def write(document: Document, out: Path, options: Options) -> list[str]:
    """Returns notes for the user."""
    suffix, view, model = out.suffix.lower(), options["view"], document.model
    _check(out, options)
    is_chain = isinstance(model, ChainModel)
    by_default = view is None and (
        suffix == ".npz" or (suffix == ".csv" and (options["steps"] is not None or not is_chain))
    )
    if view == "draws" or by_default:
        simulate(document, out, options["thin"] or 1)
    elif options["thin"]:
        raise InputError("--thin is for draws. Say how many steps to take, with --steps N.")
    elif suffix in _PICTURES:
        _picture(document, out, options)
    elif suffix == ".gif":
        _animation(document, out, options)
    elif suffix == ".tex" or (suffix in (".csv", ".xlsx") and (view not in (None, "matrix") or not is_chain)):
        _numbers(document, out, options)
    elif view is not None and not (view in ("matrix", "graph") and suffix in CHAIN_FORMATS):
        raise InputError(f'The view "{view}" cannot be written as {suffix}. Leave --view out, or use .csv.')
    elif suffix == ".html":
        _report(document, out)
    elif suffix == SUFFIX:
        save_document(document, out)
    elif isinstance(model, ChainModel):
        with progress_bar(f"Writing {out.name}") as progress, clearing_up_if_ended():
            write_chain(model, out, progress)
        if model.weights:
            return [
                "With target weights, the chain written is the Metropolis-Hastings chain, not its proposal."
            ]
    else:
        raise InputError(f"Cannot write {out}: {suffix} is for a chain. This model can be saved as {SUFFIX}.")
    return []


def _check(out: Path, options: Options) -> None:
    """What can be refused at once is, and not after a long run."""
    suffix = out.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"Cannot write {out}: the name must end in one of {' '.join(_SUFFIXES)}.")
    if not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: the folder {out.parent} does not exist.")
    for name in given(options, tuple(_ONLY_FOR)):
        if suffix not in _ONLY_FOR[name]:
            raise InputError(
                f"--{name.replace('_', '-')} is for {', '.join(_ONLY_FOR[name])}, and not {suffix}."
            )
    if suffix == ".gif" and options["background"] == "none":
        raise InputError("The background of a GIF is light or dark.")


def _picture(document: Document, out: Path, options: Options) -> None:
    start_qt(offscreen=True)
    from lilyhop.gui.export.pictures import save_picture
    from lilyhop.gui.export.recording import record
    from lilyhop.gui.theme import DARK, LIGHT

    figure = views.figure_named(document, options["view"], options["steps"])
    page = page_for(
        figure.size, options["size"] or "", options["dpi"] or DEFAULT_DPI, options["text_size"] or 100
    )
    sketch = record(figure, page.layout, DARK if options["background"] == "dark" else LIGHT)
    save_picture(sketch.transparent() if options["background"] == "none" else sketch, page, out)


def _animation(document: Document, out: Path, options: Options) -> None:
    start_qt(offscreen=True)
    from lilyhop.gui.export.animation import Film, save_animation
    from lilyhop.gui.theme import DARK, LIGHT

    film = Film(
        [view.strip() for view in (options["view"] or "").split(",") if view.strip()],
        document.run.stop_at,
        options["seconds"] or DEFAULT_SECONDS,
        options["size"] or "",
        options["text_size"] or 100,
        DARK if options["background"] == "dark" else LIGHT,
    )
    with progress_bar(f"Drawing {out.name}") as progress:
        save_animation(document, film, out, progress)


def _numbers(document: Document, out: Path, options: Options) -> None:
    view = options["view"]
    if out.suffix.lower() == ".tex" and view in (None, "graph") and isinstance(document.model, ChainModel):
        if not (tikz := views.figure_named(document, "graph", None).tikz):
            raise InputError("The chain has too many states or arrows to draw. Write it as .dot or .graphml.")
        write_latex(tikz(), out)
        return
    table = as_table(views.numbers_named(document, view or "results", options["steps"]))
    with progress_bar(f"Writing {out.name}") as progress, clearing_up_if_ended():
        write_table(table, out, progress)


def _report(document: Document, out: Path) -> None:
    start_qt(offscreen=True)
    from lilyhop.gui.export.report import save_report
    from lilyhop.gui.kinds import document_figures

    document = views.with_an_end(document)
    snapshot = simulate(document)
    with progress_bar(f"Writing {out.name}") as progress:
        figures = document_figures(document, snapshot)
        save_report(document, document.title or out.stem, snapshot, figures, out, progress)
