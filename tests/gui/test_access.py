"""The keyboard, accessible names and tooltips."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTabWidget,
    QWidget,
)
from user import Drawer

from lilyhop.engine.density.samplers.registry import SAMPLERS
from lilyhop.gui.chain.canvas import Canvas
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.terms import TERMS
from lilyhop.gui.window.actions import MENUS

CONTROLS = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QPlainTextEdit | QSlider | QTabBar
EXAMPLES = ["health", "bioassay", "tempering", "fifty-items"]


def unnamed(root):
    """A name must have a word in it: "✕" says nothing when it is read out."""
    found = [each for each in root.findChildren(QWidget) if isinstance(each, CONTROLS | Canvas | Plot)]
    found = [each for each in found if each.isVisible() and each.isEnabled()]
    found = [each for each in found if not isinstance(each, QHeaderView)]
    assert found
    # What Qt reads out for a list is its current entry.
    names = [
        each.accessibleName()
        if isinstance(each, QComboBox)
        else QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
        for each in found
    ]
    return [repr(each) for each, name in zip(found, names, strict=True) if not re.search("[A-Za-z]", name)]


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_control_of_a_workspace_has_a_name_and_every_tab_a_definition(start, example):
    user = start(example)
    for _ in user.visit_tabs():
        assert unnamed(user.window) == []
    for tabs in user.workspace.findChildren(QTabWidget):
        assert [tabs.tabText(at) for at in range(tabs.count()) if not tabs.tabToolTip(at)] == []


def test_every_control_of_a_dialog_has_a_name(start, tmp_path):
    user = start("greedy-fails")
    user.run_to(5)
    window, seen = user.window, {}
    export = window.menu_actions.menus["export"]
    table = tmp_path / "table.csv"
    table.write_text("from,to\nA,B\nB,A\n")

    def look(dialog):
        seen[dialog.windowTitle()] = unnamed(dialog)
        dialog.reject()

    for opener in (
        lambda: user.push("Generate…"),
        lambda: user.choose(export, "Draws…"),
        lambda: user.choose(export, "Animation as GIF…"),
        lambda: window.exporting._figure(user.workspace.figures()["sacks"]),
        *(lambda key=key: window.menu_actions.run(key) for key in ("examples", "new_family", "shortcuts")),
    ):
        user.answering(look, by=opener)
    user.press("Ctrl+N")
    user.answering(table, look, by=lambda: user.press("Ctrl+I"))
    assert len(seen) == 8
    assert {title: controls for title, controls in seen.items() if controls} == {}


def test_every_setting_of_a_sampler_is_defined():
    labels = {
        each.label for sampler in SAMPLERS.values() for each in sampler.settings if each.kind != "mistake"
    }
    assert labels - TERMS.keys() == set()


def test_no_two_actions_share_a_shortcut_or_a_mnemonic():
    menus = [list(filter(None, entries)) for entries in MENUS.values()]
    keys = [
        QKeySequence(keys).toString() for entries in menus for entry in entries for keys in entry.shortcuts
    ]
    assert len(set(keys)) == len(keys)
    for entries in menus:
        letters = [entry.text.split("&")[1][0].lower() for entry in entries]
        assert len(set(letters)) == len(letters), letters


@pytest.mark.parametrize("example", EXAMPLES)
def test_tab_reaches_every_control_and_comes_round(start, example):
    user = start(example)
    user.until_shown()
    reached = []
    while QApplication.focusWidget() not in reached[:1] or len(reached) < 2:
        user.press("Tab")
        reached.append(QApplication.focusWidget())
        assert len(reached) < 100
    controls = [each for each in user.window.findChildren(QWidget) if isinstance(each, CONTROLS | Canvas)]
    wanted = [each for each in controls if each.isVisible() and each.isEnabled()]
    assert [each for each in wanted if each not in reached and not isinstance(each, QHeaderView)] == []
    bar = [each for each in reached[:-1] if user.window.run_bar.isAncestorOf(each)]
    assert bar == sorted(bar, key=lambda each: user.place(each).x())


def test_space_presses_a_button_that_tab_has_reached_and_escape_gives_it_back_to_play(start):
    user = start("frog")
    user.until_shown()
    user.window.run_bar.play.setFocus(Qt.FocusReason.TabFocusReason)
    user.press("Tab")
    user.press("Space")
    user.until(lambda: user.status.snapshot.taken == 1)
    assert not user.status.playing
    user.press("Escape")
    user.press("Space")
    assert user.status.playing


def test_a_chain_is_built_and_edited_with_no_mouse(start):
    user = start("frog")
    user.press("Ctrl+N")
    user.press("Ctrl+T")
    user.enter("Sun")
    for target, chance in (("Rain", "1/4"), ("Sun", "3/4")):
        user.press("Ctrl+L")
        user.enter(target)
        user.enter(chance)
    user.press("Ctrl+Right")
    user.press("Ctrl+L")
    user.enter("Sun")
    drawer = Drawer(user)
    assert drawer.arrows() == {("Sun", "Rain"): "1/4", ("Sun", "Sun"): "3/4", ("Rain", "Sun"): ""}
    user.press("Ctrl+Left")
    user.press("Ctrl+Down")
    user.press("Del")
    assert set(drawer.arrows()) == {("Sun", "Rain"), ("Rain", "Sun")}
    user.press("Ctrl+Left")
    user.press("Ctrl+K")
    user.choose(QApplication.activePopupWidget(), "Start here")
    assert [state for state, _ in user.model.start] == [drawer.id("Rain")]


@pytest.mark.parametrize("example", ["frog", "banana", "greedy-fails"])
def test_space_plays_after_typing_and_then_a_dialog(start, example):
    user = start(example)
    user.fill(user.window.step_bar.burn_in, "10")

    def look_and_leave(dialog):
        dialog.activateWindow()
        user.until(dialog.isActiveWindow)
        dialog.reject()

    user.answering(look_and_leave, by=lambda: user.window.menu_actions.run("about"))
    assert not isinstance(QApplication.focusWidget(), QAbstractButton)
    user.press("Space")
    assert user.status.playing
