"""The working behind three answers, written out line by line as a student would."""

from collections.abc import Iterable, Sequence

import numpy as np

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.hitting import hitting_probabilities, hitting_times
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.exact.steps import distribution_after, matrix_power
from lilyhop.engine.chain.exact.values import Values, term_text
from lilyhop.engine.errors import NoAnswer

MOST_STATES = 10


def step_working(chain: Chain, step: int) -> list[str]:
    """How the distribution after `step` steps comes from the one before."""
    moves = _moves(chain)
    after = distribution_after(chain, step)
    if step == 0:
        return [f"P({name} at step 0) = {after.text(state)}" for state, name in enumerate(chain.names)]
    before = distribution_after(chain, step - 1)
    lines = []
    for state, name in enumerate(chain.names):
        sources = np.flatnonzero(moves.floats[:, state]).tolist()
        terms = " + ".join(
            f"{term_text(before, source)} × {term_text(moves, source, state)}" for source in sources
        )
        result = f"{terms} = {_result(after, state)}" if sources else "0"
        lines.append(f"P({name} at step {step:,}) = {result}")
    return lines


def stationary_working(chain: Chain, overview: Overview) -> list[str]:
    """The left-eigenvector equations π = π P for each closed class, and their solution."""
    moves, structure = _moves(chain), overview.structure
    unknowns = [f"π({name})" for name in chain.names]
    lines = [
        f"{unknowns[state]} = 0, since it is transient" for state in np.flatnonzero(~structure.recurrent)
    ]
    for number in structure.closed_classes.tolist():
        members = structure.members(number).tolist()
        if len(structure.closed_classes) > 1:
            lines.append(f"In the closed class of {chain.names[members[0]]}:")
        for state in members:
            terms = (_term(moves, source, state, unknowns[source]) for source in members)
            lines.append(f"{unknowns[state]} = {_sum(terms)}")
        lines.append(f"{_sum(unknowns[state] for state in members)} = 1")
        lines += _solution(unknowns, overview.stationary_values, members)
    return lines


def hitting_working(chain: Chain, targets: Sequence[int]) -> list[str]:
    """The equations for the hitting probabilities h, unless all are 1, and for the mean times t."""
    moves = _moves(chain)
    chances, times = hitting_probabilities(chain, targets), hitting_times(chain, targets)
    never = np.isinf(times.floats)
    lines = []
    if never.any():
        reasons = dict.fromkeys(
            np.flatnonzero(chances.floats == 0).tolist(), "0, since it cannot reach a target"
        )
        lines += _system(
            chain, moves, "h", "", reasons | dict.fromkeys(targets, "1, since it is a target"), chances
        )
    reasons = dict.fromkeys(np.flatnonzero(never).tolist(), "∞, since it may never reach a target")
    return lines + _system(
        chain, moves, "t", "1", reasons | dict.fromkeys(targets, "0, since it is a target"), times
    )


def _system(
    chain: Chain, moves: Values, letter: str, constant: str, known: dict[int, str], solution: Values
) -> list[str]:
    unknowns = [f"{letter}({name})" for name in chain.names]
    lines = []
    for state, unknown in enumerate(unknowns):
        terms = (_term(moves, state, to, other) for to, other in enumerate(unknowns))
        lines.append(f"{unknown} = {known.get(state) or _sum([constant, *terms])}")
    return lines + _solution(unknowns, solution, [state for state in range(chain.size) if state not in known])


def _moves(chain: Chain) -> Values:
    if chain.size > MOST_STATES:
        raise NoAnswer(f"The working is written out for up to {MOST_STATES} states.")
    return matrix_power(chain, 1)


def _term(moves: Values, source: int, target: int, unknown: str) -> str:
    if not moves.floats[source, target]:
        return ""
    chance = term_text(moves, source, target)
    return unknown if chance == "1" else f"{chance} × {unknown}"


def _sum(terms: Iterable[str]) -> str:
    return " + ".join(filter(None, terms))


def _solution(unknowns: Sequence[str], values: Values, states: Sequence[int]) -> list[str]:
    return [f"So {unknowns[state]} = {_result(values, state)}" for state in states]


def _result(values: Values, state: int) -> str:
    """A decimal alone where it is exact, and otherwise the fraction too."""
    term = term_text(values, state)
    return values.text(state) if "/" in term else term
