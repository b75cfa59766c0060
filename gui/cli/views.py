"""From the name after --view to a figure or its numbers. A run is made only for a view that shows one."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.topics.question import Exhibit
from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.writing.answers import TOPICS, reply_to, walked_matrix
from lilyhop.engine.files.writing.results import one_table
from lilyhop.engine.knapsack.edits import item_list
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.plots import Bars, Lines
from lilyhop.engine.tables import Table
from lilyhop.gui.cli.qt import start_qt
from lilyhop.gui.cli.work import analysis, run_results, simulate

if TYPE_CHECKING:
    from lilyhop.gui.export.figure import Figure

_STEPS_OF_A_FIGURE = 2000
_OF_THE_CHAIN = ("graph", "matrix")


def with_an_end(document: Document) -> Document:
    return replace(document, run=replace(document.run, stop_at=document.run.stop_at or _STEPS_OF_A_FIGURE))


def figure_named(document: Document, view: str | None, steps: int | None) -> "Figure":
    start_qt(offscreen=True)
    from lilyhop.gui.export.figure import plot_figure

    if isinstance(document.model, ChainModel):
        from lilyhop.gui.chain.figures import heat_map_figure, picture_figure

        view = view or ("visits" if steps else "graph")
        if view in _OF_THE_CHAIN:
            figure = picture_figure(document)
            return heat_map_figure(document.model) if view == "matrix" and figure.tikz else figure
        if exhibits := _exhibits(document.model, view, steps):
            for plot in (each for each in exhibits if isinstance(each, Lines)):
                return plot_figure(TOPICS[view.partition(":")[0]].title, _filled(plot))
            raise InputError(f"The view {view} has no plot. Write it as .csv, .xlsx or .tex.")
    return _of_a_run(document, view)


def numbers_named(document: Document, view: str, steps: int | None) -> Exhibit | Bars:
    model = document.model
    if view == "results":
        return one_table(run_results(document, simulate(with_an_end(document))).collect())
    if isinstance(model, ChainModel):
        if view in _OF_THE_CHAIN:
            return walked_matrix(model)
        if exhibits := _exhibits(model, view, steps):
            # Tables of what was typed come before the tables of what follows from it.
            chosen = next((each for each in reversed(exhibits) if isinstance(each, Table)), exhibits[0])
            return _filled(chosen) if isinstance(chosen, Lines) else chosen
    elif view == "items" and isinstance(model, Knapsack):
        return item_list(model)
    elif view == "exact":
        return one_table(analysis(document, None).collect())
    start_qt(offscreen=True)
    from lilyhop.gui.export.figure import numbers_behind

    if (numbers := numbers_behind(_of_a_run(document, view))) is None:
        raise InputError(f"The view {view} is a picture alone. Write it as .png, .svg or .pdf.")
    return _filled(numbers) if isinstance(numbers, Lines) else numbers


def _exhibits(model: ChainModel, view: str, steps: int | None) -> tuple[Exhibit, ...]:
    """Of an exact answer, or none if the view is not one. "hitting:2" is just the second."""
    name, colon, number = view.partition(":")
    if name not in TOPICS:
        return ()
    exhibits = reply_to(name, model if steps is None else replace(model, horizon=steps)).exhibits
    parts = {str(place): (each,) for place, each in enumerate(exhibits, start=1)}
    if colon and number not in parts:
        raise InputError(
            f'There is no view "{view}". Its parts are {", ".join(f"{name}:{n}" for n in parts)}.'
        )
    return parts.get(number, exhibits)


def _filled(plot: Lines) -> Lines:
    if not plot.series:
        raise NoAnswer(plot.empty or "There is nothing to plot.")
    return plot


def _of_a_run(document: Document, view: str | None) -> "Figure":
    from lilyhop.engine.run.start import start_run
    from lilyhop.gui.kinds import document_figures

    if view is not None and view not in (
        names := [*document_figures(document, start_run(document).snapshot())]
    ):
        more = [*_OF_THE_CHAIN, *TOPICS] if isinstance(document.model, ChainModel) else ["exact"]
        more += ["items"] * isinstance(document.model, Knapsack)
        known = ", ".join(dict.fromkeys([*names, *more, "results", "draws"]))
        if view in ("exact", "items", "results") and view in (*more, "results"):
            raise InputError(f"The view {view} is a table. Write it as .csv, .xlsx or .tex.")
        raise InputError(f'There is no view "{view}". The views are {known}.')
    figures = document_figures(document, simulate(with_an_end(document)))
    return figures[view or next(iter(figures))]
