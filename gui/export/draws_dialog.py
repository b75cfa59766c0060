"""Asks how many steps to export, and shows how large the file will be."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.writing.draws import estimate_bytes
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.numbers import count_text, read_count, rounded_text
from lilyhop.engine.run.start import start_run
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.widgets.basic import button, column, label, row, with_role


class DrawsDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, steps_so_far: Callable[[], int]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export draws")
        self.setMinimumWidth(440)
        self._document, self._steps_so_far = document, steps_so_far
        self._estimate = Latest(self)
        self.steps = 0
        self.field = QLineEdit()
        self.field.setAccessibleName("Steps of each chain")
        self.size_text = label(wrap=True)
        self._export = button("Export…", self.accept, "primary")
        self._export.setDefault(True)
        about = "Every step after burn-in is written, replayed from the seed, so the file matches the plots."
        self.setLayout(
            column(
                label(about, "muted", wrap=True),
                row(label("Steps of each chain"), (self.field, 1)),
                self.size_text,
                row(None, button("Cancel", self.reject), self._export),
                spacing=12,
                margins=(18, 16, 18, 16),
            )
        )
        self.field.textChanged.connect(self._show_size)
        self.finished.connect(lambda: self._estimate.cancel())
        # A run that has just been paused still has its last batch to finish.
        self._follower = QTimer(self, interval=50)
        self._follower.timeout.connect(self._follow_run)
        self.field.textEdited.connect(self._follower.stop)
        self._follower.start()
        self._follow_run()

    def _follow_run(self) -> None:
        if (steps := self._steps_so_far()) != self.steps:
            self.field.setText(f"{steps:,}")
            self.field.selectAll()

    def _show_size(self, text: str) -> None:
        try:
            steps = self.steps = read_count(text, "Steps", 1, MAX_STEPS)
        except InputError as error:
            self._estimate.cancel()
            self._refuse(error)
            return
        document = self._document
        rows = count_text(steps * document.run.chains, "row")
        with_role(self.size_text, "").setText(rows)
        self._export.setEnabled(True)
        self._estimate.request(
            lambda progress: estimate_bytes(start_run(document), steps, progress),
            lambda size: self.size_text.setText(f"{rows}, about {rounded_text(size, 'B')}"),
            self._refuse,
        )

    def _refuse(self, error: Exception) -> None:
        with_role(self.size_text, "bad-text").setText(describe(error))
        self._export.setEnabled(False)
