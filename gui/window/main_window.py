"""The window: tabs of documents between the run controls, redrawn by one frame timer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QMainWindow, QTabWidget

from lilyhop.engine.files.document import Document
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import GAP, column, frame
from lilyhop.gui.widgets.cards import Notice
from lilyhop.gui.window.actions import Actions, Commands
from lilyhop.gui.window.appearance import Appearance
from lilyhop.gui.window.exporting import Exporting
from lilyhop.gui.window.filing import Filing
from lilyhop.gui.window.help import show_about, show_shortcuts
from lilyhop.gui.window.keyboard import TabOrder
from lilyhop.gui.window.reading import read_into_view
from lilyhop.gui.window.run_bar import RunBar
from lilyhop.gui.window.step_bar import StepBar
from lilyhop.gui.window.tab import Tab
from lilyhop.gui.window.work_bar import WorkBar

_FRAME_MILLISECONDS = 16
_RESTING_MILLISECONDS = 40


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, document: Document, theme: Theme, path: Path | None = None) -> None:
        super().__init__()
        self.theme = theme
        self.hides_answers = bool(QSettings().value("hides_answers", False, bool))
        self.tabs = QTabWidget(tabsClosable=True, movable=True, tabBarAutoHide=True)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.tabBar().setAccessibleName("Open documents")
        self.notice = Notice()
        self.offer = Notice()  # a question that other notices must not replace
        self.work = WorkBar()
        self.menu_actions = Actions(self, self._offered)
        menus = self.menu_actions.menus
        self.filing = Filing(self)
        self.exporting = Exporting(self, menus["export"])
        self.run_bar = RunBar(lambda: self.opened, self.filing.commands["examples"], menus["export"])
        self.step_bar = StepBar(lambda: self.opened, self.menu_actions.run)
        self._messages = frame(column(self.offer, self.notice, self.work, margins=(GAP, GAP, GAP, 0)))
        self._messages.hide()
        parts = self.run_bar, self._messages, (self.tabs, 1), self.step_bar
        self.body = frame(column(*parts, spacing=0))
        self.setCentralWidget(self.body)
        self._tab_order = TabOrder(self.body)
        self.appearance = Appearance(self)
        self.appearance.apply()
        self.setAcceptDrops(True)
        # Notices squeeze the workspace, and do not push the window off a small screen.
        self.tabs.setMinimumHeight(240)
        self.setMinimumHeight(560)
        self.resize(1440, 900)
        self.frames = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self.frames.timeout.connect(self._show_frame)
        self.tabs.currentChanged.connect(self._tab_changed)
        self.tabs.tabCloseRequested.connect(self.close_tab)
        self.add_document(document, path)
        self.frames.start(_FRAME_MILLISECONDS)

    @property
    def tab(self) -> Tab:
        return self.all_tabs[self.tabs.currentIndex()]

    @property
    def all_tabs(self) -> list[Tab]:
        return [tab for index in range(self.tabs.count()) if isinstance(tab := self.tabs.widget(index), Tab)]

    @property
    def opened(self) -> OpenDocument:
        return self.tab.opened

    def add_document(self, document: Document, path: Path | None = None) -> None:
        opened = OpenDocument(document, path)
        opened.hides_answers = self.hides_answers
        opened.noticed.connect(self.notice.tell)
        opened.document_made.connect(self.add_document)
        opened.table_pasted.connect(lambda text: read_into_view(self, text))
        opened.undo.indexChanged.connect(self.show_document)
        self.tabs.setCurrentIndex(self.tabs.addTab(Tab(opened, self.appearance.workspace_theme), ""))

    def close_tab(self, index: int) -> None:
        tab = self.all_tabs[index]
        if not self.filing.may_discard(tab):
            return
        if self.tabs.count() == 1:
            self.filing.new_chain()
        tab.shut()
        self.tabs.removeTab(self.tabs.indexOf(tab))
        tab.deleteLater()

    def show_document(self) -> None:
        for index, tab in enumerate(self.all_tabs):
            self.tabs.setTabText(index, tab.opened.title[:40].replace("&", "&&") + " •" * tab.opened.modified)
        self.setWindowTitle(f"{self.opened.title}{' •' * self.opened.modified} – Lilyhop")
        self.run_bar.show_document()
        self.step_bar.show_document()
        self.menu_actions.refresh()

    def _offered(self) -> Commands:
        undo = self.opened.undo
        own: dict[str, Callable[[], object]] = {
            "close": lambda: self.close_tab(self.tabs.currentIndex()),
            "quit": self.close,
            "skip_burn_in": self.step_bar.skip_burn_in,
            "next_tab": lambda: self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % self.tabs.count()),
            "shortcuts": lambda: show_shortcuts(self),
            "note": self.tab.note.edit_note,
            "about": lambda: show_about(self),
        }
        if undo.canUndo():
            own["undo"] = undo.undo
        if undo.canRedo():
            own["redo"] = undo.redo
        for part in (self.filing, self.run_bar, self.appearance, self.tab.workspace):
            own |= part.commands
        return own

    def _tab_changed(self) -> None:
        for tab in self.all_tabs:
            if tab is not self.tab:
                tab.opened.runner.pause()
        self.notice.hide()
        self.tab.setFocus()
        self.show_document()

    def _show_frame(self) -> None:
        status = self.opened.runner.status
        self.work.show_frame()
        self._messages.setVisible(not all(each.isHidden() for each in (self.offer, self.notice, self.work)))
        self.run_bar.show_frame(status)
        self.step_bar.show_frame(status)
        lively = self.tab.workspace.show_frame(status) or status.working
        interval = _FRAME_MILLISECONDS if lively else _RESTING_MILLISECONDS
        if interval != self.frames.interval():
            self.frames.start(interval)

    def focusNextPrevChild(self, forward: bool) -> bool:
        focused = QApplication.focusWidget()
        if focused and not (focused.isVisible() and focused.isEnabled()) and self.tabs.count():
            # Qt is moving on from a widget that has gone. On a button, Space would no longer play.
            self.tab.setFocus()
            return QApplication.focusWidget() is not focused
        return self._tab_order.move(forward)

    def event(self, event: QEvent) -> bool:
        # Space plays, except on a control that Tab has reached, which it presses.
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Space
            and isinstance(QApplication.focusWidget(), QAbstractButton | QComboBox)
        ):
            event.accept()
            return True
        # With the keyboard nowhere, Qt would give it to the first button.
        if event.type() == QEvent.Type.WindowActivate and not self.focusWidget() and self.tabs.count():
            self.tab.setFocus()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.appearance.presenting:
            self.appearance.leave()
        else:
            self.tab.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.filing.open_path(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        in_view = self.opened  # before a question brings up another
        if not all(self.filing.may_discard(tab) for tab in self.all_tabs):
            event.ignore()
            return
        self.frames.stop()
        self.work.abandon()
        for tab in self.all_tabs:
            tab.shut()
        QSettings().setValue("last_document", str(in_view.path or ""))
        QSettings().setValue("geometry", self.appearance.usual_geometry)
        self.closed.emit()
