"""What the user says and asks about a chain's states: the start, targets, weights and rewards."""

from fractions import Fraction
from typing import TypeVar

from msgspec.structs import replace

from lilyhop.engine.chain.chain import ExactRow
from lilyhop.engine.chain.exact.path import parse_path
from lilyhop.engine.chain.exact.rewards import Accounting
from lilyhop.engine.chain.model import ChainModel, Reward, StateTexts
from lilyhop.engine.chain.resolve import state_values
from lilyhop.engine.chain.states import state_ids, state_names
from lilyhop.engine.errors import InputError
from lilyhop.engine.numbers import parse_number

AnyChain = TypeVar("AnyChain", bound=ChainModel)


def start_at(model: AnyChain, state: int) -> AnyChain:
    return replace(model, start=((state, "1"),))


def start_texts(model: ChainModel) -> StateTexts:
    return model.start or tuple((state, "1") for state in state_ids(model)[:1])


def toggle_target(model: AnyChain, state: int) -> AnyChain:
    return replace(model, targets=tuple(sorted({*model.targets} ^ {state})))


def name_targets(model: AnyChain, text: str) -> AnyChain:
    ids = state_ids(model)
    states = parse_path(text, state_names(model)) if text else ()
    return replace(model, targets=tuple(sorted({ids[state] for state in states})))


def type_for_state(model: AnyChain, key: str, index: int, text: str) -> AnyChain:
    """`key` is "start", "weights", or a reward's name behind a colon. Blank removes the state's entry."""
    state, text = state_ids(model)[index], text.strip()
    if text:
        state_values(model, ((state, text),), key.lstrip(":").removesuffix("s"), signed=key.startswith(":"))

    def changed(texts: StateTexts) -> StateTexts:
        return tuple(pair for pair in sorted((dict(texts) | {state: text}).items()) if pair[1])

    if key == "start":
        return replace(
            model, start=tuple(pair for pair in changed(start_texts(model)) if parse_number(pair[1]))
        )
    if key == "weights":
        return replace(model, weights=changed(model.weights))
    rewards = (
        replace(each, values=changed(each.values)) if each.name == key[1:] else each for each in model.rewards
    )
    return replace(model, rewards=tuple(rewards))


def name_rewards(model: AnyChain, text: str) -> AnyChain:
    """From names between commas. A new name in the place of one that has gone takes over its values."""
    names = [name.strip() for name in text.split(",") if name.strip()]
    if len(set(names)) < len(names):
        raise InputError("Two rewards cannot have one name.")
    values = {reward.name: reward.values for reward in model.rewards}
    for name, old in zip(names, model.rewards, strict=False):
        if name not in values and old.name not in names:
            values[name] = old.values
    return replace(model, rewards=tuple(Reward(name, values.get(name, ())) for name in names))


def set_discount(model: AnyChain, text: str) -> AnyChain:
    accounting(changed := replace(model, discount=text))
    return changed


def reward_values(model: ChainModel) -> dict[str, ExactRow]:
    return {each.name: state_values(model, each.values, each.name, signed=True) for each in model.rewards}


def accounting(model: ChainModel) -> Accounting:
    rate = parse_number(model.discount) if model.discount else Fraction(0)
    if rate is None:
        raise InputError(f'The discount rate must be a number such as 0.03 or 3%, not "{model.discount}".')
    if rate > 1 and "%" not in model.discount:
        raise InputError(
            f"A discount rate of {model.discount} is over 100%. Write {model.discount}% if that is meant."
        )
    return Accounting(rate, model.counting)
