"""No work is lost when a window is killed."""

import os
import subprocess
import sys

import pytest

from lilyhop.gui.window.recovery import Recovery

# A window that has an unsaved state, and says so once its copy is on disk.
DOOMED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from lilyhop.engine.chain.edits import rename
from lilyhop.engine.files.examples import examples
from lilyhop.gui.application import prepare
from lilyhop.gui.theme import LIGHT
from lilyhop.gui.window.main_window import MainWindow
from lilyhop.gui.window.recovery import Recovery

application = prepare(QApplication([]))
window = MainWindow(examples()["frog"], LIGHT)
Recovery(window, Path(sys.argv[1]))
window.opened.edit_model(rename(window.opened.document.model, 0, "Never saved"), "Rename")
application.exec()
"""


def copies(folder):
    return list(folder.glob("*.lilyhop"))


def test_a_killed_windows_document_is_offered_and_a_living_ones_is_not(start, tmp_path):
    user, folder = start("restaurant"), tmp_path / "recovery"
    other = subprocess.Popen(
        [sys.executable, "-c", DOOMED, folder], env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    )
    try:
        user.until(lambda: copies(folder))
        recovery = Recovery(user.window, folder)
        recovery.offer()
        assert user.window.offer.isHidden()
    finally:
        other.kill()
        other.wait()
    recovery.offer()
    user.push("Restore")
    assert (user.window.opened.title, user.model.states[0].name) == ("Frog", "Never saved")
    assert user.window.opened.modified
    assert len(copies(folder)) == 1


@pytest.mark.parametrize("ending", ["save", "undo", "close"])
def test_a_copy_goes_once_nothing_is_unsaved(start, tmp_path, ending):
    user, folder = start(), tmp_path / "recovery"
    recovery = Recovery(user.window, folder)
    user.press("Ins")
    recovery.copy_aside()
    user.until(lambda: copies(folder))
    if ending == "close":
        user.window.filing.may_discard = lambda tab: True
        user.window.close()
    elif ending == "save":
        user.answering(tmp_path / "kept.lilyhop", by=lambda: user.press("Ctrl+S"))
    else:
        user.press("Ctrl+Z")
    user.until(lambda: not list(folder.iterdir()))


def test_a_saved_file_is_in_the_recent_list(start, tmp_path):
    user = start()
    user.answering(tmp_path / "kept.lilyhop", by=lambda: user.press("Ctrl+S"))
    user.press("Ctrl+W")
    user.choose(user.window.menu_actions.menus["recent"], f"kept.lilyhop  ({tmp_path.name})")
    user.until(lambda: user.window.opened.title == "kept")
