"""No work is lost when a window is killed."""

import os
import shutil
import time

import pytest
from real_window import real_window

from lilyhop.engine.files.document import decode_document, save_document
from lilyhop.engine.files.examples import examples
from lilyhop.gui.window.recovery import Recovery

RENAME = """
from lilyhop.engine.chain.edits import rename
window.opened.edit_model(rename(window.opened.document.model, 0, "Never saved"), "Rename")
"""


def copies(folder):
    return list(folder.glob("*.lilyhop"))


def test_a_killed_windows_document_is_offered_and_a_living_ones_is_not(start, tmp_path):
    user, folder = start("restaurant"), tmp_path / "recovery"
    with real_window(tmp_path, RENAME, "frog"):
        user.until(lambda: copies(folder))
        recovery = Recovery(user.window, folder)
        recovery.offer()
        assert user.window.offer.isHidden()
    recovery.offer()
    user.push("Restore")
    assert (user.window.opened.title, user.model.states[0].name) == ("Frog", "Never saved")
    assert user.window.opened.modified
    assert len(copies(folder)) == 1


def left_behind(folder, name="left"):
    folder.mkdir(exist_ok=True)
    save_document(examples()["frog"], path := folder / f"{name}.lilyhop")
    return path


def test_a_lock_that_no_process_holds_hides_no_copy(start, tmp_path):
    """After a restart, a lock may name a process that lives, or be empty."""
    user, folder = start(), tmp_path / "recovery"
    user.press("Ins")
    Recovery(user.window, folder).copy_aside()
    user.until(lambda: copies(folder))
    (living,) = folder.glob("*.lock")
    shutil.copy(living, f"{left_behind(folder, 'reused')}.lock")
    left_behind(folder, "empty").with_suffix(".lilyhop.lock").touch()
    for name in ("alone.lilyhop.lock", ".lilyhop-0.part"):
        (folder / name).touch()
    for path in folder.iterdir():
        os.utime(path, (time.time() - 86400,) * 2)
    Recovery(user.window, folder).offer()
    assert "2 documents" in user.window.offer.detail.text()
    user.push("Discard")
    assert sorted(folder.iterdir()) == [living.with_suffix(""), living]


def test_a_damaged_copy_is_kept_and_the_others_are_restored(start, tmp_path):
    user, folder = start("restaurant"), tmp_path / "recovery"
    left_behind(folder)
    (torn := folder / "a torn.lilyhop").write_text("{")
    Recovery(user.window, folder).offer()
    user.push("Restore")
    assert user.document == examples()["frog"]
    assert "torn.lilyhop is damaged" in user.notice
    assert torn.read_text() == "{"


def test_a_copy_that_was_not_answered_is_offered_again(start, tmp_path):
    path = left_behind(tmp_path / "recovery")
    for _ in range(2):
        window = start().window
        Recovery(window, path.parent).offer()
        assert not window.offer.isHidden()
        window.close()
    assert list(path.parent.iterdir()) == [path]


def test_a_note_is_copied_while_it_is_being_written(start, tmp_path):
    user, folder = start(), tmp_path / "recovery"
    user.window.tab.note.edit_note()
    user.type("Half an exercise")
    Recovery(user.window, folder).copy_aside()
    user.until(lambda: copies(folder))
    assert "Half an exercise" in decode_document(copies(folder)[0].read_bytes(), "").note


def test_the_user_is_told_when_no_copy_can_be_written(start, tmp_path):
    user = start()
    (tmp_path / "taken").touch()
    user.press("Ins")
    Recovery(user.window, tmp_path / "taken").copy_aside()
    assert "would not survive a crash" in user.notice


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
