"""Building new operations from old, with trivial ones left out and what each depends on noted."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction

from lilyhop.engine.formula.exact import compute
from lilyhop.engine.formula.operations import Operation, Operations
from lilyhop.engine.formula.parse import parse

# What an operation depends on, as bits.
POINT = 1
ROW = 2


class Algebra(Operations):
    """Besides a formula's own kinds of operation, it has "sum", which adds its input over the data rows."""

    def __init__(self, variables: Sequence[str], columns: Collection[str] = ()) -> None:
        super().__init__()
        self.variables = tuple(variables)
        self.columns = frozenset(columns)
        self.depends: list[int] = []
        self.zero = self.number(0)
        self.one = self.number(1)
        self.never = self.add("negate", self.add("constant", value="inf"))  # the log of zero

    def add(self, kind: str, *inputs: int, value: Fraction | str | None = None) -> int:
        if inputs and (simpler := self._simpler(kind, inputs)) is not None:
            return simpler
        place = super().add(kind, *inputs, value=value)
        if place == len(self.depends):
            depends = 0
            if kind == "name":
                depends = POINT if value in self.variables else ROW if value in self.columns else 0
            for index in inputs:
                depends |= self.depends[index]
            self.depends.append(depends & ~ROW if kind == "sum" else depends)
        return place

    def name(self, name: str) -> int:
        return self.add("name", value=name)

    def write(self, text: str, **arguments: int) -> int:
        """Add the formula `text`, in which the keyword arguments name earlier operations."""
        return self.include(parse(text, arguments), arguments)

    def total(self, terms: Collection[int]) -> int:
        result = self.zero
        for term in terms:
            result = self.add("add", result, term)
        return result

    def literal(self, index: int) -> Fraction | None:
        value = self[index].value
        return value if isinstance(value, Fraction) else None

    def _simpler(self, kind: str, inputs: tuple[int, ...]) -> int | None:
        literals = [self.literal(index) for index in inputs]
        if kind == "sum":
            if self.depends[inputs[0]] == POINT:  # the same in every row
                return self.add("multiply", inputs[0], self.add("sum", self.one))
            return self.zero if literals[0] == 0 else None
        if kind == "log" and literals[0] in (0, 1):
            return self.zero if literals[0] else self.never
        if kind == "if" and (literals[0] is not None or inputs[1] == inputs[2]):
            return inputs[1] if literals[0] else inputs[2]
        if None not in literals:
            with suppress(ArithmeticError, ValueError):
                numbers = [each for each in literals if each is not None]
                result = compute(Operation(kind, inputs, None, self.span), list(numbers))
                if isinstance(result, Fraction) and (not result or 1e-300 < abs(float(result)) < 1e300):
                    return self.number(result)
        neutral = {"add": 0, "subtract": 0, "multiply": 1, "divide": 1, "pow": 1}.get(kind)
        if neutral is not None and literals[1] == neutral:
            return inputs[0]
        if kind in ("add", "multiply") and literals[0] == neutral:
            return inputs[1]
        return None
