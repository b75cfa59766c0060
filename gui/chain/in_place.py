"""Typing a name or a probability in place."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from lilyhop.engine.chain import edits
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
        self.hide()

    def begin(self, item: Item, typed: str = "") -> None:
        canvas = self._canvas
        if isinstance(item, int):
            node = canvas.drawing.nodes[item]
            at, self._before, hint = node.centre, node.name, "name"
        else:
            arrow = edits.find_arrow(canvas.model, item)
            at, self._before, hint = (
                canvas.drawing.edges[item].label_at,
                arrow.text if arrow else "",
                "the rest",
            )
        self._item = item
        self.setAccessibleName("Name" if isinstance(item, int) else "Probability")
        self.setPlaceholderText(hint)
        self.setText(typed or self._before)
        if not typed:
            self.selectAll()
        self.resize(min(260, max(100, self.fontMetrics().horizontalAdvance(self._before) + 36)), 30)
        corner = canvas.view.to_pixel(at) - complex(self.width(), self.height()) / 2
        x = min(max(0, round(corner.real)), canvas.width() - self.width())
        self.move(x, min(max(0, round(corner.imag)), canvas.height() - self.height()))
        self.show()
        self.setFocus()

    def finish(self, *, keep: bool = True) -> None:
        item, self._item = self._item, None
        if item is None:
            return
        canvas, text = self._canvas, self.text()
        if self.hasFocus():
            canvas.setFocus()
        self.hide()
        if keep and text != self._before:
            if isinstance(item, int):
                canvas.edit("Rename", lambda model: edits.rename(model, item, text))
            else:
                canvas.edit("Set a probability", lambda model: edits.type_on_arrow(model, item, text))
        canvas.select(set())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key = event.key()
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
                self.finish(keep=key != Qt.Key.Key_Escape)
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
