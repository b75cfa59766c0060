"""One tab of exact answers: controls and a sentence on the left, tables and plots on the right."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QPlainTextEdit, QScrollArea, QSizePolicy, QWidget

from lilyhop.engine.chain.asking import type_for_state
from lilyhop.engine.chain.model import ChainModel, DrawnChain, LargeChain
from lilyhop.engine.chain.topics.question import Exhibit, Question, Reply, ask, reply_key
from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.plots import Lines
from lilyhop.engine.tables import Table
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.terms import explain
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import button, choice, column, frame, label, plain_tip, row, with_role
from lilyhop.gui.widgets.table import TableView

_SIDE_WIDTH = 236
_LEAST_LEFT_BESIDE_A_TABLE = 170


class TopicPanel(QWidget):
    """It asks its question only while it is in view, and again whenever the answer may have changed."""

    model_changed = Signal(object)

    def __init__(self, opened: OpenDocument, theme: Theme, questions: Mapping[str, Question]) -> None:
        super().__init__()
        self._opened, self._theme, self._questions = opened, theme, questions
        self.model: ChainModel = DrawnChain()
        self.reply: Reply | None = None  # None while it is out of date
        self.exhibits: list[QWidget] = []
        self._asked: object = None
        self._kinds: list[type] = []
        self._asking = Latest(self)
        self.choice = choice("What to show", dict.fromkeys(questions), "small")
        self.choice.currentIndexChanged.connect(self._ask)
        self.sentence = label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._cancel = button("Cancel", self._give_up, "small")
        self._controls = column(self.choice, spacing=5)
        side = QScrollArea(widgetResizable=True)
        side.setWidget(
            frame(column(self._controls, self.sentence, row(self._cancel, None), None, margins=(7, 4, 4, 0)))
        )
        side.setFixedWidth(theme.px(_SIDE_WIDTH))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._shelf = row(spacing=14)
        shelf = frame(self._shelf)
        shelf.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(row(side, (shelf, 1), spacing=12, margins=(0, 4, 0, 0)))
        self.choice.setVisible(len(questions) > 1)
        self._cancel.hide()

    def add_controls(self, *rows: QLayout) -> None:
        for each in rows:
            self._controls.addLayout(each)

    def edit(self, name: str, change: Callable[[ChainModel], ChainModel]) -> None:
        self._opened.edit_model(change(self.model), name)

    def show_model(self, model: ChainModel) -> None:
        self.model = model
        self.model_changed.emit(model)
        self._ask()

    def show_hiding(self) -> None:
        """What it last showed is put away, in case it is out of view now."""
        self._asked = None
        self._show_sentence("", "muted")
        self._ask()

    def show_frame(self) -> None:
        if self._asking.slow and self._cancel.isHidden():
            self._show_sentence("Working it out…", "muted")
            self._cancel.show()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        question = self._questions[self.choice.currentText()]
        if self.isVisible() and (asked := (question, reply_key(self.model))) != self._asked:
            self._asked, self.reply = asked, None
            heavy = isinstance(self.model, LargeChain)
            self._asking.request(
                partial(ask, question, self.model), self._show_reply, self._failed, heavy=heavy
            )

    def _give_up(self) -> None:
        self._asking.cancel()
        self._asked = None
        self._show_sentence("Cancelled. Open this tab again to retry.", "muted")

    def _failed(self, error: Exception) -> None:
        # Why there is no answer can be an answer too.
        if self._opened.hides_answers and isinstance(error, NoAnswer):
            self._show_reply(Reply(""))
        else:
            self._show_sentence(describe(error), "warning-text")

    def _show_sentence(self, text: str, role: str) -> None:
        """With a role, it stands in for a reply, and the last reply's exhibits are put away."""
        with_role(self.sentence, role).setText(text)
        self.sentence.setToolTip(plain_tip(explain(text)))
        self._cancel.hide()
        for exhibit in self.exhibits:
            exhibit.setVisible(not role)

    def _show_reply(self, reply: Reply) -> None:
        self.reply = reply = reply.without_answers() if self._opened.hides_answers else reply
        # Widgets are kept where they can be, so that typing down a column is not interrupted.
        kinds = [type(exhibit) for exhibit in reply.exhibits]
        while self._kinds != kinds[: len(self._kinds)]:
            self._kinds.pop()
            self._shelf.removeWidget(old := self.exhibits.pop())
            old.hide()
            old.deleteLater()
        for exhibit in reply.exhibits[len(self._kinds) :]:
            self.exhibits.append(self._new_widget(exhibit))
            self._shelf.addWidget(self.exhibits[-1])
        self._kinds = kinds
        self._show_sentence(reply.sentence, "")
        for widget, exhibit in zip(self.exhibits, reply.exhibits, strict=True):
            if isinstance(widget, TableView) and isinstance(exhibit, Table):
                widget.show_table(exhibit)
                self._shelf.setStretchFactor(widget, widget.full_width + 12)
            elif isinstance(widget, LinePlot) and isinstance(exhibit, Lines):
                widget.show_lines(exhibit)
                self._shelf.setStretchFactor(widget, 260)
            elif isinstance(widget, QPlainTextEdit):
                widget.setPlainText(str(exhibit))
        self._widen_first_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widen_first_table()

    def _widen_first_table(self) -> None:
        """It holds the main answer, and a number cut short would be misread."""
        if self.exhibits and isinstance(first := self.exhibits[0], TableView):
            room = self.width() - self._theme.px(_SIDE_WIDTH + _LEAST_LEFT_BESIDE_A_TABLE)
            first.setMinimumWidth(max(0, min(first.full_width + 12, room)))

    def _new_widget(self, exhibit: Exhibit) -> QWidget:
        if isinstance(exhibit, Lines):
            plot = LinePlot(self._theme)
            plot.setAccessibleName(f"Plot of {exhibit.y_label}")
            return plot
        if isinstance(exhibit, str):
            text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
            text.setAccessibleName("The working")
            return text
        table = TableView(self._theme, self.choice.currentText())
        table.edited.connect(
            lambda state, place, text: self._type(table.table.columns[place].key, state, text)
        )
        return table

    def _type(self, key: str, state: int, text: str) -> None:
        try:
            self.edit("Type in a table", lambda model: type_for_state(model, key, state, text))
        except InputError as error:
            self._opened.refuse(error)
