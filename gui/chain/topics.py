"""The tabs of exact answers, and the controls of each."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton

from lilyhop.engine.chain import asking
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.states import state_indices, state_names
from lilyhop.engine.chain.topics import hastings, hitting, rewards, steps, structure, working
from lilyhop.engine.chain.topics.question import Question
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.numbers import read_count
from lilyhop.gui.chain.canvas import Canvas
from lilyhop.gui.chain.topic_panel import TopicPanel
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import button, choice, row, term_label, with_role
from lilyhop.gui.widgets.fields import Field

_TOPICS: dict[str, dict[str, Question]] = {
    "Structure": {"Classes and periods": structure.classes, "Long run and return times": structure.long_run},
    "After n steps": {"The distribution": steps.distribution, "The matrix Pⁿ": steps.power},
    "Hitting": {
        "Reaching a target": hitting.to_targets,
        "Absorption": hitting.absorption,
        "Expected visits": hitting.visits,
    },
    "Paths": {"A path": steps.path},
    "Balance": {"Flows": structure.balance},
    "Spectrum": {"Eigenvalues": steps.eigenvalues, "Mixing": steps.mixing},
    "Rewards": {"Rewards": rewards.totals},
    "Metropolis": {"Target weights": hastings.weights, "The resulting matrix": hastings.resulting_matrix},
    "Show working": {
        "One step": working.one_step,
        "The stationary equations": working.stationary,
        "The hitting equations": working.hitting,
    },
}
_COUNTINGS = {
    "Count at each step's start": "start",
    "Count at each step's end": "end",
    "Count at half-cycle": "half",
}


def topic_panels(opened: OpenDocument, theme: Theme, canvas: Canvas) -> dict[str, TopicPanel]:
    panels = {title: TopicPanel(opened, theme, questions) for title, questions in _TOPICS.items()}
    for title in ("After n steps", "Show working"):
        panels[title].add_controls(_horizon(panels[title]))
    panel = panels["Hitting"]
    target = _field(panel, "Target", "states", _target_names, asking.name_targets)
    panel.add_controls(row((target, 1), _Picker(canvas)))
    panel = panels["Paths"]
    panel.add_controls(
        _field(panel, "Path", "A, B, A", lambda m: m.path, lambda m, text: replace(m, path=text))
    )
    panel = panels["Rewards"]
    panel.add_controls(
        _field(
            panel,
            "Names",
            "cost, quality",
            lambda m: ", ".join(r.name for r in m.rewards),
            asking.name_rewards,
        ),
        row(_horizon(panel), _field(panel, "Discount", "0%", lambda m: m.discount, asking.set_discount)),
        _counting(panel),
    )
    panels["Metropolis"].add_controls(_weight_remover(panels["Metropolis"]))
    return panels


def _field(
    panel: TopicPanel,
    name: str,
    hint: str,
    read: Callable[[ChainModel], str],
    change: Callable[[ChainModel, str], ChainModel],
) -> QBoxLayout:
    field = with_role(
        Field(name, lambda text: panel.edit(f"Set {name}", lambda model: change(model, text))), "small"
    )
    field.setPlaceholderText(hint)
    panel.model_changed.connect(lambda model: field.show_text(read(model)))
    return row(term_label(name), (field, 1), spacing=6)


def _horizon(panel: TopicPanel) -> QBoxLayout:
    def change(model: ChainModel, text: str) -> ChainModel:
        return replace(model, horizon=read_count(text, "n", 0, MAX_STEPS))

    return _field(panel, "n", "", lambda model: f"{model.horizon:,}", change)


def _target_names(model: ChainModel) -> str:
    names = state_names(model)
    return ", ".join(names[state] for state in state_indices(model, model.targets))


class _Picker(QPushButton):
    """While it is down and in view, a click on a state adds it to the target or takes it out."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__("Pick")
        self._canvas = canvas
        with_role(self, "small")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip("Choose the target by clicking states in the drawing")
        self.toggled.connect(self._pick)

    def _pick(self, picking: bool) -> None:
        self._canvas.picking = picking

    def hideEvent(self, event: QHideEvent) -> None:
        self.setChecked(False)


def _counting(panel: TopicPanel) -> QBoxLayout:
    box = choice("When a step's reward is counted", _COUNTINGS, "small")
    box.activated.connect(
        lambda: panel.edit("Set the counting", lambda m: replace(m, counting=box.currentData()))
    )
    panel.model_changed.connect(lambda model: box.setCurrentIndex(box.findData(model.counting)))
    return row(box)


def _weight_remover(panel: TopicPanel) -> QBoxLayout:
    name = "Remove the weights"
    remover = button(name, lambda: panel.edit(name, lambda model: replace(model, weights=())), "small")
    panel.model_changed.connect(lambda model: remover.setVisible(bool(model.weights)))
    return row(remover)
