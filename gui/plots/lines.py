"""Series as lines or dots, on linear or logarithmic axes."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetrics, QPen

from lilyhop.engine.arrays import Floats
from lilyhop.engine.plots import Lines, Series
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.theme import Theme, font

_MOST_LEGEND_ENTRIES = 8


class LinePlot(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.shown: Lines | None = None
        self._looks: Sequence[tuple[int | None, str]] = []
        self._items: list[pg.PlotCurveItem | pg.ScatterPlotItem] = []
        shade = QColor(theme.ink)
        shade.setAlpha(20)
        self._shade = pg.LinearRegionItem(movable=False, brush=shade, pen=pg.mkPen(None))
        self._shade.hide()
        self.addItem(self._shade)

    def show_lines(self, lines: Lines) -> None:
        before, self.shown = self.shown, lines
        self.set_stale(False)
        self.set_message("" if lines.series else lines.empty)
        if (looks := [(series.colour, series.style) for series in lines.series]) != self._looks:
            self._looks = looks
            for item in self._items:
                self.removeItem(item)
            self._items = [self._new_item(series) for series in lines.series]
        xs = [_placed(series.x, lines.x_log) for series in lines.series]
        ys = [_placed(series.y, lines.y_log) for series in lines.series]
        for item, x, y in zip(self._items, xs, ys, strict=True):
            item.setData(x=x, y=y, connect="finite")
        self._shade.setVisible(lines.shaded is not None)
        if lines.shaded:
            self._shade.setRegion(_placed(np.array(lines.shaded), lines.x_log))
        self.x_axis.decades, self.y_axis.decades, self.x_axis.whole = lines.x_log, lines.y_log, lines.whole_x
        self.plotItem.vb.setAspectLocked(lines.square)
        self.x_axis.name(lines.x_label)
        self.y_axis.name(lines.y_label)
        if lines.y_names != (before.y_names if before else ()):
            self._name_rows(lines.y_names)
        named = [series for series in lines.series if series.label][:_MOST_LEGEND_ENTRIES]
        self.set_legend([(each.label, self.theme.series(each.colour), each.style) for each in named])
        self.set_limits(
            _span(xs, lines.x_range, lines.x_log, 0.02), _span(ys, lines.y_range, lines.y_log, 0.05)
        )

    def _name_rows(self, names: tuple[str, ...]) -> None:
        metrics = QFontMetrics(font(11))
        ticks = [
            (row, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, 90))
            for row, name in enumerate(names)
        ]
        self.y_axis.setTicks([ticks[:: math.ceil(len(ticks) / 12)]] if names else None)

    def _new_item(self, series: Series) -> pg.PlotCurveItem | pg.ScatterPlotItem:
        colour = self.theme.series(series.colour)
        if series.style == "dots":
            item = pg.ScatterPlotItem(pen=pg.mkPen(None), brush=colour, size=self.theme.px(8), antialias=True)
        else:
            width = 1 if series.style == "thin" or series.colour is None else 1.8
            pen = QPen(colour, width * self.theme.scale)
            pen.setCosmetic(True)
            if series.style == "dashed":
                pen.setCapStyle(Qt.PenCapStyle.FlatCap)
                pen.setDashPattern([3, 3])
            item = pg.PlotCurveItem(pen=pen, antialias=True)
            wide_and_solid = series.style == "line" or (series.style == "thin" and self.theme.presenting)
            # Qt strokes one long, wide, smooth path far more slowly than its pieces.
            item.setSegmentedLineMode("on" if wide_and_solid else "off")
        self.addItem(item)
        return item


def _placed(values: Floats, logarithmic: bool) -> Floats:
    return np.log10(np.where(values > 0, values, np.nan)) if logarithmic else values


def _span(
    parts: list[Floats], given: tuple[float, float] | None, logarithmic: bool, padding: float
) -> tuple[float, float]:
    if given:
        low, high = _placed(np.array(given), logarithmic)
        return low, high
    values = np.concatenate([np.empty(0), *parts])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    if logarithmic:
        # Whole decades, so that the axis seldom moves.
        return math.floor(low), max(math.ceil(high), math.floor(low) + 1)
    margin = padding * (high - low) if high > low else 0.5
    return low - margin, high + margin
