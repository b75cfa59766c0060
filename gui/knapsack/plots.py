"""The two cards of plots that follow the search."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from lilyhop.engine.knapsack.scene import Scene
from lilyhop.engine.knapsack.views import VIEWS
from lilyhop.gui.background import Throttle
from lilyhop.gui.chain.live_plots import show_on
from lilyhop.gui.plots.bars import BarPlot
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import column, split
from lilyhop.gui.widgets.cards import TabbedCard

_CARDS = ("value", "shortfall"), ("temperature", "histogram")


class SearchPlots(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.plots = {
            name: BarPlot(theme) if view.has_bars else LinePlot(theme) for name, view in VIEWS.items()
        }
        self._throttles = {name: Throttle(0.08) for name in VIEWS}
        self._shown: dict[str, Scene] = {}
        self._drawn_last = ""
        upper, self._lower = (
            TabbedCard({VIEWS[name].title: self.plots[name] for name in card}) for card in _CARDS
        )
        for name in ("value", "temperature"):
            self.plots[name].y_axis.setWidth(66)  # so that their steps line up
        self.setLayout(column(split(Qt.Orientation.Vertical, (upper, 380), (self._lower, 310))))

    def suit(self, way: str) -> None:
        self._lower.tabs.setCurrentWidget(self.plots["temperature" if way == "annealing" else "histogram"])

    def veil(self) -> None:
        self._shown.clear()
        for plot in self.plots.values():
            plot.set_stale(True)
            plot.set_message("" if plot.shown else "There is nothing to show yet.")

    def show_scene(self, scene: Scene) -> bool:
        """Returns whether a plot in view has still to catch up."""
        behind = [
            name
            for name, plot in self.plots.items()
            if plot.isVisible() and self._shown.get(name) is not scene
        ]
        # One plot a frame, in turn, so that no frame has to paint both.
        behind.sort(key=lambda name: name == self._drawn_last)
        drew = any(self._throttles[name].run(partial(self._draw, name, scene)) for name in behind)
        return len(behind) > drew

    def _draw(self, name: str, scene: Scene) -> None:
        show_on(self.plots[name], VIEWS[name].content(scene))
        self._shown[name], self._drawn_last = scene, name
