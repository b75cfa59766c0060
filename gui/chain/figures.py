"""A chain's pictures and plots, for export."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial

from PySide6.QtWidgets import QWidget

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.drawing.drawing import Drawing, draw, is_drawable
from lilyhop.engine.chain.drawing.layout import with_positions
from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.chain.views.answers import Answers, acceptances, heat_of, work_out
from lilyhop.engine.chain.views.membership import Membership, memberships
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.views.scene import VIEWS, Scene
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.writing.answers import walked_matrix
from lilyhop.engine.files.writing.tables import grid_table
from lilyhop.engine.files.writing.tikz import tikz_picture
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.engine.tables import Table
from lilyhop.gui.chain.heat_map import HeatMap
from lilyhop.gui.chain.picture import Picture
from lilyhop.gui.chain.still import Still, natural_size
from lilyhop.gui.export.figure import Figure, view_figures
from lilyhop.gui.theme import LIGHT, Theme


def document_figures(document: Document, snapshot: Snapshot, hidden: bool) -> dict[str, Figure]:
    assert isinstance(snapshot, WalkSnapshot)
    model, answers = _worked_out(document)
    scene = Scene(snapshot, Named.of(model), None if hidden else answers, hidden)
    return chain_figures(model, answers, scene, hidden=hidden)


def picture_figure(document: Document) -> Figure:
    """The drawing or, for a chain that is too large to draw, its heat map. It needs no run."""
    return next(iter(chain_figures(*_worked_out(document), None).values()))


def chain_figures(
    model: ChainModel, answers: Answers | None, scene: Scene | None, *, hidden: bool = False
) -> dict[str, Figure]:
    figures, named = {}, Named.of(model)
    if is_drawable(model) and model.states:
        overview = answers.overview if answers and not hidden else None
        classes = memberships(overview.structure, named) if overview else {}
        figures["graph"] = _graph(model, classes, scene)
    elif answers and answers.heat is not None:
        figures["matrix"] = _heat_figure(answers.heat, named)
    if scene:
        figures |= view_figures(VIEWS, scene)
    return figures


def heat_map_figure(model: ChainModel) -> Figure:
    """For a chain that the window shows as a drawing."""
    return _heat_figure(heat_of(resolve(model)), Named.of(model))


# Every frame of an animation asks for these two again.
@lru_cache(maxsize=1)
def _worked_out(document: Document) -> tuple[ChainModel, Answers | None]:
    model = with_positions(document).model
    assert isinstance(model, ChainModel)
    try:
        return model, work_out(model)
    except InputError:
        # An unfinished chain can still be drawn.
        if is_drawable(model) and model.states:
            return model, None
        raise


@lru_cache(maxsize=1)
def _drawing(model: DrawnChain) -> Drawing:
    return draw(model, acceptances(model))


def _graph(model: DrawnChain, classes: Mapping[int, Membership], scene: Scene | None) -> Figure:
    drawing = _drawing(model)
    moves = (
        f"{drawing.nodes[a].name} to {drawing.nodes[b].name}: {e.label}"
        for (a, b), e in sorted(drawing.edges.items())
    )
    figure = Figure(
        "The drawing",
        partial(Still, drawing, classes),
        natural_size(drawing),
        numbers=partial(walked_matrix, model),
        tikz=partial(tikz_picture, drawing, lambda state: LIGHT.series(state).name()),
        shown_by=Picture,
        description=f"A Markov chain. {'; '.join(moves)}.",
    )
    if scene is None:
        return figure
    ids = scene.named.ids
    hops = [(ids[a], ids[b]) for a, b in zip(*scene.snapshot.recent[-2:][[0, -1]].tolist(), strict=True)]

    def in_motion(through: float) -> Figure:
        through = through if scene.snapshot.taken else 1.0
        return replace(figure, build=partial(Still, drawing, classes, hops=hops, through=through))

    return replace(figure, in_motion=in_motion)


def _heat_figure(heat: Floats, named: Named) -> Figure:
    numbers = partial(_heat_numbers, heat, named)
    return Figure("The heat map", partial(_heat_map, heat, named), (640, 610), numbers, shown_by=HeatMap)


def _heat_map(heat: Floats, named: Named, theme: Theme) -> QWidget:
    plot = HeatMap(theme)
    plot.show_heat(heat, len(named.names))
    return plot


def _heat_numbers(heat: Floats, named: Named) -> Table:
    names = named.names
    block = -(-len(names) // len(heat))
    blocks = [names[first : first + block] for first in range(0, len(names), block)]
    titles = [each[0] if len(each) == 1 else f"{each[0]} to {each[-1]}" for each in blocks]
    return grid_table("from \\ to", titles, heat)
