"""One slider for each free name in a model's formulas."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QWidget

from lilyhop.engine.value import Parameter
from lilyhop.gui.widgets.basic import clear, defined
from lilyhop.gui.widgets.fields import NamedSlider


class ParameterSliders(QWidget):
    # The name, the value, and whether it continues a drag.
    chosen = Signal(str, float, bool)

    def __init__(self, layout: QBoxLayout) -> None:
        super().__init__()
        self._layout = layout
        self.sliders: dict[str, NamedSlider] = {}
        self.setLayout(layout)

    def show_parameters(self, parameters: tuple[Parameter, ...]) -> None:
        if list(self.sliders) != [parameter.name for parameter in parameters]:
            clear(self._layout)
            self.sliders = {parameter.name: NamedSlider(parameter.name) for parameter in parameters}
            for name, slider in self.sliders.items():
                for part in (slider, slider.field):
                    defined(part, "Parameter")
                slider.chosen.connect(partial(self.chosen.emit, name))
                self._layout.addWidget(slider)
        for parameter in parameters:
            self.sliders[parameter.name].show_value(parameter.value, parameter.low, parameter.high)
        self.setVisible(bool(parameters))
