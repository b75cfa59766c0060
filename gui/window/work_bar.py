"""Progress and Cancel for reading and exporting, which run one after another."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar

from lilyhop.engine.run.job import Progress, Result
from lilyhop.gui.background import Latest
from lilyhop.gui.widgets.basic import OneLine, button, row, with_role


class WorkBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        with_role(self, "info")
        self._latest = Latest(self)
        self._waiting: deque[tuple[str, Callable[[], None]]] = deque()
        self._text = OneLine()
        self._bar = QProgressBar(textVisible=False)
        self.cancel = button("Cancel", self._latest.cancel, "small")
        self.setLayout(row((self._text, 1), (self._bar, 1), self.cancel, spacing=14, margins=(14, 7, 14, 7)))
        self.hide()

    @property
    def busy(self) -> bool:
        return self._latest.busy or bool(self._waiting)

    def start(
        self,
        text: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Exception], object],
        *,
        heavy: bool = False,
    ) -> None:
        self._waiting.append((text, partial(self._latest.request, work, done, failed, heavy=heavy)))
        self.show_frame()

    def abandon(self) -> None:
        """Waits a moment, so that an export can remove its unfinished file."""
        self._waiting.clear()
        self._latest.cancel(wait_seconds=1)

    def show_frame(self) -> None:
        if self._waiting and not self._latest.busy:
            text, begin = self._waiting.popleft()
            self._text.setText(text)
            begin()
        self.setVisible(self._latest.slow)
        if self._latest.slow:
            fraction = self._latest.fraction
            self._bar.setMaximum(0 if fraction is None else 1000)
            self._bar.setValue(round(1000 * (fraction or 0)))
