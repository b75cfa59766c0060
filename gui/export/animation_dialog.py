"""Asks what an animation shows, and how long and how large it is."""

from PySide6.QtWidgets import QWidget

from lilyhop.engine.files.document import Document
from lilyhop.engine.files.writing.frames import DEFAULT_SECONDS, LEAST_SECONDS, MOST_SECONDS
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.numbers import count_text, read_count
from lilyhop.gui.export.animation import DEFAULT_WIDTH, Film, film_page, usual_steps, usual_views
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.theme import DARK, LIGHT
from lilyhop.gui.widgets.form_dialog import FormDialog


class AnimationDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document, figures: dict[str, Figure]) -> None:
        about = "The run is replayed from the seed. A long one starts slowly and gathers speed."
        super().__init__(parent, "Export an animation", about)
        self._figures = figures
        self.film = Film(usual_views(figures), usual_steps(document))
        titles = {view: figure.title for view, figure in figures.items()}
        first, second, *_ = *self.film.views, ""
        self.first = self.add_choice("Show", titles, first)
        self.second = self.add_choice("Beside it", {"": "Nothing", **titles}, second)
        self.steps = self.add_field("Steps", str(self.film.steps))
        self.seconds = self.add_field("Seconds", str(DEFAULT_SECONDS))
        self.size_field = self.add_field("Size in pixels", DEFAULT_WIDTH, "1280x720, or a width alone")
        self.background = self.add_choice("Background", {"light": "Light", "dark": "Dark"})
        self.check()

    def read(self) -> str:
        film = self.film = Film(
            [view for box in (self.first, self.second) if (view := box.currentData())],
            steps := read_count(self.steps.text(), "Steps", 1, MAX_STEPS),
            read_count(self.seconds.text(), "Seconds", LEAST_SECONDS, MOST_SECONDS),
            self.size_field.text(),
            theme=DARK if self.background.currentData() == "dark" else LIGHT,
        )
        width, height = film_page([self._figures[view] for view in film.views], film.size).pixels
        length = f"{count_text(steps, 'step')} in {count_text(film.seconds, 'second')}"
        return f"{length}, {width:,} × {height:,} pixels"
