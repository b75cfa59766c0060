"""A formula as a flat list of operations, each of which uses only earlier ones."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lilyhop.engine.errors import InputError

Span = tuple[int, int]

CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf}


class FormulaError(InputError):
    """A mistake in a formula. `span` is the slice of `text` to underline."""

    def __init__(self, message: str, span: Span, text: str = "") -> None:
        super().__init__(message)
        self.span = span
        self.text = text

    def __reduce__(self) -> tuple[type["FormulaError"], tuple[str, Span, str]]:
        return FormulaError, (str(self), self.span, self.text)


def fault(text: str, span: Span, problem: str) -> FormulaError:
    """An error that quotes the place. `problem` holds {} where the quotation goes."""
    quoted = " ".join(text[span[0] : span[1]].split())
    if len(quoted) > 40:
        quoted = f"{quoted[:37]}..."
    return FormulaError(problem.replace("{}", f'"{quoted}" at character {span[0] + 1}', 1), span, text)


class Operation(NamedTuple):
    kind: str  # "number", "constant", "name", or one of functions.PRIMITIVES
    inputs: tuple[int, ...]
    value: Fraction | str | None
    span: Span


@dataclass(frozen=True)
class Formula:
    text: str
    operations: tuple[Operation, ...]
    result: int
    notes: tuple[str, ...] = ()  # how anything that has two readings was read

    @property
    def names(self) -> tuple[str, ...]:
        """The free names, in order of first use."""
        return tuple(str(operation.value) for operation in self.operations if operation.kind == "name")

    def span_of(self, name: str) -> Span:
        return next(step.span for step in self.operations if step.kind == "name" and step.value == name)


class Operations:
    """A growing list that holds each distinct operation once."""

    def __init__(self) -> None:
        self.items: list[Operation] = []
        self.span: Span = (0, 0)  # given to whatever is added next
        self._places: dict[tuple[str, tuple[int, ...], Fraction | str | None], int] = {}

    def __getitem__(self, index: int) -> Operation:
        return self.items[index]

    def add(self, kind: str, *inputs: int, value: Fraction | str | None = None) -> int:
        place = self._places.setdefault((kind, inputs, value), len(self.items))
        if place == len(self.items):
            self.items.append(Operation(kind, inputs, value, self.span))
        return place

    def number(self, value: Fraction | int) -> int:
        return self.add("number", value=Fraction(value))

    def include(self, formula: Formula, arguments: dict[str, int] | None = None) -> int:
        """Copy a formula in, with `arguments` in place of its names, and return its result."""
        places: list[int] = []
        for kind, inputs, value, span in formula.operations:
            if arguments is None:
                self.span = span
            if arguments and kind == "name":
                places.append(arguments[str(value)])
            else:
                places.append(self.add(kind, *(places[index] for index in inputs), value=value))
        return places[formula.result]

    def needed_by(self, results: Iterable[int]) -> list[int]:
        """The operations that the results depend on, in order."""
        needed = set(results)
        for index in range(len(self.items) - 1, -1, -1):
            if index in needed:
                needed.update(self.items[index].inputs)
        return sorted(needed)
