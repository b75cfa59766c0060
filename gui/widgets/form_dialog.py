"""A dialog with a form, and a line that sums it up or says what is wrong with it."""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from lilyhop.engine.errors import InputError
from lilyhop.gui.background import describe
from lilyhop.gui.widgets.basic import button, column, label, row, with_role

Control = TypeVar("Control", bound=QWidget)

_FORM_WIDTH = 400


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, about: str, action: str = "Export…") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
        self._mnemonics: set[str] = set()
        self.summary = label(wrap=True)
        self.summary.setMinimumSize(_FORM_WIDTH, 52)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._accept = button(action, self.accept, "primary")
        self._accept.setDefault(True)
        self.buttons = row(None, button("Cancel", self.reject), self._accept)
        heading = column(label(title, "title"), label(about, "muted", wrap=True), spacing=4)
        side = column(heading, self._form, self.summary, None, self.buttons, spacing=14)
        self.panes = row(side, spacing=18, margins=(18, 16, 18, 16))
        self.setLayout(self.panes)

    @property
    def is_valid(self) -> bool:
        return self._accept.isEnabled()

    def add_field(self, name: str, text: str, hint: str = "") -> QLineEdit:
        field = QLineEdit(text, placeholderText=hint)
        field.textChanged.connect(self.check)
        return self._add(name, field)

    def add_choice(self, name: str, choices: Mapping[str, str], chosen: str = "") -> QComboBox:
        """`choices` gives the text for each key, and the key is the box's current data."""
        box = QComboBox()
        for key, text in choices.items():
            box.addItem(text, key)
        box.setCurrentIndex(max(0, box.findData(chosen)))
        box.currentIndexChanged.connect(self.check)
        return self._add(name, box)

    def read(self) -> str:
        """Take in the form, and sum it up. Raises InputError."""
        raise NotImplementedError

    def check(self) -> None:
        try:
            with_role(self.summary, "").setText(self.read())
        except InputError as error:
            self.refuse(error)
        else:
            self._accept.setEnabled(True)

    def refuse(self, error: Exception) -> None:
        with_role(self.summary, "bad-text").setText(describe(error))
        self._accept.setEnabled(False)

    def _add(self, name: str, control: Control) -> Control:
        control.setAccessibleName(name)
        title = label(self._with_mnemonic(name))
        title.setBuddy(control)
        self._form.addRow(title, control)
        if self._form.rowCount() == 1:
            # From the default button, the keyboard would jump to a field whenever the form is refused.
            control.setFocus(Qt.FocusReason.TabFocusReason)
        return control

    def _with_mnemonic(self, name: str) -> str:
        for place, letter in enumerate(name.lower()):
            if letter.isalpha() and letter not in self._mnemonics:
                self._mnemonics.add(letter)
                return f"{name[:place]}&{name[place:]}"
        return name
