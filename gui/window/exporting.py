"""The Export menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.writing.chains import write_chain as write_matrix
from lilyhop.engine.files.writing.draws import write_draws
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.start import start_run
from lilyhop.gui.background import describe
from lilyhop.gui.export.draws_dialog import DrawsDialog
from lilyhop.gui.export.figure import Figure, save_png
from lilyhop.gui.widgets.file_dialogs import ask_for_new_file
from lilyhop.gui.window.actions import finish_typing

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_STEPS_OF_NO_RUN = 1000


class Exporting:
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        self._window, self._menu = window, menu
        menu.aboutToShow.connect(self._fill_menu)

    def _fill_menu(self) -> None:
        finish_typing()
        menu = self._menu
        menu.clear()
        for view, figure in self._window.tab.workspace.figures().items():
            menu.addAction(f"{figure.title} as PNG…", partial(self._figure, view, figure))
        menu.addSeparator()
        menu.addAction("Draws as CSV…", self._draws)
        if isinstance(self._window.opened.document.model, ChainModel):
            menu.addAction("Matrix as CSV…", self._matrix)

    def _ask(self, what: str, kind: str, suffix: str) -> Path | None:
        return ask_for_new_file(self._window, "Export", f"{self._window.opened.title} {what}", kind, suffix)

    def _figure(self, view: str, figure: Figure) -> None:
        if path := self._ask(view, "PNG pictures", ".png"):
            try:
                save_png(figure, path)
            except InputError as error:
                self._failed(error)
            else:
                self._done(path)

    def _draws(self) -> None:
        opened = self._window.opened
        opened.runner.pause()
        document = opened.document

        def steps_so_far() -> int:
            snapshot = opened.runner.status.snapshot
            return (snapshot and snapshot.counted) or document.run.stop_at or _STEPS_OF_NO_RUN

        dialog = DrawsDialog(self._window, document, steps_so_far)
        accepted, steps = dialog.exec(), dialog.steps
        dialog.deleteLater()
        if accepted and (path := self._ask("draws", "CSV tables", ".csv")):
            self._write(path, lambda progress: write_draws(start_run(document), steps, path, progress))

    def _matrix(self) -> None:
        model = self._window.opened.document.model
        if isinstance(model, ChainModel) and (path := self._ask("matrix", "CSV tables", ".csv")):
            self._write(path, partial(write_matrix, model, path))

    def _write(self, path: Path, work: Callable[[Progress], None]) -> None:
        self._window.work.start(f"Writing {path.name}", work, lambda _: self._done(path), self._failed)

    def _done(self, path: Path) -> None:
        self._window.notice.tell("good", f"Exported to {path}")

    def _failed(self, error: Exception) -> None:
        self._window.notice.tell("bad", "Nothing was exported", describe(error))
