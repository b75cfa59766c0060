"""Where the user left the dividers, and which tabs they chose. What has no name is not kept."""

from PySide6.QtCore import QSettings

_GROUP = "layout"


def recall(name: str) -> str:
    return str(QSettings().value(f"{_GROUP}/{name}", "")) if name else ""


def keep(name: str, value: str) -> None:
    if name:
        QSettings().setValue(f"{_GROUP}/{name}", value)


def forget() -> None:
    QSettings().remove(_GROUP)
