"""A small picture of a document, from its own model and, for a sampler, its own first draws."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF, QTransform

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.drawing.drawing import Drawing
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.sketch import DensitySketch, SackSketch, sketch
from lilyhop.gui.chain.painting import DrawingPainter, point
from lilyhop.gui.knapsack.sacks import SackPainter
from lilyhop.gui.theme import Theme

# The last argument hides the exact answers.
Paint = Callable[[QPainter, QRectF, Theme, bool], None]


def thumbnail(document: Document) -> Paint:
    """Slow for a density, and safe to call away from the window's thread."""
    match sketch(document):
        case Drawing() as drawing:
            return partial(_paint_chain, drawing)
        case DensitySketch() as density:
            return partial(_paint_density, density)
        case SackSketch() as sacks:
            return partial(_paint_sacks, sacks)


def _paint_chain(drawing: Drawing, painter: QPainter, area: QRectF, theme: Theme, _: bool) -> None:
    low, high = drawing.bounds
    zoom = min(area.width() / (high - low).real, area.height() / (high - low).imag)
    painter.translate(area.center())
    painter.scale(zoom, zoom)
    painter.translate(-point((low + high) / 2))
    DrawingPainter(painter, theme, zoom).paint(drawing)


def _paint_sacks(sacks: SackSketch, painter: QPainter, area: QRectF, theme: Theme, hidden: bool) -> None:
    width = min(area.width() / 2 - 14, area.height() * 0.62)
    for place, choice in enumerate(sacks.choices):
        left = area.center().x() + (-width - 8, 8)[place]
        sack = QRectF(left, area.top() + 6, width, area.height() - 10)
        presence = (choice.taken & (place == 0 or not hidden)).astype(float)
        SackPainter(painter, theme, sacks.problem).paint_sack(sack, presence)


def _paint_density(
    density: DensitySketch, painter: QPainter, area: QRectF, theme: Theme, hidden: bool
) -> None:
    (left, right), (bottom, top) = density.box
    width = area.width() if density.is_curve else min(area.width(), area.height() * density.aspect)
    place = QTransform.fromTranslate(area.center().x() - width / 2, area.bottom())
    place.scale(width / (right - left), -area.height() / (top - bottom)).translate(-left, -bottom)

    def polygon(points: Floats) -> QPolygonF:
        return place.map(QPolygonF([QPointF(x, y) for x, y in points.tolist()]))

    painter.setClipRect(area.adjusted(-2, -2, 2, 2), Qt.ClipOperation.IntersectClip)
    painter.setPen(QPen(theme.tint(theme.accent, 0.55), 0.8))
    for depth, loops in enumerate(() if hidden else density.outlines):
        path = QPainterPath()
        for loop in loops:
            path.addPolygon(polygon(loop))
        painter.setBrush(theme.tint(theme.accent, 0.25 if density.is_curve else 0.1 + 0.09 * depth))
        painter.drawPath(path)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    colour = theme.series(5)
    if density.joined:
        painter.setPen(QPen(colour, 0.9))
        painter.drawPolyline(polygon(density.draws))
    painter.setPen(QPen(colour, 2.6, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(polygon(density.draws))
