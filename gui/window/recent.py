"""The files that were opened or saved last."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

_KEY = "recent_files"
_MOST = 10


def remember(path: Path) -> None:
    name = str(path.absolute())
    QSettings().setValue(_KEY, "\n".join([name, *(other for other in _names() if other != name)][:_MOST]))


def fill_menu(menu: QMenu, open_path: Callable[[Path], object]) -> None:
    menu.clear()
    for path in filter(Path.is_file, map(Path, _names())):
        menu.addAction(f"{path.name}  ({path.parent.name})".replace("&", "&&"), partial(open_path, path))
    if menu.isEmpty():
        menu.addAction("No files yet").setEnabled(False)
    else:
        menu.addSeparator()
        menu.addAction("Clear this list", lambda: QSettings().remove(_KEY))


def _names() -> list[str]:
    return str(QSettings().value(_KEY, "")).splitlines()
