"""The chain workspace: it hands the document, the answers and the run to its parts."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from lilyhop.engine.chain.drawing.drawing import is_drawable
from lilyhop.engine.chain.model import ChainModel, DrawnChain, LargeChain
from lilyhop.engine.chain.resolve import dynamics
from lilyhop.engine.chain.views.answers import Answers, work_out
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.views.scene import VIEWS, Scene
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.run.runner import Status
from lilyhop.gui.background import Latest
from lilyhop.gui.chain.commands import CanvasCommands
from lilyhop.gui.chain.figures import chain_figures
from lilyhop.gui.chain.matrix import MatrixPanel
from lilyhop.gui.chain.stage import Stage
from lilyhop.gui.chain.topic_panel import TopicPanel
from lilyhop.gui.chain.topics import topic_panels
from lilyhop.gui.chain.verdict import Verdict
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.plots.live import LivePlots
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import GAP, column, frame, split
from lilyhop.gui.widgets.cards import TabbedCard
from lilyhop.gui.workspace import Workspace


class ChainWorkspace(Workspace):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__(opened, theme)
        self.model: ChainModel = DrawnChain()
        self.answers: Answers | None = None
        self._named = Named.of(self.model)
        self._dynamics: object = None
        self._failure: Exception | None = None
        self._scene: Scene | None = None
        self._working_out = Latest(self)
        self.stage = Stage(opened, theme)
        self.matrix = MatrixPanel(opened, theme)
        self.topics = topic_panels(opened, theme, self.stage.canvas)
        self.panels = self.controls = TabbedCard(
            {"Matrix": self.matrix, **self.topics}, "chain/tables", listed=theme.presenting
        )
        self.verdict = Verdict(opened)
        self.plots = LivePlots(theme, "chain", VIEWS, upper=("visits", "walkers", "steps"))
        rows = (self.stage, 510), (self.panels, 410 if theme.presenting else 260)
        left = split(Qt.Orientation.Vertical, *rows, name=self.layout_name("chain/rows"))
        right = frame(column(self.verdict, (self.plots, 1), spacing=GAP))
        columns = (left, 880), (right, 530)
        self.setLayout(
            column(split(Qt.Orientation.Horizontal, *columns, name=self.layout_name("chain/columns")))
        )
        canvas = self.stage.canvas
        self._canvas_commands = CanvasCommands(opened, canvas)
        self.matrix.pointed_at.connect(canvas.hover)

    def show_document(self) -> None:
        model = self.opened.document.model
        if not isinstance(model, ChainModel) or (model is self.model and self._dynamics is not None):
            return
        self.model, self._named = model, Named.of(model)
        self.commands = {
            "paste": self._paste,
            **(self._canvas_commands.offered if is_drawable(model) else {}),
        }
        self.stage.show_model(model, self._named)
        self.setFocusProxy(self.stage.canvas if is_drawable(model) else self.stage)
        for panel in self.topics.values():
            panel.show_model(model)
        if (moves := dynamics(model)) != self._dynamics:
            self._dynamics, self.answers, self._failure = moves, None, None
            heavy = isinstance(model, LargeChain)
            self._working_out.request(partial(work_out, model), self._answered, self._failed, heavy=heavy)
            self.matrix.show_model(model, None)
        elif not self._working_out.busy:
            self._show_answers()

    @property
    def shown_answers(self) -> Answers | None:
        return None if self.opened.hides_answers else self.answers

    def show_hiding(self) -> None:
        for panel in self.topics.values():
            panel.show_hiding()
        self.plots.forget()
        self._scene = None
        self._show_answers()

    def show_frame(self, status: Status) -> bool:
        lively = self.stage.show_frame(status, self._named)
        if isinstance(panel := self.panels.tabs.currentWidget(), TopicPanel):
            panel.show_frame()
        snapshot, failure = status.snapshot, self._failure or status.error
        if self._working_out.busy:
            # A quick answer is waited for, so that nothing flickers.
            if not self._working_out.slow:
                return True
            self.verdict.show_waiting(self._working_out.cancel)
        elif failure:
            self.verdict.show_failure(self.model, failure)
        elif self.answers is None:
            self.verdict.show_cancelled(self._work_out_again)
        if failure or not isinstance(snapshot, WalkSnapshot):
            if failure or self._scene is None or self._working_out.slow:
                self.plots.veil("" if self._named.names else "The plots begin with the first state.")
            return lively
        if (scene := self._scene_of(snapshot)) != self._scene:
            self._scene = scene
        return self.plots.show_scene(self._scene or scene) or lively

    def figures(self) -> dict[str, Figure]:
        snapshot = self.opened.runner.status.snapshot
        scene = self._scene_of(snapshot) if isinstance(snapshot, WalkSnapshot) else None
        return chain_figures(self.model, self.answers, scene, hidden=self.opened.hides_answers)

    def _scene_of(self, snapshot: WalkSnapshot) -> Scene:
        return Scene(snapshot, self._named, self.shown_answers, self.opened.hides_answers)

    def _work_out_again(self) -> None:
        self._dynamics = None
        self.show_document()

    def _answered(self, answers: Answers) -> None:
        self.answers = answers
        self._show_answers()
        absorbs = answers.overview and answers.overview.structure.is_absorbing_chain
        if self.chooses_tabs and absorbs and not self.opened.hides_answers:
            self.plots.bring_up("steps")
        self.chooses_tabs = False

    def _failed(self, error: Exception) -> None:
        self._failure, self.chooses_tabs = error, False
        self._show_answers()

    def _show_answers(self) -> None:
        answers = self.shown_answers
        self.stage.show_answers(answers, self._named)
        self.matrix.show_model(self.model, answers.overview if answers else None)
        if self.answers:
            self.verdict.show_answers(self.answers, self._named)

    def _paste(self) -> None:
        if not (is_drawable(self.model) and self._canvas_commands.paste_states()):
            self.opened.table_pasted.emit(QApplication.clipboard().text())
