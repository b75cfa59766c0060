"""Every item as a tile that is filled while it is in the sack: the chain's state, bit by bit."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.gui.theme import Theme, font

_MOST_NAMED, _MOST_TILES = 18, 300
_NAMED_WIDTH, _ROW = 112, 30


def shelf_height(items: int, width: float) -> float:
    columns, cell = _grid(items, width)
    return math.ceil(items / columns) * min(cell, _ROW)


def _grid(items: int, width: float) -> tuple[int, float]:
    """The columns, and the width of one."""
    if items <= _MOST_NAMED:
        rows = math.ceil(items / max(1, width // (_NAMED_WIDTH * 0.8)))
        return (columns := math.ceil(items / rows)), min(_NAMED_WIDTH, width / columns)
    cell = max(2, min(_ROW, int(math.sqrt(width * 105 / items))))
    return max(1, min(items, int(width // cell))), cell


def paint_shelf(painter: QPainter, theme: Theme, area: QRectF, snapshot: SearchSnapshot, marks: bool) -> None:
    """With `marks`, the items of the last proposal are ringed."""
    problem, step = snapshot.problem, snapshot.last_step
    columns, cell = _grid(problem.size, area.width())
    left, height = round(area.center().x() - columns * cell / 2), min(cell, _ROW)

    def tile(item: int) -> QRectF:
        return QRectF(left + item % columns * cell, area.top() + item // columns * height, cell, height)

    if problem.size > _MOST_TILES:
        rows = math.ceil(problem.size / columns)
        pixels = np.full(rows * columns, QColor(theme.card).rgb(), dtype=np.uint32)
        pixels[: problem.size] = np.where(
            snapshot.in_sack, QColor(theme.accent).rgb(), QColor(theme.grid).rgb()
        )
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGB32)
        painter.drawImage(QRectF(left, area.top(), columns * cell, rows * cell), image)
    else:
        painter.setFont(font(12 if problem.size <= _MOST_NAMED else 10))
        for item, inside in enumerate(snapshot.in_sack.tolist()):
            text = problem.names[item] if problem.size <= _MOST_NAMED else str(item + 1) * (cell >= 24)
            _paint_tile(painter, theme, tile(item).adjusted(2, 2, -2, -2), text, item if inside else None)
    if marks and step:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        style = Qt.PenStyle.SolidLine if step.accepted else Qt.PenStyle.DotLine
        painter.setPen(QPen(QColor(theme.good if step.accepted else theme.bad), 2, style))
        for proposed in {step.entering, step.leaving}:
            if proposed is not None:
                grown = max(0, 10 - cell) / 2
                painter.drawRoundedRect(tile(proposed).adjusted(-grown, -grown, grown, grown), 6, 6)


def _paint_tile(painter: QPainter, theme: Theme, tile: QRectF, text: str, colour: int | None) -> None:
    if colour is None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.well))
    else:
        painter.setPen(QPen(theme.series(colour), 1.2))
        painter.setBrush(theme.tint(theme.series(colour), 0.3))
    painter.drawRoundedRect(tile, 4, 4)
    painter.setPen(QColor(theme.muted if colour is None else theme.ink))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(tile.width()))
    painter.drawText(tile, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, shown)
