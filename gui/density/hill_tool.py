"""Placing hills with the mouse. They write the target's formula."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from lilyhop.engine.density import edits
from lilyhop.engine.density.model import Density, Hill
from lilyhop.engine.errors import InputError
from lilyhop.gui.density.stage import Stage
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.widgets.basic import button, column, row
from lilyhop.gui.widgets.fields import NamedSlider


class HillTool(QWidget):
    def __init__(self, opened: OpenDocument, stage: Stage) -> None:
        super().__init__()
        self._opened, self._stage = opened, stage
        self._model = Density("")
        self._chosen = 0
        self.placing = button(
            "Edit the hills", self._show, "small", "While this is down, a click adds a hill"
        )
        self.placing.setCheckable(True)
        self._remove = button("Remove", self.remove, "small", "Remove the chosen hill")
        self._weight = NamedSlider("Weight of the chosen hill", logarithmic=True)
        self._weight.chosen.connect(self._set_weight)
        self.setLayout(column(row((self.placing, 1), self._remove), self._weight, spacing=5))

    @property
    def active(self) -> bool:
        return bool(self._model.hills) and self.placing.isChecked()

    def show_model(self, model: Density) -> None:
        if model.hills and not self._model.hills:
            self.placing.setChecked(True)
        self._model = model
        self._show()

    def choose(self, index: int) -> None:
        self._chosen = index
        self._show()

    def add(self, x: float, y: float) -> None:
        (left, right), (bottom, top) = self._stage.panes[0].box
        self.change(len(self._model.hills), Hill(x, y, (right - left) / 14, (top - bottom) / 14))

    def remove(self) -> None:
        if self.active:
            self.change(self._chosen, None)

    def change(self, index: int, hill: Hill | None, continues: bool = False) -> None:
        # The view must not jump away from under the hand that has just placed a hill.
        self._stage.box, self._stage.holds_view, self._chosen = self._stage.panes[0].box, True, index
        try:
            self._opened.edit_model(
                edits.with_hill(self._model, index, hill), "Change a hill", continues=continues
            )
        except InputError as error:
            self._opened.refuse(error)

    def _set_weight(self, weight: float, continues: bool) -> None:
        self.change(self._chosen, replace(self._model.hills[self._chosen], weight=weight), continues)

    def _show(self) -> None:
        hills, active = self._model.hills, self.active
        self._chosen = max(0, min(self._chosen, len(hills) - 1))
        self._stage.holds_view &= active
        self.setVisible(bool(hills))
        for widget in (self._weight, self._remove):
            widget.setVisible(active)
        if active:
            self._weight.show_value(hills[self._chosen].weight, 0.1, 10)
        for pane in self._stage.panes:
            pane.show_hills(hills if active else (), self._chosen)
        self._stage.hint.setText(
            "Click: new hill · Drag its middle to move it, and its other handles to size and turn it"
            if active
            else "Click: set the start · Drag: pan · Wheel: zoom"
        )
