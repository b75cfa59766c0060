"""What can be exported as a picture. It is drawn afresh, whatever the window looks like."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from lilyhop.engine.files.writing.tables import stacked_table
from lilyhop.engine.plots import AnyScene, Bars, Lines, View
from lilyhop.engine.tables import Table
from lilyhop.gui.plots.bars import BarPlot
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import LIGHT, Theme

MARGIN = 8  # between a figure's widget and the edge of its page


@dataclass(frozen=True)
class Figure:
    title: str
    build: Callable[[Theme], QWidget]  # a new widget with no parent, already showing its data
    size: tuple[int, int] = (600, 390)  # at which its type is the size that it has in the window
    numbers: Callable[[], Table] | None = None  # not needed for what is made of the shared plots
    tikz: Callable[[], str] | None = None
    shown_by: type[QWidget] | None = None  # the panel of the window whose context menu offers it
    description: str = ""  # for readers who cannot see it
    in_motion: Callable[[float], "Figure"] | None = None  # the same, that far through its last step


def plot_figure(title: str, shown: Bars | Lines) -> Figure:
    square = isinstance(shown, Lines) and shown.square
    return Figure(title, partial(plot_of, shown), (460, 440) if square else Figure.size)


def view_figures(views: Mapping[str, View[AnyScene]], scene: AnyScene) -> dict[str, Figure]:
    """Each is worked out only if it is drawn."""

    def build(view: View[AnyScene], theme: Theme) -> QWidget:
        return plot_of(view.content(scene), theme)

    return {name: Figure(view.title, partial(build, view)) for name, view in views.items()}


def plot_of(shown: Bars | Lines, theme: Theme) -> QWidget:
    """An axis of states, which speaks for itself in the window, gets a title."""
    if isinstance(shown, Bars):
        plot = BarPlot(theme)
        plot.show_bars(replace(shown, x_label=shown.x_label or "state"))
    else:
        plot = LinePlot(theme)
        plot.show_lines(replace(shown, y_label=shown.y_label or "state" * bool(shown.y_names)))
    return plot


def shown_in(widget: QWidget) -> Bars | Lines | None:
    return widget.shown if isinstance(widget, BarPlot | LinePlot) else None


def numbers_behind(figure: Figure) -> Table | Bars | Lines | None:
    if figure.numbers:
        return figure.numbers()
    with built(figure, LIGHT) as widget:
        stack = [plot.shown for plot in widget.findChildren(LinePlot) if plot.shown]
        return stacked_table(stack) if len(stack) > 1 else stack[0] if stack else shown_in(widget)


@contextmanager
def built(figure: Figure, theme: Theme) -> Iterator[QWidget]:
    widget = figure.build(theme)
    try:
        yield widget
    finally:
        widget.hide()
        widget.deleteLater()
        # The command has no event loop to do it later.
        QApplication.sendPostedEvents(widget, QEvent.Type.DeferredDelete)
