"""The panels that a workspace is made of."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QListView, QTabWidget, QWidget

from lilyhop.engine.plots import HIDDEN
from lilyhop.gui.terms import TERMS, explain
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets import layout_memory
from lilyhop.gui.widgets.basic import (
    button,
    choice,
    clear,
    column,
    label,
    plain_tip,
    row,
    split,
    with_role,
)
from lilyhop.gui.window.actions import key_text

Tone = Literal["good", "warning", "bad", "info"]
Remedies = Mapping[str, Callable[[], object]]

_SIGNS = {"good": "✓ ", "warning": "! ", "bad": "✕ ", "info": ""}


class TabbedCard(QFrame):
    """With a name, it opens on the tab that the user chose last. A `listed` one has a list for its tabs."""

    def __init__(self, pages: Mapping[str, QWidget], name: str = "", *, listed: bool = False) -> None:
        super().__init__()
        with_role(self, "card")
        self._name, self._titles = name, list(pages)
        self.tabs = QTabWidget()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.tabBar().setAccessibleName(", ".join(pages))
        for title, page in pages.items():
            self.tabs.setTabToolTip(self.tabs.addTab(page, title), plain_tip(TERMS.get(title, "")))
            page.setAccessibleName(page.accessibleName() or title)
        self._list = choice("What to show", dict.fromkeys(pages), "heading")
        self._list.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setLayout(
            column(row(self._list, None), self.tabs, spacing=0, margins=(10, 10 if listed else 6, 10, 8))
        )
        (self.tabs.tabBar() if listed else self._list).hide()
        self.tabs.currentChanged.connect(self._list.setCurrentIndex)
        self._list.activated.connect(self.tabs.setCurrentIndex)
        if (chosen := layout_memory.recall(name)) in pages:
            self.tabs.setCurrentWidget(pages[chosen])
        self.tabs.currentChanged.connect(self._remember)

    def bring_up(self, page: QWidget) -> None:
        """The program's choice, which is not remembered."""
        name, self._name = self._name, ""
        self.tabs.setCurrentWidget(page)
        self._name = name

    @property
    def title_in_view(self) -> str:
        return self._titles[self.tabs.currentIndex()]

    def bring_up_one_of(self, titles: Collection[str]) -> None:
        for place, title in enumerate(self._titles):
            if title in titles and self.tabs.isTabVisible(place) and (page := self.tabs.widget(place)):
                self.bring_up(page)
                return

    def offer(self, page: QWidget, offered: bool) -> None:
        place, entries = self.tabs.indexOf(page), self._list.view()
        if not offered and page is self.tabs.currentWidget():
            self.tabs.setCurrentIndex(0)
        self.tabs.setTabVisible(place, offered)
        if isinstance(entries, QListView):
            entries.setRowHidden(place, not offered)

    def _remember(self, place: int) -> None:
        layout_memory.keep(self._name, self._titles[place])


class CardPair(QWidget):
    """Two tabbed cards, one above the other. A presentation has room for one, which lists every page."""

    def __init__(self, theme: Theme, kind: str, *parts: tuple[Mapping[str, QWidget], int]) -> None:
        super().__init__()
        if theme.presenting:
            every = {title: page for pages, _ in parts for title, page in pages.items()}
            self._cards = [TabbedCard(every, f"{kind}/card 0", listed=True)]
        else:
            self._cards = [TabbedCard(pages, f"{kind}/card {at}") for at, (pages, _) in enumerate(parts)]
        shares = zip(self._cards, (share for _, share in parts), strict=False)
        self.setLayout(column(split(Qt.Orientation.Vertical, *shares, name=f"{kind}/cards")))

    def card_of(self, page: QWidget) -> TabbedCard:
        return next(card for card in self._cards if card.isAncestorOf(page))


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
        self.setToolTip(plain_tip(explain(f"{headline} {detail}")))
        before, self._remedies = self._remedies, remedies or {}
        if list(before) != list(self._remedies):
            self._make_buttons()

    def _make_buttons(self) -> None:
        clear(self._buttons)
        for text in self._remedies:
            self._add_button(text)

    def _add_button(self, text: str) -> None:
        self._buttons.addWidget(button(text, lambda: self._remedies[text](), "small"))


class VerdictBanner(Banner):
    def say_hidden(self, sampled: str = "") -> None:
        """With the figures that come from the run alone."""
        how = f"Guess first, then press {key_text('hide_answers')} to show them."
        self.say("info", HIDDEN, "\n".join(filter(None, (sampled, how))))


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
