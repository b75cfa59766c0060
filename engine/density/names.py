"""What each name in a model's formulas stands for: a variable, a column of data or a parameter."""

import math

from msgspec.structs import replace

from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.formula.operations import Formula, FormulaError, fault
from lilyhop.engine.formula.parse import parse
from lilyhop.engine.formula.tokens import spelled_from
from lilyhop.engine.limits import MAX_DATA_ROWS
from lilyhop.engine.value import Parameter


def read_formula(model: Density, text: str, over_rows: bool = False) -> Formula:
    """Parse one of the model's formulas. Only one that is summed `over_rows` may use the data."""
    columns = [column.name for column in model.data]
    known = [each.name for each in model.variables] + [each.name for each in model.parameters]
    known += columns if over_rows else []
    formula = parse(text, known)
    for name in formula.names:
        if name in known:
            continue
        if name in columns:
            problem = "{} is a column of the data, which only the likelihood can use."
        else:
            variables = ", ".join(variable.name for variable in model.variables)
            listed = f" or a column ({', '.join(columns)})" if over_rows and columns else ""
            problem = (
                f"{{}} is not a variable ({variables}){listed}, and has no value. "
                f"Give it one with --param {name}=1, or name the variables with --variables."
            )
        raise fault(text, formula.span_of(name), problem)
    return formula


def with_sliders(model: Density) -> Density:
    """The model with a parameter for each free name, and no others.

    Parameters keep their values. While any formula cannot be read, none is dropped.
    """
    fixed = [each.name for each in model.variables] + [each.name for each in model.data]
    texts = [text for text in (model.formula, model.log_likelihood, *model.estimates) if text.strip()]
    old = {parameter.name: parameter for parameter in model.parameters}
    free = _free_names(texts, fixed, [name for name in old if len(name) == 1], tuple(old))
    # Beside a slider a, the word ax is a product.
    kept = _free_names(
        texts, fixed, [name for name in free if not _is_product(name, fixed, free)], tuple(old)
    )
    return replace(model, parameters=tuple(old.get(name) or parameter_at(name, 1.0) for name in kept))


def _free_names(
    texts: list[str], fixed: list[str], known: list[str], if_unreadable: tuple[str, ...]
) -> list[str]:
    found: list[str] = []
    for text in texts:
        try:
            found += parse(text, [*fixed, *known]).names
        except FormulaError:
            found += if_unreadable
    return [name for name in dict.fromkeys(found) if name not in fixed]


def _is_product(name: str, fixed: list[str], free: list[str]) -> bool:
    parts = spelled_from(name, [*fixed, *(other for other in free if other != name)])
    return parts is not None and any(part in fixed for part in parts)


def parameter_at(name: str, value: float) -> Parameter:
    """A slider with room on both sides of its value."""
    low, high = sorted((0.0, 4 * value)) if value else (-1.0, 1.0)
    return Parameter(name, value, low, high)


def check_names(model: Density) -> None:
    """Raise InputError unless the variables, parameters and data are fit to use."""
    if not 1 <= len(model.variables) <= 2:
        raise InputError(f"A target has one or two variables, not {len(model.variables)}.")
    roles: dict[str, str] = {}
    for role, named in (
        ("variable", model.variables),
        ("parameter", model.parameters),
        ("column", model.data),
    ):
        for name in (each.name for each in named):
            if name in roles:
                raise InputError(f'"{name}" names both a {roles[name]} and a {role}. Rename one of them.')
            if role != "column" and not _is_name(name):
                raise InputError(
                    f'"{name}" cannot name a {role}. Use letters and digits, starting with a letter.'
                )
            roles[name] = role
    for variable in model.variables:
        low, high = bounds_of(model, variable.name)
        if not low < high:
            raise InputError(
                f"The lower bound of {variable.name}, {low:g}, is not below its upper bound, {high:g}."
            )
    for parameter in model.parameters:
        if not math.isfinite(parameter.value):
            raise InputError(f"The parameter {parameter.name} is not a finite number.")
    lengths = {len(column.values) for column in model.data}
    if len(lengths) > 1 or 0 in lengths:
        raise InputError("Every column of the data needs the same number of rows, and at least one.")
    if lengths and max(lengths) > MAX_DATA_ROWS:
        raise InputError(f"The data has {max(lengths):,} rows, and the limit is {MAX_DATA_ROWS:,}.")


def bounds_of(model: Density, name: str) -> tuple[float, float]:
    variable = next(each for each in model.variables if each.name == name)
    return (
        -math.inf if variable.low is None else variable.low,
        math.inf if variable.high is None else variable.high,
    )


def _is_name(text: str) -> bool:
    try:
        return parse(text, [text]).names == (text,)
    except FormulaError:
        return False
