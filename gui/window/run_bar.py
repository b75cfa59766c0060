"""The controls of a run, above the workspace."""

import secrets
from bisect import bisect_left
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QSlider

from lilyhop.engine.limits import MAX_CHAINS, MAX_SEED
from lilyhop.engine.numbers import rounded_text
from lilyhop.engine.run.pacing import FULL_SPEED
from lilyhop.engine.run.runner import Status
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import OneLine, button, defined, frame, row, term_label, with_role
from lilyhop.gui.widgets.fields import CountField
from lilyhop.gui.window.actions import finish_typing

SPEEDS = (1, 2, 3, 5, 10, 20, 50, 100, 300, 1e3, 3e3, 1e4, 1e5, 1e6, FULL_SPEED)


class RunBar(QFrame):
    def __init__(
        self, current: Callable[[], OpenDocument], browse: Callable[[], object], export: QMenu
    ) -> None:
        super().__init__()
        with_role(self, "top")
        self._current = current
        self.speed = 2.0
        self.title = OneLine(role="title")
        self.play = button("", self._play_or_pause, "primary", "Play or pause (Space)")
        self.step = button("Step", self._step, tip="Take one step (.)")
        self.restart = button("Restart", self._restart, tip="Go back to step 0, with the same seed")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(SPEEDS) - 1)
        self.slider.setPageStep(1)
        self.slider.setAccessibleName("Speed")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._speed_text = OneLine()
        self.chains = CountField("Chains", 1, MAX_CHAINS, 72)
        self.seed = CountField("Seed", 0, MAX_SEED, 66)
        self.reseed = button("", self._new_seed, "quiet", "Restart with a new seed")
        self.reseed.setIcon(QIcon("icons:die.svg"))
        defined(self.slider, "Speed")
        seed = row(term_label("Seed"), row(self.seed, self.reseed, spacing=2))
        self._not_presented = frame(row(seed, _menu_button("Export", export)))
        self.setLayout(
            row(
                *(button("Examples", browse), (self.title, 5), self.play, self.step, self.restart),
                row(term_label("Speed"), self.slider, self._speed_text, margins=(14, 0, 0, 0)),
                *(None, term_label("Chains"), self.chains, self._not_presented),
                margins=(12, 6, 12, 10),
            )
        )
        self.commands: dict[str, Callable[[], object]] = {
            "play": self._play_or_pause,
            "step": self._step,
            "restart": self._restart,
            "new_seed": self._new_seed,
            "faster": lambda: self.slider.setValue(self.slider.value() + 1),
            "slower": lambda: self.slider.setValue(self.slider.value() - 1),
            "full_speed": lambda: self.slider.setValue(self.slider.maximum()),
        }
        self.slider.valueChanged.connect(lambda stop: self.set_speed(SPEEDS[stop]))
        self.chains.chosen.connect(lambda count: current().edit_run("Set the chains", chains=count))
        self.seed.chosen.connect(lambda seed: current().edit_run("Set the seed", seed=seed))

    def suit(self, theme: Theme) -> None:
        self.play.setFixedWidth(theme.px(94))
        self.slider.setFixedWidth(theme.px(120 if theme.presenting else 170))
        self._speed_text.setFixedWidth(theme.px(110))
        self._not_presented.setHidden(theme.presenting)

    def set_speed(self, speed: float) -> None:
        self.slider.setValue(bisect_left(SPEEDS, speed))
        self.speed = speed
        steps = "step" if speed == 1 else "steps"
        self._speed_text.setText("Full speed" if speed == FULL_SPEED else f"{rounded_text(speed)} {steps}/s")
        self._current().runner.set_speed(speed)

    def show_document(self) -> None:
        opened = self._current()
        self.title.setText(f" {opened.title}{' •' * opened.modified}")
        self.chains.show_count(opened.document.run.chains)
        self.seed.show_text(str(opened.document.run.seed))
        self.set_speed(self.speed)

    def show_frame(self, status: Status) -> None:
        self.play.setText("Pause" if status.playing else "Replay" if status.finished else "▶ Play")
        self.step.setEnabled(not status.finished)

    def _play_or_pause(self) -> None:
        finish_typing()
        runner = self._current().runner
        if runner.status.playing:
            runner.pause()
        else:
            runner.play()

    def _step(self) -> None:
        finish_typing()
        self._current().runner.step()

    def _restart(self) -> None:
        finish_typing()
        self._current().runner.restart()

    def _new_seed(self) -> None:
        opened = self._current()
        # Short enough to read out to a class, and never the one in use.
        seed = (opened.document.run.seed + 1 + secrets.randbelow(99_999)) % 100_000
        opened.edit_run("New seed", seed=seed)


def _menu_button(text: str, menu: QMenu) -> QPushButton:
    made = QPushButton(text)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setMenu(menu)
    return made
