"""The views of each kind of document, imported on first use to keep the start short."""

from lilyhop.engine.files.document import Document
from lilyhop.engine.files.kinds import kind_of
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.workspace import Workspace


def workspace_for(opened: OpenDocument, theme: Theme) -> Workspace:
    match kind_of(opened.document.model):
        case "chain":
            from lilyhop.gui.chain.workspace import ChainWorkspace

            return ChainWorkspace(opened, theme)
        case "density":
            from lilyhop.gui.density.workspace import DensityWorkspace

            return DensityWorkspace(opened, theme)
        case "knapsack":
            from lilyhop.gui.knapsack.workspace import KnapsackWorkspace

            return KnapsackWorkspace(opened, theme)


def document_figures(document: Document, snapshot: Snapshot, *, hidden: bool = False) -> dict[str, Figure]:
    """With no window. The first is the one to draw when none is named. `hidden` leaves out the answers."""
    match kind_of(document.model):
        case "chain":
            from lilyhop.gui.chain.figures import document_figures as figures
        case "density":
            from lilyhop.gui.density.figures import document_figures as figures
        case "knapsack":
            from lilyhop.gui.knapsack.figures import document_figures as figures
    return figures(document, snapshot, hidden)
