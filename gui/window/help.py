"""The Help menu's dialogs."""

from importlib.metadata import version

from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QMessageBox, QWidget

from lilyhop.gui.widgets.basic import button, column, label, row
from lilyhop.gui.window.actions import MENUS, key_text

_DRAWING = {
    "New state": "Double-click",
    "New arrow or loop": "Drag from a rim",
    "Move, or bend": "Drag",
    "Nudge": "Arrow keys",
    "Type a probability": "Click it",
    "Next probability": "Tab",
    "Select several": "Shift-click, or drag round",
    "Zoom": "Wheel or pinch",
    "Pan": "Middle-drag",
    "Cancel a gesture": "Esc",
}


def show_about(parent: QWidget) -> None:
    text = f"Lilyhop {version('lilyhop')}\n\nA desktop simulator for Markov chains and MCMC."
    QMessageBox.about(parent, "About Lilyhop", text)


def show_shortcuts(parent: QWidget) -> None:
    sections = {title.replace("&", ""): _keys(title) for title in MENUS} | {"Drawing": _DRAWING}
    stacks = ("Run", "View"), ("Edit",), ("File", "Drawing")
    dialog = QDialog(parent)
    dialog.setWindowTitle("Shortcuts")
    sheet = row(
        *(
            column(*(_section(title, sections[title]) for title in stack), None, spacing=18)
            for stack in stacks
        ),
        spacing=40,
    )
    dialog.setLayout(column(sheet, row(None, button("Close", dialog.accept)), margins=(24, 20, 24, 16)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _keys(menu: str) -> dict[str, str]:
    entries = (entry for entry in MENUS[menu] if entry and entry.shortcuts)
    return {entry.text.replace("&", "").rstrip("…"): key_text(entry.key) for entry in entries}


def _section(title: str, keys: dict[str, str]) -> QLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(4)
    grid.addWidget(label(title, "heading"), 0, 0)
    for line, (action, key) in enumerate(keys.items(), start=1):
        grid.addWidget(label(action), line, 0)
        grid.addWidget(label(key, "muted"), line, 1)
    grid.setColumnStretch(0, 1)
    grid.setColumnMinimumWidth(1, 110)
    return grid
