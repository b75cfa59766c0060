"""The step in words."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from lilyhop.gui.widgets.basic import grown, with_role

_MOST_LINES = 7


class Caption(QFrame):
    """A sentence under a picture. It grows to hold a long one and stays so, or the picture would jump."""

    def __init__(self, lines: int = 2) -> None:
        super().__init__()
        with_role(self, "well")
        self.text = ""
        self._least_lines = self._lines = lines
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self._hold(self._lines)
            self.update()

    def shrink(self) -> None:
        self._hold(self._least_lines)

    def sizeHint(self) -> QSize:
        return QSize(0, self._lines * self.fontMetrics().lineSpacing() + grown(self, 12))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.shrink()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.drawText(
                self._room(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, self.text
            )

    def _room(self) -> QRect:
        return self.rect().adjusted(grown(self, 12), 0, -grown(self, 12), 0)

    def _hold(self, least: int) -> None:
        metrics = self.fontMetrics()
        height = metrics.boundingRect(self._room(), Qt.TextFlag.TextWordWrap, self.text).height()
        if (lines := max(least, min(round(height / metrics.lineSpacing()), _MOST_LINES))) != self._lines:
            self._lines = lines
            self.updateGeometry()
