"""A chain's exact answers under the names that `lilyhop analyze` prints."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.hitting import hitting_probabilities, hitting_times
from lilyhop.engine.chain.exact.mixing import mixing_time, total_variation
from lilyhop.engine.chain.exact.reversible import Reversibility, reversibility
from lilyhop.engine.chain.exact.stationary import long_run_shares, stationary_shares
from lilyhop.engine.chain.exact.steps import distribution_after
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.chain.exact.values import Values, fraction_text, listed, out_of_range
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.limits import MAX_EXACT_STATES
from lilyhop.engine.report import Report


def analyze_chain(chain: Chain, steps: int | None, targets: Sequence[int]) -> Report:
    report = Report()
    answers = _Answers(chain, steps or 0, report.notes)
    report.fields |= {
        "states": lambda: list(chain.names),
        "transitions": answers.transitions,
        "classes": answers.classes,
        "stationary": lambda: answers.by_closed_class(
            answers.numbers(answers.stationary, "stationary share")
        ),
        "stationary_exact": lambda: answers.by_closed_class(answers.fractions(answers.stationary)),
        "long_run": lambda: answers.named(answers.long_run, "long-run share"),
        "reversible": lambda: answers.balance.holds,
        "mixing_time": lambda: mixing_time(chain, answers.structure, answers.stationary.floats),
    }
    if steps is not None:
        report.fields |= {
            "distribution": lambda: answers.named(answers.distribution, "probability"),
            "distance": answers.distance,
        }
    if targets:
        report.fields |= {
            "hitting_probability": lambda: answers.named(
                hitting_probabilities(chain, targets), "hitting probability"
            ),
            "hitting_time": lambda: answers.named(hitting_times(chain, targets), "mean hitting time"),
        }
    return report


class _Answers:
    """The work that several fields share, and the step from state numbers to names."""

    def __init__(self, chain: Chain, steps: int, notes: list[str]) -> None:
        self._chain, self._steps, self._notes = chain, steps, notes

    @cached_property
    def structure(self) -> Structure:
        return classify(self._chain.matrix)

    @cached_property
    def balance(self) -> Reversibility:
        return reversibility(self._chain, self.structure)

    @cached_property
    def stationary(self) -> Values:
        return stationary_shares(self._chain, self.structure, self.balance)

    @cached_property
    def long_run(self) -> Values:
        return long_run_shares(self._chain, self.structure, self.stationary)

    @cached_property
    def distribution(self) -> Values:
        return distribution_after(self._chain, self._steps)

    def distance(self) -> float:
        now, limit = self.distribution, self.long_run
        if now.exact is None or limit.exact is None:
            return total_variation(now.floats, limit.floats)
        return sum(float(abs(share - final)) for share, final in zip(now.exact, limit.exact, strict=True)) / 2

    def transitions(self) -> dict[str, dict[str, float]]:
        matrix, names = self._chain.matrix, np.array(self._chain.names, dtype=object)
        ends, shares, starts = names[matrix.indices].tolist(), matrix.data.tolist(), matrix.indptr.tolist()
        return {
            name: dict(zip(ends[first:last], shares[first:last], strict=True))
            for name, first, last in zip(names, starts, starts[1:], strict=False)
        }

    def classes(self) -> list[dict[str, Any]]:
        members: list[list[str]] = [[] for _ in range(self.structure.count)]
        for name, number in zip(self._chain.names, self.structure.class_of.tolist(), strict=True):
            members[number].append(name)
        if not self.structure.period.all():
            self._notes.append("A state that cannot be returned to has no period.")
        facts = zip(members, self.structure.closed.tolist(), self.structure.period.tolist(), strict=True)
        return [
            {"states": states, "closed": closed, "period": period or None} for states, closed, period in facts
        ]

    def by_closed_class(self, values: Sequence[Any]) -> list[dict[str, Any]]:
        classes: dict[int, dict[str, Any]] = {number: {} for number in self.structure.closed_classes.tolist()}
        for name, number, value in zip(
            self._chain.names, self.structure.class_of.tolist(), values, strict=True
        ):
            if number in classes:
                classes[number][name] = value
        return list(classes.values())

    def named(self, values: Values, what: str) -> dict[str, float | None]:
        return dict(zip(self._chain.names, self.numbers(values, what), strict=True))

    def numbers(self, values: Values, what: str) -> list[float | None]:
        """Plain floats by state, with None and a note for those that no float can hold."""
        floats, beyond = values.floats, out_of_range(values.floats)
        for states, reason in (
            (np.isinf(floats), "infinite"),
            (beyond & (np.abs(floats) < 1), "out of range (under 1e-308, but not 0)"),
            (beyond & (np.abs(floats) > 1), "out of range (over 1e308, but finite)"),
        ):
            if states.any():
                self._notes.append(
                    f"The {what} is {reason} for {listed(np.flatnonzero(states), self._chain.names)}."
                )
        numbers: list[float | None] = np.where(beyond | np.isinf(floats), None, floats).tolist()
        return numbers

    def fractions(self, values: Values) -> list[str | None]:
        if self._chain.exact is None:
            raise NoAnswer(f"Fractions are given for up to {MAX_EXACT_STATES} states with rational entries.")
        if values.exact is None:
            raise NoAnswer("The fractions would be too long to work out, so only decimals are given.")
        return [
            None if infinite else fraction_text(value)
            for value, infinite in zip(values.exact, np.isinf(values.floats), strict=True)
        ]
