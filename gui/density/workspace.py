"""The density workspace: it hands the document and the run to its parts."""

import time
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from lilyhop.engine.density import edits
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.reference import Reference, exact_reference
from lilyhop.engine.density.run_tables import Findings
from lilyhop.engine.density.samplers.registry import SAMPLERS
from lilyhop.engine.density.views import runs_of
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.runner import Status
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.engine.run.start import run_key
from lilyhop.gui.background import Latest, Throttle, describe
from lilyhop.gui.density.checks import Checks
from lilyhop.gui.density.figures import density_figures
from lilyhop.gui.density.formula_editor import FormulaEditor
from lilyhop.gui.density.hill_tool import HillTool
from lilyhop.gui.density.pane import Pane
from lilyhop.gui.density.sampler_panel import SamplerPanel
from lilyhop.gui.density.sidebar import Sidebar
from lilyhop.gui.density.stage import Stage
from lilyhop.gui.density.target_panel import TargetPanel
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import column, frame, label, split, term_label, with_role
from lilyhop.gui.workspace import Workspace, is_explained

_QUIET_SECONDS = 0.4


class DensityWorkspace(Workspace):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__(opened, theme)
        self.model = Density("")
        self._run_key: object = None
        self._waiting_since: float | None = time.perf_counter()
        self._error: Exception | None = None
        self._early_target = Latest(self)
        self._settings_throttle = Throttle(0.15)
        self._settings_shown: object = None
        self.stage, self.checks = Stage(theme), Checks(theme)
        self.target, self.samplers = TargetPanel(opened, theme), SamplerPanel(opened)
        self.hills = HillTool(opened, self.stage)
        self.target.hill_controls.addWidget(self.hills)
        self.estimates = FormulaEditor("Estimate", "x > 2", theme, least_lines=1)
        self.estimated = label(wrap=True)
        estimate = column(
            term_label("Estimate", "heading"),
            self.estimates,
            self.estimates.problem,
            self.estimated,
            spacing=6,
        )
        sections = self.target, _rule(), self.samplers, _rule(), estimate, None
        self.side = Sidebar(frame(column(*sections, spacing=11, margins=(10, 8, 10, 8))), theme.px(262))
        self.controls = frame(column(self.side, margins=(4, 4, 4, 4)), "card")
        columns = (self.controls, 296), (self.stage, 690), (self.checks, 414)
        self.setLayout(
            column(split(Qt.Orientation.Horizontal, *columns, name=self.layout_name("density/columns")))
        )
        self.setFocusProxy(self.stage)
        self.stage.pane_added.connect(self._connect_pane)
        self.stage.start_released.connect(partial(self._start_at, None))
        self.estimates.typed.connect(self._type_estimates)
        self.checks.found.connect(self._show_estimates)
        self.commands = {
            "fit": self.stage.fit,
            "zoom_in": partial(self.stage.zoom_by, 1.25),
            "zoom_out": partial(self.stage.zoom_by, 0.8),
            "paste": self.target.paste_data,
            "delete": self.hills.remove,
        }

    def show_document(self) -> None:
        document = self.opened.document
        if not isinstance(model := document.model, Density):
            return
        self.model, choices = model, document.run.samplers or (SamplerChoice(),)
        titles = [SAMPLERS[each.name].title if each.name in SAMPLERS else each.name for each in choices]
        self.target.show_model(model)
        self.samplers.show_choices(choices)
        self.estimates.show_text("; ".join(model.estimates))
        self.stage.show_model(model, titles)
        self.hills.show_model(model)
        self.checks.show_samplers(titles)
        if (key := run_key(document)) != self._run_key:
            self._run_key, self._waiting_since = key, time.perf_counter()
            self._early_target.cancel()
            self.checks.forget()

    def show_hiding(self) -> None:
        self.stage.hide_answers(self.opened.hides_answers)
        self.checks.hide_answers(self.opened.hides_answers)
        self.estimated.setText("")

    def show_frame(self, status: Status) -> bool:
        if status.error is not self._error and (status.error or status.snapshot):
            self._show_error(status.error)
        if status.snapshot is None:
            if (
                not status.error
                and self._waiting_since
                and time.perf_counter() - self._waiting_since > _QUIET_SECONDS
            ):
                self._show_preparing()
            return False
        self._waiting_since, runs = None, runs_of(status.snapshot)
        reference = runs[0].reference
        self.target.show_notes(reference.target.notes if self.opened.hides_answers else reference.notes)
        if self._settings_shown is not status.snapshot and self._settings_throttle.run(
            partial(self.samplers.show_runs, runs)
        ):
            self._settings_shown = status.snapshot
        explained = is_explained(status)
        behind = self.stage.show_runs(runs, self.checks.focus.currentIndex(), explained=explained)
        return self.checks.show_runs(runs) or behind

    def figures(self) -> dict[str, Figure]:
        snapshot, stage = self.opened.runner.status.snapshot, self.stage
        if snapshot is None:
            return {}
        run = runs_of(snapshot)[self.checks.focus.currentIndex()]
        return density_figures(
            run,
            stage.box,
            stage.layer.currentData(),
            as_points=stage.as_points.isChecked(),
            hidden=self.opened.hides_answers,
        )

    def _show_preparing(self) -> None:
        """The target need not wait for a sampler that is being compiled."""
        self._waiting_since, model = None, self.model
        self.stage.veil("Preparing…")
        self.checks.veil("info", "Preparing…", "A sampler is compiled the first time that it is used.")

        def show(reference: Reference) -> None:
            if self.opened.runner.status.snapshot is None:
                self.stage.show_target(reference)

        # A failure here is the run's too, which reports it.
        self._early_target.request(lambda _: exact_reference(model), show, lambda _: None)

    def _show_error(self, error: Exception | None) -> None:
        self._error, unplaced = error, error
        for editor in (self.target.formula, self.target.likelihood, self.estimates):
            if editor.show_error(unplaced):
                unplaced = None
        if error:
            self.target.show_notes(())
            self.estimated.setText("")
            self.stage.veil("There is nothing to draw yet.")
            # A start that was fine can be left outside the support by a new formula or bound.
            stranded = unplaced and self.model.start is not None and "start" in str(error)
            remedies = {"Spread the start": partial(self._start_at, None)} if stranded else None
            self.checks.veil("bad", "The run waits", describe(error), remedies)

    def _connect_pane(self, pane: Pane) -> None:
        pane.clicked.connect(self._click)
        pane.hill_chosen.connect(self.hills.choose)
        pane.hill_changed.connect(self.hills.change)

    def _click(self, x: float, y: float) -> None:
        if self.hills.active:
            self.hills.add(x, y)
        elif reference := self.stage.reference:
            self._start_at((x, y)[: len(reference.names)])

    def _start_at(self, point: tuple[float, ...] | None) -> None:
        try:
            self.opened.edit_model(edits.start_at(self.model, point), "Set the start")
        except InputError as error:
            self.opened.refuse(error)

    def _type_estimates(self, text: str, continues: bool) -> None:
        self.opened.edit_model(
            edits.type_estimates(self.model, text), "Type an estimate", continues=continues
        )

    def _show_estimates(self, found: Findings) -> None:
        self.estimated.setText("\n".join(found.estimates))


def _rule() -> QFrame:
    return with_role(QFrame(), "rule")
