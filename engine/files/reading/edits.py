"""Dropping states from a saved chain, or making them absorbing, with the rest of it kept."""

from fractions import Fraction

import numpy as np
from msgspec.structs import replace as changed

from lilyhop.engine.chain.large import stored_matrix
from lilyhop.engine.chain.model import Arrow, ChainModel, DrawnChain, LargeChain, StateTexts
from lilyhop.engine.chain.resolve import resolve_as_drawn
from lilyhop.engine.chain.rows import read_rows
from lilyhop.engine.chain.states import state_names
from lilyhop.engine.files.reading.build import large_model
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.job import Job
from lilyhop.engine.files.reading.rules import chosen_states, drop_and_absorb, note_stuck
from lilyhop.engine.numbers import exact_text


def edited_chain(model: ChainModel, job: Job) -> ChainModel:
    names = list(state_names(model))
    dropped, absorbed = chosen_states(names, job)
    matrix = (
        stored_matrix(model) if isinstance(model, LargeChain) else resolve_as_drawn(model).matrix
    ).tocoo()
    entries = Entries(names, matrix.row.astype(np.int64), matrix.col.astype(np.int64), matrix.data)
    entries = drop_and_absorb(entries, dropped, absorbed, job)
    note_stuck(entries, absorbed, job)
    edited: ChainModel
    if isinstance(model, LargeChain):
        kept = [state for state, name in enumerate(names) if name not in dropped]
        edited, new_ids = large_model(entries), {state: index for index, state in enumerate(kept)}
    else:
        edited = _edited_drawing(model, dropped, absorbed)
        new_ids = {state.id: state.id for state in edited.states}

    def remaining(texts: StateTexts) -> StateTexts:
        return tuple((new_ids[state], text) for state, text in texts if state in new_ids)

    return changed(
        edited,
        start=remaining(model.start),
        weights=remaining(model.weights),
        targets=tuple(new_ids[state] for state in model.targets if state in new_ids),
        rewards=tuple(changed(reward, values=remaining(reward.values)) for reward in model.rewards),
    )


def _edited_drawing(model: DrawnChain, dropped: set[str], absorbed: set[str]) -> DrawnChain:
    """Rows that lose nothing keep their formulas."""
    states = tuple(state for state in model.states if state.name not in dropped)
    ids = {state.id for state in states}
    rows = read_rows(model)
    leaving: dict[int, list[Arrow]] = {state: [] for state in ids}
    for arrow in model.arrows:
        if arrow.source in ids and arrow.target in ids:
            leaving[arrow.source].append(arrow)
    arrows: list[Arrow] = []
    for state in states:
        shares, kept = rows[state.id].shares, leaving[state.id]
        total = sum((shares[arrow.target] for arrow in kept), Fraction(0))
        if state.name in absorbed or not total:
            arrows.append(Arrow(state.id, state.id, "1"))
        elif len(kept) == len(shares):
            arrows += kept
        else:
            arrows += [changed(arrow, text=exact_text(shares[arrow.target] / total)) for arrow in kept]
    return changed(model, states=states, arrows=tuple(arrows))
