"""Unsaved documents are copied aside every few seconds, and offered again if their window is killed.

A window locks each of its copies. Only a copy whose lock is stale is offered, so two open windows never
take each other's.
"""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QLockFile, QObject, QTimer

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import DRAFT_SUFFIX
from lilyhop.engine.files.document import SUFFIX, Document, decode_document, save_document, titled
from lilyhop.engine.numbers import count_text
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.window.tab import Tab

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_EVERY_MILLISECONDS = 2000
_ABANDONED_DRAFT_SECONDS = 3600


@dataclass
class _Copy:
    path: Path
    lock: QLockFile
    document: Document | None = None  # what has been written

    @classmethod
    def claim(cls, path: Path) -> "_Copy | None":
        lock = QLockFile(f"{path}.lock")
        # Qt never breaks a lock that a living process holds. Going by age as well as by the number of that
        # process frees a lock that was left empty, or whose number another process now has.
        lock.setStaleLockTime(1)
        return cls(path, lock) if lock.tryLock(0) else None

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, window: "MainWindow", folder: Path) -> None:
        super().__init__(window)
        self._window, self._folder = window, folder
        self._copies: dict[OpenDocument, _Copy] = {}
        self._left: list[_Copy] = []
        self._writing = Latest(self)
        self._warned = False
        self._timer = QTimer(self, interval=_EVERY_MILLISECONDS)
        self._timer.timeout.connect(self.copy_aside)
        self._timer.start()
        window.closed.connect(self._close)

    def offer(self) -> None:
        """What is neither restored nor discarded is offered again at the next start."""
        self._sweep()
        self._left = [copy for path in sorted(self._folder.glob(f"*{SUFFIX}")) if (copy := _Copy.claim(path))]
        if self._left:
            detail = f"It left {count_text(len(self._left), 'document')} with changes that were never saved."
            choices = {"Restore": self._restore, "Discard": self._discard}
            self._window.offer.say("warning", "Lilyhop did not close properly", detail, choices)
            self._window.offer.show()

    def copy_aside(self) -> None:
        if self._writing.busy:
            return
        unsaved = {tab.opened: document for tab in self._window.all_tabs if (document := _unsaved(tab))}
        for opened in self._copies.keys() - unsaved:
            self._copies.pop(opened).remove()
        due = [
            (copy, document)
            for opened, document in unsaved.items()
            if (copy := self._copy_of(opened)) and copy.document != document
        ]

        def write(_: object) -> None:
            refusals = []  # one document that does not fit must not cost the others their copies
            for copy, document in due:
                try:
                    save_document(document, copy.path)
                    copy.document = document
                except InputError as refusal:
                    refusals.append(refusal)
            if refusals:
                raise refusals[0]

        if due:
            self._writing.request(write, lambda _: None, lambda error: self._warn(describe(error)))

    def _sweep(self) -> None:
        """Remove the drafts and locks of windows that were killed before a copy was whole."""
        for draft in self._folder.glob(f"*{DRAFT_SUFFIX}"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_DRAFT_SECONDS:
                    draft.unlink()
        for lock in self._folder.glob(f"*{SUFFIX}.lock"):
            if not (path := lock.with_suffix("")).exists() and (copy := _Copy.claim(path)):
                copy.lock.unlock()

    def _copy_of(self, opened: OpenDocument) -> _Copy | None:
        if opened not in self._copies:
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if copy := _Copy.claim(self._folder / (secrets.token_hex(8) + SUFFIX)):
                self._copies[opened] = copy
            else:
                self._warn(f"Nothing can be written in {self._folder}.")
        return self._copies.get(opened)

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self._window.notice.tell("warning", "Unsaved changes would not survive a crash", reason)

    def _restore(self) -> None:
        window, left, self._left = self._window, self._left, []
        window.offer.hide()
        failures = []
        for copy in left:
            try:
                copy.document = decode_document(copy.path.read_bytes(), str(copy.path))
            except (InputError, OSError) as error:
                failures.append(str(error))
                copy.lock.unlock()
            else:
                window.add_document(copy.document)
                window.opened.mark_unsaved()
                self._copies[window.opened] = copy
        window.show_document()
        if failures:  # last, since each new tab clears the notice
            window.notice.tell("bad", "A document could not be restored", "\n".join(failures))

    def _discard(self) -> None:
        self._window.offer.hide()
        while self._left:
            self._left.pop().remove()

    def _close(self) -> None:
        """The user has saved or discarded everything that was open."""
        self._timer.stop()
        self._writing.cancel(wait_seconds=2)
        for copy in self._copies.values():
            copy.remove()
        for copy in self._left:
            copy.lock.unlock()


def _unsaved(tab: Tab) -> Document | None:
    """A note can take minutes to write, and is not in the document until it is done."""
    document, editor = tab.opened.document, tab.note.editor
    note = document.note if editor.isHidden() else editor.toPlainText().strip()
    if not tab.opened.modified and note == document.note:
        return None
    return titled(replace(document, note=note), tab.opened.title)
