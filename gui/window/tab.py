"""One open document and the workspace that shows it."""

from PySide6.QtWidgets import QWidget

from lilyhop.gui.background import Latest
from lilyhop.gui.gallery.note import NoteCard
from lilyhop.gui.kinds import workspace_for
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import GAP, column
from lilyhop.gui.widgets.cards import TabbedCard


class Tab(QWidget):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__()
        self.opened = opened
        opened.setParent(self)
        self.note = NoteCard(opened)
        self._layout = column(self.note, spacing=GAP, margins=(GAP, GAP, GAP, GAP))
        self.setLayout(self._layout)
        self._build(theme)
        opened.changed.connect(self._show_document)

    def rebuild(self, theme: Theme, *, afresh: bool = False) -> None:
        """The panels that were in view stay in view, unless it is `afresh`."""
        old = self.workspace
        in_view = [card.title_in_view for card in old.findChildren(TabbedCard)]
        self._drop_answers()
        old.hide()
        old.deleteLater()
        self._build(theme)
        if not afresh:
            self.workspace.chooses_tabs = False
            for card in self.workspace.findChildren(TabbedCard):
                card.bring_up_one_of(in_view)
            if theme.presenting and old.theme.presenting:
                self.workspace.controls.setHidden(old.controls.isHidden())

    def hide_answers(self, hidden: bool) -> None:
        self.opened.hides_answers = hidden
        self.workspace.show_hiding()
        # A note often says what the answer will be.
        self.note.put_away(hidden or self.workspace.theme.presenting)

    def shut(self) -> None:
        self._drop_answers()
        self.opened.runner.close()

    def _drop_answers(self) -> None:
        for latest in self.workspace.findChildren(Latest):
            latest.cancel(wait_seconds=0.1)

    def _build(self, theme: Theme) -> None:
        self.workspace = workspace_for(self.opened, theme)
        if theme.presenting:
            self.workspace.controls.hide()
        self._layout.addWidget(self.workspace, 1)
        self.setFocusProxy(self.workspace)
        self._show_document()
        self.hide_answers(self.opened.hides_answers)

    def _show_document(self) -> None:
        self.workspace.show_document()
