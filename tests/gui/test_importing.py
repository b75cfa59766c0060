"""Pasting, dropping and previewing tables."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QPushButton
from user import Drawer

from lilyhop.gui.window.preview import PreviewDialog
from lilyhop.gui.window.preview_words import in_window_words


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def drop(user, path):
    held = QMimeData()
    held.setUrls([QUrl.fromLocalFile(str(path))])
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, held, *none))


def preview(user):
    user.until(lambda: isinstance(QApplication.activeModalWidget(), PreviewDialog))
    return QApplication.activeModalWidget()


def press(dialog, words):
    next(
        each for each in dialog.findChildren(QPushButton) if words in each.text() and each.isVisible()
    ).click()


def choose(user, dialog, option, text):
    choice = dialog.choices[option]
    choice.setCurrentText(text)
    assert choice.isVisible()
    assert choice.currentText() == text
    choice.activated.emit(choice.currentIndex())
    user.until(lambda: dialog.opened)


@pytest.mark.parametrize("onto", ["canvas", "matrix"])
def test_a_spreadsheet_range_is_pasted_and_played_and_is_one_undo_step(start, onto):
    user = start("frog")
    before = user.document
    if onto == "matrix":
        user.click(user.workspace.matrix.matrix)
    paste(user, "\tGood\tPoor\r\nGood\t90%\t10%\r\nPoor\t50%\t50%\r\n")
    user.until(lambda: user.document is not before)
    assert user.window.opened.undo.count() == 1
    assert user.run_to(200_000).frequencies == pytest.approx([5 / 6, 1 / 6], abs=0.005)


def test_new_numbers_for_the_same_states_keep_their_places_and_the_start(start):
    user = start("gamblers-ruin")
    places = {state.name: state.position for state in user.model.states}
    names = list(places)[::-1]
    paste(user, "\n".join(["\t".join(["", *names]), *("\t".join([name, *["0.2"] * 5]) for name in names)]))
    user.until(lambda: len(user.model.arrows) == 25)
    assert {state.name: state.position for state in user.model.states} == places
    assert user.model.start == ((Drawer(user).id("$2"), "1"),)


def test_repairs_are_listed_and_the_orientation_can_be_changed(start):
    user = start("frog")
    paste(user, "\tA\tB\tTotal\nA\t3\t1\t4\nB\t9\t7\t16\nTotal\t12\t8\t20\n")
    dialog = preview(user)
    assert "totals" in dialog.banner.detail.text()
    assert dialog.chain.table.columns[1].cell(0).text == "0.25"
    choose(user, dialog, "orientation", "Down columns")
    press(dialog, "Open")
    assert Drawer(user).edge("A", "B").share == 0.75


def test_the_window_asks_about_withdrawn_ratings(start, tmp_path):
    (tmp_path / "ratings.csv").write_text(",A,D,NR\nA,72,8,20\n")
    user = start("frog")
    drop(user, tmp_path / "ratings.csv")
    dialog = preview(user)
    assert not dialog.accept_button.isEnabled()
    press(dialog, "Drop")
    user.until(lambda: dialog.opened)
    press(dialog, "Open")
    assert Drawer(user).edge("A", "D").share == 0.1
    assert user.window.opened.title == "ratings"


def test_a_log_shows_its_counts_and_can_be_smoothed(start):
    user = start("frog")
    paste(user, "user,page\n1,A\n1,A\n1,B\n2,A\n2,B\n2,B\n")
    dialog = preview(user)
    dialog.choices["read_as"].setCurrentText("Observed states")
    dialog.choices["read_as"].activated.emit(0)
    user.until(lambda: dialog.choices["by"].count() > 1)
    choose(user, dialog, "column", "page")
    choose(user, dialog, "by", "user")
    table = dialog.counts.table
    assert [table.name(1).text, *(each.cell(1).text for each in table.columns)] == [
        *("A → B", "2", "3", "0.667", "0.208 to 0.939")
    ]
    user.qtbot.keyClicks(dialog.smoothing, "1")
    user.qtbot.keyClick(dialog.smoothing, Qt.Key.Key_Return)
    user.until(lambda: dialog.opened)
    press(dialog, "Open")
    assert Drawer(user).edge("A", "B").share == 0.6


def test_a_refusal_names_the_row_and_changes_nothing(start):
    user = start("frog")
    before = user.document
    paste(user, ",Left,Right\nLeft,0.3,0.7\nRight,0.5,0.4\n")
    dialog = preview(user)
    assert "Right" in dialog.banner.detail.text()
    assert "0.9" in dialog.banner.detail.text()
    press(dialog, "Cancel")
    assert user.document is before


def test_messages_name_controls_and_not_options(start):
    user = start("frog")
    paste(user, ",A,B\nA,0.3,0.7\nB,0.6,0.4\nFirst day,1,0\n")
    dialog = preview(user)
    assert "use “Leave out”." in dialog.banner.detail.text()
    choose(user, dialog, "drop", "First day")
    assert dialog.opened.preview.states == ("A", "B")
    choose(user, dialog, "drop", "No state")
    assert dialog.opened.preview.state_count == 3


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("use --read-as sequence.", "use “The table holds: Observed states”."),
        ('as with --by "user id", or --by "".', "as with “A new sequence for each: user id”, or “A new "),
        ("as with --range B2:F6.", "as with “Range: B2:F6”."),
        ("use --drop N.R., or", "use “Leave out: N.R"),
        ("If it is data, use --no-header.", "If it is data, use “The first row holds: Data”."),
        ("“--drop it” is no number", "“--drop it” is no number"),
    ],
)
def test_options_become_the_titles_of_controls(message, shown):
    assert in_window_words(message).startswith(shown)


def test_a_misjudged_encoding_can_be_corrected(start, tmp_path):
    (tmp_path / "m.csv").write_bytes(";Снег;Град\nСнег;3;7\nГрад;6;4\n".encode("cp1251"))
    user = start("frog")
    drop(user, tmp_path / "m.csv")
    dialog = preview(user)
    choose(user, dialog, "encoding", "Western European")
    assert dialog.opened.preview.states == ("Ñíåã", "Ãðàä")
    choose(user, dialog, "encoding", "Cyrillic")
    assert dialog.opened.preview.states == ("Снег", "Град")
