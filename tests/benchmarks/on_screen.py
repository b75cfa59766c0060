"""The real window under Xvfb at 1440 x 900, set up as the command sets it up."""

import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import lilyhop.gui.cli  # noqa: F401  (it sets the number of BLAS threads, as the command does)

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QEventLoop, QObject, QSettings, QTimer
from PySide6.QtWidgets import QAbstractScrollArea, QApplication
from user import Drawer, User
from virtual_screen import use_virtual_screen

from lilyhop.engine.chain.drawing.layout import with_positions
from lilyhop.engine.run.pacing import FULL_SPEED
from lilyhop.gui.application import prepare, share_the_interpreter
from lilyhop.gui.theme import LIGHT
from lilyhop.gui.window.main_window import MainWindow

__all__ = ["Drawer", "Paintings", "application", "playing", "seconds_until", "wait"]


class Paintings(QObject):
    """When a widget was painted."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        (widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget).installEventFilter(self)

    def eventFilter(self, watched, event):  # noqa: N802
        if event.type() == QEvent.Type.Paint:
            self.times.append(time.perf_counter())
        return False

    @property
    def cells(self):
        """Frames a second, and the time within which 99% come."""
        gaps = np.diff(self.times)
        return f"{1 / gaps.mean():.0f}", f"{1000 * np.quantile(gaps, 0.99):.0f} ms"


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def seconds_until(condition, act=lambda: None):
    began = time.perf_counter()
    act()
    while not condition():
        wait(0.002)
    return time.perf_counter() - began


@contextmanager
def application():
    use_virtual_screen()
    with tempfile.TemporaryDirectory() as settings:
        _application = prepare(QApplication(["lilyhop"]))
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        _collector = share_the_interpreter()
        yield


@contextmanager
def playing(document, **run):
    """The user of a window that is past burn-in, at full speed."""
    window = MainWindow(with_positions(replace(document, run=replace(document.run, **run))), LIGHT)
    window.filing.may_discard = lambda _tab: True
    window.show()
    window.activateWindow()
    user = User(window, None)
    window.run_bar.set_speed(FULL_SPEED)
    window.opened.runner.play()
    seconds_until(lambda: user.status.snapshot and user.status.snapshot.counted)
    wait(1.5)
    yield user
    window.close()
    window.deleteLater()
