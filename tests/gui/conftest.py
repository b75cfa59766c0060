import gc
import os
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication
from user import User
from virtual_screen import has_virtual_screen, use_virtual_screen

from lilyhop.engine.chain.drawing.layout import with_positions
from lilyhop.engine.files.examples import examples
from lilyhop.gui.application import prepare
from lilyhop.gui.theme import LIGHT
from lilyhop.gui.window.main_window import MainWindow


@pytest.fixture(scope="session")
def qapp_args():
    if has_virtual_screen():
        use_virtual_screen()
    else:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return ["lilyhop"]


@pytest.fixture(scope="session")
def application(qapp):
    return prepare(qapp)


@pytest.fixture
def start(application, qtbot, tmp_path):
    """Opens the window on a document or an example, and returns its user. Fails on a leaked thread."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    windows = []

    def start(document="frog"):
        window = MainWindow(
            examples()[document] if isinstance(document, str) else with_positions(document), LIGHT
        )
        windows.append(window)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return User(window, qtbot)

    # As in the product, only the window's thread collects garbage.
    gc.disable()
    yield start
    for window in windows:
        window.filing.may_discard = lambda tab: True
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(
        lambda: not {"engine", "job"} & {each.name for each in threading.enumerate()}, timeout=60_000
    )
    gc.collect(1)
    gc.enable()
