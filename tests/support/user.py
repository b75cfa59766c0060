"""Drives the window through events, as a person would."""

import subprocess

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QListView, QPushButton, QTabWidget

from lilyhop.engine.chain.drawing.curves import RADIUS
from lilyhop.gui.background import Latest

LEFT, NO_KEY, SHIFT = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ShiftModifier,
)
# Long enough for a first compilation on a busy machine.
PATIENCE = 120_000


def _choose_file(dialog, path):
    """In one go, or the folder's listing could arrive and select the file that was suggested."""
    dialog.findChild(QListView, "listView").clearSelection()
    dialog.findChild(object, "fileNameEdit").setText(str(path))
    dialog.accept()


class User:
    """Places are pixels of the window. Events enter at the window, so Qt finds the widget under them."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot

    @property
    def document(self):
        return self.window.opened.document

    @property
    def model(self):
        return self.document.model

    @property
    def workspace(self):
        return self.window.tab.workspace

    @property
    def status(self):
        return self.window.opened.runner.status

    @property
    def notice(self):
        notice = self.window.notice
        return "" if notice.isHidden() else f"{notice.headline.text()} {notice.detail.text()}"

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def until_at_rest(self):
        self.until(lambda: not self.status.working and not self.window.work.busy)

    def place(self, widget, point=None):
        return widget.mapTo(self.window, widget.rect().center() if point is None else point)

    def click(self, at, keys=NO_KEY, button=LEFT):
        at = at if isinstance(at, QPoint) else self.place(at)
        QTest.mouseClick(self.window.windowHandle(), button, keys, at)

    def double_click(self, at):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, NO_KEY, at)

    def hover(self, at):
        QTest.mouseMove(self.window.windowHandle(), at)

    def drag(self, *path, keys=NO_KEY, button=LEFT, before_release=None):
        handle = self.window.windowHandle()
        QTest.mousePress(handle, button, keys, path[0])
        for at in path[1:]:
            QTest.mouseMove(handle, at)
            QApplication.processEvents()
        if before_release:
            before_release()
        QTest.mouseRelease(handle, button, keys, path[-1])

    def press(self, keys):
        QTest.keySequence(self.window.windowHandle(), QKeySequence(keys))
        QApplication.processEvents()

    def type(self, text):
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)

    def enter(self, text):
        self.type(text)
        self.press("Return")

    def fill(self, field, text):
        self.click(field)
        self.press("Ctrl+A")
        self.press("Backspace")
        self.enter(text)

    def push(self, text):
        def found():
            return [b for b in self.window.findChildren(QPushButton) if b.text() == text and b.isVisible()]

        self.until(found)
        QApplication.processEvents()
        self.click(found()[0])

    def open_tab(self, title):
        for tabs in self.workspace.findChildren(QTabWidget):
            for index in range(tabs.count()):
                if tabs.tabText(index) == title:
                    self.click(self.place(tabs.tabBar(), tabs.tabBar().tabRect(index).center()))
                    QApplication.processEvents()
                    assert tabs.currentIndex() == index
                    return tabs.widget(index)
        raise AssertionError(f"no tab {title}")

    def until_shown(self):
        """Until every panel has caught up with the document and the run."""
        self.until(lambda: self.status.snapshot and not self.status.working)
        self.until(lambda: not self.workspace.show_frame(self.status) and not self._is_working_out())
        QApplication.processEvents()

    def _is_working_out(self):
        return any(latest.busy for latest in self.workspace.findChildren(Latest))

    def visit_tabs(self):
        """Brings up each tab of the workspace in turn."""
        for tabs in self.workspace.findChildren(QTabWidget):
            for index in filter(tabs.isTabVisible, range(tabs.count())):
                tabs.setCurrentIndex(index)
                self.until_shown()
                yield tabs.tabText(index)

    def choose(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text().replace("&", "") == text).trigger()
        menu.close()
        self._regain_keyboard()

    def _regain_keyboard(self):
        # With no window manager, nothing hands the keyboard back after a dialog.
        if not QApplication.activeModalWidget():
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)

    def answering(self, *answers, by):
        """Do `by`, and give each dialog that it opens to the next answer: a function, or a file's path."""
        waiting = list(answers)

        def answer():
            if waiting and (dialog := QApplication.activeModalWidget()):
                reply = waiting.pop(0)
                if isinstance(dialog, QFileDialog):
                    QTimer.singleShot(0, lambda: _choose_file(dialog, reply))
                else:
                    reply(dialog)

        timer = QTimer(interval=20)
        timer.timeout.connect(answer)
        timer.start()
        by()
        self.until(lambda: not waiting and not QApplication.activeModalWidget())
        timer.stop()
        if self.window.isVisible():
            self._regain_keyboard()

    def run_to(self, step):
        self.fill(self.window.step_bar.stop_at, str(step))
        self.press("Ctrl+]")
        self.press("Space")
        self.until(lambda: self.status.finished)
        return self.status.snapshot


class Drawer:
    """Finds things on the canvas by name."""

    def __init__(self, user):
        self.user = user

    @property
    def canvas(self):
        return self.user.workspace.stage.canvas

    def id(self, name):
        return next(state.id for state in self.user.model.states if state.name == name)

    def pixel(self, at):
        pixel = self.canvas.view.to_pixel(at)
        return self.user.place(self.canvas, QPoint(round(pixel.real), round(pixel.imag)))

    def state(self, name, offset=0):
        return self.pixel(self.canvas.drawing.nodes[self.id(name)].centre + offset)

    def rim(self, name):
        return self.state(name, RADIUS * (0.6 + 0.8j))

    def edge(self, source, target):
        return self.canvas.drawing.edges[self.id(source), self.id(target)]

    def label(self, source, target):
        return self.pixel(self.edge(source, target).label_at)

    def arrows(self):
        names = {state.id: state.name for state in self.user.model.states}
        return {(names[arrow.source], names[arrow.target]): arrow.text for arrow in self.user.model.arrows}


class Xdotool:
    """Input from outside the process, through the X server."""

    def __init__(self, user):
        self.user = user

    def __call__(self, *words):
        process = subprocess.Popen(["xdotool", *map(str, words)])
        self.user.until(lambda: process.poll() is not None)
        assert process.returncode == 0
        self.user.qtbot.wait(60)

    def _move(self, at):
        at = self.user.window.mapToGlobal(at if isinstance(at, QPoint) else self.user.place(at))
        return "mousemove", at.x(), at.y()

    def click(self, at, times=1):
        self(*self._move(at), "click", "--repeat", times, "--delay", 30, 1)

    def drag(self, *path):
        moves = [word for at in path[1:] for word in (*self._move(at), "sleep", 0.03)]
        self(*self._move(path[0]), "mousedown", 1, *moves, "mouseup", 1)

    def enter(self, text):
        self("type", "--", text)
        self("key", "Return")
