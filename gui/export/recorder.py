"""A device that takes down what is painted on it.

Plots paint in the units of their data, with pens that never scale. Here everything is brought to the
widget's own units, so that lines scale with the page and no viewer has to follow such transforms.
"""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFont,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

from lilyhop.gui.export.marks import Dots, Layer, Mark, Shading, Shape, Words

_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
_SHARP_SIDE = 1000  # pixels that a grid of colours is enlarged to, since viewers blur a small one


class Recorder(QPaintDevice):
    def __init__(self, size: tuple[int, int], background: QColor) -> None:
        super().__init__()
        self.engine = _Engine(background)
        self._like = QImage(*size, QImage.Format.Format_Mono)

    def paintEngine(self) -> QPaintEngine:
        return self.engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return 32 if metric == QPaintDevice.PaintDeviceMetric.PdmDepth else self._like.metric(metric)


class _Engine(QPaintEngine):
    def __init__(self, background: QColor) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.layers: list[Layer] = []
        self._background = background

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: object) -> None:
        """Each mark reads the state from the painter."""

    def drawPath(self, path: QPainterPath) -> None:
        self._shape(path, filled=True)

    def drawRects(self, rects: Iterable[Any]) -> None:
        painter = self.painter()
        # The page has its own background, which may be left out.
        if self.layers or painter.brush().color() != self._background or painter.pen().style() != _NO_PEN:
            for rect in rects:
                path = QPainterPath()
                path.addRect(QRectF(rect))
                self._shape(path, filled=True)

    def drawPolygon(self, points: Iterable[Any], mode: QPaintEngine.PolygonDrawMode) -> None:
        path, closed = QPainterPath(), mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if closed:
            path.closeSubpath()
        self._shape(path, filled=closed)

    def drawLines(self, lines: Iterable[Any]) -> None:
        """Pieces that meet become one line."""
        path, last = QPainterPath(), None
        for line in map(QLineF, lines):
            if (line.x1(), line.y1()) != last:
                path.moveTo(line.p1())
            path.lineTo(*(last := (line.x2(), line.y2())))
        self._shape(path, filled=False)

    def drawPoints(self, points: Iterable[Any]) -> None:
        pen = self._pen()
        centres, radius = self.painter().deviceTransform().map(QPolygonF(list(points))), pen.widthF() / 2
        bounds = centres.boundingRect().adjusted(-radius, -radius, radius, radius)
        self._add(Dots(centres.toList(), radius, pen.brush()), bounds)

    def drawTextItem(self, start: Any, item: QTextItem) -> None:
        painter, font = self.painter(), QFont(item.font())
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        text = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in item.text())
        words = Words(
            text,
            QPointF(start),
            start.x() + item.width(),
            font,
            QPen(painter.pen()),
            painter.deviceTransform(),
        )
        marks = self.layers[-1].marks if self.layers else []
        if marks and isinstance(last := marks[-1], Words) and _continues(last, words):
            marks[-1] = replace(last, text=last.text + text, end=words.end)
        else:
            self._add(words, None)

    def drawPixmap(self, area: Any, pixmap: QPixmap | QImage, part: Any) -> None:
        self.drawImage(area, pixmap.toImage() if isinstance(pixmap, QPixmap) else pixmap, part)

    def drawImage(self, area: Any, image: QImage, part: Any, /, flags: object = None) -> None:
        painter = self.painter()
        transform, smooth = (
            painter.deviceTransform(),
            painter.testRenderHint(QPainter.RenderHint.SmoothPixmapTransform),
        )
        turn = np.sign([transform.m11(), transform.m12(), transform.m21(), transform.m22(), 0, 0]).tolist()
        image = image.copy(QRectF(part).toRect()).transformed(QTransform(*turn))
        if not smooth:
            image = image.scaled(image.size() * max(1, _SHARP_SIDE // max(image.width(), image.height(), 1)))
        # Viewers blend in the colour of what is transparent, which would give a black fringe.
        image = image.convertToFormat(QImage.Format.Format_ARGB32)
        pixels = np.frombuffer(image.bits(), np.uint32)
        pixels[pixels < 1 << 24] = self._background.rgb() & 0xFFFFFF
        placed = transform.mapRect(QRectF(area))
        self._add(Shading(image, placed, smooth), placed)

    def _pen(self) -> QPen:
        painter = self.painter()
        pen = QPen(painter.pen())
        scale = 1 if pen.isCosmetic() else math.sqrt(abs(painter.deviceTransform().determinant()))
        pen.setWidthF(scale * pen.widthF() or 1)
        pen.setCosmetic(False)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def _shape(self, path: QPainterPath, *, filled: bool) -> None:
        painter = self.painter()
        transform, pen, brush = (
            painter.deviceTransform(),
            self._pen(),
            QBrush(painter.brush() if filled else _NO_BRUSH),
        )
        if path.isEmpty() or (pen.style() == _NO_PEN and brush.style() == _NO_BRUSH):
            return
        if brush.gradient():
            brush.setTransform(brush.transform() * transform)
        placed = transform.map(path)
        self._add(Shape(placed, pen, brush), placed.controlPointRect())

    def _add(self, mark: Mark, bounds: QRectF | None) -> None:
        """A clip is kept only where it cuts something off."""
        painter, clip = self.painter(), None
        if bounds is not None and painter.hasClipping():
            clip = painter.deviceTransform().mapRect(painter.clipBoundingRect())
            padded = bounds.adjusted(-0.01, -0.01, 0.01, 0.01)
            if not clip.intersects(padded):
                return
            if clip.contains(padded):
                clip = None
        if not self.layers or (self.layers[-1].clip, self.layers[-1].opacity) != (clip, painter.opacity()):
            self.layers.append(Layer(clip, painter.opacity(), []))
        self.layers[-1].marks.append(mark)


def _continues(last: Words, words: Words) -> bool:
    """Qt cuts a name wherever its script changes. What runs from right to left comes in another order."""
    return (
        (last.transform, last.start.y(), last.pen) == (words.transform, words.start.y(), words.pen)
        and (last.font.pixelSize(), last.font.weight()) == (words.font.pixelSize(), words.font.weight())
        and abs(last.end - words.start.x()) < 0.05
        and not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in last.text + words.text)
    )
