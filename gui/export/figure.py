"""A plot as a picture. It is drawn afresh, on a light background, whatever the window looks like."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import QWidget

from lilyhop.engine.files.atomic import replacing
from lilyhop.gui.theme import LIGHT, Theme

_SCALE = 2


@dataclass(frozen=True)
class Figure:
    title: str
    build: Callable[[Theme], QWidget]  # a new widget with no parent, already showing its data
    size: tuple[int, int] = (800, 520)


def render(figure: Figure) -> QImage:
    widget = figure.build(LIGHT)
    try:
        widget.setPalette(LIGHT.palette())
        widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        widget.resize(*figure.size)
        widget.show()
        image = QImage(widget.size() * _SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SCALE)
        # Axes learn their width from a first painting.
        for _ in range(2):
            image.fill(LIGHT.card)
            QWidget.render(widget, image)
        return image
    finally:
        widget.hide()
        widget.deleteLater()


def save_png(figure: Figure, path: Path) -> None:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(render(figure))
    with replacing(path) as file:
        file.write(buffer.data().data())
