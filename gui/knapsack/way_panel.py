"""How the search moves, and its temperatures."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from lilyhop.engine.knapsack.moves import WAYS, chosen_way
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.widgets.basic import button, choice, column, label, row, term_label
from lilyhop.gui.widgets.fields import NamedSlider

_TITLES = {"temperature": "Temperature", "hot": "Hottest", "cold": "Coldest"}
_SLIDER_REACH = 100  # times the fitted value, either way


class WayPanel(QWidget):
    def __init__(self, opened: OpenDocument) -> None:
        super().__init__()
        self._opened = opened
        self._fitted: Mapping[str, float] = {}
        self.way = choice("Way to move", {way.title: name for name, way in WAYS.items()})
        self.way.activated.connect(self._choose)
        self._about = label(role="muted", wrap=True)
        self._refit = button(
            "Refit", self._forget_settings, "quiet", "Fit the temperatures to the values again"
        )
        self.sliders = {name: NamedSlider(title, logarithmic=True) for name, title in _TITLES.items()}
        for name, slider in self.sliders.items():
            slider.chosen.connect(partial(self._set, name))
        top = row(term_label("Way to move", "heading"), (self.way, 1), self._refit, spacing=10)
        self.setLayout(column(top, self._about, *self.sliders.values(), spacing=6))

    @property
    def _chosen(self) -> SamplerChoice:
        return chosen_way(self._opened.document.run)

    def show_fitted(self, fitted: Mapping[str, float]) -> None:
        self._fitted = fitted
        self.show_document()

    def show_document(self) -> None:
        way, given = WAYS.get(self._chosen.name), dict(self._chosen.settings)
        self.way.setCurrentIndex(self.way.findData(self._chosen.name))
        self._about.setText(way.about if way else "")
        self._refit.setVisible(bool(given))
        for name, slider in self.sliders.items():
            slider.setVisible(way is not None and name in way.settings and name in self._fitted)
            if fitted := self._fitted.get(name):
                slider.show_value(given.get(name, fitted), fitted / _SLIDER_REACH, fitted * _SLIDER_REACH)
                slider.title.setText(_TITLES[name] + " (fitted)" * (name not in given))

    def _choose(self) -> None:
        if self.way.currentData() != self._chosen.name:
            self._opened.edit_run("Choose the way to move", samplers=(SamplerChoice(self.way.currentData()),))

    def _forget_settings(self) -> None:
        self._opened.edit_run("Fit the temperatures", samplers=(SamplerChoice(self._chosen.name),))

    def _set(self, name: str, value: float, continues: bool) -> None:
        changed = replace(self._chosen, settings=tuple((dict(self._chosen.settings) | {name: value}).items()))
        self._opened.edit_run("Set a temperature", continues=continues, samplers=(changed,))
