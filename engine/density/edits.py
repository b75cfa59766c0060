"""Every change that a user can make to a density document in the window."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from lilyhop.engine.density.hills import with_hills
from lilyhop.engine.density.model import DataColumn, Density, Hill, Variable
from lilyhop.engine.density.names import check_names, with_sliders
from lilyhop.engine.density.options import apply_options
from lilyhop.engine.density.starts import chosen_start
from lilyhop.engine.density.target import compile_target
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document, new_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.formula.tokens import product_in
from lilyhop.engine.run.settings import SamplerChoice

TARGET_EXAMPLES = (
    *("normal", "banana", "ring", "two-modes", "funnel", "squiggle", "student-t", "square"),
    *("coin", "bioassay", "normal-data"),
)
_HILLS_TITLE, _OWN_TITLE = "Hills", "Your own target"
_NUMBER_OR_WORD = re.compile(r"\d+(?:[eE][-+]?\d+)?|[^\W⁰¹²³⁴-⁹]+")
FIRST_HILLS = (Hill(-1.5, -1, 1.2, 0.6, 0.6), Hill(1.8, 1.2, 0.7, 0.7))


def target_example(model: Density) -> str | None:
    """The example whose formulas these are, if any."""
    for name in TARGET_EXAMPLES:
        known = examples()[name].model
        if isinstance(known, Density) and _formulas(known) == _formulas(model):
            return name
    return None


def with_target(document: Document, source: Document) -> Document:
    """An example's title and note go with its target, and a user's own stay."""
    old = examples().values()
    given = ("", _HILLS_TITLE, _OWN_TITLE, *(each.title for each in old))
    title = source.title if document.title in given else document.title
    note = source.note if document.note in ("", *(each.note for each in old)) else document.note
    # A step that was set for one target's scale means nothing on another.
    samplers = tuple(SamplerChoice(choice.name) for choice in document.run.samplers)
    run = replace(document.run, samplers=samplers)
    return replace(document, title=title, note=note, model=source.model, run=run)


def hills_document() -> Document:
    return new_document(with_hills(Density(""), FIRST_HILLS), _HILLS_TITLE)


def own_document() -> Document:
    return new_document(Density("-(x^2 + y^2)/2", is_log=True), _OWN_TITLE)


def with_model(document: Document, model: Density) -> Document:
    """A target from the list loses its title and note with its formula, since they no longer describe it."""
    if (
        isinstance(old := document.model, Density)
        and (name := target_example(old))
        and _formulas(old) != _formulas(model)
    ):
        example = examples()[name]
        title = _OWN_TITLE if document.title == example.title else document.title
        document = replace(document, title=title, note="" if document.note == example.note else document.note)
    return replace(document, model=model)


def type_formula(model: Density, text: str) -> Density:
    return with_sliders(replace(model, formula=text, hills=()))


def type_likelihood(model: Density, text: str) -> Density:
    return with_sliders(replace(model, log_likelihood=text))


def type_estimates(model: Density, text: str) -> Density:
    return with_sliders(
        replace(model, estimates=tuple(filter(None, map(str.strip, re.split("[;\n]", text)))))
    )


def with_data(model: Density, columns: Mapping[str, tuple[float, ...]]) -> Density:
    """Columns are often called x and y. Until a likelihood uses them, variables of those names give way."""
    for axis, variable in enumerate(model.variables):
        if variable.name in columns and not model.log_likelihood.strip():
            taken = {*columns, *_names(model)}
            model = rename_variable(
                model, axis, next((name for name in "abcuvw" if name not in taken), variable.name)
            )
    changed = with_sliders(replace(model, data=tuple(DataColumn(*column) for column in columns.items())))
    check_names(changed)
    return changed


def without_likelihood(model: Density) -> Density:
    return with_sliders(replace(model, log_likelihood="", data=()))


def rename_variable(model: Density, axis: int, name: str) -> Density:
    """Formulas follow the new name, unless they use it already. A blank second name leaves one variable."""
    variables = [*model.variables, Variable("")][: max(axis + 1, len(model.variables))]
    old, variables[axis] = variables[axis].name, replace(variables[axis], name=name)
    if not variables[0].name:
        raise InputError("The first variable needs a name.")
    renamed = replace(model, variables=tuple(each for each in variables if each.name))
    if old and name and name not in [parameter.name for parameter in model.parameters]:
        known = _names(model)
        formula, likelihood, *estimates = (
            _renamed(text, old, name, known)
            for text in (model.formula, model.log_likelihood, *model.estimates)
        )
        renamed = replace(renamed, formula=formula, log_likelihood=likelihood, estimates=tuple(estimates))
    check_names(renamed := with_sliders(renamed))
    return renamed


def set_bound(model: Density, axis: int, end: str, text: str) -> Density:
    """`end` is "low" or "high". Blank leaves it open."""
    if axis >= len(model.variables):
        raise InputError("Name the variable first.")
    variable = model.variables[axis]
    try:
        ends = f"x={text}:" if end == "low" else f"x=:{text}"
        read = apply_options(None, density="1", bounds=[ends]).model
    except InputError:
        raise InputError(f'A bound is a number such as 0 or 2pi, or blank, not "{text}".') from None
    assert isinstance(read, Density)
    bounded = replace(variable, **{end: getattr(read.variables[0], end)})
    changed = replace(
        model, variables=tuple(bounded if each is variable else each for each in model.variables)
    )
    check_names(changed)
    return changed


def start_at(model: Density, point: tuple[float, ...] | None) -> Density:
    """Raises InputError where a chain cannot start, so that a stray click does not cost the run."""
    changed = replace(model, start=point)
    if point is not None:
        chosen_start(changed, compile_target(model))
    return changed


def with_hill(model: Density, index: int, hill: Hill | None) -> Density:
    """Replace a hill, add one after the last, or with None remove it."""
    hills = (*model.hills[:index], *([hill] if hill else []), *model.hills[index + 1 :])
    if not hills:
        raise InputError("A target needs at least one hill.")
    return with_sliders(with_hills(model, hills))


def with_setting(choice: SamplerChoice, name: str, value: float | None) -> SamplerChoice:
    """None leaves the setting to its default, or to tuning."""
    others = tuple(pair for pair in choice.settings if pair[0] != name)
    return replace(choice, settings=others if value is None else (*others, (name, value)))


def _names(model: Density) -> list[str]:
    return [each.name for named in (model.variables, model.parameters, model.data) for each in named]


def _renamed(text: str, old: str, new: str, known: list[str]) -> str:
    """Also inside a product that is written as one word, such as xy."""

    def respell(match: re.Match[str]) -> str:
        parts = product_in(match[0], text.startswith("(", match.end()), known) or [match[0]]
        return " ".join(new if part == old else part for part in parts) if old in parts else match[0]

    return _NUMBER_OR_WORD.sub(respell, text)


def _formulas(model: Density) -> tuple[object, ...]:
    return model.formula, model.is_log, model.log_likelihood
