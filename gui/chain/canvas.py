"""The drawing as an editor: it turns the mouse and the keys into gestures and edits."""

from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QCursor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.drawing.curves import RADIUS, unit
from lilyhop.engine.chain.drawing.drawing import draw
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.errors import InputError
from lilyhop.gui.chain.gestures import Band, Bend, Connect, Gesture, Move, Pan
from lilyhop.gui.chain.in_place import InPlaceEditor
from lilyhop.gui.chain.painting import DrawingPainter, Item, point
from lilyhop.gui.chain.picture import Picture
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import plain_tip

_RIM_PIXELS = 8
_NUDGES = {Qt.Key.Key_Left: -10, Qt.Key.Key_Right: 10, Qt.Key.Key_Up: -10j, Qt.Key.Key_Down: 10j}


class Canvas(Picture):
    menu_wanted = Signal(QPoint, object)  # where, and for which item, if any

    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__(theme)
        self._opened = opened
        self.model = DrawnChain()
        self.picking = False  # whether a click chooses a target for hitting times
        self.typing = InPlaceEditor(self)
        self._acceptance: Mapping[Ends, float] = {}
        self._settled = self.drawing
        self._gesture: Gesture | None = None
        self._handle: complex | None = None
        self._in_hand = False  # from a press until the pointer leaves
        self._was_held = False
        self._corner = QPoint()  # in the window, when it was last laid out
        self.setAccessibleName("The drawing of the chain")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def show_model(self, model: DrawnChain, acceptance: Mapping[Ends, float]) -> None:
        if model is not self.model:
            self.model, self._acceptance = model, acceptance
            self.typing.finish(keep=False)
            self._settled = draw(model, acceptance, self._settled, thinned=True)
            self._drop_gesture()

    def preview(self, model: DrawnChain, moving: Collection[int]) -> None:
        self.show_drawing(draw(model, self._acceptance, self._settled, moving, thinned=True), moving)

    def edit(self, name: str, change: Callable[[DrawnChain], DrawnChain], *, continues: bool = False) -> bool:
        """Returns whether the change was allowed."""
        try:
            self._opened.edit_model(change(self.model), name, continues=continues)
        except InputError as error:
            self._opened.refuse(error)
            return False
        return True

    def add_state(self, at: complex) -> None:
        if self.edit("Add a state", lambda model: edits.add_state(model, at)):
            self.go_to(self.model.states[-1].id)

    def go_to(self, item: Item) -> None:
        """Select it, bring it into view, and name it to a screen reader."""
        self.select({item})
        self.setAccessibleDescription(self._describe(item))
        pixel = self.view.to_pixel(self.drawing.place_of(item))
        if not QRectF(self.rect()).contains(point(pixel)):
            if self.keeps_fitting:
                self.fit()
            else:
                self.look(self.view.panned(complex(self.width(), self.height()) / 2 - pixel))

    def free_place(self, beside: int | None = None) -> complex:
        """By a state, at the pointer or in the middle of the view."""
        pointer = self.mapFromGlobal(QCursor.pos())
        pixel = pointer if self.rect().contains(pointer) else self.rect().center()
        at = self.view.to_canvas(QPointF(pixel)) if beside is None else self.drawing.place_of(beside)
        return self.drawing.free_place(at)

    def ask_for_menu(self) -> None:
        item = self.current
        pixel = self.view.to_pixel(self.free_place() if item is None else self.drawing.place_of(item))
        self.menu_wanted.emit(point(pixel).toPoint(), item)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.ask_for_menu()
        else:
            self.menu_wanted.emit(event.pos(), self.item_at(self.view.to_canvas(QPointF(event.pos()))))

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        self.typing.finish()
        self.look(self.view.zoomed(factor, self.view.to_canvas(about or QPointF(self.rect().center()))))

    def item_at(self, at: complex) -> Item | None:
        reach = _RIM_PIXELS / self.view.zoom
        state = self.drawing.state_at(at, min(reach, RADIUS / 2))
        return self._label_at(at) or (self.drawing.arrow_at(at, reach) if state is None else state)

    def _label_at(self, at: complex) -> Ends | None:
        return self.drawing.label_at(at) if self.drawing.state_at(at) is None else None

    def _on_rim(self, state: int, at: complex) -> bool:
        return abs(at - self.drawing.nodes[state].centre) > RADIUS - min(
            _RIM_PIXELS / self.view.zoom, RADIUS / 3
        )

    def _drop_gesture(self) -> None:
        self._gesture = self._handle = None
        self.show_drawing(self._settled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A notice or a slider that comes or goes must not move the drawing under the pointer."""
        before, self._corner = self._corner, self.mapTo(self.window(), QPoint())
        grown = event.size() - event.oldSize()
        slight = not grown.width() and abs(grown.height()) < self.height() / 3
        self._was_held = bool(self._gesture) or (self._in_hand and slight)
        if self._was_held:
            self.hold_still(self._corner - before)
        else:
            super().resizeEvent(event)
        self.typing.follow()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._in_hand = True
        self.typing.finish()
        self._drop_gesture()
        at = self.view.to_canvas(event.position())
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        item = self.item_at(at)
        if event.button() == Qt.MouseButton.MiddleButton:
            self._gesture = Pan(self, at)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif item is None:
            self._gesture = Band(self, at, shift=shift)
        elif isinstance(item, int):
            self._gesture = (Connect if shift or self._on_rim(item, at) else Move)(
                self, at, item, shift=shift
            )
        else:
            self._gesture = Bend(self, at, item, on_label=self._label_at(at) is not None, shift=shift)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self.view.to_canvas(event.position())
        if self._gesture:
            self.hover(None)
            self._gesture.move(at)
            self.update()
            return
        item = self.item_at(at)
        self.hover(item)
        before, self._handle = self._handle, None
        cursor = Qt.CursorShape.IBeamCursor if self._label_at(at) else Qt.CursorShape.ArrowCursor
        if isinstance(item, int):
            cursor = Qt.CursorShape.PointingHandCursor if self.picking else Qt.CursorShape.OpenHandCursor
            if self._on_rim(item, at):
                centre = self.drawing.nodes[item].centre
                self._handle, cursor = centre + RADIUS * unit(at - centre), Qt.CursorShape.CrossCursor
        self.setCursor(cursor)
        if self._handle != before:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._gesture:
            gesture.move(self.view.to_canvas(event.position()))
            self._drop_gesture()
            finish = gesture.drop if gesture.dragged else gesture.click
            finish()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = self.view.to_canvas(event.position())
        item = self.item_at(at)
        on_rim = isinstance(item, int) and self._on_rim(item, at)
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() or self.picking or on_rim:
            self.mousePressEvent(event)
        elif item is None:
            self.add_state(at)
        else:
            self.typing.begin(item)

    def leaveEvent(self, event: QEvent) -> None:
        if self._was_held and self.keeps_fitting and not self.view.shows_all(self.drawing, self.size()):
            self.fit()
        self._handle, self._in_hand, self._was_held = None, False, False
        self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key == Qt.Key.Key_Escape and (self._gesture or self.selection):
            if not self._gesture:
                self.select(set())
            self._drop_gesture()
        elif key in _NUDGES and self.selected_states:
            places = {
                state: self.drawing.nodes[state].centre + _NUDGES[key] for state in self.selected_states
            }
            self.edit("Nudge", lambda model: edits.move_states(model, places), continues=event.isAutoRepeat())
        elif (item := self._typed_over(event)) is not None:
            self.typing.begin(item, event.text().strip())
        else:
            super().keyPressEvent(event)

    def _typed_over(self, event: QKeyEvent) -> Item | None:
        """Typing replaces what is selected. Of a state and an arrow, a number goes to the arrow."""
        states, arrows = self.selected_states, self.selection - self.selected_states
        if len(states) > 1 or len(arrows) > 1 or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return None
        letter = event.text()
        if arrows and (letter.isdigit() or letter in (".", ",", "(")):
            return arrows.pop()
        return next(iter([*states, *arrows]), None) if letter.isalnum() or letter == "\r" else None

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if (
            isinstance(event, QKeyEvent)
            and kind == QEvent.Type.ShortcutOverride
            and self._typed_over(event) is not None
        ):
            event.accept()
        elif (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(1 + event.value(), event.position())
        elif isinstance(event, QHelpEvent) and kind == QEvent.Type.ToolTip:
            item = self.item_at(self.view.to_canvas(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), plain_tip(self._describe(item)), self)
        else:
            return super().event(event)
        return True

    def _describe(self, item: Item | None) -> str:
        nodes = self.drawing.nodes
        if isinstance(item, tuple):
            edge = self.drawing.edges[item]
            how = "" if edge.typed else ", its share of what is left of the row"
            return f"{nodes[item[0]].name} → {nodes[item[1]].name}: {edge.share:.15g}{how}"
        return "" if item is None else nodes[item].name

    def paint_over(self, pen: DrawingPainter) -> None:
        if self._gesture and self._gesture.dragged:
            self._gesture.paint(pen)
            return
        if isinstance(state := self.hovered, int) and state in self.drawing.nodes:
            arrows = self.drawing.arrows_from(state)
            pen.paint(self.drawing, arrows, arrows)
        if self._handle is not None:
            pen.disc(self._handle, 5 / self.view.zoom, self.theme.series(0))
