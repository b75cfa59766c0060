"""The density picture under the mouse: zoom, pan, set the start, and place hills."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.hills import dragged, hill_handles
from lilyhop.engine.density.model import Hill
from lilyhop.engine.density.picture import Picture
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.gui.density.joint_plot import JointPlot
from lilyhop.gui.density.overlay import Overlay, to_pixels
from lilyhop.gui.theme import Theme

_HANDLE_PIXELS = 12
_CLICK_PIXELS = 4
_MOST_ZOOM = 1e4


class Pane(JointPlot):
    clicked = Signal(float, float)
    looked = Signal()  # the user has zoomed or panned
    hill_chosen = Signal(int)
    hill_changed = Signal(int, object)

    def __init__(self, theme: Theme, margin: int) -> None:
        super().__init__(theme, margin)
        self._hills: list[Hill] = []
        self._chosen: int | None = None
        self._held: tuple[int, int, Hill] | None = None  # the hill, its handle, and how it was
        self._pressed_at: QPointF | None = None
        self.keep_still_layers()
        self.setMouseEnabled(x=True, y=True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAccessibleName("The density and the draws")
        self.plotItem.vb.sigRangeChangedManually.connect(lambda _: self.looked.emit())

    def show_target(self, reference: Reference, box: Box | None = None) -> None:
        # One variable's curve keeps its foot on the axis.
        self.setMouseEnabled(x=True, y=len(reference.names) == 2)
        # Past these, the view's two ends round to one number, or the target is less than a pixel.
        (left, right), (bottom, top) = reference.view
        self.plotItem.vb.setLimits(
            minXRange=(right - left) / _MOST_ZOOM,
            maxXRange=(right - left) * _MOST_ZOOM,
            minYRange=(top - bottom) / _MOST_ZOOM,
            maxYRange=(top - bottom) * _MOST_ZOOM,
        )
        super().show_target(reference, box)

    def show_backdrop(self, backdrop: Picture | Floats) -> None:
        super().show_backdrop(backdrop)
        # Once a layer has been larger than the view, Qt shifts its old pixels into the new picture.
        self.keep_still_layers()

    def zoom_by(self, factor: float) -> None:
        view = self.plotItem.vb
        view.scaleBy([1 / factor if free else 1 for free in view.mouseEnabled()])

    def show_hills(self, hills: tuple[Hill, ...], chosen: int | None) -> None:
        self._hills, self._chosen, self._held = list(hills), chosen, None
        self.viewport().update()

    def paint_overlay(self, overlay: Overlay) -> None:
        super().paint_overlay(overlay)
        overlay.hills(self._hills, self._chosen)

    def _position(self, event: QMouseEvent) -> QPointF:
        return event.position() / self.theme.scale

    def _place(self, event: QMouseEvent) -> tuple[float, float]:
        at = self.plotItem.vb.mapSceneToView(self._position(event))
        return at.x(), at.y()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = self.plotItem.vb.sceneBoundingRect().contains(self._position(event))
        self._pressed_at = (
            self._position(event) if inside and event.button() == Qt.MouseButton.LeftButton else None
        )
        near = [
            (distance, index, handle)
            for index, hill in enumerate(self._hills)
            for handle, pixel in enumerate(to_pixels(hill_handles(hill), self.to_pixels))
            if (distance := (pixel - self._position(event)).manhattanLength()) <= _HANDLE_PIXELS
        ]
        if near and self._pressed_at is not None:
            _, index, handle = min(near)
            self.hill_chosen.emit(index)
            self._held, self._pressed_at = (index, handle, self._hills[index]), None
        elif event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            index, handle, hill = self._held
            self._hills[index] = dragged(hill, handle, *self._place(event))
            self.viewport().update()
            return
        if (
            self._pressed_at is not None
            and (self._position(event) - self._pressed_at).manhattanLength() > _CLICK_PIXELS
        ):
            self._pressed_at = None
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held:
            (index, _, hill), self._held = self._held, None
            if self._hills[index] != hill:
                self.hill_changed.emit(index, self._hills[index])
            return
        super().mouseReleaseEvent(event)
        pressed_at, self._pressed_at = self._pressed_at, None
        if pressed_at is not None and self.reference:
            self.clicked.emit(*self._place(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._held:
            (index, _, self._hills[index]), self._held = self._held, None
            self.viewport().update()
        else:
            event.ignore()
