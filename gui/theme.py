"""Colours and type, in light and dark."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette

TYPE_PIXELS = 13

# Okabe-Ito first, with its yellow darkened to show on white.
_SERIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900"),
    *("#7b68c4", "#8c6d4f", "#3fb8af", "#a3456b", "#6f9a37"),
)


@dataclass(frozen=True)
class Theme:
    dark: bool
    window: str
    card: str
    well: str
    border: str
    grid: str
    ink: str
    muted: str
    line: str
    accent: str
    good: str
    warning: str
    bad: str
    scale: float = 1.0  # of type and pictures, which is above 1 in a presentation

    @property
    def presenting(self) -> bool:
        return self.scale > 1

    def px(self, pixels: float) -> int:
        return round(pixels * self.scale)

    def area(self, size: QSize) -> QRectF:
        """A widget in the units that it is laid out in, which a presentation magnifies."""
        return QRectF(0, 0, size.width() / self.scale, size.height() / self.scale)

    def series(self, number: int | None) -> QColor:
        """The one colour of a state or a chain. None is ink."""
        if number is None:
            return QColor(self.ink)
        place = number % len(_SERIES)
        return QColor(self.accent if place == 0 else _SERIES[place])

    def tint(self, colour: QColor | str, strength: float) -> QColor:
        """An opaque mix with the card's colour."""
        full, card = QColor(colour), QColor(self.card)
        return QColor(
            round(card.red() + strength * (full.red() - card.red())),
            round(card.green() + strength * (full.green() - card.green())),
            round(card.blue() + strength * (full.blue() - card.blue())),
        )

    def palette(self) -> QPalette:
        role = QPalette.ColorRole
        palette = QPalette(QColor(self.card), QColor(self.card))
        for colour, roles in (
            (self.card, (role.Window, role.Base, role.Button, role.ToolTipBase, role.HighlightedText)),
            (self.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
            (self.accent, (role.Highlight, role.Accent, role.Link)),
            (self.muted, (role.PlaceholderText,)),
            (self.well, (role.AlternateBase,)),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        for each in (role.WindowText, role.Text, role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(self.line))
        return palette


LIGHT = Theme(
    dark=False,
    window="#f3f5f8",
    card="#ffffff",
    well="#f3f5f8",
    border="#dce1e8",
    grid="#edf0f4",
    ink="#1b2430",
    muted="#5f6b7c",
    line="#8793a5",
    accent="#0072b2",
    good="#0b7350",
    warning="#955b00",
    bad="#bf3222",
)
DARK = Theme(
    dark=True,
    window="#14181e",
    card="#1e242c",
    well="#272e38",
    border="#363f4b",
    grid="#2a313b",
    ink="#e7ebf0",
    muted="#9ba7b7",
    line="#738093",
    accent="#3d9fdd",
    good="#54cf9f",
    warning="#f0b64d",
    bad="#ff8573",
)


@lru_cache(maxsize=64)
def font(pixels: int = TYPE_PIXELS, *, bold: bool = False) -> QFont:
    """Inter where it is installed, and else the system's own. The result is shared: do not change it."""
    chosen = QFont()
    chosen.setFamilies(["Inter", *QGuiApplication.font().families()])
    chosen.setPixelSize(pixels)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen
