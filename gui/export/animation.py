"""A run as a GIF, replayed from the seed."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.document import Document
from lilyhop.engine.files.kinds import kind_of
from lilyhop.engine.files.writing.frames import DEFAULT_SECONDS, Frame, plan_frames
from lilyhop.engine.files.writing.sizes import Page, page_for
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.start import start_run
from lilyhop.gui.cli.qt import start_qt
from lilyhop.gui.export.apart import in_a_process
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.export.marks import Sketch
from lilyhop.gui.export.recording import record
from lilyhop.gui.kinds import document_figures
from lilyhop.gui.theme import LIGHT, Theme, font

if TYPE_CHECKING:
    from PIL.Image import Image

DEFAULT_WIDTH = "960"

_PANEL_HEIGHT, _FOOT_HEIGHT, _WIDEST_LAYOUT = 440, 28, 1000
_MOST_PIXELS = 3840 * 2160
_PALETTE_FRAMES, _PALETTE_SIDE = 4, 400
_USUAL_STEPS = {"chain": 20, "density": 1000, "knapsack": 20}


@dataclass(frozen=True)
class Film:
    views: Sequence[str]  # side by side; none for the usual ones
    steps: int | None
    seconds: int = DEFAULT_SECONDS
    size: str = DEFAULT_WIDTH
    text: int = 100
    theme: Theme = LIGHT
    hides_answers: bool = False


@dataclass(frozen=True)
class _Shot:
    frame: Frame
    panels: list[Sketch]


def usual_views(figures: dict[str, Figure]) -> list[str]:
    """Walkers on a drawing have their visits beside them."""
    first = next(iter(figures))
    if "visits" not in figures:
        return [first]
    return [first, "visits"] if figures[first].in_motion else ["visits"]


def usual_steps(document: Document) -> int:
    return _USUAL_STEPS[kind_of(document.model)]


def film_page(figures: Sequence[Figure], size: str, text: int = 100) -> Page:
    shape = sum(map(_panel_shape, figures))
    height = min(_PANEL_HEIGHT, _WIDEST_LAYOUT / shape)
    page = page_for((round(shape * height), round(height) + _FOOT_HEIGHT), size or DEFAULT_WIDTH, 96, text)
    if page.pixels[0] * page.pixels[1] > _MOST_PIXELS:
        raise InputError(f'The size "{size}" is too large for an animation. The most is 3840x2160.')
    return page


def save_animation(
    document: Document, film: Film, path: Path, progress: Progress, *, beside_window: bool = False
) -> None:
    """Each frame is a new widget, and a window's own thread has no time for a hundred of them."""
    make = partial(_gif, document, film)
    content = in_a_process(make, progress) if beside_window else make(progress)
    with replacing(path) as file:
        file.write(content)
        progress(1.0)


def _gif(document: Document, film: Film, progress: Progress) -> bytes:
    start_qt(offscreen=True)
    page, shots = _shoot(document, film, lambda done: progress(0.7 * done))
    # One palette for all, so that nothing flickers.
    samples = (shots[(len(shots) - 1) * part // _PALETTE_FRAMES] for part in range(1, _PALETTE_FRAMES + 1))
    palette = _palette([_picture(shot, page, film.theme) for shot in samples], film.theme)
    pictures = []
    for shot in shots:
        pictures.append(_in_colours(_picture(shot, page, film.theme), palette, film.theme))
        progress(0.7 + 0.25 * len(pictures) / len(shots))
    file, durations = io.BytesIO(), [shot.frame.milliseconds for shot in shots]
    pictures[0].save(file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0)
    return file.getvalue()


def _shoot(document: Document, film: Film, progress: Progress) -> tuple[Page, list[_Shot]]:
    simulation = start_run(document)
    run_to(simulation, simulation.burn_in, lambda _: progress(0))
    figures = document_figures(document, simulation.snapshot(), hidden=film.hides_answers)
    views, steps = film.views or usual_views(figures), film.steps or usual_steps(document)
    for view in views:
        if view not in figures:
            raise InputError(f'There is no view "{view}" to animate. The views are {", ".join(figures)}.')
    chosen = [figures[view] for view in views]
    page, shapes = film_page(chosen, film.size, film.text), list(map(_panel_shape, chosen))
    sizes = [(int(shape / sum(shapes) * page.layout[0]), page.layout[1] - _FOOT_HEIGHT) for shape in shapes]
    smooth = any(each.in_motion for each in chosen)
    frames = plan_frames(steps, film.seconds, page.pixels[0] * page.pixels[1], smooth=smooth)
    shots: list[_Shot] = []
    panels: dict[int, tuple[Figure, Sketch]] = {}

    def report(_: float = 0) -> None:
        progress(0.7 * len(shots) / len(frames) + 0.3 * (simulation.taken - simulation.burn_in) / steps)

    for frame in frames:
        if simulation.taken < simulation.burn_in + frame.step:
            run_to(simulation, simulation.burn_in + frame.step, report)
            figures = document_figures(document, simulation.snapshot(), hidden=film.hides_answers)
        for place, (view, size) in enumerate(zip(views, sizes, strict=True)):
            figure = figures[view]
            # A plot counts a step only once the walker has arrived.
            if figure.in_motion or frame.through == 1:
                figure = figure.in_motion(frame.through) if figure.in_motion else figure
                if place not in panels or panels[place][0] is not figure:
                    panels[place] = figure, record(figure, size, film.theme)
        shots.append(_Shot(frame, [sketch for _, sketch in panels.values()]))
        report()
    return page, shots


def _panel_shape(figure: Figure) -> float:
    return min(max(figure.size[0] / figure.size[1], 1.25), 1.9)


def _picture(shot: _Shot, page: Page, theme: Theme) -> "Image":
    from PIL import Image

    image = QImage(*page.pixels, QImage.Format.Format_RGBX8888)
    image.fill(theme.card)
    with QPainter(image) as painter:
        painter.scale(page.pixels[0] / page.layout[0], page.pixels[1] / page.layout[1])
        left = 0
        for sketch in shot.panels:
            sketch.paint(painter, QRectF(left, 0, *sketch.size))
            left += sketch.size[0]
        painter.setFont(font(14))
        painter.setPen(QColor(theme.muted))
        foot = QRectF(14, page.layout[1] - _FOOT_HEIGHT, page.layout[0], _FOOT_HEIGHT)
        painter.drawText(foot, Qt.AlignmentFlag.AlignVCenter, f"step {shot.frame.step:,}")
    return Image.frombytes("RGB", page.pixels, bytes(image.constBits()), "raw", "RGBX")


def _palette(samples: Sequence["Image"], theme: Theme) -> "Image":
    from PIL import Image

    width, height = samples[0].size
    strip = Image.new("RGB", (width, height * len(samples)), theme.card)
    for place, sample in enumerate(samples):
        strip.paste(sample, (0, place * height))
    strip = strip.resize(
        (min(width, _PALETTE_SIDE), min(strip.height, 2 * _PALETTE_SIDE)), Image.Resampling.NEAREST
    )
    # The last colour is left free for pixels that a frame does not change, which makes the file far smaller.
    return strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)


def _in_colours(picture: "Image", palette: "Image", theme: Theme) -> "Image":
    """The match is only near, so the colour that the background gets is put right afterwards."""
    from PIL import Image, ImageColor

    speck = Image.new("RGB", (1, 1), theme.card).quantize(palette=palette, dither=Image.Dither.NONE)
    colours, place = palette.getpalette() or [], 3 * speck.tobytes()[0]
    colours[place : place + 3] = ImageColor.getrgb(theme.card)
    matched = picture.quantize(palette=palette, dither=Image.Dither.NONE)
    matched.putpalette(colours)
    return matched
