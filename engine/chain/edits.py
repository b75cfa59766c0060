"""Every change that a user can make to a drawn chain, as a function from model to model."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from itertools import count
from string import ascii_uppercase

from msgspec.structs import replace

from lilyhop.engine.chain.model import Arrow, DrawnChain, State, StateTexts
from lilyhop.engine.chain.rows import names_used, read_rows
from lilyhop.engine.errors import InputError
from lilyhop.engine.limits import MAX_DRAWN_STATES
from lilyhop.engine.numbers import exact_text, parse_number
from lilyhop.engine.value import Parameter, with_value

Ends = tuple[int, int]  # an arrow is known by its source and its target

_FARTHEST = 1e6


def add_state(model: DrawnChain, at: complex) -> DrawnChain:
    """The new state is the last one."""
    taken = {state.name for state in model.states}
    names = (f"{letter}{turn if turn > 1 else ''}" for turn in count(1) for letter in ascii_uppercase)
    return _with_state(model, next(name for name in names if name not in taken), at)


def move_states(model: DrawnChain, places: Mapping[int, complex]) -> DrawnChain:
    states = (replace(s, position=_position(places[s.id])) if s.id in places else s for s in model.states)
    return replace(model, states=tuple(states))


def rename(model: DrawnChain, state: int, name: str) -> DrawnChain:
    name = " ".join(name.split())
    if not name:
        raise InputError("A state needs a name.")
    if any(other.name == name and other.id != state for other in model.states):
        raise InputError(f'Another state is already called "{name}".')
    return replace(model, states=tuple(replace(s, name=name) if s.id == state else s for s in model.states))


def find_arrow(model: DrawnChain, ends: Ends) -> Arrow | None:
    return next((arrow for arrow in model.arrows if (arrow.source, arrow.target) == ends), None)


def add_arrow(model: DrawnChain, ends: Ends) -> DrawnChain:
    return model if find_arrow(model, ends) else replace(model, arrows=(*model.arrows, Arrow(*ends)))


def type_on_arrow(model: DrawnChain, ends: Ends, text: str) -> DrawnChain:
    """Adds the arrow if it is not there."""
    return _with_sliders(_change_arrow(model, ends, text=text.strip()))


def type_in_cell(model: DrawnChain, ends: Ends, text: str) -> DrawnChain:
    """In a matrix, blank and 0 both mean no arrow."""
    if not text.strip() or parse_number(text) == 0:
        return delete(model, arrows=[ends])
    return type_on_arrow(model, ends, text)


def bend_arrow(model: DrawnChain, ends: Ends, bend: float | None) -> DrawnChain:
    return _change_arrow(model, ends, bend=None if bend is None else _within_reach(bend))


def delete(model: DrawnChain, states: Collection[int] = (), arrows: Collection[Ends] = ()) -> DrawnChain:
    def kept(texts: StateTexts) -> StateTexts:
        return tuple(pair for pair in texts if pair[0] not in states)

    remaining = replace(
        model,
        states=tuple(state for state in model.states if state.id not in states),
        start=kept(model.start),
        weights=kept(model.weights),
        targets=tuple(state for state in model.targets if state not in states),
        rewards=tuple(replace(reward, values=kept(reward.values)) for reward in model.rewards),
    )
    return _without_arrows(
        remaining, lambda a: a.source in states or a.target in states or _ends(a) in arrows
    )


def make_absorbing(model: DrawnChain, state: int) -> DrawnChain:
    return type_on_arrow(_without_arrows(model, lambda arrow: arrow.source == state), (state, state), "1")


def rescale_row(model: DrawnChain, state: int) -> DrawnChain:
    row = read_rows(model)[state]

    def rescaled(arrow: Arrow) -> Arrow:
        if arrow.source != state or not arrow.text:
            return arrow
        return replace(arrow, text=_share_text(row.shares[arrow.target] / row.total, row.rational))

    return _with_sliders(replace(model, arrows=tuple(map(rescaled, model.arrows))))


def give_rest_to_loop(model: DrawnChain, state: int) -> DrawnChain:
    """The loop is left untyped, so it goes on taking the rest when the row changes again."""
    return type_on_arrow(model, (state, state), "")


def set_parameter(model: DrawnChain, name: str, value: float) -> DrawnChain:
    return replace(model, parameters=with_value(model.parameters, name, value))


def extract(model: DrawnChain, states: Collection[int]) -> DrawnChain:
    """The states and the arrows between them, for the clipboard."""
    part = delete(model, {state.id for state in model.states} - {*states})
    return DrawnChain(states=part.states, arrows=part.arrows, parameters=part.parameters)


def insert(model: DrawnChain, part: DrawnChain, at: complex) -> DrawnChain:
    """Add copies of the part's states after the others, centred on `at`."""
    places = [complex(*state.position or (0, 0)) for state in part.states]
    new_ids = {}
    for state, place in zip(part.states, places, strict=True):
        taken = {other.name for other in model.states}
        names = (f"{state.name} {copy}" if copy > 1 else state.name for copy in count(1))
        name = next(name for name in names if name not in taken)
        model = _with_state(model, name, at + place - sum(places) / len(places))
        new_ids[state.id] = model.states[-1].id
    arrows = (replace(a, source=new_ids[a.source], target=new_ids[a.target]) for a in part.arrows)
    merged = replace(model, arrows=(*model.arrows, *arrows), parameters=(*part.parameters, *model.parameters))
    return _with_sliders(merged)


def _ends(arrow: Arrow) -> Ends:
    return arrow.source, arrow.target


def _within_reach(coordinate: float) -> float:
    return round(float(min(max(coordinate, -_FARTHEST), _FARTHEST)), 2)


def _position(at: complex) -> tuple[float, float]:
    return _within_reach(at.real), _within_reach(at.imag)


def _share_text(share: Fraction, rational: bool) -> str:
    return exact_text(share) if rational else repr(float(share))


def _with_state(model: DrawnChain, name: str, at: complex) -> DrawnChain:
    if len(model.states) >= MAX_DRAWN_STATES:
        raise InputError(
            f"A drawing holds {MAX_DRAWN_STATES} states at most. Open a larger chain from a table."
        )
    new_id = max((state.id for state in model.states), default=-1) + 1
    return replace(model, states=(*model.states, State(new_id, name, _position(at))))


def _change_arrow(model: DrawnChain, ends: Ends, **changes: object) -> DrawnChain:
    arrows = add_arrow(model, ends).arrows
    return replace(model, arrows=tuple(replace(a, **changes) if _ends(a) == ends else a for a in arrows))


def _without_arrows(model: DrawnChain, unwanted: Callable[[Arrow], bool]) -> DrawnChain:
    return _with_sliders(replace(model, arrows=tuple(arrow for arrow in model.arrows if not unwanted(arrow))))


def _with_sliders(model: DrawnChain) -> DrawnChain:
    """One parameter for each name that the arrows use."""
    known = {parameter.name: parameter for parameter in model.parameters}
    parameters = (known.get(name) or Parameter(name, 0.5, 0.0, 1.0) for name in names_used(model.arrows))
    return replace(model, parameters=tuple(parameters))
