"""Sacks side by side, with each item as a layer as thick as it is heavy."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen

from lilyhop.engine.arrays import Floats
from lilyhop.engine.knapsack.problem import Problem, amount_text
from lilyhop.engine.knapsack.scene import Packing
from lilyhop.engine.numbers import count_text
from lilyhop.gui.theme import Theme, font

_HEADING, _FOOT, _GAP, _WIDEST = 50, 42, 20, 190
_HEADROOM = 0.13  # of the capacity, for an item that does not fit
_MOST_LAYERS = 100
_SMALLEST_TYPE = 9
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


def sack_columns(area: QRectF, count: int) -> list[QRectF]:
    slot = min(area.width() / count, _WIDEST + 2 * _GAP)
    left = area.center().x() - slot * count / 2
    return [QRectF(left + place * slot, area.top(), slot, area.height()) for place in range(count)]


@dataclass(frozen=True, eq=False)
class Motion:
    """What is happening to the first sack."""

    presence: Floats  # of each item, from 0 to 1
    too_heavy: int | None = None  # an item that was refused for its weight
    leaving: int | None = None  # the item that it would have replaced


@dataclass
class SackPainter:
    painter: QPainter
    theme: Theme
    problem: Problem

    def paint_column(self, area: QRectF, packing: Packing, motion: Motion | None) -> None:
        choice, theme = packing.choice, self.theme
        self._write(area, area.top(), packing.title, 12, theme.muted)
        self._write(
            area,
            area.top() + 20,
            amount_text(choice.value) if choice else packing.stand_in,
            22,
            theme.ink,
            bold=True,
        )
        side = max(_GAP / 2, (area.width() - _WIDEST) / 2)
        room = area.adjusted(side, _HEADING, -side, -_FOOT)
        sack = room.adjusted(0, room.height() * _HEADROOM / (1 + _HEADROOM), 0, 0)
        presence = motion.presence if motion else choice.taken if choice else np.zeros(self.problem.size)
        self.paint_sack(sack, presence.astype(float))
        if motion and motion.too_heavy is not None:
            self._paint_refused(sack, room.top(), motion, motion.too_heavy)
        if choice:
            load = f"{amount_text(choice.weight)} of {amount_text(self.problem.exact_capacity)}"
            self._write(area, sack.bottom() + 8, load, 12, theme.ink)
            self._write(
                area, sack.bottom() + 24, count_text(int(choice.taken.sum()), "item"), 11, theme.muted
            )

    def paint_sack(self, sack: QRectF, presence: Floats) -> None:
        painter, theme, corner = self.painter, self.theme, min(18.0, sack.width() / 5)
        wall = _wall(sack.adjusted(-3, -5, 3, 3), corner)
        painter.fillPath(wall, QColor(theme.well))
        painter.save()
        painter.setClipPath(_wall(sack, corner - 3), Qt.ClipOperation.IntersectClip)
        self._paint_layers(sack, presence)
        painter.restore()
        painter.strokePath(wall, QPen(QColor(theme.line), 1.8, c=Qt.PenCapStyle.RoundCap))
        painter.setPen(QPen(QColor(theme.line), 1, Qt.PenStyle.DashLine))
        painter.drawLine(sack.topLeft(), sack.topRight())

    def _paint_layers(self, sack: QRectF, presence: Floats) -> None:
        heights = self.problem.fills * presence * sack.height()
        # Layers too thin to see go together.
        together = math.ceil(len(heights) / _MOST_LAYERS)
        heights = np.add.reduceat(heights, np.arange(0, len(heights), together))
        top = sack.bottom()
        for item in np.flatnonzero(heights).tolist():
            top -= heights[item]
            layer = QRectF(sack.left(), top, sack.width(), heights[item])
            colour = item if together == 1 else 0
            if layer.height() < 6:
                self.painter.fillRect(layer, _tint(self.theme, colour, 0.45 + 0.2 * (item % 2)))
                continue
            self.painter.setPen(QPen(_tint(self.theme, colour, 0.8), 1))
            self.painter.setBrush(_tint(self.theme, colour, 0.3))
            self.painter.drawRoundedRect(layer.adjusted(0.5, 1, -0.5, -1), 4, 4)
            if together == 1 and layer.height() >= 14:
                self._name_layer(layer, item)

    def _name_layer(self, layer: QRectF, item: int) -> None:
        name, middle = self.problem.names[item], layer.center().y()
        value = amount_text(self.problem.exact_values[item])
        if layer.height() < 40:
            self._write(layer, middle - 7.5, f"{name} · {value}", 11, self.theme.ink)
            return
        facts = [f"worth {value}", f"weighs {amount_text(self.problem.exact_weights[item])}"]
        facts = facts[: 1 + (layer.height() >= 60)]
        top = middle - 9 - 7.5 * len(facts)
        self._write(layer, top, name, 13, self.theme.ink, bold=True)
        for line, fact in enumerate(facts):
            self._write(layer, top + 18 + 15 * line, fact, 11, self.theme.ink)

    def _paint_refused(self, sack: QRectF, ceiling: float, motion: Motion, item: int) -> None:
        fills = self.problem.fills
        freed = 0 if motion.leaving is None else fills[motion.leaving]
        bottom = sack.bottom() - float(fills @ motion.presence - freed) * sack.height()
        top = min(sack.top() - 2, max(ceiling + 2, bottom - fills[item] * sack.height()))
        ghost = QRectF(QPointF(sack.left() + 4, top), QPointF(sack.right() - 4, bottom - 1))
        veil = self.theme.tint(self.theme.bad, 0.14)
        veil.setAlpha(225)
        self.painter.setPen(QPen(QColor(self.theme.bad), 1.4, Qt.PenStyle.DashLine))
        self.painter.setBrush(veil)
        self.painter.drawRoundedRect(ghost, 4, 4)
        line = ghost.center().y() - 8 if ghost.height() >= 16 else ghost.top() - 17
        self._write(ghost, line, f"✕ {self.problem.names[item]}", 12, self.theme.bad, bold=True)

    def _write(
        self, across: QRectF, top: float, text: str, pixels: int, colour: str, *, bold: bool = False
    ) -> None:
        shown, fitted = _fitted(text, pixels, bold, int(across.width()) - 6)
        self.painter.setFont(fitted)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(QRectF(across.left(), top, across.width(), pixels + 4), _CENTRED, shown)


@lru_cache(maxsize=1024)
def _fitted(text: str, largest: int, bold: bool, room: int) -> tuple[str, QFont]:
    """In smaller type rather than cut short, since a number cut short says nothing."""
    for pixels in range(largest, _SMALLEST_TYPE - 1, -1):
        metrics = QFontMetrics(fitted := font(pixels, bold=bold))
        if metrics.horizontalAdvance(text) < room:
            break
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room), fitted


def _wall(area: QRectF, corner: float) -> QPainterPath:
    """Open at the top, and round at the bottom."""
    path = QPainterPath(area.topLeft())
    path.lineTo(area.left(), area.bottom() - corner)
    path.quadTo(area.bottomLeft(), area.bottomLeft() + QPointF(corner, 0))
    path.lineTo(area.right() - corner, area.bottom())
    path.quadTo(area.bottomRight(), area.bottomRight() - QPointF(0, corner))
    path.lineTo(area.topRight())
    return path


@lru_cache(maxsize=1024)
def _tint(theme: Theme, item: int, strength: float) -> QColor:
    return theme.tint(theme.series(item), strength)
