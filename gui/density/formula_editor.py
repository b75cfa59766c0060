"""A formula as it is typed. It takes effect after a short pause, and a mistake is underlined in place."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from lilyhop.engine.formula.operations import FormulaError
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import defined, label, with_role

_PAUSE_MILLISECONDS = 300
_MOST_LINES = 7


class FormulaEditor(QPlainTextEdit):
    # The text, and whether it continues the typing that gave the one before.
    typed = Signal(str, bool)

    def __init__(self, name: str, hint: str, theme: Theme, least_lines: int = 2) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self._theme, self._least_lines = theme, least_lines
        self._shown = ""
        self._continues = self._committing = False
        self.problem = label(role="bad-text", wrap=True)
        self.problem.hide()
        self.setAccessibleName(name)
        defined(self, name)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._commit)
        self.textChanged.connect(self._pause.start)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    def show_text(self, text: str) -> None:
        """The document's text. What the user is typing is left as they typed it."""
        if text != self._shown and not self._committing:
            self._pause.stop()
            self._continues = False
            with QSignalBlocker(self):
                self.setPlainText(text)
            self._fit_height()
        self._shown = text

    def show_error(self, error: Exception | None) -> bool:
        """Returns whether the error is a mistake in this formula."""
        text, marks = self.toPlainText(), []
        if isinstance(error, FormulaError) and (
            error.text in text if error.text else not text and self.required
        ):
            start, end = (text.find(error.text) + at for at in error.span)
            # A mistake at the very end is shown on the last character.
            start = max(0, min(start, len(text) - 1))
            marks = [self._mark(text, start, max(end, start + 1))]
            self.problem.setText(str(error))
        self.setExtraSelections(marks)
        self.problem.setVisible(bool(marks))
        with_role(self, "invalid" if marks else "")
        return bool(marks)

    @property
    def required(self) -> bool:
        return self._least_lines > 1

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if ends and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.clearFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._pause.isActive():
            self._commit()
        self._continues = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _commit(self) -> None:
        self._pause.stop()
        before, self._committing = self._shown, True
        try:
            self.typed.emit(self.toPlainText(), self._continues)
        finally:
            self._committing = False
        self._continues |= self._shown != before

    def _mark(self, text: str, start: int, end: int) -> QTextEdit.ExtraSelection:
        cursor, look = QTextCursor(self.document()), QTextCharFormat()
        for place, mode in ((start, QTextCursor.MoveMode.MoveAnchor), (end, QTextCursor.MoveMode.KeepAnchor)):
            # Qt counts in UTF-16 units.
            cursor.setPosition(len(text[:place].encode("utf-16-le")) // 2, mode)
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(QColor(self._theme.bad))
        look.setBackground(self._theme.tint(self._theme.bad, 0.18))
        mark = QTextEdit.ExtraSelection()
        mark.cursor, mark.format = cursor, look
        return mark

    def _fit_height(self) -> None:
        # Qt lays out a block only when asked about it, and until then counts it as one line.
        for number in range(min(self.blockCount(), _MOST_LINES)):
            self.blockBoundingRect(self.document().findBlockByNumber(number))
        lines = min(max(self.document().lineCount(), self._least_lines), _MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + self._theme.px(12) + 10)
