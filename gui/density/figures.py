"""A sampler's pictures and plots, for export."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from lilyhop.engine.density.picture import Layer, backdrop
from lilyhop.engine.density.reference import Box
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.views import LINE_VIEWS, LineView, runs_of
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.writing.histograms import histogram_table
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.engine.tables import Table
from lilyhop.gui.density.checks import PlotStack
from lilyhop.gui.density.joint_plot import JointPlot
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.theme import Theme

# An animation shows the proposals of its first steps, before it gathers speed.
_EXPLAINED_STEPS = 60


def document_figures(document: Document, snapshot: Snapshot, hidden: bool) -> dict[str, Figure]:
    return density_figures(runs_of(snapshot)[0], hidden=hidden)


def density_figures(
    run: DensitySnapshot,
    box: Box | None = None,
    layer: Layer = "posterior",
    *,
    as_points: bool = False,
    hidden: bool = False,
) -> dict[str, Figure]:
    size = (620, 600) if len(run.names) == 2 else Figure.size
    joint = partial(_joint, run, box, layer, as_points, hidden)
    numbers = partial(_histograms, run, hidden)
    still = Figure("The density and the draws", joint, size, numbers, shown_by=JointPlot)
    moving = replace(still, build=partial(joint, explained=run.counted <= _EXPLAINED_STEPS))
    lines = {
        name: Figure(view.title, partial(_lines, view, run, hidden)) for name, view in LINE_VIEWS.items()
    }
    return {"density": replace(still, in_motion=lambda _: moving), **lines}


def _histograms(run: DensitySnapshot, hidden: bool) -> Table:
    table = histogram_table(run)
    sampled = [each for each in table.columns if "exact" not in each.title]
    return replace(table, columns=sampled) if hidden else table


def _joint(
    run: DensitySnapshot,
    box: Box | None,
    layer: Layer,
    as_points: bool,
    hidden: bool,
    theme: Theme,
    *,
    explained: bool = False,
) -> QWidget:
    plot = JointPlot(theme)
    plot.hide_answers(hidden)
    plot.show_target(run.reference, box)
    plot.show_backdrop(backdrop(run.reference, box, layer, run.estimates))
    plot.show_run(run, explained=explained, as_points=as_points)
    return plot


def _lines(view: LineView, run: DensitySnapshot, hidden: bool, theme: Theme) -> QWidget:
    stack = PlotStack(theme, view.title)
    plots = view.shown(run, hidden)
    # In the window, the tab says what the variable's name on the axis stands for.
    if view is LINE_VIEWS["autocorrelation"]:
        plots = [replace(plot, y_label=f"autocorrelation of {plot.y_label}") for plot in plots]
    stack.show_lines(plots)
    return stack
