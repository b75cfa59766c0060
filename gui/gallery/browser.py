"""The examples as thumbnails in teaching order, with the chosen one's note beside them."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QDialog, QGridLayout, QLineEdit, QScrollArea, QWidget

from lilyhop.engine.files.document import Document
from lilyhop.engine.files.kinds import kind_of
from lilyhop.engine.plots import HIDDEN
from lilyhop.gui.background import Latest
from lilyhop.gui.gallery.sections import sections
from lilyhop.gui.gallery.thumbnails import Paint, thumbnail
from lilyhop.gui.theme import Theme, font
from lilyhop.gui.widgets.basic import button, column, frame, label, row

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_TILE = QSize(184, 152)
_COLUMNS = 4
_SIDE_WIDTH = 340

# The examples never change, so their pictures last as long as the program.
_thumbnails: dict[str, Paint] = {}


def choose_example(window: "MainWindow") -> Document | None:
    browser = Browser(window, window.theme, hides_answers=window.hides_answers)
    accepted = browser.exec()
    browser.drawing.cancel()
    browser.deleteLater()
    return browser.chosen.example if accepted else None


class Browser(QDialog):
    def __init__(self, parent: QWidget, theme: Theme, *, hides_answers: bool = False) -> None:
        super().__init__(parent)
        self._hides_answers = hides_answers
        self.setWindowTitle("Examples")
        self.drawing = Latest(self)
        self.tiles: list[Tile] = []
        self._sections: list[tuple[QWidget, QGridLayout, list[Tile]]] = []
        self._failed: set[str] = set()
        self.search = QLineEdit(placeholderText="Search the titles and notes", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        for clearer in self.search.findChildren(QAbstractButton):
            clearer.setAccessibleName("Clear the search")
        self.search.textChanged.connect(self._arrange)
        self._nothing = label("No example mentions that.", "muted")
        shelves = [self._section(title, named, theme) for title, named in sections().items()]
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(frame(column(*shelves, self._nothing, None, spacing=16, margins=(0, 0, 6, 0))))
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setFixedWidth(_COLUMNS * (_TILE.width() + 8) + 12)
        self.chosen = self.tiles[0]
        # A search moves the tiles only once Qt has laid them out again.
        self._scroll.verticalScrollBar().rangeChanged.connect(self._reveal_chosen)
        self._preview = _Preview(theme, hides_answers)
        self.title, self.note = label(role="title", wrap=True), label(wrap=True)
        self._open = button("Open", self.accept, "primary")
        self._open.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self._open)
        side = frame(column(self._preview, self.title, self.note, None, buttons, spacing=10))
        side.setMinimumWidth(_SIDE_WIDTH)
        top = row(label("Examples, in teaching order", "title"), None, (self.search, 1))
        self.setLayout(
            row(column(top, self._scroll, spacing=12), (side, 1), spacing=18, margins=(18, 16, 18, 16))
        )
        self.resize(self.sizeHint().width(), max(600, parent.height() - 90))
        self._arrange()
        self.chosen.setFocus()
        self._draw_next()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shown = [tile for tile in self.tiles if not tile.isHidden()]
        across = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        down = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if shown and across:
            shown[min(max(shown.index(self.chosen) + across, 0), len(shown) - 1)].setFocus()
        elif shown and down:
            here = self.chosen.mapTo(self, self.chosen.rect().center())
            offsets = [(tile.mapTo(self, tile.rect().center()) - here, tile) for tile in shown]
            beyond = [
                (off.y() * down, abs(off.x()), at)
                for at, (off, _) in enumerate(offsets)
                if off.y() * down > 0
            ]
            (shown[min(beyond)[2]] if beyond else self.chosen).setFocus()
        elif event.text().strip() and event.text().isprintable():
            self.search.setFocus()
            self.search.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _section(self, title: str, named: dict[str, Document], theme: Theme) -> QWidget:
        grid = QGridLayout()
        grid.setSpacing(8)
        grid.setColumnStretch(_COLUMNS, 1)
        tiles = [Tile(name, example, theme, self._hides_answers) for name, example in named.items()]
        section = frame(column(label(title, "heading"), grid))
        for tile in tiles:
            tile.setParent(section)
            tile.focused.connect(partial(self._choose, tile))
            tile.opened.connect(self.accept)
        self.tiles += tiles
        self._sections.append((section, grid, tiles))
        return section

    def _arrange(self) -> None:
        words, shown = self.search.text().casefold().split(), []
        for section, grid, tiles in self._sections:
            found = [tile for tile in tiles if all(word in tile.words for word in words)]
            for tile in tiles:
                grid.removeWidget(tile)
                tile.setVisible(tile in found)
            for place, tile in enumerate(found):
                grid.addWidget(tile, *divmod(place, _COLUMNS))
            section.setHidden(not found)
            shown += found
        self._nothing.setHidden(bool(shown))
        self._open.setEnabled(bool(shown))
        titled = [tile for tile in shown if all(word in tile.text().casefold() for word in words)]
        if shown:
            self._choose((titled or shown)[0])

    def _choose(self, tile: "Tile") -> None:
        self.chosen.setChecked(False)
        self.chosen = tile
        tile.setChecked(True)
        self._reveal_chosen()
        self.title.setText(tile.example.title)
        note = f"{HIDDEN}, and so are the notes." if self._hides_answers else tile.example.note
        self.note.setText(note.replace("\n", "\n\n"))
        self._preview.name = tile.name
        self._preview.update()

    def _reveal_chosen(self) -> None:
        self._scroll.ensureWidgetVisible(self.chosen, 0, 36)

    def _draw_next(self) -> None:
        """Samplers last, since they may have to compile; and else the chosen one, then those in view."""
        waiting = [tile for tile in self.tiles if tile.name not in _thumbnails.keys() | self._failed]
        if waiting:
            tile = min(waiting, key=self._urgency)
            example = tile.example
            self.drawing.request(
                lambda _: thumbnail(example), partial(self._drawn, tile), partial(self._skip, tile)
            )

    def _urgency(self, tile: "Tile") -> tuple[bool, ...]:
        samples = kind_of(tile.example.model) == "density"
        return samples, tile is not self.chosen, tile.visibleRegion().isEmpty()

    def _drawn(self, tile: "Tile", paint: Paint) -> None:
        _thumbnails[tile.name] = paint
        tile.update()
        self._preview.update()
        self._draw_next()

    def _skip(self, tile: "Tile", _: Exception) -> None:
        """Opening the example reports what is wrong with it."""
        self._failed.add(tile.name)
        self._draw_next()


class Tile(QAbstractButton):
    focused = Signal()
    opened = Signal()

    def __init__(self, name: str, example: Document, theme: Theme, hides_answers: bool) -> None:
        super().__init__(checkable=True, text=example.title)
        self.name, self.example, self._theme, self._hides_answers = name, example, theme, hides_answers
        self.words = f"{name} {example.title} {example.note}".casefold()
        self.setAccessibleDescription("" if hides_answers else example.note)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedSize(_TILE)

    @property
    def is_drawn(self) -> bool:
        return self.name in _thumbnails

    def nextCheckState(self) -> None:
        self.focused.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.focused.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Past the scroll area, which would take the arrow keys for itself.
        self.window().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area = self._theme, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        edge = theme.accent if self.isChecked() else theme.line if self.underMouse() else theme.border
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(edge), 2 if self.isChecked() else 1))
            painter.drawRoundedRect(area, 9, 9)
            painter.setPen(QColor(theme.ink))
            painter.setFont(font(12, bold=self.isChecked()))
            caption = area.adjusted(6, area.height() - 38, -6, -2)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.text())
            _paint_picture(painter, area.adjusted(9, 9, -9, -39), theme, self.name, self._hides_answers)


class _Preview(QWidget):
    def __init__(self, theme: Theme, hides_answers: bool) -> None:
        super().__init__()
        self.name, self._theme, self._hides_answers = "", theme, hides_answers
        self.setFixedHeight(230)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            area = QRectF(self.rect()).adjusted(4, 6, -4, -6)
            _paint_picture(painter, area, self._theme, self.name, self._hides_answers)


def _paint_picture(painter: QPainter, area: QRectF, theme: Theme, name: str, hides_answers: bool) -> None:
    if paint := _thumbnails.get(name):
        paint(painter, area, theme, hides_answers)
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.well))
        painter.drawRoundedRect(area, 6, 6)
