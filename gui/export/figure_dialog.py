"""Asks for a figure's format and size, beside a preview of what will be written."""

from PySide6.QtCore import QRectF, QSettings, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lilyhop.engine.files.writing import sizes
from lilyhop.engine.numbers import read_count
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.export.marks import Sketch
from lilyhop.gui.export.recording import record
from lilyhop.gui.theme import DARK, LIGHT
from lilyhop.gui.widgets.basic import button
from lilyhop.gui.widgets.form_dialog import FormDialog

_FORMATS = {".png": "PNG, pixels", ".svg": "SVG, vector", ".pdf": "PDF, vector"}
_BACKGROUNDS = {"light": "Light", "dark": "Dark", "none": "None, for a light page"}
# A size, and the size of type that suits it.
_USES = {
    "Its own size": ("", "100"),
    "A slide": ("1920x1080", "100"),
    "The width of a page": ("16cm", "100"),
    "One column of two": ("8.5cm", "170"),
}


class FigureDialog(FormDialog):
    def __init__(self, parent: QWidget, figure: Figure) -> None:
        super().__init__(parent, "Export a figure", figure.title)
        self._figure = figure
        self.copies = False
        self.page = sizes.page_for(figure.size)
        self.preview = _Preview()
        self._recorded: tuple[object, Sketch] | None = None

        def last(name: str, usual: str = "") -> str:
            return str(QSettings().value(f"figure/{name}", usual))

        self.format = self.add_choice("Format", _FORMATS, last("format"))
        self.use = self.add_choice("For", {use: use for use in _USES}, last("use"))
        self.size_field = self.add_field("Size", last("size"), "1920x1080, 16x9cm or 3.5in")
        self.dpi = self.add_field("Pixels to the inch", last("dpi", str(sizes.DEFAULT_DPI)))
        self.text = self.add_field("Type and lines, %", last("text", "100"))
        self.background = self.add_choice("Background", _BACKGROUNDS)
        # A drawing's type is the size of its circles.
        self.text.setEnabled(figure.tikz is None)
        self.use.activated.connect(self._suit)
        self.accepted.connect(self._remember)
        self.buttons.insertWidget(0, button("Copy", self._copy, tip="Copy the picture to the clipboard"))
        self.panes.insertWidget(0, self.preview, 1)
        self.check()

    @property
    def sketch(self) -> Sketch:
        background = self.background.currentData()
        key = self.page.layout, DARK if background == "dark" else LIGHT
        if self._recorded is None or self._recorded[0] != key:
            self._recorded = key, record(self._figure, *key)
        return self._recorded[1].transparent() if background == "none" else self._recorded[1]

    def read(self) -> str:
        dpi = read_count(self.dpi.text(), "Pixels to the inch", sizes.LEAST_DPI, sizes.MOST_DPI)
        text = read_count(
            self.text.text().rstrip("% "), "The size of type", sizes.LEAST_TEXT, sizes.MOST_TEXT
        )
        self.page = sizes.page_for(self._figure.size, self.size_field.text(), dpi, text)
        self.preview.show_sketch(self.sketch)
        return str(self.page)

    def _suit(self) -> None:
        for field, text in zip((self.size_field, self.text), _USES[self.use.currentData()], strict=True):
            field.setText(text)

    def _copy(self) -> None:
        if self.is_valid:
            self.copies = True
            self.accept()

    def _remember(self) -> None:
        """The figures of one paper should match."""
        fields = {"size": self.size_field, "dpi": self.dpi, "text": self.text}
        chosen = {"format": self.format.currentData(), "use": self.use.currentData()}
        for name, value in (chosen | {name: field.text() for name, field in fields.items()}).items():
            QSettings().setValue(f"figure/{name}", value)


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(540, 380)
        self.setAccessibleName("Preview")
        self._sketch: Sketch | None = None

    def show_sketch(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._sketch is None:
            return
        whole = QRectF(self.rect())
        room = whole.adjusted(14, 14, -14, -14).size()
        area = QRectF(
            whole.topLeft(), QSizeF(*self._sketch.size).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        )
        area.moveCenter(whole.center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().alternateBase())
            painter.drawRoundedRect(whole, 8, 8)
            if not self._sketch.background:
                painter.fillRect(area, QColor(LIGHT.grid))
            self._sketch.paint(painter, area)
