"""Starting Qt from the command, with a message where it would abort."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from lilyhop.engine.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_WITHOUT_A_WINDOW = "These commands need no display: lilyhop analyze, run, export and examples."


def require_display() -> None:
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if not named and sys.platform not in ("win32", "darwin"):
        raise InputError(f"There is no display to open the window on. {_WITHOUT_A_WINDOW}")


def start_qt(*, offscreen: bool = False) -> "QApplication":
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded ({error}). python run.py installs what it needs.") from None
    from lilyhop.gui.application import prepare

    if isinstance(running := QApplication.instance(), QApplication):
        return running
    # Elsewhere Qt always has a screen, and its offscreen platform would find no fonts.
    hidden = offscreen and sys.platform not in ("win32", "darwin")
    with _explaining_abort():
        return prepare(QApplication(["lilyhop", *(["-platform", "offscreen"] if hidden else [])]))


@contextmanager
def _explaining_abort() -> Iterator[None]:
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    heard: list[str] = []

    def listen(kind: QtMsgType, _: object, message: str) -> None:
        heard.append(message)
        if kind == QtMsgType.QtFatalMsg:
            advice = "If a system library is missing, python run.py installs or names it."
            cause = heard[0].rstrip(". ")
            print(
                f"The window cannot open: {cause}. {advice} {_WITHOUT_A_WINDOW}", file=sys.stderr, flush=True
            )
            os._exit(1)

    before = qInstallMessageHandler(listen)
    yield
    qInstallMessageHandler(before)
