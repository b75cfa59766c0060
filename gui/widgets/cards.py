"""The panels that a workspace is made of."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from lilyhop.gui.widgets.basic import button, clear, column, label, row, with_role

Tone = Literal["good", "warning", "bad", "info"]
Remedies = Mapping[str, Callable[[], object]]

_SIGNS = {"good": "✓ ", "warning": "! ", "bad": "✕ ", "info": ""}


class TabbedCard(QFrame):
    def __init__(self, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        with_role(self, "card")
        self.tabs = QTabWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title, page in pages.items():
            self.tabs.addTab(page, title)
        self.setLayout(column(self.tabs, margins=(10, 6, 10, 8)))


class Banner(QFrame):
    """One plain sentence, the facts behind it on the next line, and buttons that act on it."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = label(role="heading", wrap=True)
        self.detail = label(wrap=True)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remedies: Remedies = {}
        self._buttons = row()
        self._text = column(self.headline, self.detail, spacing=3)
        self._place_buttons()

    def _place_buttons(self) -> None:
        self._text.addLayout(row(self._buttons, None))
        self._text.setContentsMargins(14, 9, 14, 9)
        self.setLayout(self._text)

    def say(self, tone: Tone, headline: str, detail: str = "", remedies: Remedies | None = None) -> None:
        with_role(self, tone)
        self.headline.setText(_SIGNS[tone] + headline)
        self.detail.setText(detail)
        self.detail.setVisible(bool(detail))
        before, self._remedies = self._remedies, remedies or {}
        if list(before) != list(self._remedies):
            self._make_buttons()

    def _make_buttons(self) -> None:
        clear(self._buttons)
        for text in self._remedies:
            self._add_button(text)

    def _add_button(self, text: str) -> None:
        self._buttons.addWidget(button(text, lambda: self._remedies[text](), "small"))


class Notice(Banner):
    """A banner across the window, which stays until it is dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.hide()

    def _place_buttons(self) -> None:
        self.setLayout(row((self._text, 1), self._buttons, margins=(14, 9, 14, 9)))

    def tell(self, tone: Tone, headline: str, detail: str = "") -> None:
        self.say(tone, headline, detail, {"Dismiss": self.hide})
        self.show()


class Caption(QFrame):
    """A sentence under a picture. Its height is fixed, so that the picture never jumps."""

    def __init__(self, lines: int = 2) -> None:
        super().__init__()
        with_role(self, "well")
        self.text = ""
        self.setFixedHeight(17 * lines + 10)

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            area = QRect(12, 0, self.width() - 24, self.height())
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, self.text)
