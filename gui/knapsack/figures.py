"""A search's picture and plots, for export."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from lilyhop.engine.files.document import Document
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.moves import chosen_way
from lilyhop.engine.knapsack.optimum import optimum
from lilyhop.engine.knapsack.scene import Scene, quick_answers
from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.engine.knapsack.views import VIEWS, choices_table
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.export.figure import Figure, view_figures
from lilyhop.gui.knapsack.picture import SackPicture
from lilyhop.gui.theme import Theme


def document_figures(document: Document, snapshot: Snapshot, hidden: bool) -> dict[str, Figure]:
    assert isinstance(snapshot, SearchSnapshot)
    assert isinstance(document.model, Knapsack)
    quick = quick_answers(document.model, chosen_way(document.run))
    if hidden:
        return scene_figures(Scene(snapshot, quick, None).without_answers())
    return scene_figures(Scene(snapshot, quick, optimum(snapshot.problem)))


def scene_figures(scene: Scene) -> dict[str, Figure]:
    sacks = Figure(
        "The sacks",
        partial(_sacks, scene, None),
        (720, 520),
        numbers=partial(choices_table, scene),
        shown_by=SackPicture,
        description=". ".join(scene.verdict),
    )
    moving = replace(sacks, in_motion=lambda through: replace(sacks, build=partial(_sacks, scene, through)))
    return {"sacks": moving, **view_figures(VIEWS, scene)}


def _sacks(scene: Scene, through: float | None, theme: Theme) -> QWidget:
    picture = SackPicture(theme)
    picture.show_scene(scene, explained=through is not None)
    picture.through = 1.0 if through is None else through
    return picture
