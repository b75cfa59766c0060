"""A pyqtgraph plot in the theme's colours, with a legend along its top."""

import html
import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsView

from lilyhop.gui.plots.legend import ROW_HEIGHT, Legend, legend_rows, paint_legend
from lilyhop.gui.theme import Theme, font

_UNITS = ((1e12, " T"), (1e9, " G"), (1e6, " M"))


def tick_text(value: float, spacing: float) -> str:
    """With the digits that tell it from its neighbours."""
    digits = min(15, max(1, 2 + math.floor(math.log10(abs(value) / spacing)))) if value else 1
    if 1e6 <= abs(value) < 1e15 and digits <= 4:
        text = next(f"{value / size:.4g}{unit}" for size, unit in _UNITS if abs(value) >= size)
    else:
        text = f"{float(f'{value:.{digits}g}'):,.15g}"
    return text.replace("e-0", "e-").replace("-", "−")


class Axis(pg.AxisItem):  # type: ignore[misc]
    """One level of round ticks, spaced for their labels. With `decades`, values are powers of ten."""

    def __init__(self, side: str, theme: Theme) -> None:
        super().__init__(side)
        self.decades = self.whole = False
        self._theme, self._title = theme, ""
        self.setPen(pg.mkPen(None))
        self.setTextPen(theme.muted)
        self.setTickPen(theme.grid)
        self.setStyle(tickFont=font(11), tickTextOffset=6, tickAlpha=255, hideOverlappingLabels=False)
        self.enableAutoSIPrefix(False)

    def name(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self.setLabel(html.escape(title), color=self._theme.muted)
            self.label.setFont(font(11))

    def boundingRect(self) -> QRectF:
        """With room for the labels at the very ends, which pyqtgraph would leave out."""
        area: QRectF = super().boundingRect()
        return area.adjusted(-20, -10, 20, 10)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        if not 0 < high - low < math.inf:
            return []
        longest = 0 if self.decades else len(tick_text(max(-low, high), high - low))
        pixels = min(max(size / 7, 19), 44) if self.orientation == "left" else max(58, 6.3 * longest + 10)
        least = (high - low) * pixels / max(size, 1)
        if not 0 < least < math.inf:
            return []
        power = 10.0 ** math.floor(math.log10(least))
        spacing = next(power * step for step in (1, 2, 5, 10) if power * step >= least)
        if self.decades or self.whole:
            spacing = max(1.0, spacing)
        first, last = math.ceil(low / spacing - 1e-9), math.floor(high / spacing + 1e-9)
        return [(spacing, [spacing * count for count in range(first, last + 1)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [
            tick_text(*(10.0**value,) * 2) if self.decades else tick_text(value, spacing) for value in values
        ]


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        self.x_axis, self.y_axis = Axis("bottom", theme), Axis("left", theme)
        self.theme = theme
        self._legend: Legend = ()
        self._legend_rows: list[Legend] = []
        axes = {"bottom": self.x_axis, "left": self.y_axis}
        super().__init__(background=theme.card, axisItems=axes, enableMenu=False)
        self._message = ""
        self._stale = False
        self._limits: tuple[Any, ...] = ()
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.disableAutoRange()
        self.y_axis.setGrid(255)
        for axis in axes.values():
            axis.setZValue(-1000)  # the grid goes behind the data
        self.setMinimumHeight(110)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.plotItem.layout.setContentsMargins(2, 10, 26, 2)

    @property
    def area(self) -> QRectF:
        return self.theme.area(self.size())

    def updateMatrix(self, propagate: bool = True) -> None:
        # pyqtgraph calls this once before there is anything to lay out.
        if not self.theme.presenting or "centralWidget" not in vars(self):
            super().updateMatrix(propagate)
            return
        self.range = self.area
        if self.centralWidget:
            self.centralWidget.setGeometry(self.range)
        self.setSceneRect(self.range)
        self.setTransform(QTransform.fromScale(self.theme.scale, self.theme.scale))
        self.sigDeviceRangeChanged.emit(self, self.range)
        self.sigDeviceTransformChanged.emit(self)

    def set_limits(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        if (x, y) != self._limits:
            self._limits = x, y
            self.setRange(xRange=x, yRange=y, padding=0)

    def set_legend(self, legend: Legend) -> None:
        if legend != self._legend:
            self._legend = legend
            self._fit_legend()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_legend()

    def _fit_legend(self) -> None:
        before, self._legend_rows = self._legend_rows, legend_rows(self._legend, self.area)
        if len(before) != len(self._legend_rows):
            self.plotItem.layout.setContentsMargins(2, 10 + ROW_HEIGHT * len(self._legend_rows), 26, 2)

    def set_message(self, message: str) -> None:
        """Shown in place of the plot."""
        if message != self._message:
            self._message = message
            self.setAccessibleDescription(message)
            self.viewport().update()

    def set_stale(self, stale: bool) -> None:
        """Veil the last good picture."""
        if stale != self._stale:
            self._stale = stale
            self.viewport().update()

    def paint_over(self, painter: QPainter) -> None:
        """For text that a subclass places in the units of `area`."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.theme.scale, self.theme.scale)
            painter.setFont(font(11))
            paint_legend(painter, self._legend_rows, self.area, QColor(self.theme.muted))
            self.paint_over(painter)
            if self._message or self._stale:
                paint_veil(painter, self.area, self.theme, self._message)


def paint_veil(painter: QPainter, area: QRectF, theme: Theme, message: str = "") -> None:
    """Hide a picture behind a message or, with none, fade it as out of date."""
    veil = QColor(theme.card)
    veil.setAlpha(255 if message else 175)
    painter.fillRect(area, veil)
    painter.setFont(font(13, bold=not message))
    painter.setPen(QColor(theme.muted))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(area.adjusted(24, 0, -24, 0), flags, message or "Out of date")
