from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from lilyhop.engine.files.writing.tables import pasted_text
from lilyhop.engine.knapsack.model import Item
from lilyhop.gui.export.figure import built, numbers_behind
from lilyhop.gui.export.panels import offer_at


def cell(user, row, column):
    table = user.workspace.items.table
    return user.place(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def verdict(user):
    return f"{user.workspace.verdict.headline.text()} {user.workspace.verdict.detail.text()}"


def choose_way(user, name):
    box = user.workspace.way.way
    box.setCurrentIndex(box.findData(name))
    box.activated.emit(box.currentIndex())


def test_a_step_is_explained_and_a_run_beats_greedy(start):
    user = start("greedy-fails")
    user.until(lambda: "starts empty" in user.workspace.caption.text)
    user.press(".")
    user.until(lambda: "tries to put in" in user.workspace.caption.text)
    assert user.run_to(5000).best.value == 198
    user.until(lambda: "found the optimum, which greedy misses" in verdict(user))
    assert [each.choice.value for each in user.workspace.picture.scene.packings[1:]] == [198, 156, 198]


def test_typing_items_into_a_new_knapsack(start):
    user = start()
    user.window.menu_actions.run("new_knapsack")
    user.until(lambda: "Begin with some items" in verdict(user))
    user.click(cell(user, 0, 0))
    for text in ("<b>Tent</b>", "7"):
        user.type(text)
        user.press("Tab")
    user.until(lambda: 'The weight of "<b>Tent</b>" (item 1) is missing' in verdict(user))
    user.enter("0.3")
    assert user.model.items == (Item("<b>Tent</b>", "7", "0.3"),)
    user.until(lambda: "optimum 7" in verdict(user))
    user.fill(user.workspace.items.capacity, "0.29")
    user.until(lambda: "No item fits" in verdict(user))


def test_a_bad_entry_is_kept_and_marked_until_it_is_undone(start):
    user = start("greedy-fails")
    user.until(lambda: user.workspace.picture.scene)
    user.click(cell(user, 1, 2))
    user.enter("-5")
    user.until(lambda: '"iPad" (item 2) is "-5"' in verdict(user))
    assert user.workspace.picture.stale
    assert user.workspace.items.table.table.columns[2].cell(1).tone == "bad"
    user.press("Ctrl+Z")
    user.until(lambda: "optimum 198" in verdict(user))
    assert not user.workspace.picture.stale


def test_paste_open_generate_and_remove_are_one_undo_step_each(start, tmp_path):
    user = start("greedy-fails")
    before = user.document
    QApplication.clipboard().setText("weight\tname\tvalue\n60\tRope\t3\n40\tTent\t4\n")
    user.press("Ctrl+V")
    user.until(lambda: user.model.items == (Item("Rope", "3", "60"), Item("Tent", "4", "40")))
    QApplication.clipboard().setText("name,value,weight\nRope,3,heavy\n")
    user.push("Paste")
    user.until(lambda: "Nothing was pasted" in user.notice and "heavy" in user.notice)
    (tmp_path / "items.csv").write_text("name,value,weight\nMap,1,2\n")
    user.answering(tmp_path / "items.csv", by=lambda: user.push("Open…"))
    user.until(lambda: (user.model.capacity, user.model.items) == ("100", (Item("Map", "1", "2"),)))

    def generate(dialog):
        dialog.count.setText("0")
        assert not dialog.is_valid
        dialog.count.setText("12")
        dialog.accept()

    user.answering(generate, by=lambda: user.push("Generate…"))
    generated = user.model.items
    user.click(cell(user, 1, 0))
    user.click(cell(user, 3, 0), keys=Qt.KeyboardModifier.ShiftModifier)
    user.push("Remove")
    assert user.model.items == generated[:1] + generated[4:12]
    for _ in range(4):
        user.press("Ctrl+Z")
    assert user.document == before


def test_metropolis_shows_the_exact_histogram_and_opens_the_whole_chain(start):
    user = start("greedy-fails")
    choose_way(user, "metropolis")
    slider, plot = user.workspace.way.sliders["temperature"], user.workspace.plots.pages["histogram"].plot
    user.until(slider.isVisible)
    user.fill(slider.field, "80")
    user.run_to(400_000)
    user.until(lambda: plot.shown and user.workspace.scene.snapshot.taken == 400_000)
    user.until(lambda: plot.shown.heights == pytest.approx(plot.shown.exact, abs=0.02))
    exact = sorted(plot.shown.exact)
    user.push("Open the whole chain")
    assert [state.name for state in user.model.states] == [
        "Empty",
        "Laptop",
        "iPad",
        "Tablet",
        "iPad + Tablet",
    ]
    user.until(lambda: user.workspace.answers)
    assert sorted(user.workspace.answers.overview.expected_shares(np.eye(5)[0])) == pytest.approx(exact)


def test_the_keyboard_plays_after_a_click_on_the_picture_and_the_theme_can_change(start):
    user = start("fifty-items")
    user.click(user.place(user.workspace.picture, QPoint(20, 20)))
    snapshot = user.run_to(300)
    user.press("Ctrl+Shift+D")
    user.until(lambda: user.workspace.picture.scene and user.workspace.picture.scene.snapshot is snapshot)
    assert user.workspace.whole.isHidden()


def test_every_figure_is_drawn(start):
    user = start("fifty-items")
    user.run_to(3000)
    figures = user.workspace.figures()
    assert list(figures) == ["sacks", "value", "shortfall", "temperature", "histogram"]
    assert numbers_behind(figures["sacks"]).rows == 50
    for figure in (*figures.values(), figures["sacks"].in_motion(0.5)):
        with built(figure, user.window.theme) as widget:
            widget.resize(*figure.size)
            image = widget.grab().toImage()
            assert len({image.pixel(x, y) for x in range(0, 600, 3) for y in range(0, 390, 3)}) > 10


def test_the_exported_items_leave_out_the_row_for_a_new_one(start):
    user = start("greedy-fails")
    numbers = offer_at(user.workspace.items.table, {}).numbers()
    assert pasted_text(numbers) == "name\tvalue\tweight\nLaptop\t156\t52\niPad\t100\t50\nTablet\t98\t49\n"


@pytest.mark.parametrize("name", ["greedy-fails", "fifty-items"])
def test_painting_only_what_changed_leaves_nothing_old_on_the_screen(start, name):
    user = start(name)
    picture = user.workspace.picture

    def on_screen():
        user.qtbot.wait(100)
        corner = picture.mapTo(user.window, QPoint())
        place = corner.x(), corner.y(), picture.width(), picture.height()
        return user.window.screen().grabWindow(user.window.winId(), *place).toImage()

    user.until_shown()
    early = picture.scene
    user.run_to(20_000)
    user.until_shown()
    late = on_screen()
    picture.show_scene(replace(early, snapshot=replace(early.snapshot, problem=picture.scene.problem)))
    piecewise = on_screen()
    picture.update()
    assert late != piecewise == on_screen()
