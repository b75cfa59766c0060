"""What the menus and the right button can do to a drawing."""

from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from PySide6.QtCore import QMimeData, QObject, QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication, QMenu

from lilyhop.engine.chain import asking, edits
from lilyhop.engine.chain.drawing.layout import LAYOUTS, lay_out
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.gui.background import Latest
from lilyhop.gui.chain.canvas import Canvas
from lilyhop.gui.chain.painting import Item
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.window.exporting import add_export_choices

_CLIPBOARD_KIND = "application/x-lilyhop-states"

Choices = dict[str, Callable[[], object]]


class CanvasCommands(QObject):
    def __init__(self, opened: OpenDocument, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._opened, self._canvas = opened, canvas
        self.laying_out = Latest(self)
        self.offered: Choices = {
            "cut": self._cut,
            "copy": self._copy,
            "delete": self._delete,
            "select_all": lambda: canvas.select({*canvas.drawing.nodes, *canvas.drawing.edges}),
            "add_state": self._add_state,
            "add_arrow": self._add_arrow,
            "rename": self._rename,
            "more": canvas.ask_for_menu,
            "next_state": partial(self._select_state, 1),
            "previous_state": partial(self._select_state, -1),
            "next_arrow": partial(self._select_arrow, 1),
            "previous_arrow": partial(self._select_arrow, -1),
            "zoom_in": partial(canvas.zoom_by, 1.25),
            "zoom_out": partial(canvas.zoom_by, 0.8),
            "fit": canvas.fit,
            **{f"layout_{kind}": partial(self._lay_out, kind) for kind in LAYOUTS},
        }
        canvas.menu_wanted.connect(self._pop_up)

    def paste_states(self) -> bool:
        """Returns whether the clipboard held any."""
        held, canvas = QApplication.clipboard().mimeData(), self._canvas
        if not held or not held.hasFormat(_CLIPBOARD_KIND):
            return False
        part = msgspec.json.decode(held.data(_CLIPBOARD_KIND).data(), type=DrawnChain)
        if canvas.edit("Paste", lambda model: edits.insert(model, part, canvas.free_place())):
            canvas.select({state.id for state in canvas.model.states[-len(part.states) :]})
        return True

    def _copy(self) -> None:
        if states := self._canvas.selected_states:
            held = QMimeData()
            held.setData(_CLIPBOARD_KIND, msgspec.json.encode(edits.extract(self._canvas.model, states)))
            QApplication.clipboard().setMimeData(held)

    def _cut(self) -> None:
        self._copy()
        self._delete()

    def _delete(self) -> None:
        canvas = self._canvas
        arrows = {item for item in canvas.selection if isinstance(item, tuple)}
        canvas.edit("Delete", lambda model: edits.delete(model, canvas.selected_states, arrows))

    def _rename(self) -> None:
        if (item := self._canvas.current) is not None:
            self._canvas.typing.begin(item)

    def _add_state(self) -> None:
        self._canvas.setFocus()
        self._canvas.add_state(self._canvas.free_place())

    def _add_arrow(self) -> None:
        if self._canvas.current is None:
            self._select_state(1)
        if (state := self._current_state()) is not None:
            self._canvas.typing.begin_arrow(state)

    def _current_state(self) -> int | None:
        """An arrow stands for the state that it leaves."""
        item = self._canvas.current
        return item[0] if isinstance(item, tuple) else item

    def _select_state(self, step: int) -> None:
        self._select_next(list(self._canvas.drawing.nodes), self._current_state(), step)

    def _select_arrow(self, step: int) -> None:
        drawing, state = self._canvas.drawing, self._current_state()
        arrows = drawing.edges if state is None else drawing.arrows_from(state)
        self._select_next(sorted(arrows), self._canvas.current, step)

    def _select_next(self, order: Sequence[Item], now: Item | None, step: int) -> None:
        if order:
            place = order.index(now) + step if now in order else min(step, 0)
            self._canvas.setFocus()
            self._canvas.go_to(order[place % len(order)])

    def _lay_out(self, kind: str) -> None:
        canvas, model = self._canvas, self._canvas.model

        def done(laid_out: DrawnChain) -> None:
            if canvas.model is model and canvas.edit("Lay out", lambda _: laid_out):
                canvas.fit()

        self.laying_out.request(lambda _: lay_out(model, kind), done, self._opened.refuse)

    def _pop_up(self, pixel: QPoint, item: Item | None) -> None:
        canvas = self._canvas
        at = canvas.view.to_canvas(QPointF(pixel))
        if item is None:
            choices: Choices = {"Add a state here": partial(canvas.add_state, at), "Fit to view": canvas.fit}
        else:
            if item not in canvas.selection:
                canvas.select({item})
            choices = self._for_state(item) if isinstance(item, int) else self._for_arrow(item)
            choices["Delete"] = self._delete
        menu = QMenu(canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, choice in choices.items():
            menu.addAction(text, choice)
        if item is None:
            add_export_choices(menu, canvas)
        menu.popup(canvas.mapToGlobal(pixel))

    def _edits(self, changes: dict[str, Callable[[DrawnChain], DrawnChain]]) -> Choices:
        return {name: partial(self._canvas.edit, name, change) for name, change in changes.items()}

    def _for_state(self, state: int) -> Choices:
        target = "Remove from the target" if state in self._canvas.model.targets else "Add to the target"
        changes = self._edits(
            {
                "Start here": lambda model: asking.start_at(model, state),
                "Make absorbing": lambda model: edits.make_absorbing(model, state),
                "Add a loop": lambda model: edits.add_arrow(model, (state, state)),
                f"{target} for hitting times": lambda model: asking.toggle_target(model, state),
            }
        )
        return changes | {
            "Add an arrow to…": partial(self._canvas.typing.begin_arrow, state),
            "Rename": partial(self._canvas.typing.begin, state),
        }

    def _for_arrow(self, ends: Ends) -> Choices:
        return {"Type a probability": partial(self._canvas.typing.begin, ends)} | self._edits(
            {
                "Share what is left of the row": lambda model: edits.type_on_arrow(model, ends, ""),
                "Route automatically": lambda model: edits.bend_arrow(model, ends, None),
            }
        )
