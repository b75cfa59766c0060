"""When a new table replaces a chain, what the user said about states of the same names still holds."""

from msgspec.structs import replace

from lilyhop.engine.chain.edits import move_states
from lilyhop.engine.chain.model import ChainModel, DrawnChain, StateTexts
from lilyhop.engine.chain.states import state_ids, state_names


def carry_over(old: ChainModel, new: ChainModel) -> ChainModel:
    new_id = dict(zip(state_names(new), state_ids(new), strict=True))
    if new_id.keys() != set(state_names(old)):
        return new
    moved = {state: new_id[name] for state, name in zip(state_ids(old), state_names(old), strict=True)}

    def carried(texts: StateTexts) -> StateTexts:
        return tuple(sorted((moved[state], text) for state, text in texts))

    if isinstance(old, DrawnChain) and isinstance(new, DrawnChain):
        new = move_states(
            new, {moved[state.id]: complex(*state.position) for state in old.states if state.position}
        )
    return replace(
        new,
        start=carried(old.start),
        weights=carried(old.weights),
        targets=tuple(sorted(moved[state] for state in old.targets)),
        rewards=tuple(replace(reward, values=carried(reward.values)) for reward in old.rewards),
        discount=old.discount,
        counting=old.counting,
        horizon=old.horizon,
        path=old.path,
    )
