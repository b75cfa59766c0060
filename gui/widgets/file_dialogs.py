"""Asking for a file, starting in the folder that was last used."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

# Windows is the strictest.
_NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


def ask_for_file(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_for_new_file(parent: QWidget, title: str, name: str, kind: str, suffix: str) -> Path | None:
    """The dialog adds the suffix itself, so that its question before overwriting is about the right file."""
    dialog = _dialog(parent, title)
    dialog.setNameFilter(f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(_NOT_IN_A_NAME.sub("-", name) + suffix)
    return _chosen(dialog)


def _dialog(parent: QWidget, title: str) -> QFileDialog:
    return QFileDialog(parent, title, str(QSettings().value("folder", "")))


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        QSettings().setValue("folder", str(path.parent))
    return path
