"""Which part of the drawing a widget shows, and how large."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QTransform

from lilyhop.engine.chain.drawing.drawing import Drawing

_LEAST_ZOOM, _MOST_ZOOM = 0.02, 4.0
_MOST_FITTED_ZOOM = 1.15
_MARGIN = 14


@dataclass(frozen=True)
class Viewport:
    """pixel = origin + zoom × point"""

    origin: complex = 0
    zoom: float = 1.0

    @classmethod
    def fitting(cls, drawing: Drawing, size: QSize, scale: float = 1) -> "Viewport":
        low, high = drawing.bounds
        extent = high - low + (1 + 1j)
        zoom = min((size.width() - 2 * _MARGIN) / extent.real, (size.height() - 2 * _MARGIN) / extent.imag)
        zoom = max(_LEAST_ZOOM, min(zoom, scale * (_MOST_FITTED_ZOOM if drawing.nodes else 1.0)))
        return cls(complex(size.width(), size.height()) / 2 - zoom * (low + high) / 2, zoom)

    def to_canvas(self, pixel: QPointF) -> complex:
        return (complex(pixel.x(), pixel.y()) - self.origin) / self.zoom

    def to_pixel(self, at: complex) -> complex:
        return self.origin + self.zoom * at

    def shows_all(self, drawing: Drawing, size: QSize) -> bool:
        corners = map(self.to_pixel, drawing.bounds)
        return all(0 <= at.real <= size.width() and 0 <= at.imag <= size.height() for at in corners)

    def panned(self, pixels: complex) -> "Viewport":
        return Viewport(self.origin + pixels, self.zoom)

    def zoomed(self, factor: float, about: complex) -> "Viewport":
        zoom = min(max(self.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM)
        return Viewport(self.to_pixel(about) - zoom * about, zoom)

    @property
    def transform(self) -> QTransform:
        return QTransform(self.zoom, 0, 0, self.zoom, self.origin.real, self.origin.imag)
