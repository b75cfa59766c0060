"""What is painted over the density in pixels: the explained step, the chains' points and the hills."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.hills import hill_handles, hill_outline
from lilyhop.engine.density.model import Hill
from lilyhop.engine.density.samplers.explanation import Shape
from lilyhop.engine.density.views import KeyRow
from lilyhop.gui.theme import Theme

# Qt's painter loses its way on coordinates much beyond this.
_FARTHEST_PIXEL = 30_000
_MOST_POINTS = 12


def to_pixels(points: Floats, transform: QTransform) -> list[QPointF]:
    placed = points * [transform.m11(), transform.m22()] + [transform.dx(), transform.dy()]
    # Drawing a far point in along its own direction keeps the slope of a line to it.
    placed = placed / np.maximum(1, np.abs(placed).max(axis=1, keepdims=True) / _FARTHEST_PIXEL)
    return [QPointF(x, y) for x, y in np.nan_to_num(placed).tolist()]


class Overlay:
    def __init__(self, painter: QPainter, transform: QTransform, theme: Theme) -> None:
        self._painter, self._transform, self._theme = painter, transform, theme

    def shape(self, shape: Shape) -> None:
        theme, painter, points = self._theme, self._painter, to_pixels(shape.points, self._transform)
        colours = {
            "proposal": theme.warning,
            "guide": theme.muted,
            "accepted": theme.good,
            "rejected": theme.bad,
        }
        colour = QColor(colours[shape.role])
        if shape.kind == "dots":
            # Rings, so that they are not taken for draws.
            painter.setPen(QPen(QColor(theme.ink) if shape.role == "guide" else colour, 1.4))
            painter.setBrush(QColor(theme.card))
            for point in points:
                painter.drawEllipse(point, 3, 3)
        elif shape.kind == "area":
            painter.setPen(QPen(colour, 1))
            colour.setAlpha(45)
            painter.setBrush(colour)
            painter.drawPolygon(QPolygonF(points))
        else:
            pen = QPen(colour, 2.4 if shape.role in ("accepted", "rejected") else 1.6)
            # A rejection is dashed and ends in a cross, so that colour is not its only sign.
            pen.setStyle(
                Qt.PenStyle.DashLine if shape.role in ("guide", "rejected") else Qt.PenStyle.SolidLine
            )
            painter.setPen(pen)
            painter.drawPolyline(QPolygonF(points))
            if shape.kind == "arrow" and len(points) > 1:
                self._end(QLineF(points[-2], points[-1]), colour, crossed=shape.role == "rejected")

    def key(self, rows: Sequence[KeyRow]) -> None:
        """What the marks of an explained step mean. The transform places it."""
        for line, (text, kind, role) in enumerate(rows):
            end = 25 if role == "accepted" else 18
            points = [[2, 4], [10, -5], [18, 4]] if kind == "area" else [[2, 0], [end, 0]]
            self.shape(Shape(kind, role, np.array(points) + np.array([0.0, 17 * line])))
            self._painter.setPen(QColor(self._theme.muted))
            self._painter.drawText(self._transform.map(QPointF(30, 17 * line + 4)), text)

    def chains(self, points: Floats) -> None:
        for chain, point in reversed(list(enumerate(to_pixels(points[:_MOST_POINTS], self._transform)))):
            self._dot(point, 6.5 if chain == 0 else 5, self._theme.series(chain))

    def hills(self, hills: Sequence[Hill], chosen: int | None) -> None:
        for index, hill in enumerate(hills):
            colour = QColor(self._theme.warning if index == chosen else self._theme.ink)
            self._painter.setPen(QPen(colour, 2.2 if index == chosen else 1.2))
            self._painter.drawPolyline(QPolygonF(to_pixels(hill_outline(hill), self._transform)))
            self._painter.setBrush(QColor(self._theme.card))
            for point in to_pixels(hill_handles(hill), self._transform):
                self._painter.drawRect(round(point.x()) - 4, round(point.y()) - 4, 8, 8)

    def _dot(self, point: QPointF, radius: float, colour: QColor) -> None:
        self._painter.setPen(QPen(QColor(self._theme.card), 1.5))
        self._painter.setBrush(colour)
        self._painter.drawEllipse(point, radius, radius)

    def _end(self, last: QLineF, colour: QColor, *, crossed: bool) -> None:
        painter = self._painter
        painter.save()
        painter.translate(last.p2())
        painter.setPen(QPen(colour, 2.4))
        painter.setBrush(colour)
        if crossed:
            painter.drawLines([QLineF(-5, -5, 5, 5), QLineF(-5, 5, 5, -5)])
        elif last.length() > 14:
            # It stops short, since the chain's own dot sits on its end.
            painter.rotate(-last.angle())
            painter.drawPolygon(QPolygonF([QPointF(-8, 0), QPointF(-15, 3.5), QPointF(-15, -3.5)]))
        painter.restore()
