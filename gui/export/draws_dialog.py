"""Asks how many steps to export, and shows how large the file will be."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from lilyhop.engine.files.document import Document
from lilyhop.engine.files.writing.draws import draw_count, estimate_bytes
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.numbers import count_text, read_count, rounded_text
from lilyhop.engine.run.start import start_run
from lilyhop.gui.background import Latest
from lilyhop.gui.widgets.form_dialog import FormDialog

_FORMATS = {".csv": "CSV, one row for each draw", ".npz": "NumPy arrays, shaped (chain, draw)"}


class DrawsDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document, steps_so_far: Callable[[], int]) -> None:
        about = "Every step after burn-in is written, replayed from the seed, so the file matches the plots."
        super().__init__(parent, "Export draws", about)
        self._document, self._steps_so_far = document, steps_so_far
        self._estimate = Latest(self)
        self.steps, self.thin = 0, 1
        self.field = self.add_field("Steps of each chain", "")
        self.thin_field = self.add_field("Keep one step in", "1")
        self.format = self.add_choice("Format", _FORMATS)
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

    def read(self) -> str:
        self._estimate.cancel()
        steps = self.steps = read_count(self.field.text(), "Steps", 1, MAX_STEPS)
        thin = self.thin = read_count(self.thin_field.text(), "The thinning", 1, MAX_STEPS)
        document, suffix = self._document, self.format.currentData()
        draws = count_text(draw_count(steps, thin) * document.run.chains, "draw")
        self._estimate.request(
            lambda progress: estimate_bytes(start_run(document), steps, progress, thin, suffix),
            lambda size: self.summary.setText(f"{draws}, about {rounded_text(size, 'B')}"),
            self.refuse,
        )
        return draws
