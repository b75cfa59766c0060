"""The knapsack workspace: it hands the document, the answers and the run to its parts."""

from functools import partial

from PySide6.QtCore import Qt

from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack.explain import explain_step
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.moves import chosen_way
from lilyhop.engine.knapsack.optimum import Optimum, optimum
from lilyhop.engine.knapsack.problem import resolve
from lilyhop.engine.knapsack.scene import QuickAnswers, Scene, quick_answers
from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.engine.knapsack.views import VIEWS
from lilyhop.engine.knapsack.whole_chain import MOST_DRAWN_ITEMS, whole_chain
from lilyhop.engine.run.runner import Status
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.gui.background import Latest, Throttle, describe
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.knapsack.figures import scene_figures
from lilyhop.gui.knapsack.items_panel import ItemsPanel
from lilyhop.gui.knapsack.picture import SackPicture
from lilyhop.gui.knapsack.way_panel import WayPanel
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.plots.live import LivePlots
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import GAP, OneLine, button, column, frame, row, split
from lilyhop.gui.widgets.caption import Caption
from lilyhop.gui.widgets.cards import VerdictBanner
from lilyhop.gui.workspace import SLOW_DOWN, Workspace, is_explained

_MARGINS = 14, 12, 14, 12


class KnapsackWorkspace(Workspace):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__(opened, theme)
        self.scene: Scene | None = None
        self._model: Knapsack | None = None
        self._way: SamplerChoice | None = None
        self._quick: QuickAnswers | None = None
        self._optimum: Optimum | None = None
        self._listing, self._solving = Latest(self), Latest(self)
        self._blur = Throttle(0)
        self._whole_scene: Scene | None = None
        self._told: tuple[object, ...] = ()
        self.items, self.way = ItemsPanel(opened, theme), WayPanel(opened)
        self.picture, self.caption = SackPicture(theme), Caption(2 if theme.presenting else 3)
        self.verdict, self.plots = (
            VerdictBanner(),
            LivePlots(theme, "knapsack", VIEWS, upper=("value", "shortfall")),
        )
        for name in ("value", "temperature"):
            self.plots.pages[name].plot.y_axis.setWidth(66)  # so that their steps line up
        self.verdict.setMinimumHeight(theme.px(76))
        self.verdict.say("info", "Preparing…")
        tip = f"Draw every choice as a state of an ordinary chain (up to {MOST_DRAWN_ITEMS} items)"
        self.whole = button("Open the whole chain", self._open_whole_chain, "small", tip)
        hint = OneLine("Each layer is an item, as thick as it is heavy", "muted")
        rule = frame(column(), "rule")
        self.controls = frame(column((self.items, 1), rule, self.way, spacing=12, margins=_MARGINS), "card")
        top = row(None if theme.presenting else (hint, 1), self.whole)
        stage = column(top, (self.picture, 1), self.caption, spacing=4, margins=_MARGINS)
        right = frame(column(self.verdict, (self.plots, 1), spacing=GAP))
        parts = (self.controls, 330), (frame(stage, "card"), 640), (right, 430)
        self.setLayout(
            column(split(Qt.Orientation.Horizontal, *parts, name=self.layout_name("knapsack/columns")))
        )
        self.picture.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.picture)
        self.commands = {"paste": self.items.paste, "import": self.items.ask_for_items}

    def show_document(self) -> None:
        model, way = self.opened.document.model, chosen_way(self.opened.document.run)
        if not isinstance(model, Knapsack) or (model == self._model and way == self._way):
            return
        if model != self._model:
            self._model = model
            self.items.show_model(model)
            self.whole.setVisible(0 < len(model.items) <= MOST_DRAWN_ITEMS)
            self._solve(model)
        if not self.theme.presenting and (self._way is None or way.name != self._way.name):
            self.plots.bring_up("temperature" if way.name == "annealing" else "histogram")
        self._way, self._quick = way, None
        self.way.show_document()
        self._listing.request(lambda _: quick_answers(model, way), self._listed, self._leave_to_the_run)

    def show_hiding(self) -> None:
        self.scene, self._told = None, ()
        self.plots.forget()
        if self.picture.scene and self.opened.hides_answers:
            self.picture.scene = self.picture.scene.without_answers()
            self.picture.update()

    def show_frame(self, status: Status) -> bool:
        snapshot = status.snapshot
        self.whole.setEnabled(status.error is None)
        if status.error:
            self._show_failure(status.error)
        # A quick answer is waited for, so that nothing flickers.
        waiting = [work for work in (self._listing, self._solving) if work.busy]
        if not isinstance(snapshot, SearchSnapshot) or any(not work.slow for work in waiting):
            return bool(waiting)
        scene = Scene(snapshot, self._quick, self._optimum)
        if self.scene is None or scene != self._whole_scene:
            self._whole_scene, self.scene = scene, self._as_shown(scene)
        explained = is_explained(status)
        behind = (told := (self.scene, explained, self._solving.busy)) != self._told
        if behind:
            seconds = min(0.45, 0.8 / status.speed) if status.playing else 0.45
            show = partial(self._show_scene, self.scene, explained, seconds * explained)
            if explained:
                show()
            if explained or self._blur.run(show):
                self._told = told
        return any((self.plots.show_scene(self.scene), self.picture.move_on(), behind))

    def figures(self) -> dict[str, Figure]:
        snapshot = self.opened.runner.status.snapshot
        if not isinstance(snapshot, SearchSnapshot):
            return {}
        return scene_figures(self._as_shown(Scene(snapshot, self._quick, self._optimum)))

    def _as_shown(self, scene: Scene) -> Scene:
        return scene.without_answers() if self.opened.hides_answers else scene

    def _show_scene(self, scene: Scene, explained: bool, seconds: float) -> None:
        self.picture.show_scene(scene, explained=explained, seconds=seconds)
        self.caption.say(explain_step(scene.snapshot) if explained else SLOW_DOWN)
        headline, detail = scene.verdict
        if scene.hidden:
            self.verdict.say_hidden(detail)
            return
        remedies = {}
        if self._solving.busy:
            detail, remedies = f"{detail} · working out the optimum…", {"Cancel": self._solving.cancel}
        elif scene.optimum is None and self._model:
            remedies = {"Work out the optimum": partial(self._solve, self._model)}
        self.verdict.say(
            "good" if scene.solved and scene.snapshot.taken else "info", headline, detail, remedies
        )

    def _show_failure(self, error: Exception) -> None:
        if self._told == (error,):
            return
        self._told, self.scene = (error,), None
        self.plots.veil()
        self.caption.say("")
        if self._model and self._model.items:
            self.picture.veil()
            self.verdict.say("warning", "The search waits", describe(error))
        else:
            self.picture.veil("The sacks appear with the first item.")
            ways = "Type them into the table, or paste or open a table of name, value and weight."
            self.verdict.say("info", "Begin with some items", ways, {"Generate items…": self.items.generate})

    def _solve(self, model: Knapsack) -> None:
        self._optimum = None
        self._solving.request(
            lambda progress: optimum(resolve(model), progress), self._solved, self._leave_to_the_run
        )

    def _solved(self, found: Optimum) -> None:
        self._optimum = found

    def _listed(self, quick: QuickAnswers) -> None:
        self._quick = quick
        self.way.show_fitted(quick.temperatures)

    def _leave_to_the_run(self, error: Exception) -> None:
        """The run meets the same bad input, and its message is the one shown."""
        if not isinstance(error, InputError):
            self.opened.noticed.emit("bad", "The exact answers could not be worked out", describe(error))

    def _open_whole_chain(self) -> None:
        snapshot = self.opened.runner.status.snapshot
        if isinstance(snapshot, SearchSnapshot):
            self.opened.document_made.emit(
                whole_chain(snapshot.problem, snapshot.schedule, self.opened.title)
            )
