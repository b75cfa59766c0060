"""A plot's key, in as many rows along its top as its labels need."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from lilyhop.gui.theme import font

Mark = Literal["line", "thin", "dashed", "dots", "band"]
Legend = Sequence[tuple[str, QColor, Mark]]

ROW_HEIGHT = 16
_MARK_WIDTH, _RIGHT_MARGIN, _SHORTEST_LABEL = 34, 26, 30
_HEIGHT_FOR_A_ROW = 90


def legend_rows(legend: Legend, area: QRectF) -> list[Legend]:
    """Labels are cut short only where more rows would squeeze the plot."""
    metrics, width = QFontMetrics(font(11)), int(area.width()) - _RIGHT_MARGIN
    longest = max(_SHORTEST_LABEL, width - _MARK_WIDTH)
    while True:
        rows: list[list[tuple[str, QColor, Mark]]] = []
        room = 0
        for text, colour, mark in legend:
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, longest)
            needed = metrics.horizontalAdvance(shown) + _MARK_WIDTH
            if needed > room:
                rows.append([])
                room = width
            rows[-1].append((shown, colour, mark))
            room -= needed
        if len(rows) <= max(1, area.height() // _HEIGHT_FOR_A_ROW) or longest == _SHORTEST_LABEL:
            return list(rows)
        longest = max(_SHORTEST_LABEL, longest * 7 // 8)


def paint_legend(painter: QPainter, rows: Sequence[Legend], area: QRectF, ink: QColor) -> None:
    metrics = QFontMetrics(font(11))
    for number, row in enumerate(rows):
        right, middle = area.width() - _RIGHT_MARGIN, 12 + number * ROW_HEIGHT
        for text, colour, mark in reversed(row):
            right -= metrics.horizontalAdvance(text)
            painter.setPen(ink)
            painter.drawText(QPointF(right, middle + 4), text)
            pen = QPen(colour, {"band": 10, "dots": 6}.get(mark, 2))
            pen.setCapStyle(Qt.PenCapStyle.RoundCap if mark == "dots" else Qt.PenCapStyle.FlatCap)
            pen.setStyle(Qt.PenStyle.DotLine if mark == "dashed" else Qt.PenStyle.SolidLine)
            painter.setPen(pen)
            start, end = (9.1, 9) if mark == "dots" else (21, 5)
            painter.drawLine(QPointF(right - start, middle), QPointF(right - end, middle))
            right -= _MARK_WIDTH
