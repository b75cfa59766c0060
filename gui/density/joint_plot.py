"""Draws over the target's contours, with each marginal's histogram under its exact curve."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter, QTransform
from PySide6.QtWidgets import QGraphicsItem

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.picture import Picture
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.engine.density.samplers.explanation import Shape
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.views import step_key
from lilyhop.gui.density.items import Contours, Dots, Histogram, rectangle
from lilyhop.gui.density.overlay import Overlay
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.theme import Theme

# From here on the draws say more as a histogram than as the last few points.
_DRAWS_FOR_A_HISTOGRAM = 30_000
# The height of a margin, in peaks of the exact curve. It has few stops, so that it seldom moves.
_HEADROOMS = (1.2, 1.7, 2.5, 4)
_ROOM_FOR_A_KEY = 100


class JointPlot(Plot):
    """With one variable, its histogram takes the whole plot."""

    def __init__(self, theme: Theme, margin: int = 104) -> None:
        super().__init__(theme)
        self.reference: Reference | None = None
        self.snapshot: DensitySnapshot | None = None
        self._shapes: Sequence[Shape] = ()
        self._shows_chains = False
        self._margin = margin
        self._peaks = [0.0, 0.0]
        self._tops = [1.0, 1.0]
        view, layout = self.plotItem.vb, self.plotItem.layout
        view.setBorder(pg.mkPen(theme.border))
        self.y_axis.setGrid(False)
        self._image = pg.ImageItem(axisOrder="col-major")
        shades = [theme.tint(theme.accent, part) for part in (0.06, 0.5, 1)]
        self._image.setColorMap(pg.ColorMap([0, 0.35, 1], shades))
        self._contours = Contours(theme)
        for item in (self._image, self._contours):
            view.addItem(item)
        self._whole = Histogram(view, theme, upright=True)
        self.dots = Dots(view, theme)
        self._sides = [pg.ViewBox(enableMouse=False, enableMenu=False) for _ in range(2)]
        self._margins = [Histogram(side, theme, upright=not axis) for axis, side in enumerate(self._sides)]
        layout.removeItem(self.plotItem.titleLabel)
        layout.addItem(self._sides[0], 0, 1)
        layout.addItem(self._sides[1], 2, 3)
        layout.setContentsMargins(2, 4, 8, 2)
        for side in self._sides:
            side.disableAutoRange()
        view.sigRangeChanged.connect(self._align_sides)
        self.sigDeviceRangeChanged.connect(self._size_margins)

    @property
    def histograms(self) -> list[Histogram]:
        return [self._whole] if self.reference and len(self.reference.names) == 1 else self._margins

    @property
    def box(self) -> Box:
        (left, right), (bottom, top) = self.plotItem.vb.viewRange()
        return (left, right), (bottom, top)

    @property
    def to_pixels(self) -> QTransform:
        self.plotItem.vb.prepareForPaint()
        transform: QTransform = self.plotItem.vb.childGroup.sceneTransform()
        return transform

    def keep_still_layers(self) -> None:
        """Paint the contours and curves once, and not for each frame. A figure must not, to stay vector."""
        for item in (self._contours, *(each.curve for each in (self._whole, *self._margins))):
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def hide_answers(self, hidden: bool) -> None:
        self._contours.hides_answers = hidden
        self._contours.update()
        for histogram in (self._whole, *self._margins):
            histogram.curve.setVisible(not hidden)

    def show_target(self, reference: Reference, box: Box | None = None) -> None:
        self.reference, self.snapshot, self._shapes = reference, None, ()
        flat = len(reference.names) == 1
        for histogram in (self._whole, *self._margins):
            histogram.show_exact(None)
        for axis, (histogram, marginal) in enumerate(zip(self.histograms, reference.marginals, strict=True)):
            histogram.show_exact(marginal)
            self._peaks[axis] = marginal.peak or 1.0
            self._tops[axis] = _HEADROOMS[0] * self._peaks[axis]
        self._size_margins()
        for side in self._sides:
            side.setVisible(not flat)
        self.x_axis.name(reference.names[0])
        self.y_axis.name("density" if flat else reference.names[1])
        self._image.hide()
        self.dots.show_draws(None)
        if flat:
            self._contours.show_picture(None)
        self.look_at(box or reference.view)
        self.set_message("")

    def look_at(self, box: Box) -> None:
        self.setRange(xRange=box[0], yRange=box[1], padding=0)
        self._align_sides()

    def show_backdrop(self, backdrop: Picture | Floats) -> None:
        """Contours for two variables, or a curve for one."""
        if isinstance(backdrop, Picture):
            self._contours.show_picture(backdrop)
        else:
            self._whole.show_curve(backdrop)

    def show_run(self, snapshot: DensitySnapshot, *, explained: bool, as_points: bool = False) -> None:
        self.snapshot = snapshot
        for axis, (histogram, heights) in enumerate(zip(self.histograms, snapshot.histograms, strict=True)):
            histogram.show_heights(heights)
            tops = [room * self._peaks[axis] for room in _HEADROOMS]
            if (top := next((top for top in tops if top >= heights.max()), tops[-1])) != self._tops[axis]:
                self._tops[axis] = top
                self._align_sides()
        crowded = snapshot.draws >= _DRAWS_FOR_A_HISTOGRAM and not as_points
        as_image = crowded and len(snapshot.names) == 2
        self.dots.show_draws(None if crowded else snapshot.recent, faint=explained)
        self._contours.set_filled(not as_image)
        self._image.setVisible(as_image)
        if as_image:
            cells = snapshot.joint_histogram
            self._image.setImage(np.where(cells > 0, cells, np.nan), levels=(0, cells.max() or 1))
            self._image.setRect(rectangle(snapshot.reference.view))
        self._shapes = snapshot.explanation.shapes if explained and snapshot.explanation else ()
        self._shows_chains = explained or not crowded
        self.set_stale(False)
        self.viewport().update()

    def _size_margins(self) -> None:
        size = self._margin if self.reference and len(self.reference.names) == 2 else 0
        # In a low window the picture needs the height more than the margin does.
        self.plotItem.layout.setRowFixedHeight(0, min(size, max(0.7 * size, self.area.height() // 6)))
        self.plotItem.layout.setColumnFixedWidth(3, size)

    def _align_sides(self) -> None:
        across, up = self.box
        self._sides[0].setRange(xRange=across, yRange=(-0.04 * self._tops[0], self._tops[0]), padding=0)
        self._sides[1].setRange(yRange=up, xRange=(-0.04 * self._tops[1], self._tops[1]), padding=0)

    def paint_over(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(self.plotItem.vb.sceneBoundingRect().adjusted(-7, -7, 7, 7))
        self.paint_overlay(Overlay(painter, self.to_pixels, self.theme))
        painter.restore()
        if self.snapshot and self._shapes and self._margin >= _ROOM_FOR_A_KEY:
            corner = QTransform.fromTranslate(self.area.width() - _ROOM_FOR_A_KEY - 8, 16)
            Overlay(painter, corner, self.theme).key(step_key(self.snapshot.sampler.name))

    def paint_overlay(self, overlay: Overlay) -> None:
        for shape in self._shapes:
            overlay.shape(shape)
        if self.snapshot and self._shows_chains:
            overlay.chains(self.snapshot.points)
