"""From a figure to its sketch."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, Qt, QThread, QTimer
from PySide6.QtGui import (
    QBrush,
    QColor,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QApplication, QGraphicsView, QWidget

from lilyhop.gui.export.figure import MARGIN, Figure, built
from lilyhop.gui.export.marks import Sketch
from lilyhop.gui.export.recorder import Recorder
from lilyhop.gui.theme import LIGHT, Theme

Result = TypeVar("Result")


def record(figure: Figure, size: tuple[int, int], theme: Theme = LIGHT) -> Sketch:
    """From any thread. Only this part of an export takes the window's time."""
    return on_window_thread(lambda: _record(figure, size, theme))


def on_window_thread(work: Callable[[], Result]) -> Result:
    application = QApplication.instance()
    if application is None or QThread.isMainThread():
        return work()
    result: Future[Result] = Future()

    def do() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    QTimer.singleShot(0, application, do)
    return result.result()


def _record(figure: Figure, size: tuple[int, int], theme: Theme) -> Sketch:
    with built(figure, theme) as widget:
        widget.setPalette(theme.palette())
        widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        widget.setFixedSize(size[0] - 2 * MARGIN, size[1] - 2 * MARGIN)
        widget.show()
        views = [
            each for each in (widget, *widget.findChildren(QGraphicsView)) if isinstance(each, QGraphicsView)
        ]
        for view in views:
            _without_bitmaps(view)
        # Axes learn their width from a first painting.
        if views:
            QWidget.grab(widget)
            QApplication.sendPostedEvents()
        device = Recorder(size, QColor(theme.card))
        with QPainter(device) as painter:
            QWidget.render(
                widget, painter, QPoint(MARGIN, MARGIN), renderFlags=QWidget.RenderFlag.DrawChildren
            )
    return Sketch(figure.title, figure.description, size, theme.card, device.engine.layers)


def _without_bitmaps(view: QGraphicsView) -> None:
    view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
    for item in view.scene().items():
        item.setCacheMode(item.CacheMode.NoCache)
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True})
        if isinstance(item, pg.ScatterPlotItem) and _are_plain_dots(item):
            points = np.column_stack(item.getData())
            centres = [QPointF(x, y) for x, y in points[np.isfinite(points).all(axis=1)].tolist()]
            item.paint = partial(_paint_dots, centres, item.opts["brush"], item.opts["size"])


def _are_plain_dots(item: pg.ScatterPlotItem) -> bool:
    varied = any(each is not None for key in ("pen", "brush", "symbol") for each in item.data[key])
    plain = item.opts["symbol"] == "o" and item.opts["pen"].style() == Qt.PenStyle.NoPen
    return plain and not varied and bool(np.all(item.data["size"] < 0))


def _paint_dots(centres: list[QPointF], brush: QBrush, size: float, painter: QPainter, *_: object) -> None:
    """In one call. pyqtgraph would set the painter up anew for each of thousands."""
    pen = QPen(brush, size, c=Qt.PenCapStyle.RoundCap)
    pen.setCosmetic(True)
    painter.setPen(pen)
    painter.drawPoints(centres)
