"""The one form that every format is brought to before the rules apply."""

from dataclasses import dataclass, field, replace

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.job import quoted
from lilyhop.engine.files.reading.table import Texts, texts_of
from lilyhop.engine.limits import MAX_STATES, MAX_TRANSITIONS

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Entries:
    """Numbers that are not negative, at most one for each pair of states."""

    names: list[str]
    sources: Ints
    targets: Ints
    values: Floats
    texts: Texts | None = None  # the values as written, unless they were binary or counted
    counted: bool = False  # known to be counts
    directed: bool = False  # the file says which end is the source, so it is not transposed unasked
    column_order: Ints | None = None  # the states as the columns list them
    positions: dict[str, Point] = field(default_factory=dict)  # in any unit, with y running down

    @property
    def size(self) -> int:
        return len(self.names)

    def row_sums(self) -> Floats:
        return np.bincount(self.sources, self.values, self.size).astype(np.float64)

    def written(self) -> Texts:
        return texts_of(map(repr, self.values.tolist())) if self.texts is None else self.texts

    def where(self, kept: Bools) -> "Entries":
        if kept.all():
            return self
        texts = None if self.texts is None else self.texts[kept]
        return replace(
            self,
            sources=self.sources[kept],
            targets=self.targets[kept],
            values=self.values[kept],
            texts=texts,
        )

    def among(self, states: Ints) -> "Entries":
        """Only these states, in this order."""
        index = np.full(self.size, -1)
        index[states] = np.arange(len(states))
        names = [self.names[state] for state in states.tolist()]
        moved = replace(
            self, names=names, sources=index[self.sources], targets=index[self.targets], column_order=None
        )
        return moved.where((moved.sources >= 0) & (moved.targets >= 0))

    def transposed(self) -> "Entries":
        flipped = replace(self, sources=self.targets, targets=self.sources)
        return flipped if self.column_order is None else flipped.among(self.column_order)

    def pair(self, index: int) -> str:
        source, target = self.names[self.sources[index]], self.names[self.targets[index]]
        return f"from {quoted(source)} to {quoted(target)}"


def tallied(names: list[str], sources: Ints, targets: Ints, weights: Floats | None = None) -> Entries:
    """Moves, each counted once or by its weight, with repeats added up."""
    moves = sources * len(names) + targets
    if weights is None:
        pairs, counts = np.unique(moves, return_counts=True)
    else:
        pairs, which = np.unique(moves, return_inverse=True)
        counts = np.bincount(which, weights)
    return Entries(
        names, pairs // len(names), pairs % len(names), counts.astype(np.float64), counted=True, directed=True
    )


def in_natural_order(entries: Entries) -> Entries:
    """States that are all numbered go by their numbers, wherever a list first mentions them."""
    if not all(name.removeprefix("-").isdecimal() and len(name) < 18 for name in entries.names):
        return entries
    return entries.among(np.argsort(np.fromiter(map(int, entries.names), np.int64), kind="stable"))


def check_size(states: int, transitions: int = 0) -> None:
    if states > MAX_STATES:
        raise InputError(f"The chain has {states:,} states, and the limit is {MAX_STATES:,}.")
    if transitions > MAX_TRANSITIONS:
        raise InputError(f"The chain has more than {MAX_TRANSITIONS:,} transitions, which is the limit.")
