"""What a report says of a model and its settings, as named plain values."""

from typing import Any

import msgspec

from lilyhop.engine.chain.model import ChainModel, DrawnChain, StateTexts
from lilyhop.engine.chain.states import state_indices, state_names
from lilyhop.engine.density.model import Density, Variable
from lilyhop.engine.files.kinds import Model
from lilyhop.engine.numbers import count_text
from lilyhop.engine.run.settings import RunSettings


def model_facts(model: Model) -> dict[str, Any]:
    if isinstance(model, ChainModel):
        return _chain_facts(model)
    if isinstance(model, Density):
        return _density_facts(model)
    return {key: value for key, value in msgspec.to_builtins(model).items() if key != "kind"}


def run_facts(run: RunSettings, counted: int) -> dict[str, Any]:
    samplers = [
        ", ".join([choice.name, *(f"{name} = {value:g}" for name, value in choice.settings)])
        for choice in run.samplers
    ]
    return {
        "seed": run.seed,
        "chains": run.chains,
        "burn-in": run.burn_in,
        "counted steps of each chain": counted,
        "sampler": "; ".join(samplers),
    }


def _chain_facts(model: ChainModel) -> dict[str, Any]:
    names = state_names(model)

    def named(texts: StateTexts) -> dict[str, str]:
        indices = state_indices(model, [state for state, _ in texts])
        return {names[index]: text for index, (_, text) in zip(indices, texts, strict=True)}

    parameters = model.parameters if isinstance(model, DrawnChain) else ()
    return {
        "states": len(names),
        **(
            {"start weight": named(model.start)}
            if len(model.start) > 1
            else {"start": [*named(model.start)] or names[:1]}
        ),
        "target": [names[index] for index in state_indices(model, model.targets)],
        "target weight": named(model.weights),
        "discount": model.discount,
        **{f"parameter {each.name}": each.value for each in parameters},
    }


def _range_text(variable: Variable) -> str:
    low, high = variable.low, variable.high
    return f"{'−∞' if low is None else low} to {'∞' if high is None else high}"


def _density_facts(model: Density) -> dict[str, Any]:
    formula = ("log " if model.is_log else "") + ("prior" if model.log_likelihood else "density")
    return {
        formula: model.formula,
        "log likelihood": model.log_likelihood,
        "data": [f"{column.name} ({count_text(len(column.values), 'row')})" for column in model.data],
        **{
            f"bounds of {each.name}": _range_text(each)
            for each in model.variables
            if (each.low, each.high) != (None, None)
        },
        **{f"parameter {each.name}": each.value for each in model.parameters},
        "start": model.start or "spread over the target",
    }
