"""The scrolling column of controls."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QComboBox, QScrollArea, QSlider, QWidget


class _WheelGuard(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            # Controls come and go with the target and the samplers.
            for control in (*watched.findChildren(QComboBox), *watched.findChildren(QSlider)):
                control.installEventFilter(self)
        elif event.type() == QEvent.Type.Wheel and isinstance(watched, QComboBox | QSlider):
            event.ignore()
            return True
        return False


class Sidebar(QScrollArea):
    """The wheel scrolls it, and never changes a list or a slider that passes under the pointer."""

    def __init__(self, content: QWidget, least_width: int) -> None:
        super().__init__(widgetResizable=True)
        self.setMinimumWidth(least_width)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)
        content.installEventFilter(_WheelGuard(self))
