"""What every topic starts from, and what it gives back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

from msgspec.structs import astuple

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.overview import Overview, overview
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.chain.model import ChainModel, ChainQuestions
from lilyhop.engine.chain.resolve import dynamics, resolve
from lilyhop.engine.chain.states import state_indices, state_names
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.plots import HIDDEN, Lines
from lilyhop.engine.run.job import Progress
from lilyhop.engine.tables import Table

# Text is lines of working.
Exhibit = Table | Lines | str


@dataclass(frozen=True)
class Reply:
    sentence: str
    exhibits: tuple[Exhibit, ...] = ()

    def without_answers(self) -> "Reply":
        """The columns that the user types in are part of the question, and stay."""
        tables = (each for each in self.exhibits if isinstance(each, Table))
        typed = (replace(table, columns=[each for each in table.columns if each.key]) for table in tables)
        return Reply(f"{HIDDEN}.", tuple(table for table in typed if table.columns))


class Subject:
    """A model, and what has been worked out about it for one reply."""

    def __init__(self, model: ChainModel) -> None:
        self.model = model
        self.named = Named.of(model)
        self.names = self.named.names
        self.targets = state_indices(model, model.targets)

    @cached_property
    def chain(self) -> Chain:
        return resolve(self.model)

    @cached_property
    def structure(self) -> Structure:
        return classify(self.chain.matrix)

    @cached_property
    def overview(self) -> Overview:
        return overview(self.chain)


Question = Callable[[Subject], Reply]


def ask(question: Question, model: ChainModel, _: Progress) -> Reply:
    return question(Subject(model))


def reply_key(model: ChainModel) -> Hashable:
    """Equal for two models that get the same replies."""
    asked = dict(zip(model.__struct_fields__, astuple(model), strict=True))
    return dynamics(model), state_names(model), *(asked[name] for name in ChainQuestions.__struct_fields__)
