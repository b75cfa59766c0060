"""A state is known by its name to the user, its id to the document and its index to the mathematics."""

from collections.abc import Iterable, Sequence

from lilyhop.engine.chain.model import ChainModel, LargeChain
from lilyhop.engine.errors import InputError


def state_names(model: ChainModel) -> tuple[str, ...]:
    return model.names if isinstance(model, LargeChain) else tuple(state.name for state in model.states)


def state_ids(model: ChainModel) -> Sequence[int]:
    return range(len(model.names)) if isinstance(model, LargeChain) else [state.id for state in model.states]


def state_indices(model: ChainModel, ids: Iterable[int]) -> list[int]:
    every = state_ids(model)
    return [every.index(state) for state in ids]


def id_named(model: ChainModel, name: str) -> int:
    """Case and outer spaces are ignored, unless that fits two states."""
    names = state_names(model)
    if name in names:
        return state_ids(model)[names.index(name)]
    wanted = name.strip().casefold()
    alike = [index for index, known in enumerate(names) if known.strip().casefold() == wanted]
    if len(alike) == 1:
        return state_ids(model)[alike[0]]
    listed = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    raise InputError(f'There is no state "{name}". The states are {listed}.')
