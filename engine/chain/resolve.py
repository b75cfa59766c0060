"""From a stored chain, which may be unfinished, to a valid one."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from lilyhop.engine.chain.chain import Chain, ExactRow
from lilyhop.engine.chain.large import stored_matrix
from lilyhop.engine.chain.model import ChainModel, DrawnChain, LargeChain, StateTexts
from lilyhop.engine.chain.rows import read_rows
from lilyhop.engine.chain.states import state_ids, state_indices, state_names
from lilyhop.engine.errors import InputError
from lilyhop.engine.limits import MAX_EXACT_STATES
from lilyhop.engine.numbers import parse_number

_DOUBLE_ROUNDING = 2.0**-51


@dataclass(frozen=True)
class Fault:
    message: str
    state: int
    total: Fraction | None = None  # set when the row's sum is what is wrong


def faults(model: DrawnChain) -> Iterator[Fault]:
    names = {state.id: state.name for state in model.states}
    for state, row in read_rows(model).items():
        for target, reason in row.unreadable.items():
            yield Fault(f'The arrow from "{names[state]}" to "{names[target]}": {reason}', state)
        if not row.unreadable and not row.sums_to_one:
            yield Fault(
                f'The arrows out of "{names[state]}" sum to {row.total_text}, not 1.', state, row.total
            )


def dynamics(model: ChainModel) -> Hashable:
    """Equal for two models that move alike. Names, positions and bends play no part."""
    if isinstance(model, LargeChain):
        moves: Hashable = model.row_starts, model.columns, model.probabilities
    else:
        arrows = tuple((arrow.source, arrow.target, arrow.text) for arrow in model.arrows)
        moves = tuple(state_ids(model)), arrows, tuple((p.name, p.value) for p in model.parameters)
    return moves, model.start, model.weights


def resolve(model: ChainModel) -> Chain:
    """The chain that walks: the one drawn or, given target weights, its Metropolis-Hastings chain."""
    chain = resolve_as_drawn(model)
    if not model.weights:
        return chain
    from lilyhop.engine.chain.exact.hastings import metropolis_hastings

    return metropolis_hastings(chain, target_weights(model)).chain


def resolve_as_drawn(model: ChainModel) -> Chain:
    chain = Chain(model.names, stored_matrix(model)) if isinstance(model, LargeChain) else _drawn(model)
    if not model.start:
        return chain
    start = {state: weight for state, weight in state_values(model, model.start, "start").items() if weight}
    total = _positive_total(start, "start")
    return replace(chain, start={state: weight / total for state, weight in sorted(start.items())})


def target_weights(model: ChainModel) -> list[Fraction]:
    """By state index. A state with no weight of its own has 1."""
    given = state_values(model, model.weights, "target weight")
    weights = {state: given.get(state, Fraction(1)) for state in range(len(state_ids(model)))}
    _positive_total(weights, "target weight")
    return list(weights.values())


def state_values(model: ChainModel, texts: StateTexts, what: str, *, signed: bool = False) -> ExactRow:
    """The typed numbers by state index."""
    values = {}
    for index, (_, text) in zip(state_indices(model, [state for state, _ in texts]), texts, strict=True):
        value = parse_number(text)
        if value is None or (value < 0 and not signed):
            wanted = "a number" if signed else "a number of 0 or more"
            raise InputError(f'The {what} of "{state_names(model)[index]}" is "{text}". It must be {wanted}.')
        values[index] = value
    return values


def _positive_total(values: ExactRow, what: str) -> Fraction:
    if total := sum(values.values(), Fraction(0)):
        return total
    raise InputError(f"The {what} is 0 in every state. Give one state more than 0.")


def _drawn(model: DrawnChain) -> Chain:
    if not model.states:
        raise InputError("The chain has no states yet.")
    for fault in faults(model):
        raise InputError(fault.message)
    index = {state.id: place for place, state in enumerate(model.states)}
    rows = read_rows(model)

    def scaled(slack: float) -> Chain:
        """Rows whose sums are within `slack` of 1 are left as they are."""
        shares = []
        for state, row in rows.items():
            total = row.total if abs(row.total - 1) > slack else 1
            entries = {index[target]: share / total for target, share in row.shares.items()}
            shares.append(entries or {index[state]: Fraction(1)})
        return Chain.from_rows(state_names(model), shares)

    # Doubles that sum to 1 as well as doubles can keep their last digits, so that a file reads back the same.
    chain = scaled(slack=_DOUBLE_ROUNDING)
    if chain.size > MAX_EXACT_STATES or not all(row.rational for row in rows.values()):
        return replace(chain, exact=None)
    return chain if all(row.total == 1 for row in rows.values()) else replace(chain, exact=scaled(0).exact)
