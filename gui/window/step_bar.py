"""The bar below the workspace: where the run stands, begins and ends, and the switches for a class."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.numbers import rounded_text
from lilyhop.engine.run.runner import Status
from lilyhop.gui.background import Throttle
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import OneLine, button, frame, row, term_label, with_role
from lilyhop.gui.widgets.fields import CountField
from lilyhop.gui.window.actions import key_text

_QUIET_SECONDS = 0.2
_SWITCHES = {
    "controls": "Show or put away the tables and settings",
    "hide_answers": "Hide the exact answers until the class has guessed, or show them",
    "present": "Fill the screen, in large type, or go back",
}


class StepBar(QFrame):
    def __init__(self, current: Callable[[], OpenDocument], act: Callable[[str], object]) -> None:
        super().__init__()
        with_role(self, "bottom")
        self._current = current
        self._last_ready = 0.0
        self._throttle = Throttle(0.04)
        self.text = OneLine(role="muted")
        self.skip = button("Skip burn-in", self.skip_burn_in, "small")
        self.burn_in = with_role(CountField("Burn-in", 0, MAX_STEPS, 90), "small")
        self.stop_at = with_role(CountField("Stop at step", 1, MAX_STEPS, 116, blank="never"), "small")
        self._ends = frame(row(term_label("Burn-in"), self.burn_in, term_label("Stop at step"), self.stop_at))
        self.switches = {
            key: button("", partial(act, key), "small", f"{tip} ({key_text(key)})")
            for key, tip in _SWITCHES.items()
        }
        self.switches["controls"].setText("Controls")
        self.setLayout(
            row((self.text, 1), self.skip, self._ends, *self.switches.values(), margins=(14, 4, 12, 4))
        )
        self.burn_in.chosen.connect(lambda steps: current().edit_run("Set the burn-in", burn_in=steps))
        self.stop_at.chosen.connect(lambda step: current().edit_run("Set the last step", stop_at=step))

    def suit(self, theme: Theme, *, hidden: bool) -> None:
        self.setFixedHeight(theme.px(34))
        self._ends.setHidden(theme.presenting)
        self.switches["controls"].setVisible(theme.presenting)
        self.switches["present"].setText("Leave (Esc)" if theme.presenting else "Present")
        answers = with_role(self.switches["hide_answers"], "urgent" if hidden else "small")
        answers.setText("Show the answers" if hidden else "Hide the answers")

    def skip_burn_in(self) -> None:
        opened = self._current()
        opened.runner.hurry_to(opened.document.run.burn_in)

    def show_document(self) -> None:
        run = self._current().document.run
        self.burn_in.show_count(run.burn_in)
        self.stop_at.show_count(run.stop_at)

    def show_frame(self, status: Status) -> None:
        snapshot = status.snapshot
        if snapshot or status.error:
            self._last_ready = time.perf_counter()
        elif time.perf_counter() - self._last_ready < _QUIET_SECONDS:
            return
        self.skip.setVisible(snapshot is not None and snapshot.taken < snapshot.burn_in)
        if status.working:
            self._throttle.run(lambda: self.text.setText(_sentence(status)))
        else:
            self.text.setText(_sentence(status))


def _sentence(status: Status) -> str:
    snapshot = status.snapshot
    if snapshot is None:
        return "The run is waiting" if status.error else "Preparing…"
    each = " of each chain" if snapshot.chains > 1 else ""
    if snapshot.taken < snapshot.burn_in:
        return f"Burn-in: {snapshot.taken:,} of {snapshot.burn_in:,} steps, which are left out"
    parts = [f"{'Stopped at step' if status.finished else 'Step'} {snapshot.counted:,}{each}"]
    if snapshot.chains > 1 and snapshot.counted:
        parts.append(f"{snapshot.counted * snapshot.chains:,} in all")
    if snapshot.burn_in:
        parts.append(f"{snapshot.burn_in:,} left out as burn-in")
    if status.rate * snapshot.chains >= 1000:
        parts.append(f"{rounded_text(status.rate * snapshot.chains)} steps/s")
    return " · ".join(parts)
