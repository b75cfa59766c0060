"""The samplers that run, one or several side by side, and the settings of each."""

import textwrap
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from lilyhop.engine.density.comparison import MAX_COMPARED
from lilyhop.engine.density.edits import with_setting
from lilyhop.engine.density.samplers.registry import SAMPLERS, chosen_sampler, slider_range
from lilyhop.engine.density.samplers.sampler import Setting
from lilyhop.engine.density.snapshot import DensitySnapshot
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.widgets.basic import button, choice, clear, column, plain_tip, row, term_label
from lilyhop.gui.widgets.fields import NamedSlider

_NEXT_TO_COMPARE = ("gibbs", "hmc", "slice", "metropolis")
# A check box does not wrap its own text, and a long one would push the column out of view.
_LETTERS_IN_A_LINE = 28


class SamplerBlock(QWidget):
    changed = Signal(object, bool)  # the new choice, or None to remove it; whether it continues a drag
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._choice = SamplerChoice()
        self._settings: tuple[Setting, ...] = ()
        self.controls: dict[str, NamedSlider | QCheckBox] = {}
        self.name = choice("Sampler", {sampler.title: name for name, sampler in SAMPLERS.items()})
        for place, sampler in enumerate(SAMPLERS.values()):
            self.name.setItemData(place, plain_tip(sampler.summary), Qt.ItemDataRole.ToolTipRole)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.name.activated.connect(self._choose)
        self.remove = button(
            "✕", lambda: self.changed.emit(None, False), "quiet", "Take it out of the comparison"
        )
        self._controls = column(spacing=4)
        self.setLayout(column(row((self.name, 1), self.remove, spacing=2), self._controls, spacing=6))

    def show_choice(self, chosen: SamplerChoice) -> None:
        if chosen.name != self._choice.name:
            self._make_controls(())
        self._choice = chosen
        self.name.setCurrentIndex(self.name.findData(chosen.name))
        for name, control in self.controls.items():
            if isinstance(control, QCheckBox):
                control.setChecked(bool(dict(chosen.settings).get(name)))

    def show_run(self, run: DensitySnapshot) -> None:
        """Which settings apply, and the values that tuning has found, are known only from a run."""
        if (settings := run.sampler.settings_for(run.reference.target)) != self._settings:
            self._make_controls(settings)
            self.show_choice(self._choice)
        given = dict(self._choice.settings)
        for setting in settings:
            if isinstance(control := self.controls[setting.name], NamedSlider):
                low, high = slider_range(setting, run.reference)
                value = given.get(setting.name) or float(f"{run.settings.get(setting.name, low):.3g}")
                control.show_value(value, low, high)
                control.title.setText(
                    setting.label + " (tuned)" * (setting.default is None and setting.name not in given)
                )

    def _make_controls(self, settings: tuple[Setting, ...]) -> None:
        clear(self._controls)
        self._settings, self.controls = settings, {}
        mistakes = [setting for setting in settings if setting.kind == "mistake"]
        for setting in (setting for setting in settings if setting not in mistakes):
            slider = self.controls[setting.name] = NamedSlider(setting.label, logarithmic=True)
            slider.chosen.connect(partial(self._set, setting))
            self._controls.addWidget(slider)
        if mistakes:
            self._controls.addWidget(term_label("Make a classic mistake"))
        for setting in mistakes:
            box = self.controls[setting.name] = QCheckBox(textwrap.fill(setting.label, _LETTERS_IN_A_LINE))
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.clicked.connect(partial(self._switch, setting, box))
            self._controls.addWidget(box)

    def _choose(self) -> None:
        if self.name.currentData() != self._choice.name:
            self.changed.emit(SamplerChoice(self.name.currentData()), False)

    def _switch(self, setting: Setting, box: QCheckBox, *_: object) -> None:
        self.changed.emit(with_setting(self._choice, setting.name, 1.0 if box.isChecked() else None), False)

    def _set(self, setting: Setting, value: float, continues: bool) -> None:
        changed = with_setting(
            self._choice, setting.name, float(round(value)) if setting.kind == "count" else value
        )
        try:
            chosen_sampler(changed)
        except InputError as error:
            self.refused.emit(error)
        else:
            self.changed.emit(changed, continues)


class SamplerPanel(QWidget):
    def __init__(self, opened: OpenDocument) -> None:
        super().__init__()
        self._opened = opened
        self._choices: tuple[SamplerChoice, ...] = ()
        self.blocks: list[SamplerBlock] = []
        self._blocks = column(spacing=12)
        self._tune = button("Tune for me", self._forget_settings, tip="Let burn-in find the settings again")
        self._compare = button("Compare", self._add, tip="Run another sampler beside this one")
        self.setLayout(
            column(term_label("Sampler", "heading"), self._blocks, row(self._tune, self._compare), spacing=6)
        )

    def show_choices(self, choices: tuple[SamplerChoice, ...]) -> None:
        self._choices = choices
        if len(choices) != len(self.blocks):
            clear(self._blocks)
            self.blocks = [SamplerBlock() for _ in choices]
            for place, block in enumerate(self.blocks):
                block.changed.connect(partial(self._change, place))
                block.refused.connect(self._opened.refuse)
                self._blocks.addWidget(block)
                block.remove.setVisible(len(choices) > 1)
        for block, chosen in zip(self.blocks, choices, strict=True):
            block.show_choice(chosen)
        self._tune.setEnabled(any(chosen.settings for chosen in choices))
        self._compare.setEnabled(len(choices) < MAX_COMPARED)

    def show_runs(self, runs: Sequence[DensitySnapshot]) -> None:
        for block, run in zip(self.blocks, runs, strict=True):
            block.show_run(run)

    def _change(self, place: int, chosen: SamplerChoice | None, continues: bool) -> None:
        samplers = (*self._choices[:place], *([chosen] if chosen else []), *self._choices[place + 1 :])
        self._opened.edit_run("Change the sampler", continues=continues, samplers=samplers)

    def _add(self) -> None:
        used = {chosen.name for chosen in self._choices}
        name = next(name for name in _NEXT_TO_COMPARE if name not in used)
        self._change(len(self._choices), SamplerChoice(name), False)

    def _forget_settings(self) -> None:
        self._opened.edit_run(
            "Tune for me", samplers=tuple(SamplerChoice(chosen.name) for chosen in self._choices)
        )
