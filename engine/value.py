"""The base of everything that a document holds."""

import msgspec


class Value(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable and hashable, so that undo can share it and answers can be keyed on it."""


class Parameter(Value, frozen=True):
    """A name in a formula that the user sets with a slider."""

    name: str
    value: float
    low: float
    high: float


def with_value(parameters: tuple[Parameter, ...], name: str, value: float) -> tuple[Parameter, ...]:
    """A value beyond a slider's ends moves that end out to it."""
    return tuple(
        Parameter(name, value, min(old.low, value), max(old.high, value)) if old.name == name else old
        for old in parameters
    )
