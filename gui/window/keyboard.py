"""Moving through the window with Tab, in reading order and with a ring round the place reached."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QSplitter, QTabWidget, QWidget
from shiboken6 import isValid


class TabOrder(QObject):
    """Qt's own order is that in which widgets were made, and ours come and go with the document."""

    def __init__(self, root: QWidget) -> None:
        super().__init__(root)
        self._root = root
        # Enter in a field lets go of the keyboard, and Tab should still go on from there.
        self._last: QWidget | None = None
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def move(self, forward: bool) -> bool:
        every = list(_in_reading_order(self._root))
        here = self._last if self._last and isValid(self._last) else None
        before = QApplication.focusWidget()
        while here is not None and here not in every:
            here = here.parentWidget()
        every = every if forward else every[::-1]
        after = every.index(here) + 1 if here else 0
        stop = next(filter(_is_stop, every[after:] + every[:after]), None)
        if stop:
            stop.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            if stop.hasFocus() and stop is not before:
                _Ring(stop)
            for area in self._root.findChildren(QScrollArea):
                if area.isAncestorOf(stop):
                    area.ensureWidgetVisible(stop)
        return stop is not None

    def _follow(self, _: QWidget | None, now: QWidget | None) -> None:
        if now and self._root.isAncestorOf(now):
            self._last = now


def _is_stop(widget: QWidget) -> bool:
    takes_tab = bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)
    if isinstance(widget, QScrollArea):
        # One that holds no controls can be read only by scrolling it.
        takes_tab &= widget.verticalScrollBar().maximum() > 0
    return takes_tab and widget.isVisible() and widget.isEnabled() and widget.focusProxy() is None


def _in_reading_order(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    inside: list[QWidget | QLayout | None] = []
    if isinstance(part, QLayout):
        inside = [*_laid_out_by(part)]
    elif isinstance(part, QTabWidget):
        inside = [part.tabBar(), part.currentWidget()]
    elif isinstance(part, QSplitter):
        inside = [part.widget(place) for place in range(part.count())]
    elif part:
        yield part
        inside = [part.widget() if isinstance(part, QScrollArea) else part.layout()]
    for each in inside:
        yield from _in_reading_order(each)


def _laid_out_by(layout: QLayout) -> list[QWidget | QLayout]:
    """Not through `itemAt`, whose result outlives the item that Qt deletes, and later crashes PySide."""
    owner = layout.parentWidget()
    near = (*layout.children(), *(owner.children() if owner else ()))
    places = {layout.indexOf(each): each for each in near if isinstance(each, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]


class _Ring(QWidget):
    """It lies over a widget until that loses the keyboard."""

    def __init__(self, focused: QWidget) -> None:
        super().__init__(focused)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(focused.size())
        focused.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
            self.deleteLater()
        elif event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().windowText(), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
