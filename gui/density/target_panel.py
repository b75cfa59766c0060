"""The target: its formula, sliders and variables, and its likelihood and data if it is a posterior."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QBoxLayout, QWidget

from lilyhop.engine.density import edits
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.run_tables import data_table
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.source import read_columns
from lilyhop.engine.value import with_value
from lilyhop.gui.background import Latest
from lilyhop.gui.density.formula_editor import FormulaEditor
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import button, choice, column, defined, frame, label, row, with_role
from lilyhop.gui.widgets.fields import Field
from lilyhop.gui.widgets.file_dialogs import ask_for_file
from lilyhop.gui.widgets.parameters import ParameterSliders
from lilyhop.gui.widgets.table import TableView

_OWN, _HILLS = "own", "hills"
Columns = Mapping[str, tuple[float, ...]]


class TargetPanel(QWidget):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__()
        self._opened = opened
        self._model = Density("")
        self._reading = Latest(self)
        targets = {examples()[name].title: name for name in edits.TARGET_EXAMPLES}
        self.target = choice(
            "Target", {**targets, "Hills placed with the mouse": _HILLS, "Your own formula": _OWN}
        )
        defined(self.target, "Target density")
        self.target.activated.connect(self._choose_target)
        self.scale = choice("What the formula gives", {"log density": True, "density": False}, "small")
        self.scale.activated.connect(
            lambda: self._edit("Set the scale", partial(replace, is_log=self.scale.currentData()))
        )
        self._role = label(role="muted")
        self.formula = FormulaEditor("Formula", "-(x^2 + y^2)/2", theme)
        self.formula.typed.connect(partial(self._type, "Type the formula", edits.type_formula))
        self.likelihood = FormulaEditor(
            "Log likelihood", "the log likelihood of one row", theme, least_lines=1
        )
        self.likelihood.typed.connect(partial(self._type, "Type the likelihood", edits.type_likelihood))
        self.notes = label(role="muted", wrap=True)
        self.parameters = ParameterSliders(column(spacing=4))
        self.parameters.chosen.connect(self._set_parameter)
        self.hill_controls = column()
        self.variable_fields: list[dict[str, Field]] = []
        self.data = TableView(theme, "Data", least_width=40)
        self._add_data = button("Add data and a likelihood", self._show_posterior, "small")
        data_buttons = row(
            button("Open data…", self._open_data, "small"),
            button("Paste", self.paste_data, "small", "Paste a table with a header row"),
            button("Remove", self._remove_data, "small"),
            spacing=4,
        )
        heading = label("log likelihood, summed over the rows", "muted")
        self._posterior = frame(
            column(heading, self.likelihood, self.likelihood.problem, self.data, data_buttons, spacing=5)
        )
        self._posterior.hide()
        self.setLayout(
            column(
                *(
                    defined(label("Target", "heading"), "Target density"),
                    self.target,
                    row(self._role, self.scale, None),
                ),
                *(self.formula, self.formula.problem, self.hill_controls, self._posterior, self.notes),
                *(self.parameters, self._variable_row(0), self._variable_row(1), self._add_data),
                spacing=6,
            )
        )
        self.notes.hide()

    def show_model(self, model: Density) -> None:
        before, self._model = self._model, model
        name = _HILLS if model.hills else edits.target_example(model) or _OWN
        self.target.setCurrentIndex(self.target.findData(name))
        self.scale.setCurrentIndex(self.scale.findData(model.is_log))
        self.formula.show_text(model.formula)
        self.likelihood.show_text(model.log_likelihood)
        self.parameters.show_parameters(model.parameters)
        for axis, fields in enumerate(self.variable_fields):
            for part, field in fields.items():
                value = getattr(model.variables[axis], part) if axis < len(model.variables) else None
                field.show_text("" if value is None else value if isinstance(value, str) else f"{value:.10g}")
        if (bool(model.log_likelihood), model.data) != (
            bool(before.log_likelihood),
            before.data,
        ) or not before.formula:
            self._show_posterior(bool(model.log_likelihood or model.data or self.likelihood.hasFocus()))
            self.data.show_table(data_table(model))
            self.data.setVisible(bool(model.data))
            self.data.setFixedHeight(self.data.row_height * (1 + min(4, self.data.table.rows)) + 2)

    def show_notes(self, notes: tuple[str, ...]) -> None:
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))

    def paste_data(self) -> None:
        text = QApplication.clipboard().text()
        self._read(lambda: read_columns(text))

    def _show_posterior(self, shown: bool = True) -> None:
        self._posterior.setVisible(shown)
        self._add_data.setVisible(not shown)
        self._role.setText("The prior's" if shown else "Its")

    def _variable_row(self, axis: int) -> QBoxLayout:
        def rename(text: str) -> None:
            self._edit("Name a variable", lambda model: edits.rename_variable(model, axis, text))

        def bound(end: str, text: str) -> None:
            self._edit("Set a bound", lambda model: edits.set_bound(model, axis, end, text))

        fields = {
            "name": Field(f"Name of variable {axis + 1}", rename),
            "low": Field(f"Lower bound of variable {axis + 1}", partial(bound, "low")),
            "high": Field(f"Upper bound of variable {axis + 1}", partial(bound, "high")),
        }
        for field, hint in zip(fields.values(), ("none", "−∞", "∞"), strict=True):
            with_role(field, "small").setPlaceholderText(hint)
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            field.setToolTip(field.accessibleName())
        self.variable_fields.append(fields)
        return row(
            fields["name"],
            label("from", "muted"),
            fields["low"],
            label("to", "muted"),
            fields["high"],
            spacing=5,
        )

    def _edit(self, name: str, change: Callable[[Density], Density], continues: bool = False) -> None:
        self._opened.edit(
            edits.with_model(self._opened.document, change(self._model)), name, continues=continues
        )

    def _type(self, name: str, change: Callable[[Density, str], Density], text: str, continues: bool) -> None:
        self._edit(name, lambda model: change(model, text), continues)

    def _set_parameter(self, name: str, value: float, continues: bool) -> None:
        parameters = with_value(self._model.parameters, name, value)
        self._edit(f"Set {name}", partial(replace, parameters=parameters), continues)

    def _choose_target(self) -> None:
        name = self.target.currentData()
        if name == _OWN:
            if self._model.hills or edits.target_example(self._model):
                self._opened.edit(
                    edits.with_target(self._opened.document, edits.own_document()), "Choose a target"
                )
            self.formula.setFocus()
            self.formula.selectAll()
        else:
            source = edits.hills_document() if name == _HILLS else examples()[name]
            self._opened.edit(edits.with_target(self._opened.document, source), "Choose a target")

    def _open_data(self) -> None:
        if path := ask_for_file(self, "Open a table of data"):
            self._read(lambda: read_columns(path))

    def _remove_data(self) -> None:
        self._edit("Remove the likelihood", edits.without_likelihood)
        self._show_posterior(shown=False)

    def _read(self, read: Callable[[], Columns]) -> None:
        def done(columns: Columns) -> None:
            try:
                self._edit("Set the data", lambda model: edits.with_data(model, columns))
            except InputError as error:
                self._opened.refuse(error)

        self._reading.request(lambda _: read(), done, self._opened.refuse)
