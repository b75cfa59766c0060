"""The whole program in a process of its own, for tests of how it ends."""

import os
import subprocess
import sys
from contextlib import contextmanager

_PROGRAM = """
import sys
from pathlib import Path
import platformdirs
from PySide6.QtCore import QSettings, QTimer
from lilyhop.gui.cli.main import main
from lilyhop.gui.cli.qt import start_qt

folder, script, compiles = Path(sys.argv.pop(1)), sys.argv.pop(1), sys.argv.pop(1) == "True"
platformdirs.user_state_path = lambda *_: folder
if compiles:
    platformdirs.user_cache_path = lambda *_: folder / "cache"
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
application = start_qt()

def when(condition, then):
    then() if condition() else QTimer.singleShot(10, lambda: when(condition, then))

def begin():
    global window
    window = next(each for each in application.topLevelWidgets() if hasattr(each, "filing"))
    exec(script, globals())

QTimer.singleShot(0, begin)
main()
"""


@contextmanager
def real_window(folder, script, *words, compiles=False):
    """Runs `script` once the window is open. It has `window`, `folder` and `when(condition, then)`.

    Settings and recovery copies go in `folder`. At the end of the block the process is killed outright.
    """
    command = [sys.executable, "-c", _PROGRAM, folder, script, str(compiles), *words]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
