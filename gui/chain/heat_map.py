"""The matrix as a picture, for a chain with too many states or arrows to draw."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF

from lilyhop.engine.arrays import Floats
from lilyhop.engine.numbers import probability_text
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.theme import Theme


class HeatMap(Plot):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        # The faintest shade is well above none, so that a rare arrow still shows.
        self._shades = [theme.tint(theme.accent, 0.14), theme.series(0), theme.series(None)]
        self._image = pg.ImageItem(axisOrder="row-major")
        self._image.setColorMap(pg.ColorMap([0, 0.7, 1], self._shades))
        self.addItem(self._image)
        self.setAccessibleName("The heat map")
        self.invertY(True)
        self.x_axis.setGrid(255)
        self.x_axis.name("to state number")
        self.y_axis.name("from state number")
        self.x_axis.whole = self.y_axis.whole = True

    def show_heat(self, heat: Floats, states: int) -> None:
        top = float(heat.max())
        self._image.setImage(np.where(heat > 0, heat, np.nan), levels=(0, top))
        self._image.setRect(QRectF(0.5, 0.5, states, states))
        self.set_limits((0.5, states + 0.5), (0.5, states + 0.5))
        what = (
            "probability"
            if len(heat) == states
            else f"probability, in blocks of {-(-states // len(heat)):,} states:"
        )
        texts = f"{what} just above 0", probability_text(0.7 * top, 2), probability_text(top, 2)
        self.set_legend([(text, shade, "band") for text, shade in zip(texts, self._shades, strict=True)])
        self.set_message("")
