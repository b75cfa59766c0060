"""The card with the chain's picture: the drawing or the heat map, its sliders, and the hop in words."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedLayout

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.drawing.drawing import RARE_SHARE, is_drawable
from lilyhop.engine.chain.explain import Offer, explain_hop
from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import dynamics, resolve_as_drawn
from lilyhop.engine.chain.views.answers import Answers, acceptances, heat_of
from lilyhop.engine.chain.views.membership import memberships
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.run.runner import Status
from lilyhop.gui.background import Latest, Throttle, describe
from lilyhop.gui.chain.canvas import Canvas
from lilyhop.gui.chain.heat_map import HeatMap
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import OneLine, column, row, with_role
from lilyhop.gui.widgets.caption import Caption
from lilyhop.gui.widgets.parameters import ParameterSliders
from lilyhop.gui.workspace import SLOW_DOWN, is_explained

_SLIDER_WIDTH = 170
_MOST_SLIDERS_IN_VIEW = 3
_HINT = "Double-click: new state · Drag from a rim: new arrow · Click a number to change it"
_THINNED_HINT = f"Arrows under {RARE_SHARE:g} show their numbers when you point at them, or at their state"
_HASTINGS_HINT = (
    "Metropolis-Hastings: each arrow shows the chance that it is proposed × the chance that it is accepted"
)


class Stage(QFrame):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__()
        with_role(self, "card")
        self._opened, self._px = opened, theme.px
        self._shown: WalkSnapshot | None = None
        self._explained = False
        self._acceptance: dict[edits.Ends, float] = {}
        self._heat_of: object = None
        self._heating = Latest(self)
        self._blur = Throttle(0.07)
        self._hint = OneLine(role="muted")
        self.canvas = Canvas(opened, theme)
        self.heat_map = HeatMap(theme)
        self.caption = Caption()
        self.parameters = ParameterSliders(row(spacing=18))
        self.parameters.chosen.connect(self._set_parameter)
        self._side = QScrollArea(widgetResizable=True)
        self._side.setWidget(self.parameters)
        self._side.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pictures = QStackedLayout()
        self._pictures.addWidget(self.canvas)
        self._pictures.addWidget(self.heat_map)
        parts = row((column(self._hint, None), 1), self._side), (self._pictures, 1), self.caption
        self.setLayout(column(*parts, spacing=4, margins=(14, 12, 14, 12)))
        self._hint.setHidden(theme.presenting)

    def show_model(self, model: ChainModel, named: Named) -> None:
        parameters = model.parameters if isinstance(model, DrawnChain) else ()
        self.parameters.show_parameters(parameters)
        width, scrolls = self._px(_SLIDER_WIDTH), len(parameters) > _MOST_SLIDERS_IN_VIEW
        self.parameters.setFixedWidth(width * len(parameters))
        self._side.setFixedSize(
            width * min(len(parameters), _MOST_SLIDERS_IN_VIEW), self._px(56 if scrolls else 46)
        )
        self._side.setVisible(bool(parameters))
        self._shown = None
        self._acceptance = acceptances(model) if is_drawable(model) else {}
        if is_drawable(model):
            self._pictures.setCurrentWidget(self.canvas)
            self.canvas.show_model(model, self._acceptance)
            thinned = any(edge.quiet for edge in self.canvas.drawing.edges.values())
            self._hint.setText(_HASTINGS_HINT if model.weights else _THINNED_HINT if thinned else _HINT)
        else:
            self._pictures.setCurrentWidget(self.heat_map)
            self._hint.setText(
                f"{len(named.names):,} states: there is too much to draw, so this is the matrix"
            )
            self._show_heat(model, len(named.names))

    def _show_heat(self, model: ChainModel, states: int) -> None:
        """It does not wait for the exact answers, which may be slow or cancelled."""
        if (moves := dynamics(model)) != self._heat_of:
            self._heat_of = moves
            self._heating.request(
                lambda _: heat_of(resolve_as_drawn(model)),
                lambda heat: self.heat_map.show_heat(heat, states),
                lambda error: self.heat_map.set_message(describe(error)),
            )

    def show_answers(self, answers: Answers | None, named: Named) -> None:
        overview = answers and answers.overview
        if self._pictures.currentWidget() is self.canvas:
            self.canvas.show_classes(memberships(overview.structure, named) if overview else {})

    def show_frame(self, status: Status, named: Named) -> bool:
        snapshot, canvas = status.snapshot, self.canvas
        explained = is_explained(status)
        if not isinstance(snapshot, WalkSnapshot):
            if status.error and (canvas.walkers.hops or self.caption.text):
                canvas.walkers.show(())
                self.caption.say("")
                canvas.update()
        elif explained and (snapshot is not self._shown or not self._explained):
            self._show_hop(snapshot, named, min(0.6, 0.9 / status.speed) if status.playing else 0.6)
        elif snapshot is not self._shown:
            self._blur.run(lambda: self._show_blur(snapshot, named))
        if canvas.walkers.moved():
            canvas.update()
            return True
        return False

    def _show_hop(self, snapshot: WalkSnapshot, named: Named, seconds: float) -> None:
        one_step_on = self._shown is not None and 0 < snapshot.taken - self._shown.taken <= 2
        self._place_walkers(snapshot, named, seconds if one_step_on else 0)
        self._explained = True
        left = self.canvas.walkers.hops[0][0]
        self.caption.say(explain_hop(snapshot, named.names, self._offers(left, named)))

    def _offers(self, state: int, named: Named) -> dict[int, Offer]:
        drawing = self.canvas.drawing
        return {
            named.ids.index(ends[1]): (drawing.edges[ends].share, self._acceptance[ends])
            for ends in drawing.arrows_from(state)
            if ends in self._acceptance
        }

    def _show_blur(self, snapshot: WalkSnapshot, named: Named) -> None:
        self._place_walkers(snapshot, named, 0)
        self._explained = False
        self.caption.say(SLOW_DOWN)

    def _place_walkers(self, snapshot: WalkSnapshot, named: Named, seconds: float) -> None:
        self._shown = snapshot
        before, now = snapshot.recent[-2:][[0, -1]].tolist()
        self.canvas.walkers.show(
            [(named.ids[a], named.ids[b]) for a, b in zip(before, now, strict=True)], seconds
        )

    def _set_parameter(self, name: str, value: float, continues: bool) -> None:
        if isinstance(model := self._opened.document.model, DrawnChain):
            self._opened.edit_model(
                edits.set_parameter(model, name, value), f"Set {name}", continues=continues
            )
