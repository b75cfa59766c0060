"""Typing a name, a probability or the far end of a new arrow in place."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.limits import MAX_FORMULA_CHARACTERS
from lilyhop.gui.chain.painting import Item

if TYPE_CHECKING:
    from lilyhop.gui.chain.canvas import Canvas


class InPlaceEditor(QLineEdit):
    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas, alignment=Qt.AlignmentFlag.AlignCenter, maxLength=MAX_FORMULA_CHARACTERS)
        self._canvas = canvas
        self._item: Item | None = None
        self._before = ""
        self._connects = False
        self.setAccessibleName("Name")
        self.hide()

    def begin(self, item: Item, typed: str = "") -> None:
        self.finish()
        if isinstance(item, int):
            self._open(item, "Name", "name", self._canvas.drawing.nodes[item].name, typed)
        else:
            arrow = edits.find_arrow(self._canvas.model, item)
            self._open(item, "Probability", "the rest", arrow.text if arrow else "", typed)

    def begin_arrow(self, source: int) -> None:
        self.finish()
        self._open(source, "The state that the arrow goes to", "arrow to…", "", "")
        self._connects = True

    def _open(self, item: Item, name: str, hint: str, before: str, typed: str) -> None:
        self._item, self._before, self._connects = item, before, False
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setText(typed or self._before)
        if not typed:
            self.selectAll()
        px = self._canvas.theme.px
        self.resize(
            min(px(260), max(px(100), self.fontMetrics().horizontalAdvance(self._before) + 36)), px(30)
        )
        self.follow()
        self.show()
        self.setFocus()

    def follow(self) -> None:
        """Stand over what is being typed."""
        if self._item is None:
            return
        canvas = self._canvas
        middle = canvas.view.to_pixel(canvas.drawing.place_of(self._item))
        corner = middle - complex(self.width(), self.height()) / 2
        x = min(max(0, round(corner.real)), canvas.width() - self.width())
        self.move(x, min(max(0, round(corner.imag)), canvas.height() - self.height()))

    def finish(self, *, keep: bool = True) -> None:
        item, self._item = self._item, None
        if item is None:
            return
        canvas, text = self._canvas, self.text()
        if self.hasFocus():
            canvas.setFocus()
        self.hide()
        if self._connects and isinstance(item, int):
            if keep and text.strip():
                self._connect(item, text.strip())
            return
        if keep and text != self._before:
            if isinstance(item, int):
                canvas.edit("Rename", lambda model: edits.rename(model, item, text))
            else:
                canvas.edit("Set a probability", lambda model: edits.type_on_arrow(model, item, text))
        canvas.let_go(item)

    def _connect(self, source: int, name: str) -> None:
        """The new arrow is left selected, so that typing gives it a probability."""
        canvas = self._canvas
        target = next((state.id for state in canvas.model.states if state.name == name), None)

        def connected(model: DrawnChain) -> DrawnChain:
            if target is not None:
                return edits.add_arrow(model, (source, target))
            model = edits.add_state(model, canvas.free_place(source))
            return edits.add_arrow(
                edits.rename(model, model.states[-1].id, name), (source, model.states[-1].id)
            )

        if canvas.edit("Add an arrow", connected):
            added = canvas.model.states[-1].id if target is None else target
            canvas.go_to(added)
            canvas.go_to((source, added))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key = event.key()
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
                self.finish(keep=key != Qt.Key.Key_Escape)
                return True
            if key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and self._connects:
                self.finish()
                return True
            if key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab) and self._item is not None:
                self._go_on(self._item, 1 if key == Qt.Key.Key_Tab else -1)
                return True
        return super().event(event)

    def _go_on(self, item: Item, step: int) -> None:
        """To the next name, or the next probability, row by row."""
        drawing = self._canvas.drawing
        order: list[Item] = [*drawing.nodes] if isinstance(item, int) else [*sorted(drawing.edges)]
        self.finish()
        self.begin(order[(order.index(item) + step) % len(order)])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()
