"""Each state's communicating class, for shading the drawing."""

from dataclasses import dataclass

from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.views.named import Named


@dataclass(frozen=True)
class Membership:
    number: int
    closed: bool
    word: str


def memberships(structure: Structure, named: Named) -> dict[int, Membership]:
    """By state id. Empty for a single class, where shading would say nothing."""
    if structure.count == 1:
        return {}
    return {
        state: Membership(number, bool(structure.closed[number]), structure.kind(number))
        for state, number in zip(named.ids, structure.class_of.tolist(), strict=True)
    }
