"""The matrix, to read and to type in, with each row's sum and stationary share always in view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.states import state_ids
from lilyhop.engine.chain.views.matrix import matrix_table, totals_table
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import row
from lilyhop.gui.widgets.table import TableView


class MatrixPanel(QWidget):
    pointed_at = Signal(object)  # the ends of an arrow, or None

    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__()
        self._opened = opened
        self._model: ChainModel = DrawnChain()
        self.matrix = TableView(theme, "Transition matrix", least_width=58)
        self.totals = TableView(theme, "Row sums and stationary shares", least_width=56)
        self.totals.verticalHeader().hide()
        self.matrix.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for view, other in ((self.matrix, self.totals), (self.totals, self.matrix)):
            # Equal heights keep the two in step to the last row.
            view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
            view.horizontalScrollBar().rangeChanged.connect(self._hide_idle_scroll_bars)
            view.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
        self._hide_idle_scroll_bars()
        self.setLayout(row((self.matrix, 100), self.totals, None, margins=(0, 4, 0, 0)))
        self.matrix.edited.connect(self._type)
        self.matrix.pointed_at.connect(self._point)

    def show_model(self, model: ChainModel, answers: Overview | None) -> None:
        if model is not self._model:
            self._model = model
            self.matrix.show_table(matrix_table(model))
            self.matrix.setMaximumWidth(self.matrix.full_width + self.matrix.row_height)
        self.totals.show_table(totals_table(model, answers, hidden=self._opened.hides_answers))
        self.totals.setFixedWidth(self.totals.full_width + self.totals.row_height // 2)

    def _hide_idle_scroll_bars(self) -> None:
        for view in (self.matrix, self.totals):
            view.horizontalScrollBar().setEnabled(view.horizontalScrollBar().maximum() > 0)

    def _type(self, source: int, target: int, text: str) -> None:
        if isinstance(model := self._model, DrawnChain):
            ids = state_ids(model)
            self._opened.edit_model(
                edits.type_in_cell(model, (ids[source], ids[target]), text), "Set a probability"
            )

    def _point(self, source: int, target: int) -> None:
        ids = state_ids(self._model)
        self.pointed_at.emit((ids[source], ids[target]) if source >= 0 else None)
