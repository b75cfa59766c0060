"""A document's note, in a strip above its workspace."""

from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QScrollArea

from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.widgets.basic import button, column, label, row, with_role

_MOST_LINES = 5


class NoteCard(QFrame):
    """Dismissing hides the note until it changes, and leaves it in the document."""

    def __init__(self, opened: OpenDocument) -> None:
        super().__init__()
        with_role(self, "card")
        self._opened = opened
        self._note = opened.document.note
        self._is_put_away = False
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(self.text)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.editor = _Editor()
        self.editor.finished.connect(self._finish)
        self._edit = button("Edit", self.edit_note, "quiet", "Change the note")
        keep = QKeySequence("Ctrl+Return").toString(QKeySequence.SequenceFormat.NativeText)
        self._done = button("Done", self._finish, "small", f"Keep the note ({keep}); Escape drops the change")
        self.dismiss = button("✕", self.hide, "quiet", "Hide the note; Edit > Note brings it back")
        self.dismiss.setAccessibleName("Hide the note")
        buttons = column(row(self._edit, self._done, self.dismiss, spacing=0), None)
        self.setLayout(row((self._scroll, 1), (self.editor, 1), buttons, margins=(14, 7, 8, 7)))
        self._set_editing(False)
        opened.changed.connect(self._show_note)
        self.text.setText(self._note)
        if not self._note:
            self.hide()

    def put_away(self, away: bool) -> None:
        if away != self._is_put_away:
            self._finish()
            self._is_put_away = away
            self._show_if_wanted()

    def edit_note(self) -> None:
        if self.editor.isHidden():
            self.editor.setPlainText(self._opened.document.note)
            self.editor.setFixedHeight(_MOST_LINES * self.fontMetrics().lineSpacing() + 14)
            self._set_editing(True)
        self.show()
        self.editor.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def _show_note(self) -> None:
        if (note := self._opened.document.note) != self._note:
            self._note = note
            self.text.setText(note)
            self._show_if_wanted()
            self._fit_text()

    def _show_if_wanted(self) -> None:
        self.setVisible(bool(self._note) and not self._is_put_away)

    def _fit_text(self) -> None:
        """A long exercise scrolls, so that it never crowds out the picture."""
        most = _MOST_LINES * self.fontMetrics().lineSpacing()
        buttons = self._edit.sizeHint().width() + self.dismiss.sizeHint().width()
        self._scroll.setFixedHeight(min(most, max(24, self.text.heightForWidth(self.width() - buttons - 34))))

    def _set_editing(self, editing: bool) -> None:
        for widget in (self._scroll, self._edit, self.dismiss):
            widget.setHidden(editing)
        self.editor.setHidden(not editing)
        self._done.setHidden(not editing)

    def _finish(self, keep: bool = True) -> None:
        if self._done.isHidden():
            return
        self._done.hide()  # first, since losing the keyboard finishes too
        if self.editor.hasFocus() and (tab := self.parentWidget()):
            tab.setFocus()
        self._set_editing(False)
        if keep:
            note = self.editor.toPlainText().strip()
            self._opened.edit(replace(self._opened.document, note=note), "Edit the note")
        self._show_if_wanted()


class _Editor(QPlainTextEdit):
    finished = Signal(bool)  # whether to keep the text

    def __init__(self) -> None:
        super().__init__(placeholderText="What to try, and what to notice. It is saved with the document.")
        self.setAccessibleName("Note")
        self.setTabChangesFocus(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Escape or (
            is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self.finished.emit(is_enter)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.finished.emit(True)
