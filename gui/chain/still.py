"""A drawing as a figure: fitted to any page with every label, and with no name cut short."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import lru_cache

from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lilyhop.engine.chain.drawing.curves import RADIUS
from lilyhop.engine.chain.drawing.drawing import Drawing
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.views.membership import Membership
from lilyhop.gui.chain.painting import DrawingPainter, point
from lilyhop.gui.chain.walkers import paint_walkers
from lilyhop.gui.export.figure import MARGIN
from lilyhop.gui.theme import Theme, font

_HALO = 12  # the shading of a class reaches past the drawing's bounds
_LONGEST_SIDE = 6000
_NAME_RADIUS = RADIUS - 2
_SMALLEST_TYPE, _SMALLEST_UNBROKEN_TYPE = 4, 7


def natural_size(drawing: Drawing) -> tuple[int, int]:
    extent = _extent(drawing) + 2 * MARGIN * (1 + 1j)
    extent *= min(1, _LONGEST_SIDE / max(extent.real, extent.imag))
    return math.ceil(extent.real), math.ceil(extent.imag)


def _extent(drawing: Drawing) -> complex:
    low, high = drawing.bounds
    return high - low + 2 * _HALO * (1 + 1j)


class Still(QWidget):
    def __init__(
        self,
        drawing: Drawing,
        classes: Mapping[int, Membership],
        theme: Theme,
        hops: Sequence[Ends] = (),
        through: float = 1.0,
    ) -> None:
        super().__init__()
        self._drawing, self._classes, self._theme = drawing, classes, theme
        self._hops, self._through = hops, through

    def paintEvent(self, event: QPaintEvent) -> None:
        drawing, extent = self._drawing, _extent(self._drawing)
        scale = min(self.width() / extent.real, self.height() / extent.imag)
        with QPainter(self) as painter:
            painter.translate(self.width() / 2, self.height() / 2)
            painter.scale(scale, scale)
            painter.translate(-point(sum(drawing.bounds) / 2))
            pen = DrawingPainter(painter, self._theme, 1.0, self._classes, _whole_name)
            pen.shade_classes(drawing)
            pen.paint(drawing, lit=self._hops[:1] if self._through < 1 else ())
            paint_walkers(pen, drawing, self._hops, self._through)


@lru_cache(maxsize=1024)
def _whole_name(name: str, largest: int) -> tuple[str, int]:
    """On the fewest lines, in the largest type that fits its circle. Words are broken as a last resort."""
    name = textwrap.shorten(name, 240, placeholder="…") if " " in name[:240] else name[:240]
    lines = [name]
    for breaks, smallest in ((False, _SMALLEST_UNBROKEN_TYPE), (True, _SMALLEST_TYPE)):
        for pixels in range(largest, smallest - 1, -1):
            metrics = QFontMetricsF(font(pixels, bold=True))
            for letters in range(min(len(name), 40), 0, -1):
                lines = textwrap.wrap(name, letters, break_long_words=breaks) or [""]
                if _fits(lines, metrics):
                    return "\n".join(lines), pixels
    return textwrap.fill(name, 24), _SMALLEST_TYPE


def _fits(lines: Sequence[str], metrics: QFontMetricsF) -> bool:
    middle = (len(lines) - 1) / 2
    return all(
        math.hypot(metrics.horizontalAdvance(line) / 2, (abs(row - middle) + 0.3) * metrics.height())
        <= _NAME_RADIUS
        for row, line in enumerate(lines)
    )
