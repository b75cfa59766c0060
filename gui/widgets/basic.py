"""Labels, buttons and layouts. Labels are plain text, because Qt would read `x<y and y>0` as HTML."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QFrame, QLabel, QLayout, QPushButton, QSplitter, QWidget

from lilyhop.gui.terms import TERMS
from lilyhop.gui.theme import TYPE_PIXELS
from lilyhop.gui.widgets import layout_memory

AnyWidget = TypeVar("AnyWidget", bound=QWidget)
# None is a stretch, and a pair gives its widget or layout a share of the spare room.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None

GAP = 10


def with_role(widget: AnyWidget, role: str) -> AnyWidget:
    """Choose a look from the style sheet."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            restyled: list[QWidget] = [widget, *widget.findChildren(QLabel)]
            for each in restyled:
                each.style().unpolish(each)
                each.style().polish(each)
            widget.update()
    return widget


def grown(widget: QWidget, pixels: float) -> int:
    """A length that keeps its proportion to the widget's type."""
    return round(pixels * widget.fontInfo().pixelSize() / TYPE_PIXELS)


def plain_tip(text: str) -> str:
    return "<span>{}</span>".format(html.escape(text).replace("\n", "<br>")) if text else ""


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = with_role(QLabel(), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    made.setText(text)
    return made


def defined(widget: AnyWidget, term: str) -> AnyWidget:
    """Its tooltip says what the term means."""
    widget.setToolTip(plain_tip(TERMS.get(term, "")))
    return widget


def term_label(term: str, role: str = "muted") -> QLabel:
    return defined(label(term, role), term)


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = with_role(QPushButton(text.replace("&", "&&")), role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    made.setToolTip(plain_tip(tip))
    if not any(letter.isalpha() for letter in text):
        made.setAccessibleName(tip)
    made.clicked.connect(lambda: clicked())
    return made


def choice(name: str, values: Mapping[str, object], role: str = "") -> QComboBox:
    """A drop-down list that is as wide as its place, whatever its longest entry."""
    made = QComboBox(minimumContentsLength=8, maxVisibleItems=20)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for place, (text, value) in enumerate(values.items()):
        made.addItem(text, value)
        made.setItemData(place, plain_tip(TERMS.get(text, "")), Qt.ItemDataRole.ToolTipRole)
    return defined(with_role(made, role), name)


def row(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = with_role(QFrame(), role)
    made.setLayout(layout)
    return made


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: tuple[int, int, int, int]
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item, share)
        else:
            box.addLayout(item, share)
    return box


def split(orientation: Qt.Orientation, *parts: tuple[QWidget, int], name: str = "") -> QSplitter:
    """Each part comes with its usual share. With a name, it is found again as the user left it."""
    made = QSplitter(orientation)
    made.setHandleWidth(GAP)
    made.setChildrenCollapsible(False)
    for widget, _ in parts:
        made.addWidget(widget)
    kept = layout_memory.recall(name).split()
    usable = len(kept) == len(parts) and all(size.isdecimal() and len(size) < 6 for size in kept)
    # Sizes that are too large are shrunk in proportion. One of 0 is that of a part that was hidden.
    made.setSizes([10 * ((usable and int(kept[at])) or usual) for at, (_, usual) in enumerate(parts)])
    made.splitterMoved.connect(lambda: layout_memory.keep(name, " ".join(map(str, made.sizes()))))
    return made


class OneLine(QLabel):
    """Takes the room that it is given, and ends in … if that is short. New text moves nothing else."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self._text = text
        self.setAccessibleName(text)
        with_role(self, role)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height() + 2)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, shown)
