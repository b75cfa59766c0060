"""The banner that says whether the chain converges, or what stops it from running."""

from collections.abc import Callable
from functools import partial

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.exact.overview import verdict
from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import faults
from lilyhop.engine.chain.views.answers import Answers
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.numbers import count_text
from lilyhop.gui.background import describe
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.widgets.cards import VerdictBanner


class Verdict(VerdictBanner):
    def __init__(self, opened: OpenDocument) -> None:
        super().__init__()
        self._opened = opened
        self._failure: tuple[ChainModel, Exception] | None = None
        self.say("info", "Working out the exact answers…", " ")

    def show_answers(self, answers: Answers, named: Named) -> None:
        if self._opened.hides_answers:
            self.say_hidden()
        elif answers.overview is None:
            self.say("warning", "The exact answers are out of reach", answers.why_none)
        elif answers.cut_apart:
            self.say("warning", "The walker cannot reach the target weights", answers.cut_apart)
        else:
            headline, detail, converges = verdict(answers.overview, named.names)
            self.say("good" if converges else "info", headline, detail)

    def show_waiting(self, cancel: Callable[[], object]) -> None:
        self.say("info", "Working out the exact answers…", "The walk can run meanwhile.", {"Cancel": cancel})

    def show_cancelled(self, again: Callable[[], object]) -> None:
        self.say(
            "info",
            "The exact answers were cancelled",
            "The walk runs without them.",
            {"Work them out": again},
        )

    def show_failure(self, model: ChainModel, error: Exception) -> None:
        if self._failure and self._failure[0] is model and self._failure[1] is error:
            return
        self._failure = model, error
        if isinstance(model, DrawnChain) and not model.states:
            self.say("info", "Draw a chain", "Double-click for a state, then drag from its rim for an arrow.")
        elif isinstance(model, DrawnChain) and (found := list(faults(model))):
            fault, remedies = found[0], {}
            if fault.total:
                remedies["Rescale the row"] = edits.rescale_row
            if fault.total is not None and fault.total < 1:
                remedies["Give the rest to a loop"] = edits.give_rest_to_loop
            more = f" And {count_text(len(found) - 1, 'more problem')}." if found[1:] else ""
            buttons = {
                name: partial(self._mend, name, change, fault.state) for name, change in remedies.items()
            }
            self.say("warning", "The run waits for a valid chain", fault.message + more, buttons)
        else:
            self.say("bad", "The chain cannot run", describe(error))

    def _mend(self, name: str, change: Callable[[DrawnChain, int], DrawnChain], state: int) -> None:
        if (
            self._failure
            and (model := self._failure[0]) is self._opened.document.model
            and isinstance(model, DrawnChain)
        ):
            self._opened.edit_model(change(model, state), name)
