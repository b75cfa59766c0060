"""Opening, saving and exporting through the window's own dialogs."""

import csv
from collections import Counter

import pytest
from command import lilyhop
from msgspec.structs import replace
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMessageBox
from user import Drawer

from lilyhop.engine.files.examples import examples


def open_file(user, path):
    user.answering(path, by=lambda: user.press("Ctrl+O"))
    user.until(lambda: not user.window.work.busy)


def export(user, what, *answers):
    user.answering(*answers, by=lambda: user.choose(user.window.menu_actions.menus["export"], what))
    user.until(lambda: user.notice)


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
    user.double_click(Drawer(user).pixel(150j))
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
    user.double_click(Drawer(user).pixel(150j))
    buttons = QMessageBox.StandardButton
    user.answering(choose(buttons.Cancel), by=user.window.close)
    assert user.window.isVisible()
    user.answering(choose(buttons.Save), tmp_path / "kept.lilyhop", by=user.window.close)
    assert not user.window.isVisible()
    assert lilyhop("analyze", tmp_path / "kept.lilyhop")["states"] == ["Left", "Right", "A"]


def test_a_failed_save_says_so_and_leaves_the_document_unsaved(start, tmp_path):
    user = start()
    user.double_click(Drawer(user).pixel(150j))
    user.window.opened.path = tmp_path / "gone" / "frog.lilyhop"
    user.press("Ctrl+S")
    assert "gone does not exist" in user.notice
    assert user.window.opened.modified


def test_exported_draws_are_the_commands_and_give_the_plotted_counts(start, tmp_path):
    frog = examples()["frog"]
    user = start(replace(frog, run=replace(frog.run, chains=3, burn_in=7)))
    snapshot = user.run_to(5000)
    export(user, "Draws as CSV…", lambda dialog: dialog.accept(), tmp_path / "window.csv")
    lilyhop("run frog --chains 3 --burn-in 7 --steps 5000 --out", tmp_path / "command.csv")
    text = (tmp_path / "window.csv").read_text()
    assert text == (tmp_path / "command.csv").read_text()
    counts = Counter(row["state"] for row in csv.DictReader(text.splitlines()))
    assert [counts["Left"], counts["Right"]] == snapshot.visits.tolist()


def test_a_cancelled_export_leaves_the_old_file_and_no_other(start, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    user = start()

    def a_trillion(dialog):
        dialog.field.selectAll()
        user.qtbot.keyClicks(dialog.field, "1e12")
        dialog.accept()

    menu = user.window.menu_actions.menus["export"]
    user.answering(a_trillion, folder / "draws.csv", by=lambda: user.choose(menu, "Draws as CSV…"))
    (folder / "draws.csv").write_text("old")
    user.push("Cancel")
    user.until(lambda: len(list(folder.iterdir())) == 1 and not user.window.work.busy)
    assert (folder / "draws.csv").read_text() == "old"


def test_a_plot_is_exported_on_white_in_the_dark_theme(start, tmp_path):
    user = start()
    user.press("Ctrl+Shift+D")
    user.run_to(1000)
    export(user, "Visits so far as PNG…", tmp_path / "visits.png")
    image = QImage(str(tmp_path / "visits.png"))
    low_down = image.height() * 3 // 4
    left, right = (image.pixelColor(image.width() * part // 10, low_down) for part in (3, 7))
    assert image.pixelColor(2, 2).name() == "#ffffff"
    assert left.blue() > left.red() + 80
    assert right.red() > right.blue() + 80
