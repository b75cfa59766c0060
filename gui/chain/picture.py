"""A drawing on screen: zoomed, selected and walked on. It changes nothing."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from lilyhop.engine.chain.drawing.drawing import Drawing
from lilyhop.engine.chain.views.membership import Membership
from lilyhop.gui.chain.painting import DrawingPainter, Item
from lilyhop.gui.chain.viewport import Viewport
from lilyhop.gui.chain.walkers import Walkers
from lilyhop.gui.theme import Theme, font


class Picture(QWidget):
    """What stands still is painted once into a pixmap. Only what moves is painted for each frame."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.drawing = Drawing({}, {})
        self.view = Viewport()
        self.selection: set[Item] = set()
        self._last: Item | None = None
        self.walkers = Walkers()
        self.keeps_fitting = True
        self._classes: Mapping[int, Membership] = {}
        self.hovered: Item | None = None
        self._moving: Collection[int] = ()
        self._still: QPixmap | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(300, 140)

    def show_drawing(self, drawing: Drawing, moving: Collection[int] = ()) -> None:
        same_drag = bool(moving) and moving == self._moving
        self.drawing, self._moving = drawing, moving
        self.selection = {item for item in self.selection if self._holds(item)}
        if not same_drag:
            self._still = None
        self.update()

    def show_classes(self, classes: Mapping[int, Membership]) -> None:
        if classes != self._classes:
            self._classes = classes
            self._repaint_all()

    def select(self, items: set[Item]) -> None:
        self._last = None
        if items != self.selection:
            self.selection = items
            self._repaint_all()

    @property
    def selected_states(self) -> set[int]:
        return {item for item in self.selection if isinstance(item, int)}

    @property
    def current(self) -> Item | None:
        """What the keyboard acts on."""
        last = self._last if self._last is not None and self._holds(self._last) else None
        return min(self.selected_states, default=next(iter(self.selection), last))

    def let_go(self, item: Item) -> None:
        """Select nothing, so that no stray key replaces it, but let the keyboard go on from there."""
        self.select(set())
        self._last = item

    def hover(self, item: Item | None) -> None:
        if item != self.hovered:
            self.hovered = item
            self.update()

    def look(self, view: Viewport) -> None:
        self.view, self.keeps_fitting = view, False
        self._repaint_all()

    def fit(self) -> None:
        self.look(Viewport.fitting(self.drawing, self.size(), self.theme.scale))
        self.keeps_fitting = True

    def hold_still(self, moved: QPoint) -> None:
        """Make up for a move of the widget."""
        self.view = self.view.panned(-complex(moved.x(), moved.y()))
        self._repaint_all()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.keeps_fitting:
            self.fit()
        else:
            grown = event.size() - event.oldSize()
            self.look(self.view.panned(complex(grown.width(), grown.height()) / 2))

    def paint_over(self, pen: DrawingPainter) -> None:
        """For a subclass's gestures."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ratio = painter.deviceTransform().m11()
            if self._still is None or self._still.devicePixelRatio() != ratio:
                self._still = self._paint_still(ratio)
            painter.drawPixmap(0, 0, self._still)
            pen = self._pen(painter)
            pen.paint(self.drawing, self._items(moving=True), self.selection)
            if self.hovered is not None and self._holds(self.hovered) and not self._moving:
                pen.paint(self.drawing, [self.hovered], [self.hovered])
            self.walkers.paint(pen, self.drawing)
            self.paint_over(pen)

    def _paint_still(self, ratio: float) -> QPixmap:
        still = QPixmap(self.size() * ratio)
        still.setDevicePixelRatio(ratio)
        still.fill(self.theme.card)
        with QPainter(still) as painter:
            if not self.drawing.nodes:
                painter.setPen(QColor(self.theme.muted))
                painter.setFont(font(self.theme.px(15)))
                invitation = "Double-click to add the first state,\nor paste a table from a spreadsheet."
                painter.drawText(QRectF(self.rect()), Qt.AlignmentFlag.AlignCenter, invitation)
            pen = self._pen(painter)
            if not self._moving:
                pen.shade_classes(self.drawing)
            pen.paint(self.drawing, self._items(moving=False), self.selection)
        return still

    def _pen(self, painter: QPainter) -> DrawingPainter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(self.view.transform)
        classes = {state: member for state, member in self._classes.items() if state in self.drawing.nodes}
        return DrawingPainter(painter, self.theme, self.view.zoom, classes)

    def _items(self, *, moving: bool) -> list[Item]:
        if moving and not self._moving:
            return []
        arrows = [e for e in self.drawing.edges if (e[0] in self._moving or e[1] in self._moving) == moving]
        return [*arrows, *(state for state in self.drawing.nodes if (state in self._moving) == moving)]

    def _holds(self, item: Item) -> bool:
        return item in (self.drawing.nodes if isinstance(item, int) else self.drawing.edges)

    def _repaint_all(self) -> None:
        self._still = None
        self.update()
