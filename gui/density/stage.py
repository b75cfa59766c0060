"""The card with the density: one picture for each sampler, and the step in words."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.picture import Layer, Picture, backdrop, widened
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.views import layer_text, outside_text
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.density.pane import Pane
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import OneLine, button, choice, clear, column, frame, row, with_role
from lilyhop.gui.widgets.caption import Caption
from lilyhop.gui.workspace import SLOW_DOWN


def _subject(reference: Reference) -> tuple[object, ...]:
    """What the target is, apart from its sliders."""
    model = reference.target.model
    return model.formula, model.is_log, model.log_likelihood, model.data, model.variables


class Stage(QFrame):
    pane_added = Signal(object)
    start_released = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        with_role(self, "card")
        self._theme = theme
        self.panes: list[Pane] = []
        self.reference: Reference | None = None
        self.box: Box | None = None  # None: the view that finds the mass
        self.holds_view = False  # while hills are being placed
        self._titles: list[OneLine] = []
        self._drawing = Latest(self)
        self._turn = 0
        self._hidden = False
        self._estimates: tuple[str, ...] = ()
        self._start: tuple[float, ...] | None = None
        self._start_is_new = False
        self._shown: list[tuple[DensitySnapshot, bool, bool] | None] = []
        self.hint, self._outside = OneLine(role="muted"), OneLine(role="muted")
        self._outside.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layers = {layer.capitalize(): layer for layer in get_args(Layer)}
        self.layer = choice("Which density the contours show", layers, "small")
        self.layer.currentIndexChanged.connect(self._draw_backdrop)
        self.as_points = QCheckBox("Always points")
        self.as_points.setToolTip(
            "Show the latest draws as points, even when there are enough for a histogram"
        )
        self.as_points.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._spread = button(
            "Spread the start", self.start_released.emit, "small", "Start the chains apart again"
        )
        self._fit = button("Fit", self.fit, "small", "Go back to the view that holds the mass")
        self._grid = QGridLayout()
        self.caption = Caption(2 if theme.presenting else 3)
        outside, switches = frame(row(self._outside)), (self._spread, self._fit, self.layer)
        # A presentation gives the hint's line to the picture.
        if theme.presenting:
            top, below = frame(row(self.as_points, (outside, 1), *switches)), row()
            self.hint.setParent(self)
            self.hint.hide()
        else:
            top, below = frame(row((self.hint, 1), *switches)), row(self.as_points, (outside, 1))
        top.setFixedHeight(theme.px(28))
        self.setLayout(column(top, (self._grid, 1), below, self.caption, spacing=3, margins=(14, 8, 14, 12)))
        self._fit.hide()

    def show_model(self, model: Density, titles: Sequence[str]) -> None:
        self.caption.shrink()
        self._spread.setVisible(model.start is not None)
        self._start_is_new |= model.start != self._start
        self._start = model.start
        self.layer.setVisible(bool(model.log_likelihood))
        if not model.log_likelihood:
            self.layer.setCurrentIndex(0)
        if len(titles) != len(self.panes):
            self._make_panes(len(titles))
        for line, title in zip(self._titles, titles, strict=True):
            line.setText(title)

    def hide_answers(self, hidden: bool) -> None:
        self._hidden = hidden
        self._outside.setHidden(hidden)
        self.layer.setDisabled(hidden)
        for pane in self.panes:
            pane.hide_answers(hidden)

    def show_target(self, reference: Reference) -> None:
        before, self.reference = self.reference, reference
        if reference is not before:
            # A zoom outlasts a slider or a hill, but not a new formula, new data or new bounds.
            retyped = before is None or _subject(before) != _subject(reference)
            if retyped and not self.holds_view:
                self.box = None
            for pane in self.panes:
                pane.show_target(reference, self.box)
            self._estimates = ()  # they may not suit the new target; its run brings them
            self._draw_backdrop()

    def show_runs(self, runs: Sequence[DensitySnapshot], focus: int, *, explained: bool) -> bool:
        """Returns whether a picture has still to catch up. A fast run redraws one picture a frame."""
        self.show_target(runs[0].reference)
        if runs[0].estimates != self._estimates:
            self._estimates = runs[0].estimates
            self._draw_backdrop()
        if self._start_is_new:
            self._start_is_new, box = False, self.box or runs[0].reference.view
            if self._start and (wider := widened(box, self._start)) != box:
                self.look_at(wider)
        wanted = [(run, explained, self.as_points.isChecked()) for run in runs]
        behind = [
            at for at in range(len(runs)) if self._shown[at] != wanted[at] or not self.panes[at].snapshot
        ]
        self._turn += 1
        for at in behind if explained or not behind else [behind[self._turn % len(behind)]]:
            self._shown[at] = wanted[at]
            self.panes[at].show_run(runs[at], explained=explained, as_points=wanted[at][2])
        run = runs[focus]
        if not explained:
            self.caption.say(SLOW_DOWN)
        elif run.explanation:
            self.caption.say(f"{run.sampler.title}: " * (len(runs) > 1) + run.explanation.sentence)
        else:
            self.caption.say(f"{run.sampler.title}. {run.sampler.summary} Press Play, or Step for one step.")
        return len(behind) > 1

    def veil(self, message: str) -> None:
        """Mark the last good picture as out of date. With none, show the message."""
        self._shown = [None] * len(self.panes)
        self.caption.say("")
        for pane in self.panes:
            pane.set_stale(True)
            pane.set_message("" if pane.reference else message)

    def fit(self) -> None:
        self.look_at(None)

    def zoom_by(self, factor: float) -> None:
        self.panes[0].zoom_by(factor)
        self.look_at(self.panes[0].box)

    def look_at(self, box: Box | None) -> None:
        self.box = box
        if self.reference:
            for pane in self.panes:
                pane.look_at(box or self.reference.view)
            self._draw_backdrop()

    def _make_panes(self, count: int) -> None:
        clear(self._grid)
        self.panes = [Pane(self._theme, 104 if count == 1 else 44) for _ in range(count)]
        self._titles = [OneLine(role="heading") for _ in range(count)]
        self._shown, self.reference = [None] * count, None
        for at, (pane, title) in enumerate(zip(self.panes, self._titles, strict=True)):
            # Two pictures side by side would be tall and thin if they took the whole height.
            parts = (None, title, (pane, 6), None) if count == 2 else (title, (pane, 1))
            self._grid.addWidget(frame(column(*parts, spacing=0)), *divmod(at, 2))
            title.setVisible(count > 1)
            pane.set_message("Preparing…")
            pane.hide_answers(self._hidden)
            pane.looked.connect(partial(self._follow, pane))
            self.pane_added.emit(pane)

    def _follow(self, pane: Pane) -> None:
        self.look_at(pane.box)

    def _draw_backdrop(self) -> None:
        self._fit.setVisible(self.box is not None)
        if not (reference := self.reference):
            return
        layer = self.layer.currentData()

        def show(drawn: Picture | Floats) -> None:
            for pane in self.panes:
                pane.show_backdrop(drawn)
            self._outside.setText(layer_text(reference, layer) or outside_text(reference, self.box))

        work = partial(backdrop, reference, self.box, layer, self._estimates)
        self._drawing.request(lambda _: work(), show, lambda error: self._outside.setText(describe(error)))
