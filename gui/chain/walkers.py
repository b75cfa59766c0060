"""The walkers on the canvas: dots that rest in their states and hop along arrows."""

import cmath
import time
from collections.abc import Sequence

from PySide6.QtGui import QColor, QPen

from lilyhop.engine.chain.drawing.curves import RADIUS
from lilyhop.engine.chain.drawing.drawing import Drawing
from lilyhop.engine.chain.edits import Ends
from lilyhop.gui.chain.painting import DrawingPainter

_OFF_THE_ARROW = 0.14  # the part of a hop spent reaching the arrow, and again leaving it


class Walkers:
    def __init__(self) -> None:
        self.hops: Sequence[Ends] = ()  # for each walker, the ids of where it was and where it is
        self._began = self._seconds = 0.0
        self._at_rest = True

    def show(self, hops: Sequence[Ends], seconds: float = 0) -> None:
        self.hops, self._began, self._seconds = hops, time.perf_counter(), seconds
        self._at_rest = False

    def moved(self) -> bool:
        """Whether they need painting again since this was last asked."""
        rested, self._at_rest = self._at_rest, self._progress() == 1
        return not rested

    def _progress(self) -> float:
        return min(1.0, (time.perf_counter() - self._began) / self._seconds) if self._seconds else 1.0

    def paint(self, pen: DrawingPainter, drawing: Drawing) -> None:
        hops = [hop for hop in self.hops if hop[0] in drawing.nodes and hop[1] in drawing.nodes]
        progress = self._progress()
        if hops and self._seconds and hops[0] in drawing.edges:
            pen.paint(drawing, hops[:1], lit=hops[:1])
        paint_walkers(pen, drawing, hops, progress)


def paint_walkers(pen: DrawingPainter, drawing: Drawing, hops: Sequence[Ends], progress: float) -> None:
    eased = progress * progress * (3 - 2 * progress)
    radius = max(7.5 if len(hops) <= 4 else 5.5, 3.5 / pen.zoom)
    for walker, hop in reversed(list(enumerate(hops))):
        outline = QPen(QColor(pen.theme.card), 1.6)
        pen.disc(
            _place(drawing, hop, _seat(walker, len(hops)), eased),
            radius,
            pen.theme.series(walker),
            outline,
        )


def _seat(walker: int, walkers: int) -> complex:
    """Below the name, side by side."""
    apart = 0.56 if walkers <= 4 else 2.6 / walkers
    return cmath.rect(RADIUS - 13, cmath.pi / 2 + apart * ((walkers - 1) / 2 - walker))


def _place(drawing: Drawing, hop: Ends, seat: complex, progress: float) -> complex:
    source, target = (drawing.nodes[state].centre + seat for state in hop)
    if hop not in drawing.edges or progress == 1:
        return target
    curve = drawing.edges[hop].curve
    if progress < _OFF_THE_ARROW:
        return source + (curve.start - source) * progress / _OFF_THE_ARROW
    if progress > 1 - _OFF_THE_ARROW:
        return target + (curve.end - target) * (1 - progress) / _OFF_THE_ARROW
    return curve.at((progress - _OFF_THE_ARROW) / (1 - 2 * _OFF_THE_ARROW))
