"""Answers by state number, turned into plain values by state name."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lilyhop.engine.arrays import Bools, Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.absorption import Table
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.exact.values import Values, fraction_text, listed, out_of_range
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.limits import MAX_EXACT_STATES


class Namer:
    """Adds a sentence to `notes` for each value that it has to leave out."""

    def __init__(self, chain: Chain, notes: list[str]) -> None:
        self._chain, self._notes = chain, notes

    def transitions(self) -> dict[str, dict[str, float]]:
        matrix, names = self._chain.matrix, np.array(self._chain.names, dtype=object)
        ends, shares, starts = names[matrix.indices].tolist(), matrix.data.tolist(), matrix.indptr.tolist()
        return {
            name: dict(zip(ends[first:last], shares[first:last], strict=True))
            for name, first, last in zip(names, starts, starts[1:], strict=False)
        }

    def classes(self, structure: Structure) -> list[dict[str, Any]]:
        members: list[list[str]] = [[] for _ in range(structure.count)]
        for name, number in zip(self._chain.names, structure.class_of.tolist(), strict=True):
            members[number].append(name)
        if not structure.period.all():
            self._notes.append("A state that cannot be returned to has no period.")
        facts = zip(members, structure.closed.tolist(), structure.period.tolist(), strict=True)
        return [
            {"states": states, "closed": closed, "period": period or None} for states, closed, period in facts
        ]

    def by_closed_class(self, structure: Structure, values: Sequence[Any]) -> list[dict[str, Any]]:
        classes: dict[int, dict[str, Any]] = {number: {} for number in structure.closed_classes.tolist()}
        for name, number, value in zip(self._chain.names, structure.class_of.tolist(), values, strict=True):
            if number in classes:
                classes[number][name] = value
        return list(classes.values())

    def absorption(self, structure: Structure, table: Table) -> dict[str, dict[str, float | None]]:
        """Each closed class goes by the name of its first state."""
        names = self._chain.names
        ends = [names[state] for state in structure.first_states[table.columns]]
        beyond = out_of_range(table.values.floats)
        if beyond.any():
            self._notes.append("Some absorption probabilities are out of range (under 1e-308, but not 0).")
        rows = _none_at(table.values.floats, beyond)
        return {
            names[state]: dict(zip(ends, row, strict=True))
            for state, row in zip(table.rows, rows, strict=True)
        }

    def by_state(self, values: Values, what: str) -> dict[str, float | None]:
        return dict(zip(self._chain.names, self.numbers(values, what), strict=True))

    def distribution(self, values: Values) -> dict[str, float]:
        """What is out of range is rounded to 0, so that the whole can still be summed."""
        beyond = out_of_range(values.floats)
        self._note(
            beyond, "The probability after these steps is under 1e-308, so written as 0 though possible,"
        )
        return dict(zip(self._chain.names, np.where(beyond, 0.0, values.floats).tolist(), strict=True))

    def numbers(self, values: Values, what: str) -> list[Any]:
        """Plain floats by state, with None for those that no float can hold."""
        floats, beyond = values.floats, out_of_range(values.floats)
        self._note(np.isinf(floats), f"The {what} is infinite")
        self._note(beyond & (np.abs(floats) < 1), f"The {what} is out of range (under 1e-308, but not 0)")
        self._note(beyond & (np.abs(floats) > 1), f"The {what} is out of range (over 1e308, but finite)")
        return _none_at(floats, beyond | np.isinf(floats))

    def number(self, value: Values, what: str) -> float:
        if out_of_range(value.floats)[0]:
            raise NoAnswer(f"The {what} is {value.text()}.")
        return float(value.floats[0])

    def fractions_by_state(self, values: Values) -> dict[str, str | None]:
        return dict(zip(self._chain.names, self.fractions(values), strict=True))

    def fractions(self, values: Values) -> list[str | None]:
        if values.exact is None:
            if self._chain.exact is None:
                raise NoAnswer(
                    f"Fractions are given for up to {MAX_EXACT_STATES} states with rational entries."
                )
            raise NoAnswer("Some fractions would be too long to work out, so only their decimals are given.")
        pairs = zip(values.exact, np.isinf(values.floats), strict=True)
        return [None if infinite else fraction_text(value) for value, infinite in pairs]

    def _note(self, states: Bools, fact: str) -> None:
        if states.any():
            self._notes.append(f"{fact} for {listed(np.flatnonzero(states), self._chain.names)}.")


def _none_at(floats: Floats, missing: Bools) -> list[Any]:
    entries = floats.astype(object)
    entries[missing] = None
    return list(entries.tolist())
