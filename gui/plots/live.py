"""Two cards of plots that follow a run. Only the plots in view are redrawn."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Generic

from PySide6.QtWidgets import QWidget

from lilyhop.engine.plots import AnyScene, Bars, Lines, View
from lilyhop.gui.background import Throttle
from lilyhop.gui.plots.bars import BarPlot
from lilyhop.gui.plots.lines import LinePlot
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import column
from lilyhop.gui.widgets.cards import CardPair

_SLOW_SECONDS = 0.09
# More bars than this would take too much of each frame from a drag on the canvas.
_MOST_BARS_IN_EVERY_FRAME = 12


class _Page(Generic[AnyScene]):
    def __init__(self, view: View[AnyScene], theme: Theme) -> None:
        self._view = view
        self.plot = (BarPlot if view.has_bars else LinePlot)(theme)
        self.throttle = Throttle(0)
        self.shown: AnyScene | None = None

    def draw(self, scene: AnyScene) -> None:
        content: Bars | Lines = self._view.content(scene)
        if isinstance(content, Bars):
            self.plot.show_bars(content)
        else:
            self.plot.show_lines(content)
        light = isinstance(content, Bars) and len(content.labels) <= _MOST_BARS_IN_EVERY_FRAME
        self.throttle.seconds = 0 if light else _SLOW_SECONDS
        self.shown = None if isinstance(content, Bars) and content.provisional else scene


class LivePlots(QWidget, Generic[AnyScene]):
    def __init__(
        self, theme: Theme, kind: str, views: Mapping[str, View[AnyScene]], upper: Sequence[str]
    ) -> None:
        """The views that are not in the `upper` card go in the lower one."""
        super().__init__()
        self.pages = {name: _Page(view, theme) for name, view in views.items()}
        groups = upper, [name for name in views if name not in upper]
        first, second = ({views[name].title: self.pages[name].plot for name in group} for group in groups)
        self._cards = CardPair(theme, kind, (first, 390), (second, 300))
        self.setLayout(column(self._cards))

    def bring_up(self, name: str) -> None:
        self._cards.card_of(self.pages[name].plot).bring_up(self.pages[name].plot)

    def forget(self) -> None:
        """So that a plot that is out of view, or out of date, cannot show what has been hidden since."""
        for page in self.pages.values():
            page.plot.shown = page.shown = None
            page.plot.set_message(" ")
            page.throttle.due = 0

    def veil(self, message: str = "") -> None:
        """Mark the plots as out of date or, with a message, hide them behind it."""
        for page in self.pages.values():
            page.plot.set_stale(True)
            if message or page.plot.shown is None:
                page.plot.set_message(message or "There is nothing to show yet.")
            page.shown = None

    def show_scene(self, scene: AnyScene) -> bool:
        """Returns whether a plot has still to catch up."""
        behind = [page for page in self.pages.values() if page.shown is not scene and page.plot.isVisible()]
        # No frame has to paint two heavy plots. The one that has waited longest goes first.
        for page in sorted(behind, key=lambda page: (page.throttle.seconds, page.throttle.due)):
            if page.throttle.run(partial(page.draw, scene)) and page.throttle.seconds:
                break
        return any(page.shown is not scene for page in behind)
