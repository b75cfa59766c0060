from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lilyhop.engine.files.document import decode_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.sketch import sketch
from lilyhop.gui.gallery.sections import sections


def test_every_example_opens_and_plays(start):
    user = start()
    user.window.run_bar.set_speed(3000)
    for name, example in examples().items():
        user.window.add_document(example)
        user.window.close_tab(0)
        user.press("Ctrl+B")
        user.press("Space")
        user.until(lambda: user.status.error or (user.status.snapshot and user.status.snapshot.counted >= 20))
        assert user.status.error is None, name
        user.window.opened.runner.pause()
        user.workspace.show_frame(user.status)
        user.window.repaint()
        assert user.window.tab.note.isVisible(), name
        assert user.window.tab.note.text.text() == example.note
        assert not user.notice, name


def test_the_sections_hold_every_example_in_order():
    assert [name for named in sections().values() for name in named] == list(examples())
    assert len(sections()) == 7
    assert list(examples())[:3] == ["darts", "frog", "swap"]


def test_the_browser_draws_every_thumbnail_and_opens_by_keyboard(start):
    user = start()

    def browse(browser):
        user.until(lambda: not browser.drawing.busy)
        assert [tile.name for tile in browser.tiles if not tile.is_drawn] == []
        for tile in browser.tiles:
            image = tile.grab().toImage()
            assert len({image.pixel(x, y) for x in range(10, 170, 2) for y in range(10, 110, 2)}) > 5, (
                tile.name
            )
        browser.activateWindow()
        user.until(browser.isActiveWindow)
        for key in (Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left):
            QTest.keyClick(browser.focusWidget(), key)
        assert "25/71" in browser.note.text()
        QTest.keyClick(browser.focusWidget(), Qt.Key.Key_Return)

    user.answering(browse, by=lambda: user.push("Examples"))
    assert user.document is examples()["restaurant"]
    assert len(user.window.all_tabs) == 1


def test_the_browser_searches_and_can_be_cancelled(start):
    user = start()

    def search(browser):
        QTest.keyClicks(browser.search, "laptop")
        assert [tile.name for tile in browser.tiles if tile.isVisible()] == ["greedy-fails"]
        QTest.mouseDClick(browser.chosen, Qt.MouseButton.LeftButton)

    user.answering(lambda browser: browser.reject(), by=lambda: user.press("Ctrl+G"))
    assert user.document is examples()["frog"]
    user.answering(search, by=lambda: user.press("Ctrl+G"))
    assert user.document is examples()["greedy-fails"]


def test_a_note_is_written_as_one_undo_step_and_saved(start, tmp_path):
    user = start()
    user.press("Ctrl+N")
    card = user.window.tab.note
    assert card.isHidden()
    user.window.menu_actions.run("note")
    user.enter("Is x<y and y>0? Try it.")
    user.type("Why?")
    user.press("Ctrl+Return")
    note = "Is x<y and y>0? Try it.\nWhy?"
    assert (user.document.note, card.text.text(), user.window.opened.undo.count()) == (note, note, 1)
    assert card.text.textFormat() == Qt.TextFormat.PlainText
    user.push("Edit")
    user.type("dropped")
    user.press("Escape")
    user.click(card.dismiss)
    assert card.isHidden()
    user.press("Ctrl+Z")
    assert not user.document.note
    user.press("Ctrl+Shift+Z")
    assert card.isVisible()
    user.push("Edit")
    user.type("First. ")
    user.answering(tmp_path / "exercise.lilyhop", by=lambda: user.press("Ctrl+S"))
    assert decode_document((tmp_path / "exercise.lilyhop").read_text(), "").note == f"First. {note}"


def test_a_new_chain_of_a_chosen_size(start):
    user = start()

    def ask(dialog):
        dialog.family.setCurrentIndex(dialog.family.findData("grid"))
        dialog.count.setText("1001")
        assert "from 2 to 1,000" in dialog.summary.text()
        assert not dialog.is_valid
        dialog.count.setText("4")
        dialog.accept()

    user.answering(ask, by=lambda: user.window.menu_actions.run("new_family"))
    assert (user.document.title, len(user.model.states)) == ("Grid", 16)
    assert user.run_to(100).visits.sum() == 100


def test_the_thumbnail_of_the_darts_shows_the_circle():
    hits = sketch(examples()["darts"]).draws
    assert 0.9 < (hits**2).sum(axis=1).max() < 1
