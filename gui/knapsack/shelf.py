"""Every item as a tile that is filled while it is in the sack: the chain's state, bit by bit."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.gui.theme import Theme, font

_MOST_NAMED, _MOST_TILES = 18, 300
_NAMED_WIDTH, _ROW = 112, 30
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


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
        named = problem.size <= _MOST_NAMED
        painter.setFont(font(12 if named else 10))
        elided = painter.fontMetrics().elidedText
        for item, inside in enumerate(snapshot.in_sack.tolist()):
            edge, fill, ink = _tile_colours(theme, item if inside else None)
            face = tile(item).adjusted(2, 2, -2, -2)
            painter.setPen(edge)
            painter.setBrush(fill)
            painter.drawRoundedRect(face, 4, 4)
            painter.setPen(ink)
            if named:
                name = elided(problem.names[item], Qt.TextElideMode.ElideRight, int(face.width()))
                painter.drawText(face, _CENTRED, name)
            elif cell >= 24:
                painter.drawText(face, _CENTRED, str(item + 1))
    if marks and step:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        style = Qt.PenStyle.SolidLine if step.accepted else Qt.PenStyle.DotLine
        painter.setPen(QPen(QColor(theme.good if step.accepted else theme.bad), 2, style))
        for proposed in {step.entering, step.leaving}:
            if proposed is not None:
                grown = max(0, 10 - cell) / 2
                painter.drawRoundedRect(tile(proposed).adjusted(-grown, -grown, grown, grown), 6, 6)


@lru_cache(maxsize=2 * _MOST_TILES)
def _tile_colours(theme: Theme, item: int | None) -> tuple[QPen, QColor, QColor]:
    """Its edge, its face and its ink. None is any item that is not in the sack."""
    if item is None:
        return QPen(Qt.PenStyle.NoPen), QColor(theme.well), QColor(theme.muted)
    return QPen(theme.series(item), 1.2), theme.tint(theme.series(item), 0.3), QColor(theme.ink)
