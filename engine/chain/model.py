"""A chain as a document stores it: what the user drew and typed, valid or not."""

from typing import Annotated, Literal

from msgspec import Meta

from lilyhop.engine.limits import MAX_DRAWN_STATES, MAX_STEPS
from lilyhop.engine.value import Parameter, Value

Coordinate = Annotated[float, Meta(ge=-1e7, le=1e7)]
# Typed text by state id. In a large chain, a state's id is its index.
StateTexts = tuple[tuple[int, str], ...]


class State(Value, frozen=True, omit_defaults=True):
    id: Annotated[int, Meta(ge=0)]
    name: str
    position: tuple[Coordinate, Coordinate] | None = None  # None until it is laid out


class Arrow(Value, frozen=True, omit_defaults=True):
    source: int
    target: int
    text: str = ""  # empty: an equal share of what is left of the row
    # How far its middle stands off the straight line, or a loop's direction in radians. None: automatic.
    bend: Coordinate | None = None


class Reward(Value, frozen=True):
    name: str
    values: StateTexts = ()


class ChainQuestions(Value, frozen=True, kw_only=True, omit_defaults=True):
    """What the user has said and asked about the states, however the transitions are stored."""

    start: StateTexts = ()  # weights of the start distribution; empty: the first state
    weights: StateTexts = ()  # if any, the chain is the proposal of a Metropolis-Hastings chain
    targets: tuple[int, ...] = ()
    rewards: tuple[Reward, ...] = ()
    discount: str = ""  # the rate at which rewards lose value, for one step
    counting: Literal["start", "end", "half"] = "start"  # when in a step its reward is counted
    horizon: Annotated[int, Meta(ge=0, le=MAX_STEPS)] = 2  # the n of "after n steps"
    path: str = ""


class DrawnChain(ChainQuestions, frozen=True, kw_only=True, tag_field="kind", tag="chain"):
    states: Annotated[tuple[State, ...], Meta(max_length=MAX_DRAWN_STATES)] = ()
    arrows: tuple[Arrow, ...] = ()
    parameters: tuple[Parameter, ...] = ()


class LargeChain(ChainQuestions, frozen=True, kw_only=True, tag_field="kind", tag="large chain"):
    """Compressed sparse rows, as little-endian int32, int32 and float64."""

    names: tuple[str, ...]
    row_starts: bytes
    columns: bytes
    probabilities: bytes


ChainModel = DrawnChain | LargeChain
