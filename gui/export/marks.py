"""A picture as a list of marks, which any thread can paint at any scale on any device."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QFont, QImage, QPaintEngine, QPainter, QPainterPath, QPen, QTransform

_LONG_LINE, _PIECE = 200, 8  # points


@dataclass(frozen=True)
class Shape:
    path: QPainterPath
    pen: QPen
    brush: QBrush

    def paint(self, painter: QPainter) -> None:
        painter.setPen(self.pen)
        painter.setBrush(self.brush)
        if self.path.elementCount() < _LONG_LINE or not self._is_plain_line(painter):
            painter.drawPath(self.path)
            return
        # Qt takes seconds, with the GIL held, to turn one long and tangled line into pixels.
        for line in self.path.toSubpathPolygons():
            for first in range(0, line.size() - 1, _PIECE):
                painter.drawPolyline(line.mid(first, _PIECE + 2))

    def _is_plain_line(self, painter: QPainter) -> bool:
        return (
            painter.paintEngine().type() == QPaintEngine.Type.Raster
            and (self.brush.style(), self.pen.style()) == (Qt.BrushStyle.NoBrush, Qt.PenStyle.SolidLine)
            and self.pen.color().alphaF() == painter.opacity() == 1
        )


@dataclass(frozen=True)
class Dots:
    centres: list[QPointF]
    radius: float
    brush: QBrush

    def paint(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.brush)
        for centre in self.centres:
            painter.drawEllipse(centre, self.radius, self.radius)


@dataclass(frozen=True)
class Words:
    text: str
    start: QPointF  # on the baseline
    end: float
    font: QFont
    pen: QPen
    transform: QTransform

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.setTransform(self.transform, combine=True)
        painter.setFont(self.font)
        painter.setPen(self.pen)
        painter.drawText(self.start, self.text)
        painter.restore()


@dataclass(frozen=True)
class Shading:
    """What is a grid of colours by nature, such as a heat map."""

    image: QImage
    area: QRectF
    smooth: bool

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.drawImage(self.area, self.image)


Mark = Shape | Dots | Words | Shading


@dataclass(frozen=True)
class Layer:
    clip: QRectF | None
    opacity: float
    marks: list[Mark]


@dataclass(frozen=True)
class Sketch:
    title: str
    description: str
    size: tuple[int, int]
    background: str | None
    layers: list[Layer]

    def transparent(self) -> "Sketch":
        return replace(self, background=None)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        if self.background:
            painter.fillRect(area, self.background)
        painter.translate(area.topLeft())
        painter.scale(area.width() / self.size[0], area.height() / self.size[1])
        for layer in self.layers:
            painter.save()
            if layer.clip is not None:
                painter.setClipRect(layer.clip)
            painter.setOpacity(layer.opacity)
            for mark in layer.marks:
                mark.paint(painter)
            painter.restore()
        painter.restore()
