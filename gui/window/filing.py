"""New, open, save and the question before unsaved work is closed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, new_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.source import Opened
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.run.settings import RunSettings
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.widgets.file_dialogs import ask_for_file, ask_for_new_file
from lilyhop.gui.window import recent
from lilyhop.gui.window.actions import finish_typing
from lilyhop.gui.window.reading import read, read_into_view
from lilyhop.gui.window.tab import Tab

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_Button = QMessageBox.StandardButton
_Stamp = tuple[int, int] | None  # a file's size and time of change, if it exists


class Filing:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        # Each document's file as it was when read or saved, to notice that another window has saved it since.
        self._stamps: WeakKeyDictionary[OpenDocument, _Stamp] = WeakKeyDictionary()
        window.tabs.currentChanged.connect(self._stamp_new_tab)
        recent_menu = window.menu_actions.menus["recent"]
        recent_menu.aboutToShow.connect(lambda: recent.fill_menu(recent_menu, self.open_path))
        self.commands: dict[str, Callable[[], object]] = {
            "new_chain": self.new_chain,
            "new_density": lambda: window.add_document(new_document(Density("-(x^2 + y^2)/2"))),
            "new_family": self._new_from_family,
            "new_knapsack": lambda: window.add_document(new_document(Knapsack("100"))),
            "examples": self._browse_examples,
            "open": self._ask_and_open,
            "import": self._ask_and_import,
            "save": lambda: self._save(window.tab),
            "save_as": lambda: self._save(window.tab, ask=True),
        }

    def new_chain(self) -> None:
        self._window.add_document(Document(model=DrawnChain(), run=RunSettings(chains=1)))

    def open_path(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        window = self._window
        for tab in window.all_tabs:
            if tab.opened.path == path.absolute():
                window.tabs.setCurrentWidget(tab)
                return

        def use(opened: Opened) -> None:
            recent.remember(path)
            self._show(opened.document, document_path(path))
            then()

        read(window, path, use)

    def may_discard(self, tab: Tab) -> bool:
        finish_typing()
        tab.note.editor.finished.emit(True)  # it stays open while another program has the keyboard
        if not tab.opened.modified:
            return True
        self._window.tabs.setCurrentWidget(tab)
        question = f'Save the changes to "{tab.opened.title}"?'
        answer = self._ask("Unsaved changes", question, _Button.Save | _Button.Discard | _Button.Cancel)
        return self._save(tab) if answer == _Button.Save else answer == _Button.Discard

    def _ask(self, title: str, question: str, buttons: _Button, default: _Button = _Button.Save) -> int:
        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle(title)
        box.setText(question)
        box.setStandardButtons(buttons)
        box.setDefaultButton(default)
        answer = box.exec()
        box.deleteLater()
        return answer

    def _stamp_new_tab(self) -> None:
        for tab in self._window.all_tabs:
            if tab.opened.path and tab.opened not in self._stamps:
                self._stamps[tab.opened] = _stamp(tab.opened.path)

    def _may_write_over(self, opened: OpenDocument, path: Path) -> bool:
        if _stamp(path) in (None, self._stamps.get(opened)):
            return True
        question = (
            f"{path.name} was changed by another window or program after it was opened here. "
            "Replace those changes with yours? Choose No to save yours under another name."
        )
        return (
            self._ask("The file has changed", question, _Button.Yes | _Button.No, _Button.No) == _Button.Yes
        )

    def _show(self, document: Document, path: Path | None = None) -> None:
        """An example that was never run or changed gives up its tab."""
        window = self._window
        before = window.tab
        snapshot = before.opened.runner.status.snapshot
        untouched = not before.opened.undo.count() and not (snapshot and snapshot.taken)
        window.add_document(document, path)
        if untouched and any(before.opened.document is example for example in examples().values()):
            window.close_tab(window.tabs.indexOf(before))

    def _new_from_family(self) -> None:
        from lilyhop.gui.gallery.new_chain import ask_for_chain

        if document := ask_for_chain(self._window):
            self._show(document)

    def _browse_examples(self) -> None:
        from lilyhop.gui.gallery.browser import choose_example

        finish_typing()
        if example := choose_example(self._window):
            self._show(example)

    def _ask_and_open(self) -> None:
        if path := ask_for_file(self._window, "Open a document or a table"):
            self.open_path(path)

    def _ask_and_import(self) -> None:
        if path := ask_for_file(self._window, "Import a table"):
            read_into_view(self._window, path, ask=True)

    def _save(self, tab: Tab, *, ask: bool = False) -> bool:
        finish_typing()
        opened, window = tab.opened, self._window
        path = opened.path
        if ask or path is None or not self._may_write_over(opened, path):
            path = ask_for_new_file(window, "Save", opened.title, "Lilyhop documents", SUFFIX)
        if path is None:
            return False
        if path.suffix.lower() != SUFFIX:
            # "Model v1.2" has a suffix of its own, so the dialog did not add ours or ask about that file.
            path = path.with_name(path.name + SUFFIX)
            if path.exists():
                window.notice.tell(
                    "bad", "The document was not saved", f"{path.name} exists. Choose it by name."
                )
                return False
        try:
            opened.save(path)
        except InputError as error:
            window.notice.tell("bad", "The document was not saved", str(error))
            return False
        self._stamps[opened] = _stamp(path)
        recent.remember(path)
        window.notice.hide()
        window.show_document()
        return True


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def document_path(source: Path) -> Path | None:
    """Where Save writes. A table that was read is never written over."""
    return source.absolute() if source.suffix.lower() == SUFFIX else None
