"""Fields and sliders that show a value of the document and report the user's changes to it."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSlider, QToolTip, QWidget

from lilyhop.engine.errors import InputError
from lilyhop.engine.numbers import parse_number, read_count
from lilyhop.gui.widgets.basic import OneLine, column, defined, grown, plain_tip, row, with_role

_SLIDER_STOPS = 200


class Field(QLineEdit):
    """Gives its text to `accept` on Enter or on leaving. If that raises InputError, the old text returns."""

    def __init__(self, name: str, accept: Callable[[str], object], width: int | None = None) -> None:
        super().__init__()
        self._accept = accept
        self._shown = ""
        self.refusal = ""
        self.setAccessibleName(name)
        defined(self, name)
        self._width = width
        if width:
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.editingFinished.connect(self._commit)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(grown(self, self._width), usual.height()) if self._width else usual

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            # Enter is not for a dialog's default button, nor Escape for ending a presentation.
            event.setAccepted(event.key() != Qt.Key.Key_Escape or not self.window().isModal())
            # Letting go of the keyboard makes Space play again.
            if not self.refusal:
                self.clearFocus()

    def _commit(self) -> None:
        typed, self.refusal = self.text().strip(), ""
        try:
            if typed != self._shown:
                self._accept(typed)
        except InputError as error:
            self.refusal = str(error)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), plain_tip(self.refusal), self)
        self.setText(self._shown)


class CountField(Field):
    """A whole number. With `blank`, which is the placeholder, it may be left empty for None."""

    chosen = Signal(object)

    def __init__(self, name: str, low: int, high: int, width: int, blank: str = "") -> None:
        super().__init__(name, self._read, width)
        self._range = low, high
        self.setPlaceholderText(blank)

    def show_count(self, count: int | None) -> None:
        self.show_text("" if count is None else f"{count:,}")

    def _read(self, text: str) -> None:
        blank = not text and self.placeholderText()
        self.chosen.emit(None if blank else read_count(text, self.accessibleName(), *self._range))


class NamedSlider(QWidget):
    """A name, a value that can be typed, and a slider between two ends."""

    # The value, and whether it continues the drag that gave the one before.
    chosen = Signal(float, bool)

    def __init__(self, name: str, *, logarithmic: bool = False) -> None:
        super().__init__()
        self._logarithmic = logarithmic
        self._low, self._high = 0.0, 1.0
        self._dragged = False
        self.field = with_role(Field(name, self._typed, 70), "small")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName(name)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setRange(0, _SLIDER_STOPS)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self._released)
        self.title = OneLine(name)
        defined(self, name)
        self.setLayout(column(row((self.title, 1), self.field), self.slider, spacing=2))

    def show_value(self, value: float, low: float, high: float) -> None:
        self._low, self._high = self._scaled(low), self._scaled(high)
        self.field.show_text(f"{value:.6g}")
        if not self.slider.isSliderDown() and self._high > self._low:
            part = (self._scaled(min(max(value, low), high)) - self._low) / (self._high - self._low)
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(part * _SLIDER_STOPS))

    def _scaled(self, value: float) -> float:
        return math.log(value) if self._logarithmic else value

    def _slid(self, stop: int) -> None:
        value = self._low + (self._high - self._low) * stop / _SLIDER_STOPS
        shown = f"{math.exp(value):.3g}" if self._logarithmic else f"{round(value, 12):.6g}"
        continues, self._dragged = self._dragged, self.slider.isSliderDown()
        self.chosen.emit(float(shown), continues)

    def _released(self) -> None:
        self._dragged = False

    def _typed(self, text: str) -> None:
        value = parse_number(text)
        if value is None or abs(value) > 10**300:
            raise InputError(f'"{text}" is not a number that a slider can take.')
        if self._logarithmic and float(value) <= 0:
            raise InputError(f"{self.field.accessibleName()} must be above 0.")
        self.chosen.emit(float(value), False)
