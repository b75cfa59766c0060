"""A document while it is open: its undo history, its file and its run."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from lilyhop.engine.files.document import Document, save_document
from lilyhop.engine.files.kinds import Model
from lilyhop.engine.run.runner import Runner
from lilyhop.engine.run.start import run_key, start_run
from lilyhop.gui.background import describe


class OpenDocument(QObject):
    changed = Signal()
    # What its panels ask of the window:
    noticed = Signal(str, str, str)  # a notice's tone, headline and detail
    table_pasted = Signal(str)  # to read this text as a chain
    document_made = Signal(object)  # to open this in a new tab

    def __init__(self, document: Document, path: Path | None = None) -> None:
        super().__init__()
        self.path = path
        self.hides_answers = False
        self.undo = QUndoStack(self)
        self.runner = Runner()
        self.document = self._saved = document
        self._run_key: object = None
        self._follow()

    @property
    def title(self) -> str:
        return self.path.stem if self.path else self.document.title or "Untitled"

    @property
    def modified(self) -> bool:
        return self.document is not self._saved

    def edit(self, document: Document, name: str, *, continues: bool = False) -> None:
        """One undo step, or with `continues` more of the last one of that name, as in a slider's drag."""
        if document != self.document:
            self.undo.push(_Edit(self, document, name, continues))

    def edit_model(self, model: Model, name: str, *, continues: bool = False) -> None:
        self.edit(replace(self.document, model=model), name, continues=continues)

    def edit_run(self, name: str, *, continues: bool = False, **settings: object) -> None:
        run = replace(self.document.run, **settings)
        self.edit(replace(self.document, run=run), name, continues=continues)

    def refuse(self, reason: Exception) -> None:
        self.noticed.emit("bad", "Nothing was changed", describe(reason))

    def mark_unsaved(self) -> None:
        self._saved = replace(self.document)

    def save(self, path: Path) -> None:
        save_document(self.document, path)
        self.path, self._saved = path, self.document

    def show(self, document: Document) -> None:
        """For undo commands. Everything else goes through `edit`."""
        self.document = document
        self._follow()
        self.changed.emit()

    def _follow(self) -> None:
        document = self.document
        if (key := run_key(document)) != self._run_key:
            self._run_key = key
            self.runner.load(partial(start_run, document))
        stop = document.run.stop_at
        self.runner.stop_at(None if stop is None else document.run.burn_in + stop)


class _Edit(QUndoCommand):
    def __init__(self, opened: OpenDocument, after: Document, name: str, continues: bool) -> None:
        super().__init__(name)
        self._opened, self._before, self._after = opened, opened.document, after
        self._continues = continues

    def id(self) -> int:
        return 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if isinstance(other, _Edit) and other._continues and other.text() == self.text():
            self._after = other._after
            return True
        return False

    def redo(self) -> None:
        self._opened.show(self._after)

    def undo(self) -> None:
        self._opened.show(self._before)
