"""What holds in every stored chain, even an unfinished one. A file that breaks it is damaged."""

from collections.abc import Container

import numpy as np

from lilyhop.engine.chain.large import stored_matrix
from lilyhop.engine.chain.model import ChainModel, DrawnChain, LargeChain
from lilyhop.engine.limits import MAX_STATES, MAX_TRANSITIONS


def check_integrity(model: ChainModel) -> None:
    """Raise ValueError with the fault."""
    ids = _drawn_ids(model) if isinstance(model, DrawnChain) else _large_ids(model)
    texts = [model.start, model.weights, *(reward.values for reward in model.rewards)]
    for state in [*model.targets, *(state for pairs in texts for state, _ in pairs)]:
        _require(state in ids, f"it refers to a state {state} that it does not hold")


def _drawn_ids(model: DrawnChain) -> Container[int]:
    ids = {state.id for state in model.states}
    _require(len(ids) == len(model.states), "two states have one id")
    _require(len({state.name for state in model.states}) == len(ids), "two states have one name")
    ends = {(arrow.source, arrow.target) for arrow in model.arrows}
    _require(len(ends) == len(model.arrows), "an arrow is repeated")
    _require(all(ids.issuperset(pair) for pair in ends), "an arrow ends at no state")
    return ids


def _large_ids(model: LargeChain) -> Container[int]:
    size = len(model.names)
    _require(0 < size <= MAX_STATES, f"it has {size:,} states")
    _require(len(set(model.names)) == size, "two states have one name")
    matrix = stored_matrix(model)
    _require(matrix.nnz <= MAX_TRANSITIONS, f"it has {matrix.nnz:,} transitions")
    # Compiled loops index by these arrays with no check of their own.
    matrix.check_format(full_check=True)
    _require(matrix.has_canonical_format, "its transitions are out of order")
    _require(bool(np.all(matrix.data > 0)), "a probability is not positive")
    _require(bool(np.all(np.abs(matrix.sum(axis=1) - 1) < 1e-9)), "a row does not sum to 1")
    return range(size)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
