"""The card with the density: one picture for each sampler, and the step in words."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QGridLayout

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.picture import Layer, Picture, backdrop, widened
from lilyhop.engine.density.reference import Box, Reference
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.density.views import layer_text, outside_text
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.density.pane import Pane
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import OneLine, button, clear, column, frame, row, with_role
from lilyhop.gui.widgets.cards import Caption
from lilyhop.gui.workspace import EXPLAINED_SPEED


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
        self._estimates: tuple[str, ...] = ()
        self._start: tuple[float, ...] | None = None
        self._start_is_new = False
        self._shown: list[tuple[DensitySnapshot, bool, bool] | None] = []
        self.hint, self._outside = OneLine(role="muted"), OneLine(role="muted")
        self._outside.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.layer = with_role(QComboBox(), "small")
        self.layer.setAccessibleName("Which density the contours show")
        for layer in get_args(Layer):
            self.layer.addItem(layer.capitalize(), layer)
        self.layer.currentIndexChanged.connect(self._draw_backdrop)
        self.as_points = QCheckBox("Always points")
        self.as_points.setToolTip(
            "Show the latest draws as points, even when there are enough for a histogram"
        )
        for control in (self.layer, self.as_points):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._spread = button("Spread the start", self.start_released.emit, "small")
        self._fit = button("Fit", self.fit, "small", "Go back to the view that holds the mass")
        self._grid = QGridLayout()
        self.caption = Caption(lines=3)
        self._caption_height = self.caption.minimumHeight()
        top = frame(row((self.hint, 1), self._spread, self._fit, self.layer))
        top.setFixedHeight(28)
        below = row(self.as_points, (self._outside, 1))
        self.setLayout(column(top, (self._grid, 1), below, self.caption, spacing=3, margins=(14, 8, 14, 12)))
        self._fit.hide()

    def show_model(self, model: Density, titles: Sequence[str]) -> None:
        self.caption.setFixedHeight(self._caption_height)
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
            self.caption.say(
                f"Pause, or slow down to {EXPLAINED_SPEED} steps a second, to have each step explained."
            )
        elif run.explanation:
            self._explain(f"{run.sampler.title}: " * (len(runs) > 1) + run.explanation.sentence)
        else:
            self._explain(f"{run.sampler.title}. {run.sampler.summary} Press Play, or Step for one step.")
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

    def _explain(self, text: str) -> None:
        """The caption grows to hold a long sentence, and stays so, or the picture would jump at each step."""
        self.caption.say(text)
        room = self.caption.rect().adjusted(12, 0, -12, 0)
        needed = self.caption.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 10
        if self.isVisible() and needed > self.caption.height():
            self.caption.setFixedHeight(needed)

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
