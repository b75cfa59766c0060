"""The command's options for a density, applied to a document."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from lilyhop.engine.density.model import DataColumn, Density, Variable
from lilyhop.engine.density.names import check_names, parameter_at, read_formula
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document, new_document
from lilyhop.engine.formula.exact import evaluate
from lilyhop.engine.formula.operations import FormulaError
from lilyhop.engine.formula.parse import parse
from lilyhop.engine.run.settings import SamplerChoice

_OPEN_ENDS = (("", "-inf", "-∞", "−∞"), ("", "inf", "+inf", "∞"))


def apply_options(
    document: Document | None,
    *,
    density: str | None = None,
    log_density: str | None = None,
    log_likelihood: str | None = None,
    data: str | None = None,
    variables: str | None = None,
    bounds: Sequence[str] = (),
    param: Sequence[str] = (),
    start: str | None = None,
    sampler: str | None = None,
    set: Sequence[str] = (),  # noqa: A002
    estimate: Sequence[str] = (),
) -> Document:
    """Each argument is the text of the option with that name, and what is not given stays as it was.

    With no document, `density` or `log_density` makes one. `data` is a path. `sampler` drops the old
    sampler's settings, and `estimate` replaces the old estimates. Raises InputError, also for a model whose
    formulas cannot be read, but it compiles and integrates nothing.
    """
    if density is not None and log_density is not None:
        raise InputError("Give --density or --log-density, not both.")
    formula = log_density if density is None else density
    if document is None:
        if formula is None:
            raise InputError("Give the target, or the prior, with --density or --log-density.")
        document = new_document(Density(formula))
    model = document.model
    if not isinstance(model, Density):
        raise InputError("These options are for a density, and the document holds another kind of model.")
    if formula is not None:
        model = replace(model, formula=formula, is_log=density is None, hills=())
    if variables is not None:
        old = {variable.name: variable for variable in model.variables}
        names = [name.strip() for name in variables.split(",")]
        model = replace(model, variables=tuple(old.get(name, Variable(name)) for name in names))
    model = _with_likelihood(model, log_likelihood, data)
    for text in bounds:
        model = _with_bounds(model, text)
    for text in param:
        model = _with_parameter(model, *_assignment(text, "--param"))
    if start is not None:
        model = replace(model, start=tuple(_number(part, f"--start {start}") for part in start.split(",")))
    model = replace(model, estimates=tuple(estimate) or model.estimates)
    _check(model, [_assignment(text, "--param")[0] for text in param])
    return replace(
        document, model=model, run=replace(document.run, samplers=_samplers(document, sampler, set))
    )


def _check(model: Density, named: list[str]) -> None:
    check_names(model)
    formulas = [read_formula(model, text) for text in (model.formula, *model.estimates)]
    formulas += [read_formula(model, model.log_likelihood, over_rows=True)] if model.log_likelihood else []
    for name in named:
        if not any(name in formula.names for formula in formulas):
            raise InputError(f'--param {name}: no formula uses the name "{name}".')


def _with_likelihood(model: Density, log_likelihood: str | None, data: str | None) -> Density:
    if log_likelihood is not None:
        model = replace(model, log_likelihood=log_likelihood)
    if data is not None:
        from lilyhop.engine.files.source import read_columns

        if not model.log_likelihood:
            raise InputError("--data needs --log-likelihood, the formula that is summed over its rows.")
        model = replace(model, data=tuple(DataColumn(*column) for column in read_columns(Path(data)).items()))
    if log_likelihood is not None and not model.data:
        raise InputError("--log-likelihood needs --data, the table whose rows it is summed over.")
    return model


def _with_bounds(model: Density, text: str) -> Density:
    name, _, ends = (part.strip() for part in text.partition("="))
    if ends.count(":") != 1:
        raise InputError(f'--bounds takes NAME=LOW:HIGH, where either end may be empty, not "{text}".')
    names = [variable.name for variable in model.variables]
    if name not in names:
        raise InputError(
            f'--bounds {text}: "{name}" is not a variable. The variables are {", ".join(names)}.'
        )
    low, high = (
        None if end.strip().lower() in endless else _number(end, f"--bounds {text}")
        for end, endless in zip(ends.split(":"), _OPEN_ENDS, strict=True)
    )
    return replace(
        model,
        variables=tuple(Variable(name, low, high) if each.name == name else each for each in model.variables),
    )


def _with_parameter(model: Density, name: str, value: float) -> Density:
    parameters = {parameter.name: parameter for parameter in model.parameters}
    old = parameters.get(name, parameter_at(name, value))
    parameters[name] = replace(old, value=value, low=min(old.low, value), high=max(old.high, value))
    return replace(model, parameters=tuple(parameters.values()))


def _samplers(document: Document, name: str | None, settings: Sequence[str]) -> tuple[SamplerChoice, ...]:
    if name is None and not settings:
        return document.run.samplers
    from lilyhop.engine.density.samplers.registry import chosen_sampler

    choice, *others = document.run.samplers or (SamplerChoice(),)
    if name is not None:
        wanted = name.strip().lower()
        choice, others = (
            next((each for each in (choice, *others) if each.name == wanted), SamplerChoice(wanted)),
            [],
        )
    values = dict(choice.settings) | dict(_assignment(text, "--set") for text in settings)
    choice = replace(choice, settings=tuple(values.items()))
    chosen_sampler(choice)
    return choice, *others


def _assignment(text: str, option: str) -> tuple[str, float]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f'{option} takes NAME=VALUE, not "{text}".')
    return name.strip(), _number(value, f"{option} {text}")


def _number(text: str, place: str) -> float:
    """A number, or a formula with no names such as 2pi."""
    try:
        return float(evaluate(parse(text), {}))
    except FormulaError:
        raise InputError(f'{place}: "{text.strip()}" is not a finite number.') from None
