"""How large a picture is: in pixels, on paper, and in the units that its figure is laid out in."""

import math
import re
from dataclasses import dataclass

from lilyhop.engine.errors import InputError

DEFAULT_DPI, LEAST_DPI, MOST_DPI = 300, 10, 2400
LEAST_TEXT, MOST_TEXT = 25, 400  # percent

_UNITS_AN_INCH = 96
_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72}
_LENGTH = r"(\d{1,9}(?:[.,]\d{1,9})?)\s*(px|in|cm|mm|pt)?"
_SIZE = re.compile(rf"{_LENGTH}(?:\s*[x×*]\s*{_LENGTH})?")
_SHORTEST_SIDE, _LONGEST_SIDE, _MOST_PIXELS = 16, 20_000, 120_000_000
_LONGEST_USUAL_SIDE = 6000
_LEAST_LAYOUT = 240, 160  # less leaves no room between the axes


@dataclass(frozen=True)
class Page:
    pixels: tuple[int, int]
    dpi: int
    layout: tuple[int, int]

    @property
    def inches(self) -> tuple[float, float]:
        return self.pixels[0] / self.dpi, self.pixels[1] / self.dpi

    def __str__(self) -> str:
        width, height = (2.54 * side for side in self.inches)
        return f"{self.pixels[0]:,} × {self.pixels[1]:,} pixels, {width:.1f} × {height:.1f} cm"


def page_for(natural: tuple[int, int], size: str = "", dpi: int = DEFAULT_DPI, text: int = 100) -> Page:
    """A figure keeps its own area in the page's shape, so its lines and type scale with the page."""
    if size.strip():
        width, height = _read_size(size, dpi, natural[1] / natural[0])
    else:
        scale = min(dpi / _UNITS_AN_INCH, _LONGEST_USUAL_SIDE / max(natural))
        width, height = (max(_SHORTEST_SIDE, round(side * scale)) for side in natural)
    shrink = max(
        math.sqrt(natural[0] * natural[1] / (width * height)) * 100 / text,
        _LEAST_LAYOUT[0] / width,
        _LEAST_LAYOUT[1] / height,
    )
    return Page((width, height), dpi, (round(width * shrink), round(height * shrink)))


def _read_size(size: str, dpi: int, shape: float) -> tuple[int, int]:
    if not (match := _SIZE.fullmatch(size.strip().lower())):
        raise InputError(
            f'The size "{size}" is not written like 1920x1080, 16x9cm, or 3.5in for a width alone.'
        )

    def pixels(number: str, unit: str | None) -> float:
        return float(number.replace(",", ".")) * (_INCHES[unit] * dpi if unit in _INCHES else 1)

    exact_width = pixels(match[1], match[2] or match[4])
    width = round(exact_width)
    height = round(pixels(match[3], match[4] or match[2]) if match[3] else exact_width * shape)
    if (
        min(width, height) < _SHORTEST_SIDE
        or max(width, height) > _LONGEST_SIDE
        or width * height > _MOST_PIXELS
    ):
        raise InputError(
            f'The size "{size}" is {width:,} by {height:,} pixels. A side takes {_SHORTEST_SIDE} to '
            f"{_LONGEST_SIDE:,}, and the whole at most {_MOST_PIXELS // 10**6} million."
        )
    return width, height
