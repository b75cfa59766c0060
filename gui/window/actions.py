"""Every action, its menu and its shortcut. An action is enabled while something offers its key."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QMenu, QPlainTextEdit

Commands = Mapping[str, Callable[[], object]]


@dataclass(frozen=True)
class Entry:
    key: str
    text: str
    shortcuts: tuple[str, ...] = ()
    submenu: bool = False
    checkable: bool = False


def _entry(key: str, text: str, *shortcuts: str) -> Entry:
    return Entry(key, text, shortcuts)


# None is a separator. Qt turns Ctrl into Command on macOS.
MENUS: dict[str, tuple[Entry | None, ...]] = {
    "&File": (
        _entry("new_chain", "&New chain", "Ctrl+N"),
        _entry("new_family", "New chain from a &family…"),
        _entry("new_density", "New &density", "Ctrl+Shift+N"),
        _entry("new_knapsack", "New &knapsack"),
        _entry("open", "&Open…", "Ctrl+O"),
        Entry("recent", "Open &recent", submenu=True),
        _entry("import", "&Import a table into this document…", "Ctrl+I"),
        _entry("examples", "E&xamples…", "Ctrl+G"),
        None,
        _entry("save", "&Save", "Ctrl+S"),
        _entry("save_as", "Save &as…", "Ctrl+Shift+S"),
        Entry("export", "&Export", submenu=True),
        None,
        _entry("close", "&Close", "Ctrl+W"),
        _entry("quit", "&Quit", "Ctrl+Q"),
    ),
    "&Edit": (
        _entry("undo", "&Undo", "Ctrl+Z"),
        _entry("redo", "&Redo", "Ctrl+Shift+Z", "Ctrl+Y"),
        None,
        _entry("cut", "Cu&t", "Ctrl+X"),
        _entry("copy", "&Copy", "Ctrl+C"),
        _entry("paste", "&Paste", "Ctrl+V"),
        _entry("delete", "&Delete", "Del", "Backspace"),
        _entry("select_all", "Select &all", "Ctrl+A"),
        None,
        _entry("add_state", "Add a &state", "Ctrl+T", "Ins"),
        _entry("add_arrow", "Add an arro&w to…", "Ctrl+L"),
        _entry("rename", "Re&name or retype", "F2"),
        _entry("more", "&More for the selection…", "Ctrl+K"),
        None,
        _entry("next_state", "Ne&xt state", "Ctrl+Right"),
        _entry("previous_state", "Pre&vious state", "Ctrl+Left"),
        _entry("next_arrow", "N&ext arrow out", "Ctrl+Down"),
        _entry("previous_arrow", "Prev&ious arrow out", "Ctrl+Up"),
        None,
        _entry("note", "N&ote…"),
    ),
    "&View": (
        _entry("zoom_in", "Zoom &in", "Ctrl++", "Ctrl+="),
        _entry("zoom_out", "Zoom &out", "Ctrl+-"),
        _entry("fit", "&Fit to view", "Ctrl+0"),
        None,
        _entry("layout_force", "Lay out by fo&rce"),
        _entry("layout_circle", "Lay out in a &circle"),
        _entry("layout_layers", "Lay out in &layers by class"),
        _entry("layout_rows", "Lay out in ro&ws"),
        None,
        Entry("hide_answers", "Hide the &exact answers", ("Ctrl+E",), checkable=True),
        Entry("present", "&Present", ("F5", "F11"), checkable=True),
        _entry("controls", "Con&trols in a presentation", "F6"),
        _entry("reset_layout", "Reset the p&anels"),
        _entry("switch_theme", "Switch light and &dark", "Ctrl+Shift+D"),
        _entry("next_tab", "&Next document", "Ctrl+PgDown"),
    ),
    "&Run": (
        _entry("play", "&Play or pause", "Space"),
        _entry("step", "&Step", "."),
        _entry("skip_burn_in", "Skip &burn-in", "Ctrl+B"),
        _entry("restart", "&Restart", "Ctrl+R"),
        _entry("new_seed", "Restart with a &new seed", "Ctrl+Shift+R"),
        None,
        _entry("faster", "&Faster", "]"),
        _entry("slower", "S&lower", "["),
        _entry("full_speed", "F&ull speed", "Ctrl+]"),
    ),
    "&Help": (_entry("shortcuts", "&Shortcuts", "F1"), _entry("about", "&About Lilyhop")),
}


def key_text(key: str) -> str:
    """An action's first shortcut, as this system writes it."""
    entry = next(each for entries in MENUS.values() for each in entries if each and each.key == key)
    return QKeySequence(entry.shortcuts[0]).toString(QKeySequence.SequenceFormat.NativeText)


def finish_typing() -> None:
    """Let a field or an editor hand over its text, so that saving or running includes it."""
    if isinstance(focused := QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
        focused.clearFocus()


class Actions:
    def __init__(self, window: QMainWindow, offered: Callable[[], Commands]) -> None:
        self._offered = offered
        self.by_key: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif entry.submenu:
                    self.menus[entry.key] = menu.addMenu(entry.text)
                else:
                    action = self.by_key[entry.key] = menu.addAction(entry.text)
                    action.setShortcuts([QKeySequence(keys) for keys in entry.shortcuts])
                    action.setCheckable(entry.checkable)
                    # The window holds it too, so that its keys work while the menus are hidden.
                    window.addAction(action)
                    action.triggered.connect(partial(self.run, entry.key))

    def run(self, key: str, *_: object) -> None:
        if command := self._offered().get(key):
            command()

    def refresh(self) -> None:
        offered = self._offered()
        for key, action in self.by_key.items():
            action.setEnabled(key in offered)
