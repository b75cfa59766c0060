"""A model's formulas, combined into the functions that samplers and the reference evaluate."""

import threading
from collections.abc import Callable
from functools import cache, lru_cache, partial

from lilyhop.engine.formula.algebra import POINT, Algebra
from lilyhop.engine.formula.derivatives import derivative
from lilyhop.engine.formula.logspace import LogSpace
from lilyhop.engine.formula.operations import Formula
from lilyhop.engine.formula.program import Template
from lilyhop.engine.formula.row_sums import sum_over_rows
from lilyhop.engine.formula.support import shortfall

#: A guide is a log density in which zero density is a value at or below this, rising towards the support.
WALL = -1e100
#: What a sweep reads in place of anything lower, so that it can subtract one value from another.
FLOOR = -1e300
#: The parameter that picks a peak, or a part of an estimate. No typed name can clash with it.
CHOICE = "#choice"
POSITIVE_PART, NEGATIVE_PART, UNDEFINED_PART = 1.0, -1.0, 0.0

_MAX_PEAKS = 48


def bound_name(variable: str, end: int) -> str:
    return f"#{variable}:{end}"


class Expression:
    """Holds no values, so it serves every setting of the sliders. Each function compiles on first use."""

    def __init__(
        self,
        formula: Formula,
        is_log: bool,
        likelihood: Formula | None,
        variables: tuple[str, ...],
        bounded: tuple[tuple[str, int], ...],
        columns: tuple[str, ...],
    ) -> None:
        algebra = self._algebra = Algebra(variables, columns)
        logs = self._logs = LogSpace(algebra)
        typed = logs.read(formula)
        self._sign = algebra.one if is_log else algebra.write("if(a>-inf, s, 1)", a=typed.log, s=typed.sign)
        self._prior = typed.value if is_log else logs.log_of(typed)
        self._likelihood = sum_over_rows(algebra, logs.read(likelihood).value) if likelihood else algebra.zero
        self._smooth = algebra.add("add", self._prior, self._likelihood)
        self._blur = _blur(algebra, self._smooth)
        self.may_be_blurred = self._blur != algebra.zero
        self._log_density = algebra.add("subtract", self._smooth, self._blur)
        # The reference follows the size of a density, so that it comes upon any part that is negative.
        size = typed.value if is_log else algebra.write("if(s==s, a, s)", s=typed.sign, a=typed.log)
        self._log_size = algebra.write("a + b - blur", a=size, b=self._likelihood, blur=self._blur)
        self._inside = algebra.one
        for variable, end in bounded:
            ends = [algebra.name(bound_name(variable, end)), algebra.name(variable)]
            holds = algebra.add("at_most", *(reversed(ends) if end else ends))
            self._inside = algebra.add("multiply", self._inside, holds)
        self._peaks = logs.peaks[:_MAX_PEAKS]
        self.peak_count = len(self._peaks)
        self.may_be_negative = self._sign != algebra.one
        self._shortfall = cache(partial(shortfall, algebra))
        self._templates: dict[object, Template] = {}
        self._building = threading.Lock()

    def log_density(self) -> Template:
        return self._template("log density", lambda: [self._screened(self._log_density)])

    def prior(self) -> Template:
        return self._template("prior", lambda: [self._screened(self._prior)])

    def likelihood(self) -> Template:
        return self._template("likelihood", lambda: [self._screened(self._likelihood)])

    def gradient(self) -> Template:
        """The log density and its two slopes. A slope that is not finite is given as 0."""

        def build() -> list[int]:
            algebra = self._algebra
            slopes = [derivative(algebra, self._smooth, name) for name in (*algebra.variables, "")[:2]]
            return [
                self._screened(self._log_density),
                *(algebra.write("if(|a|<inf, a, 0)", a=a) for a in slopes),
            ]

        return self._template("gradient", build)

    def sign(self) -> Template:
        return self._template("sign", lambda: [self._sign])

    def blur(self) -> Template:
        return self._template("blur", lambda: [self._blur])

    def guide(self) -> Template:
        with self._building:
            is_plain = (
                self._log_size == self._log_density and self._shortfall(self._log_size) == self._algebra.zero
            )
        # With no edge of the support to lead to, the log density serves, which saves compiling.
        return (
            self.log_density()
            if is_plain
            else self._template("guide", lambda: [self._walled(self._log_size)])
        )

    def peaks(self) -> Template:
        """A guide to the term of a mixture whose number is CHOICE."""

        def build() -> list[int]:
            algebra = self._algebra
            chosen = algebra.never
            for number, peak in enumerate(self._peaks):
                is_chosen = algebra.add("equal", algebra.name(CHOICE), algebra.number(number))
                chosen = algebra.add("if", is_chosen, peak, chosen)
            return [self._walled(chosen)]

        return self._template("peaks", build)

    def estimate(self, formula: Formula) -> Template:
        return self._template(("estimate", formula), lambda: [self._logs.read(formula).value])

    def estimate_guide(self, formula: Formula) -> Template:
        """A guide to the density times the part of the formula that CHOICE names."""

        def build() -> list[int]:
            algebra = self._algebra
            quantity = self._logs.read(formula)
            names = {"part": algebra.name(CHOICE), "s": quantity.sign, "a": quantity.log}
            factor = algebra.write("if(part, if(part*s>0, a, -inf), if(a+s==a+s, -inf, 0))", **names)
            return [self._walled(algebra.add("add", self._log_density, factor))]

        return self._template(("estimate guide", formula), build)

    def _template(self, key: object, build: Callable[[], list[int]]) -> Template:
        with self._building:
            if key not in self._templates:
                self._templates[key] = Template(self._algebra, build())
            return self._templates[key]

    def _screened(self, log: int) -> int:
        """The one place where NaN, infinity and being out of bounds all become zero density."""
        return self._algebra.write("if(inside, if(a<inf, a, -inf), -inf)", inside=self._inside, a=log)

    def _walled(self, log: int) -> int:
        text = f"if({WALL}<a<inf, a, {WALL} - 1e150*min(missed, 1e150))"
        return self._algebra.write(text, a=log, missed=self._shortfall(log))


def _blur(algebra: Algebra, log_density: int) -> int:
    """A bound on the rounding error of the log-gamma terms.

    Far out they are huge and nearly cancel, as in a beta-binomial likelihood. Taking this off the log density
    keeps their noise from passing for peaks, and is far too little to matter anywhere else.
    """
    sizes = []
    for index in algebra.needed_by([log_density]):
        if algebra[index].kind == "lgamma" and algebra.depends[index] & POINT:
            sizes.append(algebra.write("if(1e6<a<inf, 4e-15a, 0)", a=index))
    return sum_over_rows(algebra, algebra.total(sizes)) if sizes else algebra.zero


expression_of = lru_cache(maxsize=32)(Expression)
