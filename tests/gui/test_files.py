"""Opening and saving through the window's own dialogs."""

import pytest
from command import lilyhop
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMessageBox, QPlainTextEdit, QWidget
from user import Drawer

from lilyhop.engine.files.document import save_document
from lilyhop.engine.files.examples import examples


def open_file(user, path):
    user.answering(path, by=lambda: user.press("Ctrl+O"))
    user.until(lambda: not user.window.work.busy)


def add_a_state(user):
    user.double_click(user.place(Drawer(user).canvas, QPoint(50, 50)))


def choose(button):
    return lambda box: box.button(button).click()


def test_a_labelled_matrix_opens_and_plays(start, tmp_path):
    (tmp_path / "weather.csv").write_text(",Sun,Rain\nSun,0.9,0.1\nRain,0.5,0.5\n")
    user = start()
    open_file(user, tmp_path / "weather.csv")
    assert Drawer(user).arrows()["Sun", "Rain"] == "0.1"
    assert user.window.opened.path is None
    assert user.run_to(200_000).frequencies == pytest.approx([5 / 6, 1 / 6], abs=0.005)


def test_a_damaged_document_is_named_and_the_open_one_is_kept(start, tmp_path):
    (tmp_path / "torn.lilyhop").write_text('{"format_version": 1, "model": {"kind": "ch')
    user = start()
    add_a_state(user)
    before = user.document
    open_file(user, tmp_path / "torn.lilyhop")
    assert "torn.lilyhop is damaged" in user.notice
    assert user.document is before


def test_an_unfinished_chain_is_saved_with_what_is_still_being_typed_and_opens_as_it_was(start, tmp_path):
    user = start()
    user.click(Drawer(user).label("Left", "Right"))
    user.type("0.1 +")
    user.answering(tmp_path / "half done", by=lambda: user.press("Ctrl+S"))
    saved = user.document
    assert not user.window.opened.modified
    user.press("Ctrl+W")
    open_file(user, tmp_path / "half done.lilyhop")
    assert user.document == saved
    assert Drawer(user).arrows()["Left", "Right"] == "0.1 +"


def test_closing_with_unsaved_changes_asks_first(start, tmp_path):
    user = start()
    add_a_state(user)
    buttons = QMessageBox.StandardButton
    user.answering(choose(buttons.Cancel), by=user.window.close)
    assert user.window.isVisible()
    user.answering(choose(buttons.Save), tmp_path / "kept.lilyhop", by=user.window.close)
    assert not user.window.isVisible()
    assert lilyhop("analyze", tmp_path / "kept.lilyhop")["states"] == ["Left", "Right", "A"]


def test_a_failed_save_says_so_and_leaves_the_document_unsaved(start, tmp_path):
    user = start()
    add_a_state(user)
    user.window.opened.path = tmp_path / "gone" / "frog.lilyhop"
    user.press("Ctrl+S")
    assert "gone does not exist" in user.notice
    assert user.window.opened.modified


def test_a_later_format_is_named_and_left_untouched(start, tmp_path):
    content = '{"format_version": 2, "model": {"kind": "hidden chain"}}'
    (path := tmp_path / "later.lilyhop").write_text(content)
    user = start()
    open_file(user, path)
    assert "A later Lilyhop may open it" in user.notice
    assert (user.window.opened.path, path.read_text()) == (None, content)


def test_a_half_typed_formula_is_saved_and_opens_as_it_was(start, tmp_path):
    user = start("banana")
    editors = user.workspace.findChildren(QPlainTextEdit)
    next(each for each in editors if each.toPlainText() == user.model.formula).setFocus()
    user.press("Ctrl+A")
    user.type("exp(-x^")
    user.answering(tmp_path / "half", by=lambda: user.press("Ctrl+S"))
    user.press("Ctrl+W")
    open_file(user, tmp_path / "half.lilyhop")
    assert "exp(-x^" in [each.toPlainText() for each in user.workspace.findChildren(QPlainTextEdit)]


def test_opening_keeps_unsaved_changes_in_their_tab_and_closing_it_asks(start, tmp_path):
    save_document(examples()["weather"], tmp_path / "other.lilyhop")
    user = start()
    add_a_state(user)
    unsaved = user.document
    open_file(user, tmp_path / "other.lilyhop")
    user.answering(choose(QMessageBox.StandardButton.Cancel), by=lambda: user.window.close_tab(0))
    assert (user.window.tabs.count(), user.document) == (2, unsaved)


def test_closing_from_another_program_asks_about_a_note_that_is_being_written(start, qtbot):
    user = start()
    user.window.tab.note.edit_note()
    user.type("Half an exercise")
    qtbot.addWidget(other := QWidget())
    other.show()
    other.activateWindow()
    user.until(lambda: QApplication.focusWidget() is None)
    user.answering(choose(QMessageBox.StandardButton.Cancel), by=user.window.close)
    assert "Half an exercise" in user.document.note


def test_saving_over_another_windows_changes_asks_first(start, tmp_path):
    save_document(examples()["frog"], path := tmp_path / "shared.lilyhop")
    user, buttons = start("restaurant"), QMessageBox.StandardButton
    open_file(user, path)
    for _ in range(2):  # its own saves ask nothing
        user.press("Ins")
        user.press("Ctrl+S")
    assert not user.window.opened.modified
    save_document(examples()["weather"], path)
    theirs = path.read_bytes()
    user.answering(choose(buttons.No), tmp_path / "mine", by=lambda: user.press("Ctrl+S"))
    assert (path.read_bytes(), user.window.opened.title) == (theirs, "mine")
    (tmp_path / "mine.lilyhop").write_bytes(theirs)
    user.answering(choose(buttons.Yes), by=lambda: user.press("Ctrl+S"))
    assert len(lilyhop("analyze", tmp_path / "mine.lilyhop")["states"]) == 4
