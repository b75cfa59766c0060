"""The two cards of plots that follow the walk. Only the plots in view are redrawn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lilyhop.engine.chain.views.scene import VIEWS, Scene
from lilyhop.engine.plots import Bars, Lines
from lilyhop.gui.background import Throttle
from lilyhop.gui.plots.bars import BarPlot
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import column, split
from lilyhop.gui.widgets.cards import TabbedCard

_SLOW_SECONDS = 0.1
# More bars than this would take too much of each frame from a drag on the canvas.
_MOST_STATES_IN_EVERY_FRAME = 12
_UPPER = ("visits", "walkers", "steps")
_LOWER = ("distance", "shares", "path")


def show_on(plot: BarPlot | LinePlot, content: Bars | Lines) -> None:
    if isinstance(content, Bars):
        plot.show_bars(content)
    else:
        plot.show_lines(content)


@dataclass
class _Page:
    plot: BarPlot | LinePlot
    content: Callable[[Scene], Bars | Lines]
    throttle: Throttle
    shown: Scene | None = None

    def draw(self, scene: Scene) -> None:
        content = self.content(scene)
        show_on(self.plot, content)
        # The exact distribution of a large chain catches up with the run over several frames.
        catching_up = isinstance(content, Bars) and content.exact is None and scene.parts[2] is not None
        self.shown = None if catching_up else scene


class LivePlots(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.pages = {
            name: _Page(
                (BarPlot if view.has_bars else LinePlot)(theme),
                view.content,
                Throttle(_SLOW_SECONDS),
            )
            for name, view in VIEWS.items()
        }
        self._upper, self._lower = (
            TabbedCard({VIEWS[name].title: self.pages[name].plot for name in names})
            for names in (_UPPER, _LOWER)
        )
        self.setLayout(column(split(Qt.Orientation.Vertical, (self._upper, 390), (self._lower, 300))))

    def bring_up(self, name: str) -> None:
        (self._upper if name in _UPPER else self._lower).tabs.setCurrentWidget(self.pages[name].plot)

    def veil(self, message: str = "") -> None:
        """Mark the plots as out of date or, with a message, hide them behind it."""
        for page in self.pages.values():
            page.plot.set_stale(True)
            if message or page.plot.shown is None:
                page.plot.set_message(message or "There is nothing to show yet.")
            page.shown = None

    def show_scene(self, scene: Scene) -> bool:
        """Returns whether a plot has still to catch up."""
        behind = False
        for name in _UPPER:
            self.pages[name].throttle.seconds = _SLOW_SECONDS * (
                len(scene.named.names) > _MOST_STATES_IN_EVERY_FRAME
            )
        for page in self.pages.values():
            if page.shown is not scene and page.plot.isVisible():
                page.throttle.run(partial(page.draw, scene))
                behind |= page.shown is not scene
        return behind
