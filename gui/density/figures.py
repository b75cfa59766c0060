"""A sampler's pictures and plots, for export."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lilyhop.engine.density.picture import Layer
from lilyhop.engine.density.reference import Box
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.views import LINE_VIEWS, LineView, runs_of
from lilyhop.engine.files.document import Document
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.density.checks import PlotStack
from lilyhop.gui.density.joint_plot import JointPlot
from lilyhop.gui.density.stage import backdrop
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.theme import Theme


def document_figures(document: Document, snapshot: Snapshot) -> dict[str, Figure]:
    return density_figures(runs_of(snapshot)[0])


def density_figures(
    run: DensitySnapshot, box: Box | None = None, layer: Layer = "posterior", *, as_points: bool = False
) -> dict[str, Figure]:
    size = (720, 700) if len(run.names) == 2 else (800, 520)
    figures = {
        "density": Figure("The density and the draws", partial(_joint, run, box, layer, as_points), size)
    }
    return figures | {
        name: Figure(view.title, partial(_lines, view, run)) for name, view in LINE_VIEWS.items()
    }


def _joint(run: DensitySnapshot, box: Box | None, layer: Layer, as_points: bool, theme: Theme) -> QWidget:
    plot = JointPlot(theme)
    plot.show_target(run.reference, box)
    plot.show_backdrop(backdrop(run.reference, box, layer))
    plot.show_run(run, explained=False, as_points=as_points)
    return plot


def _lines(view: LineView, run: DensitySnapshot, theme: Theme) -> QWidget:
    stack = PlotStack(theme)
    stack.show_lines(view.content(run))
    return stack
