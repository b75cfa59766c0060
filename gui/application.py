"""Starting Qt, for the window or for a figure."""

import gc
import os
import sys
from importlib.resources import files
from pathlib import Path
from types import TracebackType
from typing import NoReturn

import platformdirs
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QByteArray, QDir, QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from lilyhop.engine.chain.drawing.layout import with_positions
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.examples import examples
from lilyhop.gui.background import describe
from lilyhop.gui.theme import DARK, LIGHT, Theme, font
from lilyhop.gui.window.filing import document_path
from lilyhop.gui.window.main_window import MainWindow
from lilyhop.gui.window.recovery import Recovery

_FIRST_EXAMPLE = "restaurant"


def prepare(application: QApplication) -> QApplication:
    application.setOrganizationName("lilyhop")
    application.setApplicationName("lilyhop")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    application.setStyle("Fusion")
    application.setFont(font())
    QDir.setSearchPaths("icons", [str(files("lilyhop.assets") / "icons")])
    application.setWindowIcon(QIcon("icons:lilyhop.svg"))
    return application


def share_the_interpreter() -> GarbageCollector:
    """Settings for a window beside an engine thread. Keep the result."""
    # The engine needs the GIL for a moment between batches, and should not wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    # A collection on the engine thread would destroy Qt objects there.
    gc.freeze()
    return GarbageCollector(interval=1.0)


def open_window(
    application: QApplication,
    document: Document | None,
    source: Path | None,
    notes: tuple[str, ...],
    *,
    play: bool,
    speed: float | None,
) -> NoReturn:
    """With no `document`, the window reads `source` itself, so that it can ask how."""
    first = with_positions(document or examples()[_FIRST_EXAMPLE])
    window = MainWindow(first, _chosen_theme(), document_path(source) if document and source else None)
    window.resize(window.size().boundedTo(window.screen().availableSize()))
    if isinstance(geometry := QSettings().value("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    window.show()
    Recovery(window, platformdirs.user_state_path("lilyhop") / "recovery").offer()
    if notes:
        window.notice.tell("info", "How the file was read", " ".join(notes))
    if speed is not None:
        window.run_bar.set_speed(speed)

    def begin() -> None:
        if play:
            window.opened.runner.play()

    source = source or Path(str(QSettings().value("last_document", "")))
    if document is None and source.is_file():
        window.filing.open_path(source, then=begin)
    else:
        begin()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
            return
        sys.__excepthook__(kind, error, trace)
        window.opened.runner.pause()
        window.notice.tell("bad", "Something went wrong", describe(error))

    sys.excepthook = report
    _collector = share_the_interpreter()
    status = application.exec()
    QSettings().sync()
    # A kernel may still be compiling, and the interpreter cannot be taken down under it.
    os._exit(status)


def _chosen_theme() -> Theme:
    system = "dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    return DARK if QSettings().value("theme", system) == "dark" else LIGHT
