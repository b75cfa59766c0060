"""The command's options for a chain, as changes to its model."""

from collections.abc import Sequence

from msgspec.structs import replace

from lilyhop.engine.chain.edits import set_parameter
from lilyhop.engine.chain.model import ChainModel, DrawnChain, Reward, StateTexts
from lilyhop.engine.chain.states import id_named, state_names
from lilyhop.engine.errors import InputError
from lilyhop.engine.numbers import parse_number


def apply_options(
    model: ChainModel,
    *,
    start: Sequence[str] = (),
    target: Sequence[str] = (),
    weight: Sequence[str] = (),
    param: Sequence[str] = (),
    reward: Sequence[str] = (),
    **questions: str,
) -> ChainModel:
    """`questions` are the model's path, discount and counting."""
    model = replace(model, **questions)
    if reward:
        model = replace(model, rewards=_rewards(model, reward))
    if start:
        names = state_names(model)
        pairs = [text if "=" in text and text not in names else f"{text}=1" for text in start]
        model = replace(model, start=_by_state(model, pairs, "--start"))
    if target:
        model = replace(model, targets=tuple(sorted({id_named(model, name) for name in target})))
    if weight:
        model = replace(model, weights=_by_state(model, weight, "--weight"))
    for text in param:
        model = _with_parameter(model, *_split(text, "--param", "NAME"))
    return model


def _split(text: str, option: str, what: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals or not value.strip():
        raise InputError(f'{option} takes {what}=NUMBER, not "{text}".')
    return name, value.strip()


def _by_state(model: ChainModel, pairs: Sequence[str], option: str) -> StateTexts:
    texts: dict[int, str] = {}
    for name, value in (_split(pair, option, "STATE") for pair in pairs):
        if (state := id_named(model, name)) in texts:
            raise InputError(f'{option} names "{name}" twice.')
        texts[state] = value
    return tuple(sorted(texts.items()))


def _rewards(model: ChainModel, texts: Sequence[str]) -> tuple[Reward, ...]:
    columns: dict[str, list[str]] = {}
    for text in texts:
        name, colon, pair = text.partition(":")
        if not colon or not name.strip():
            raise InputError(f'--reward takes NAME:STATE=NUMBER, as in cost:Sick=120, not "{text}".')
        columns.setdefault(name.strip(), []).append(pair)
    return tuple(Reward(name, _by_state(model, pairs, "--reward")) for name, pairs in columns.items())


def _with_parameter(model: ChainModel, name: str, text: str) -> DrawnChain:
    if not isinstance(model, DrawnChain) or name.strip() not in {known.name for known in model.parameters}:
        raise InputError(f'No arrow of this chain uses a parameter "{name}".')
    value = parse_number(text)
    if value is None or abs(value) > 10**300:
        raise InputError(f'--param {name} must be a number, not "{text}".')
    return set_parameter(model, name.strip(), float(value))
