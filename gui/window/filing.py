"""New, open, save and the question before unsaved work is closed."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from lilyhop.engine.chain.model import DrawnChain
from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX, Document, new_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.kinds import kind_of
from lilyhop.engine.files.laid_out import open_for_window
from lilyhop.engine.files.source import Opened, ReadOptions
from lilyhop.engine.run.settings import RunSettings
from lilyhop.gui.background import describe
from lilyhop.gui.window.actions import finish_typing
from lilyhop.gui.window.tab import Tab

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_HEAVY_BYTES = 1_000_000


def ask_for_new_file(parent: QWidget, title: str, name: str, kind: str, suffix: str) -> Path | None:
    """The dialog adds the suffix itself, so that its question before overwriting is about the right file."""
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name.replace("/", "-") + suffix)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        QSettings().setValue("folder", str(path.parent))
    return path


class Filing:
    def __init__(self, window: "MainWindow", examples_menu: QMenu) -> None:
        self._window = window
        self.commands: dict[str, Callable[[], object]] = {
            "new_chain": self.new_chain,
            "new_density": lambda: window.add_document(new_document(Density("-(x^2 + y^2)/2"))),
            "open": self._ask_and_open,
            "save": lambda: self._save(window.tab),
            "save_as": lambda: self._save(window.tab, ask=True),
        }
        for _, group in groupby(examples().values(), lambda example: kind_of(example.model)):
            examples_menu.addSeparator()
            for example in group:
                examples_menu.addAction(example.title, partial(self._show, example))

    def new_chain(self) -> None:
        self._window.add_document(Document(model=DrawnChain(), run=RunSettings(chains=1)))

    def open_path(self, path: Path) -> None:
        window = self._window
        for tab in window.all_tabs:
            if tab.opened.path == path.absolute():
                window.tabs.setCurrentWidget(tab)
                return
        window.work.start(
            f"Reading {path.name}",
            partial(open_for_window, path, ReadOptions()),
            partial(self.show_opened, path),
            lambda error: window.notice.tell("bad", f"{path.name} was not opened", describe(error)),
            heavy=path.is_file() and path.stat().st_size > _HEAVY_BYTES,
        )

    def show_opened(self, path: Path, opened: Opened) -> None:
        QSettings().setValue("folder", str(path.absolute().parent))
        self._show(opened.document, document_path(path))
        if opened.notes:
            self._window.notice.tell("info", f"How {path.name} was read", " ".join(opened.notes))

    def paste_table(self, text: str) -> None:
        """The table takes the place of the chain in view, as one undo step."""
        window, tab = self._window, self._window.tab

        def done(read: Opened) -> None:
            if tab in window.all_tabs:
                tab.opened.edit_model(read.document.model, "Paste a table")
                tab.workspace.commands.get("fit", lambda: None)()
                if read.notes:
                    window.notice.tell("info", "How the table was read", " ".join(read.notes))

        window.work.start(
            "Reading the pasted table",
            partial(open_for_window, text, ReadOptions()),
            done,
            lambda error: window.notice.tell("bad", "Nothing was pasted", describe(error)),
            heavy=len(text) > _HEAVY_BYTES,
        )

    def may_discard(self, tab: Tab) -> bool:
        finish_typing()
        if not tab.opened.modified:
            return True
        self._window.tabs.setCurrentWidget(tab)
        choice = QMessageBox.StandardButton
        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Unsaved changes")
        box.setText(f'Save the changes to "{tab.opened.title}"?')
        box.setStandardButtons(choice.Save | choice.Discard | choice.Cancel)
        answer = box.exec()
        box.deleteLater()
        return self._save(tab) if answer == choice.Save else answer == choice.Discard

    def _show(self, document: Document, path: Path | None = None) -> None:
        """An example that was never run or changed gives up its tab."""
        window = self._window
        before = window.tab
        snapshot = before.opened.runner.status.snapshot
        untouched = not before.opened.undo.count() and not (snapshot and snapshot.taken)
        window.add_document(document, path)
        if untouched and any(before.opened.document is example for example in examples().values()):
            window.close_tab(window.tabs.indexOf(before))

    def _ask_and_open(self) -> None:
        folder = str(QSettings().value("folder", ""))
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a document or a table", folder)
        if name:
            self.open_path(Path(name))

    def _save(self, tab: Tab, *, ask: bool = False) -> bool:
        finish_typing()
        opened, window = tab.opened, self._window
        path = opened.path
        if ask or path is None:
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
        window.notice.hide()
        window.show_document()
        return True


def document_path(source: Path) -> Path | None:
    """Where Save writes. A table that was read is never written over."""
    return source.absolute() if source.suffix.lower() == SUFFIX else None
