"""The layers of the density picture, as pyqtgraph items."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.picture import Picture
from lilyhop.engine.density.reference import Box, Marginal
from lilyhop.engine.density.snapshot import RecentDraws
from lilyhop.gui.theme import Theme

_CHAIN_COLOURS = 8


def rectangle(box: Box) -> QRectF:
    (left, right), (bottom, top) = box
    return QRectF(left, bottom, right - left, top - bottom)


class Contours(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._area = QRectF()
        self._paths: list[QPainterPath] = []
        self._events = QPainterPath()
        self._filled = True
        self.hides_answers = False

    def show_picture(self, picture: Picture | None) -> None:
        self.prepareGeometryChange()
        self._area, self._paths = rectangle(picture.box) if picture else QRectF(), []
        self._events = QPainterPath()
        for line in picture.events if picture else ():
            self._events.addPath(pg.arrayToQPath(line[:, 0], line[:, 1]))
        for contour in picture.contours if picture else ():
            self._paths.append(QPainterPath())
            for loop in contour.loops:
                self._paths[-1].addPath(pg.arrayToQPath(loop[:, 0], loop[:, 1]))
        self.update()

    def set_filled(self, filled: bool) -> None:
        """Over a histogram they are lines alone."""
        if filled != self._filled:
            self._filled = filled
            self.update()

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: object) -> None:
        theme = self._theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        ink = QColor(theme.ink)
        ink.setAlpha(130)
        painter.setPen(QPen(theme.tint(theme.accent, 0.45) if self._filled else ink, 0))
        for depth, path in enumerate([] if self.hides_answers else self._paths, start=1):
            shade = theme.tint(theme.accent, 0.28 * depth / max(len(self._paths), 2))
            painter.setBrush(shade if self._filled else Qt.BrushStyle.NoBrush)
            painter.drawPath(path)
        painter.setPen(pg.mkPen(theme.ink, width=1.5 * theme.scale, style=Qt.PenStyle.DashLine))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(self._events)


class Histogram:
    """Bars of one variable under its exact curve, standing up or lying to the right."""

    def __init__(self, view: pg.ViewBox, theme: Theme, *, upright: bool) -> None:
        self._upright = upright
        self.heights: Floats = np.empty(0)
        self._edges: Floats = np.empty(0)
        self.bars = pg.BarGraphItem(
            x=[], height=[], width=1, pen=pg.mkPen(None), brush=theme.tint(theme.accent, 0.42)
        )
        self.curve = pg.PlotCurveItem(pen=pg.mkPen(theme.ink, width=1.6 * theme.scale), antialias=True)
        self.curve.setSegmentedLineMode("off")
        for item in (self.bars, self.curve):
            view.addItem(item)

    def show_exact(self, marginal: Marginal | None) -> None:
        self._edges = marginal.bin_edges if marginal else np.empty(0)
        self.show_curve(marginal.curve if marginal else np.empty((0, 2)))
        self.show_heights(np.zeros(max(0, len(self._edges) - 1)))

    def show_curve(self, points: Floats) -> None:
        self.curve.setData(*(points.T if self._upright else points.T[::-1]))

    def show_heights(self, heights: Floats) -> None:
        self.heights = heights
        gap = 0.06 * np.diff(self._edges)
        starts, widths = self._edges[:-1] + gap, np.diff(self._edges) - 2 * gap
        if self._upright:
            self.bars.setOpts(x=None, x0=starts, width=widths, y0=0, height=heights)
        else:
            self.bars.setOpts(x=None, y0=starts, height=widths, x0=0, width=heights)


class Dots:
    """Recent draws, in their chains' colours, and in grey during burn-in."""

    def __init__(self, view: pg.ViewBox, theme: Theme) -> None:
        self._items = []
        for colour in (QColor(theme.line), *(theme.series(chain) for chain in range(_CHAIN_COLOURS))):
            colour.setAlpha(190)
            self._items.append(
                pg.ScatterPlotItem(pen=pg.mkPen(None), brush=colour, size=4.5 * theme.scale, antialias=True)
            )
            view.addItem(self._items[-1])
        self.count = 0

    def show_draws(self, draws: RecentDraws | None, *, faint: bool = False) -> None:
        self.count = 0 if draws is None else len(draws.points)
        for number, item in enumerate(self._items):
            points = np.empty((0, 2))
            if draws is not None:
                points = draws.points[
                    np.where(draws.in_burn_in, 0, 1 + draws.chains % _CHAIN_COLOURS) == number
                ]
            item.setVisible(len(points) > 0)
            # A crowd of draws would hide the marks of an explained step. Burn-in's fade first.
            crowd = len(points) if number == 0 else self.count
            item.setOpacity(max(0.3 if number else 0.16, 1 - crowd / 700) if faint else 1)
            if len(points):
                item.setData(x=points[:, 0], y=points[:, 1])
