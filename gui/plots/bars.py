"""Sampled shares as bars, against the exact ones and the noise to expect."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QResizeEvent

from lilyhop.engine.numbers import probability_text
from lilyhop.engine.plots import Bars
from lilyhop.gui.plots.legend import Mark
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.theme import Theme, font

_SLANT = 50  # degrees, for names too long to stand level


class BarPlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.shown: Bars | None = None
        self._top = 0.0
        self._names: list[str] = []
        self._slanted = False
        self._slot = 0  # the width at which a level name is wrapped
        self._band_colour = QColor(theme.ink)
        self._band_colour.setAlpha(60 if theme.dark else 38)
        self.bars = pg.BarGraphItem(x=[], height=[], width=0.66, pen=pg.mkPen(None))
        self._band = pg.BarGraphItem(x=[], height=[], width=0.82, pen=pg.mkPen(None), brush=self._band_colour)
        self.exact = pg.PlotCurveItem(pen=pg.mkPen(theme.ink, width=2 * theme.scale), connect="pairs")
        for item in (self.bars, self._band, self.exact):
            self.addItem(item)
        self.x_axis.setStyle(showValues=False)
        self.x_axis.setTicks([[]])

    def show_bars(self, bars: Bars) -> None:
        before, self.shown = self.shown, bars
        self.set_message("")
        self.set_stale(False)
        places = np.arange(len(bars.labels), dtype=float)
        self.bars.setOpts(x=places, height=bars.heights, **self._new_brushes(before, bars))
        legend: list[tuple[str, QColor, Mark]] = []
        tops = bars.heights
        if bars.exact is not None:
            self.exact.setData(np.add.outer(places, [-0.41, 0.41]).ravel(), np.repeat(bars.exact, 2))
            legend.append(("exact", QColor(self.theme.ink), "line"))
            tops = np.maximum(tops, bars.exact)
            if bars.noise is not None:
                low, high = np.clip([bars.exact - bars.noise, bars.exact + bars.noise], 0, 1)
                self._band.setOpts(x=places, y0=low, height=high - low)
                legend.append(("expected noise (95%)", self._band_colour, "band"))
                tops = np.maximum(tops, high)
        self.exact.setVisible(bars.exact is not None)
        self._band.setVisible(len(legend) == 2)
        self._tops = tops
        self.set_legend(legend)
        self.y_axis.name(bars.y_label)
        if before is None or (before.labels, before.x_label) != (bars.labels, bars.x_label):
            self._fit_names()
        self._fit_height(float(tops.max(initial=0)) or 1.0)
        self.set_limits((-0.6, len(places) - 0.4), (0, self._top))

    def _new_brushes(self, before: Bars | None, bars: Bars) -> dict[str, list[QColor]]:
        if before is not None and before.colours == bars.colours:
            return {}
        return {"brushes": [self.theme.tint(self.theme.series(number), 0.78) for number in bars.colours]}

    def _fit_height(self, tallest: float) -> None:
        """The axis keeps still unless the bars outgrow it or shrink well below it."""
        if not 0.65 * self._top < tallest < 0.92 * self._top:
            self._top = tallest * 1.18

    def _fit_names(self) -> None:
        if not self.shown or not self.shown.labels:
            return
        metrics, labels = QFontMetrics(font(12)), self.shown.labels
        self._slot = max(1, (int(self.area.width()) - 80) // len(labels) - 4)
        areas = [metrics.boundingRect(0, 0, self._slot, 0, Qt.TextFlag.TextWordWrap, name) for name in labels]
        tallest = max(area.height() for area in areas)
        self._slanted = max(area.width() for area in areas) > self._slot or tallest > 3.5 * metrics.height()
        self._names, height = list(labels), tallest + 9.0
        if self._slanted:
            room = min(max(map(metrics.horizontalAdvance, labels)) + 2, 100)
            self._names = [metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room) for name in labels]
            height = room * math.sin(math.radians(_SLANT)) + 16
        self.x_axis.setHeight(height + (16 if self.shown.x_label else 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # pyqtgraph resizes once before there is anything to fit.
        if "shown" in vars(self):
            self._fit_names()

    def paint_over(self, painter: QPainter) -> None:
        if not self.shown:
            return
        to_pixels = self.plotItem.vb.childGroup.sceneTransform()
        slot = to_pixels.m11()
        every = math.ceil(13 / max(slot, 0.1)) if self._slanted else 1
        painter.setFont(font(11 if self._slanted else 12))
        painter.setPen(QColor(self.theme.ink))
        for place, name in enumerate(self._names):
            if place % every == 0:
                self._paint_name(painter, to_pixels.map(QPointF(place, 0)), name)
            if slot >= 46 and self.shown.heights.any():
                top = to_pixels.map(QPointF(place, self._tops[place]))
                text = probability_text(self.shown.heights[place])
                text = text.ljust(5, "0") if text.startswith("0.") else text
                painter.drawText(
                    QRectF(top.x() - 50, top.y() - 20, 100, 18), Qt.AlignmentFlag.AlignCenter, text
                )
        painter.setFont(font(11))
        painter.setPen(QColor(self.theme.muted))
        below = QRectF(0, self.area.height() - 18, self.area.width(), 16)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self.shown.x_label)

    def _paint_name(self, painter: QPainter, foot: QPointF, name: str) -> None:
        painter.save()
        painter.translate(foot + QPointF(0, 6))
        if self._slanted:
            painter.rotate(-_SLANT)
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRectF(-200, -8, 200, 18), right, name)
        else:
            wrapped = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRectF(-self._slot / 2 - 1, 1, self._slot + 2, 80), wrapped, name)
        painter.restore()
