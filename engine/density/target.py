"""A valid target: a model's formulas, compiled and given its parameters and data."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from msgspec.structs import replace

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.expression import CHOICE, Expression, bound_name, expression_of
from lilyhop.engine.density.model import DataColumn, Density
from lilyhop.engine.density.names import bounds_of, check_names, read_formula, with_sliders
from lilyhop.engine.errors import InputError
from lilyhop.engine.formula.condense import Sample
from lilyhop.engine.formula.operations import Formula, fault
from lilyhop.engine.formula.program import Program, Template

__all__ = ["Target", "compile_target", "with_sliders"]


@dataclass(frozen=True, eq=False)
class Target:
    """Points always have two coordinates. With one variable, the second is 0 and is ignored."""

    model: Density
    names: tuple[str, ...]  # the one or two variables that it uses or bounds
    bounds: tuple[tuple[float, float], ...]
    formulas: tuple[Formula, ...]  # the density, then the likelihood if there is one
    expression: Expression
    values: dict[str, float | Floats]
    row_weights: Floats
    sample: Sample | None = None  # only in a stand-in

    @property
    def dimensions(self) -> int:
        return len(self.names)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(note for formula in self.formulas for note in formula.notes)

    @cached_property
    def log_density(self) -> Program:
        """Up to a constant. It is -inf out of bounds and wherever the formula is undefined."""
        return self.bind(self.expression.log_density())

    @cached_property
    def gradient(self) -> Program:
        return self.bind(self.expression.gradient())

    def bind(self, template: Template, choice: float = 0.0) -> Program:
        return template.bind(self.values | {CHOICE: choice}, self.row_weights, self.sample)

    def read_estimate(self, text: str) -> Formula:
        formula = read_formula(self.model, text)
        for variable in self.model.variables:
            if variable.name in formula.names and variable.name not in self.names:
                raise fault(text, formula.span_of(variable.name), "The target has no variable {}.")
        return formula

    def point_text(self, point: Floats) -> str:
        return ", ".join(
            f"{name} = {value + 0.0:.6g}" for name, value in zip(self.names, point, strict=False)
        )


def compile_target(model: Density) -> Target:
    """Raises InputError, or FormulaError, whose `text` tells which formula is at fault.

    Machine code is cached by the form of the formulas, so new parameters, bounds or data compile nothing.
    Models that differ only in their start, estimates or hills give the same object.
    """
    return _compile(replace(model, start=None, estimates=(), hills=()))


@lru_cache(maxsize=16)
def _compile(model: Density) -> Target:
    check_names(model)
    density = read_formula(model, model.formula)
    likelihood = read_formula(model, model.log_likelihood, True) if model.log_likelihood.strip() else None
    formulas = (density, likelihood) if likelihood else (density,)
    used = {name for formula in formulas for name in formula.names}
    names = tuple(
        variable.name
        for variable in model.variables
        if variable.name in used or any(map(math.isfinite, bounds_of(model, variable.name)))
    ) or (model.variables[0].name,)
    bounds = tuple(bounds_of(model, name) for name in names)
    ends = {
        (name, end): limit
        for name, limits in zip(names, bounds, strict=True)
        for end, limit in enumerate(limits)
        if math.isfinite(limit)
    }
    data = model.data if likelihood else ()
    columns, weights = distinct_rows(data, frozenset(column.name for column in data if column.name in used))
    values: dict[str, float | Floats] = {parameter.name: parameter.value for parameter in model.parameters}
    values |= {bound_name(*key): limit for key, limit in ends.items()} | columns
    expression = expression_of(density, model.is_log, likelihood, names, tuple(ends), tuple(columns))
    return Target(model, names, bounds, formulas, expression, values, weights)


@lru_cache(maxsize=4)
def distinct_rows(data: tuple[DataColumn, ...], used: frozenset[str]) -> tuple[dict[str, Floats], Floats]:
    """The columns in use, with each row once, and how often each occurs."""
    columns = [column for column in data if column.name in used]
    if not columns:
        return {}, np.array([len(data[0].values) if data else 1.0], dtype=float)
    table = np.array([column.values for column in columns])
    for place, row in np.argwhere(~np.isfinite(table))[:1]:
        raise InputError(f"Row {row + 1} of the data has no number for {columns[place].name}.")
    table = table[:, np.lexsort(table)]
    firsts = np.flatnonzero(np.append(True, np.any(table[:, 1:] != table[:, :-1], axis=0)))
    distinct = {column.name: values[firsts] for column, values in zip(columns, table, strict=True)}
    return distinct, np.diff(firsts, append=table.shape[1]).astype(float)
