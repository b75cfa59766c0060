"""What can be exported as a picture. It is drawn afresh, whatever the window looks like."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from lilyhop.engine.plots import Bars, Lines
from lilyhop.engine.tables import Table
from lilyhop.gui.plots.bars import BarPlot
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import LIGHT, Theme


@dataclass(frozen=True)
class Figure:
    title: str
    build: Callable[[Theme], QWidget]  # a new widget with no parent, already showing its data
    size: tuple[int, int] = (600, 390)  # at which its type is the size that it has in the window
    numbers: Callable[[], Table] | None = None  # not needed where `build` gives a BarPlot or a LinePlot
    tikz: Callable[[], str] | None = None
    shown_by: type[QWidget] | None = None  # the panel of the window whose context menu offers it
    description: str = ""  # for readers who cannot see it
    in_motion: Callable[[float], "Figure"] | None = None  # the same, that far through its last step


def plot_figure(title: str, shown: Bars | Lines) -> Figure:
    square = isinstance(shown, Lines) and shown.square
    return Figure(title, partial(plot_of, shown), (460, 440) if square else Figure.size)


def plot_of(shown: Bars | Lines, theme: Theme) -> QWidget:
    if isinstance(shown, Bars):
        plot = BarPlot(theme)
        plot.show_bars(shown)
    else:
        plot = LinePlot(theme)
        plot.show_lines(shown)
    return plot


def shown_in(widget: QWidget) -> Bars | Lines | None:
    return widget.shown if isinstance(widget, BarPlot | LinePlot) else None


def numbers_behind(figure: Figure) -> Table | Bars | Lines | None:
    if figure.numbers:
        return figure.numbers()
    with built(figure, LIGHT) as widget:
        return shown_in(widget)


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
