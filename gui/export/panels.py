"""What a panel of the window has to export, found from the widget under the pointer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from lilyhop.engine.files.writing.tables import as_table
from lilyhop.engine.plots import Lines
from lilyhop.engine.tables import Table
from lilyhop.gui.export.figure import Figure, plot_figure, shown_in
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.widgets.table import TableView


@dataclass(frozen=True)
class Offer:
    title: str
    figure: Figure | None = None
    numbers: Callable[[], Table] | None = None


class FormTable(TableView):
    """A table that also shows prompts for what to type, which are no part of its numbers."""

    contents: Table


def offer_at(widget: QWidget | None, figures: Mapping[str, Figure]) -> Offer | None:
    for panel in _outwards(widget):
        for figure in figures.values():
            if figure.shown_by and isinstance(panel, figure.shown_by):
                return Offer(figure.title, figure, figure.numbers)
        if offer := _own_offer(panel):
            return offer
    return None


def tables_in_view(workspace: QWidget) -> list[Offer]:
    views = (view for view in workspace.findChildren(TableView) if view.isVisible())
    return [offer for view in views if (offer := _own_offer(view))]


def _own_offer(panel: QWidget) -> Offer | None:
    """It holds what the panel shows at this moment, however the run goes on."""
    if isinstance(panel, TableView):
        table = panel.contents if isinstance(panel, FormTable) else panel.table
        return Offer(panel.accessibleName(), numbers=lambda: table) if table.rows else None
    if (shown := shown_in(panel)) is not None:
        if isinstance(shown, Lines) and not shown.x_label:
            shown = replace(shown, x_label=_shared_x_label(panel))
        tabs = next((each for each in _outwards(panel) if isinstance(each, QTabWidget)), None)
        title = panel.accessibleName() or (tabs.tabText(tabs.currentIndex()) if tabs else "Plot")
        return Offer(title, plot_figure(title, shown), partial(as_table, shown))
    return None


def _shared_x_label(panel: QWidget) -> str:
    """In a stack of plots, only the lowest names its x."""
    plots = (panel.parentWidget() or panel).findChildren(LinePlot)
    return next((plot.shown.x_label for plot in plots if plot.shown and plot.shown.x_label), "")


def _outwards(widget: QWidget | None) -> Iterator[QWidget]:
    while widget is not None:
        yield widget
        widget = widget.parentWidget()
