"""The sacks above the shelf, with each explained step shown as a movement."""

import time

from PySide6.QtCore import QEasingCurve, QRect, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lilyhop.engine.knapsack.explain import is_overweight
from lilyhop.engine.knapsack.scene import Scene
from lilyhop.gui.knapsack.sacks import Motion, SackPainter, sack_columns
from lilyhop.gui.knapsack.shelf import paint_shelf, shelf_height
from lilyhop.gui.plots.plot import paint_veil
from lilyhop.gui.theme import Theme

_EASING = QEasingCurve(QEasingCurve.Type.InOutCubic)


class SackPicture(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.scene: Scene | None = None
        self.stale = self._explained = False
        self._message = ""
        self._began = self._seconds = 0.0
        self.through = 1.0  # how much of the last step has been shown
        self.setMinimumSize(theme.px(300), 220)
        self.setAccessibleName("The sacks")

    def show_scene(self, scene: Scene, *, explained: bool = False, seconds: float = 0) -> None:
        """A step that follows the one in view takes `seconds` to show."""
        if self.scene is None or self.scene.snapshot is not scene.snapshot:
            follows = self.scene is not None and scene.snapshot.taken == self.scene.snapshot.taken + 1
            self._began, self._seconds = time.perf_counter(), seconds
            self.through = 0.0 if follows and seconds else 1.0
        before = None if self.stale else self.scene
        self.scene, self._explained, self.stale, self._message = scene, explained, False, ""
        if before and before.problem is scene.problem:
            self._update_changes(before, scene)
        else:
            self.update()

    def veil(self, message: str = "") -> None:
        if not self.stale or message != self._message:
            self.stale, self._message = True, message
            self.update()

    def move_on(self) -> bool:
        """Returns whether anything is still moving."""
        if self.through == 1:
            return False
        self.through = min(1.0, (time.perf_counter() - self._began) / self._seconds)
        self.update()
        return True

    def _update_changes(self, before: Scene, scene: Scene) -> None:
        """Painting holds up the engine, and most steps change only the first sack and the shelf."""
        (first, *others), shelf = self._places(scene)
        pairs = zip(others, before.packings[1:], scene.packings[1:], strict=True)
        changed = (column for column, old, new in pairs if not old.looks_like(new))
        for place in (first, shelf.adjusted(-4, -6, 4, 4), *changed):
            self.update(self._in_pixels(place))

    @property
    def _area(self) -> QRectF:
        return self._theme.area(self.size())

    def _in_pixels(self, place: QRectF) -> QRect:
        return QRectF(place.topLeft() * self._theme.scale, place.size() * self._theme.scale).toRect()

    def _places(self, scene: Scene) -> tuple[list[QRectF], QRectF]:
        """Of each sack, and of the shelf."""
        shelf = self._area.adjusted(4, 0, -4, -4)
        shelf.setTop(shelf.bottom() - shelf_height(scene.problem.size, shelf.width()))
        return sack_columns(self._area.adjusted(0, 8, 0, -shelf.height() - 16), len(scene.packings)), shelf

    def _motion(self, scene: Scene) -> Motion:
        step, presence = scene.snapshot.last_step, scene.snapshot.in_sack.astype(float)
        if step and self._explained and is_overweight(scene.snapshot):
            return Motion(presence, step.entering, step.leaving)
        if step and step.accepted:
            done = _EASING.valueForProgress(self.through)
            for item, part in ((step.entering, done), (step.leaving, 1 - done)):
                if item is not None:
                    presence[item] = part
        return Motion(presence)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._theme.scale, self._theme.scale)
            if scene := self.scene:
                columns, shelf = self._places(scene)
                pen = SackPainter(painter, self._theme, scene.problem)
                for at, (column, packing) in enumerate(zip(columns, scene.packings, strict=True)):
                    if event.region().intersects(self._in_pixels(column.adjusted(2, 0, -2, 0))):
                        pen.paint_column(column, packing, None if at else self._motion(scene))
                paint_shelf(painter, self._theme, shelf, scene.snapshot, self._explained)
            if self.stale and (scene or self._message):
                paint_veil(painter, self._area, self._theme, self._message)
