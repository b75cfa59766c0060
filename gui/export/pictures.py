"""A sketch as PNG, SVG or PDF. All three paint the same marks, from any thread."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.writing.chains import NOT_IN_XML
from lilyhop.engine.files.writing.sizes import Page
from lilyhop.engine.run.job import Progress, no_progress
from lilyhop.gui.export.marks import Sketch

PICTURE_FORMATS = {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}

_METRES_AN_INCH = 0.0254


def save_picture(sketch: Sketch, page: Page, path: Path, progress: Progress = no_progress) -> None:
    if (suffix := path.suffix.lower()) not in _ENCODERS:
        raise InputError(f"Cannot write {path}: a picture is written as {', '.join(PICTURE_FORMATS)}.")
    with replacing(path) as file:
        file.write(_ENCODERS[suffix](sketch, page))
        progress(1.0)


def image_of(sketch: Sketch, page: Page) -> QImage:
    kind = QImage.Format.Format_RGB32 if sketch.background else QImage.Format.Format_ARGB32_Premultiplied
    image = QImage(*page.pixels, kind)
    if image.isNull():
        raise MemoryError
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        sketch.paint(painter, QRectF(image.rect()))
    image.setDotsPerMeterX(round(page.dpi / _METRES_AN_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def png_of(sketch: Sketch, page: Page) -> bytes:
    """Pillow compresses without the GIL, unlike Qt."""
    from PIL import Image

    image, file = image_of(sketch, page), io.BytesIO()
    image.convertTo(QImage.Format.Format_RGBA8888)
    pixels = Image.frombuffer("RGBA", page.pixels, bytes(image.constBits()), "raw", "RGBA", 0, 1)
    (pixels.convert("RGB") if sketch.background else pixels).save(file, "PNG", dpi=(page.dpi, page.dpi))
    return file.getvalue()


def svg_of(sketch: Sketch, page: Page) -> bytes:
    buffer = QBuffer()
    # The older version of the format, which Qt prefers, cannot clip.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(page.dpi)
    svg.setSize(QSize(*page.pixels))
    area = QRectF(0, 0, sketch.size[0], sketch.size[0] * page.pixels[1] / page.pixels[0])
    svg.setViewBox(area)
    svg.setTitle(sketch.title)
    svg.setDescription(sketch.description or sketch.title)
    with QPainter(svg) as painter:
        sketch.paint(painter, area)
    text = NOT_IN_XML.sub(" ", bytes(buffer.data().data()).decode())
    # Qt opens a group at each change of pen, whether or not anything is drawn with it.
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)
    # A reader may lack the font, and would otherwise get a serif.
    return re.sub(r'(font-family="[^"]*)"', r'\1, Helvetica, Arial, sans-serif"', text).encode()


def pdf_of(sketch: Sketch, page: Page) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setTitle(sketch.title)
    pdf.setCreator("Lilyhop")
    size = QSizeF(*(max(1, round(72 * side)) for side in page.inches))
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    with QPainter(pdf) as painter:
        sketch.paint(painter, QRectF(0, 0, pdf.width(), pdf.height()))
    return bytes(buffer.data().data())


_ENCODERS: dict[str, Callable[[Sketch, Page], bytes]] = {".png": png_of, ".svg": svg_of, ".pdf": pdf_of}
