"""A chain's pictures and plots, for export."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lilyhop.engine.chain.drawing.drawing import Drawing, draw, is_drawable
from lilyhop.engine.chain.drawing.layout import with_positions
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.views.answers import Answers, acceptances, work_out
from lilyhop.engine.chain.views.membership import memberships
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.views.scene import VIEWS, Scene, View
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.files.document import Document
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.chain.heat_map import HeatMap
from lilyhop.gui.chain.live_plots import show_on
from lilyhop.gui.chain.picture import Picture
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.plots.bars import BarPlot
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import Theme

_LONGEST_SIDE = 2400


def document_figures(document: Document, snapshot: Snapshot) -> dict[str, Figure]:
    model = with_positions(document).model
    assert isinstance(snapshot, WalkSnapshot)
    assert isinstance(model, ChainModel)
    answers = work_out(model)
    return chain_figures(model, answers, Scene(snapshot, Named.of(model), answers))


def chain_figures(model: ChainModel, answers: Answers | None, scene: Scene | None) -> dict[str, Figure]:
    figures, named = {}, Named.of(model)
    if is_drawable(model) and model.states:
        drawing = draw(model, acceptances(model))
        low, high = drawing.bounds
        extent = high - low + (48 + 48j)
        extent *= min(1, _LONGEST_SIDE / max(extent.real, extent.imag))
        size = round(extent.real), round(extent.imag)
        figures["graph"] = Figure("The drawing", partial(_graph, drawing, answers, named), size)
    elif answers and answers.heat is not None:
        figures["matrix"] = Figure("The heat map", partial(_heat_map, answers, named), (720, 680))
    if scene:
        figures |= {name: Figure(view.title, partial(_plot, view, scene)) for name, view in VIEWS.items()}
    return figures


def _graph(drawing: Drawing, answers: Answers | None, named: Named, theme: Theme) -> QWidget:
    picture = Picture(theme)
    picture.show_drawing(drawing)
    if answers and answers.overview:
        picture.show_classes(memberships(answers.overview.structure, named))
    return picture


def _heat_map(answers: Answers, named: Named, theme: Theme) -> QWidget:
    plot = HeatMap(theme)
    if answers.heat is not None:
        plot.show_heat(answers.heat, len(named.names))
    return plot


def _plot(view: View, scene: Scene, theme: Theme) -> QWidget:
    plot = (BarPlot if view.has_bars else LinePlot)(theme)
    show_on(plot, view.content(scene))
    return plot
