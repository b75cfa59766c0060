"""Random chains, and their answers worked out in plain fractions by other routes than the engine's."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from scipy import sparse

from lilyhop.engine.chain.chain import Chain

SEEDS = range(48)


def chain_of(*rows: str, names: Sequence[str] = (), start: int = 0) -> Chain:
    """From rows such as "1/2 1/2"."""
    entries = [dict(enumerate(map(Fraction, row.split()))) for row in rows]
    chain = Chain.from_rows(tuple(names or "ABCDEFGHIJ"[: len(rows)]), entries)
    return replace(chain, start={start: Fraction(1)})


def chain_with_weights(rows: Sequence[dict]) -> Chain:
    scaled = [{to: Fraction(weight) / sum(row.values()) for to, weight in row.items()} for row in rows]
    return Chain.from_rows(tuple(f"s{state}" for state in range(len(rows))), scaled)


def float_chain(weights) -> Chain:
    """From any matrix of non-negative weights."""
    matrix = sparse.csr_array(weights, dtype=float)
    matrix = sparse.csr_array(sparse.diags_array(1 / matrix.sum(axis=1)) @ matrix)
    matrix.sort_indices()
    for part in (matrix.data, matrix.indices, matrix.indptr):
        part.flags.writeable = False
    return Chain(tuple(f"s{state}" for state in range(matrix.shape[0])), matrix)


def without_fractions(chain: Chain) -> Chain:
    return replace(chain, exact=None)


def random_chain(seed: int) -> Chain:
    """Irreducible, periodic, reducible or reversible by turns. Every third has widely spread entries."""
    draw = random.Random(seed)
    size = draw.randint(2, 8)
    states = range(size)

    def weight() -> int:
        return draw.randint(1, 9) * 10 ** (draw.randint(0, 12) if seed % 3 == 0 else 0)

    def some_of(choices: Sequence[int], most: int) -> dict[int, int]:
        return {draw.choice(choices): weight() for _ in range(draw.randint(1, most))}

    if seed % 4 == 0:
        rows = [some_of(states, 4) | {(state + 1) % size: weight()} for state in states]
    elif seed % 4 == 1:
        period = draw.randint(2, min(size, 4))
        rows = [some_of(states[(state + 1) % period :: period], 3) for state in states]
    elif seed % 4 == 2:
        rows = [
            some_of(states, 3) if state < size // 2 else some_of(states[state - 1 :], 1) for state in states
        ]
    else:
        rows = [{} for _ in states]
        for state in states:
            for other, link in some_of(states, 2).items():
                rows[state][other] = rows[other][state] = link
    first, second = draw.sample(states, 2)
    return replace(chain_with_weights(rows), start={first: Fraction(1, 3), second: Fraction(2, 3)})


def dense(chain: Chain) -> np.ndarray:
    return np.array([[row.get(to, Fraction(0)) for to in range(chain.size)] for row in chain.exact])


def start_of(chain: Chain) -> np.ndarray:
    return np.array([chain.start.get(state, Fraction(0)) for state in range(chain.size)])


def solved(system: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Gauss-Jordan elimination."""
    rows = np.column_stack((system, known)) + Fraction(0)
    for column in range(len(rows)):
        pivot = next(row for row in range(column, len(rows)) if rows[row, column])
        rows[[column, pivot]] = rows[[pivot, column]]
        rows[column] /= rows[column, column]
        for row in set(range(len(rows))) - {column}:
            rows[row] -= rows[row, column] * rows[column]
    return rows[:, len(rows) :].reshape(known.shape)


def reach(moves: np.ndarray) -> np.ndarray:
    reaches = (moves > 0) | np.identity(len(moves), dtype=bool)
    return np.linalg.matrix_power(reaches, len(moves))


def recurrent_states(moves: np.ndarray) -> np.ndarray:
    return (reach(moves) <= reach(moves).T).all(axis=1)


def period_of(moves: np.ndarray, state: int) -> int:
    lengths = range(1, 3 * len(moves))
    return math.gcd(*(steps for steps in lengths if np.linalg.matrix_power(moves > 0, steps)[state, state]))


def hitting_chances(moves: np.ndarray, targets: Sequence[int]) -> np.ndarray:
    identity = np.identity(len(moves), dtype=object)
    goal = np.isin(range(len(moves)), targets)
    fixed = goal | ~reach(moves)[:, goal].any(axis=1)
    return solved(np.where(fixed[:, None], identity, identity - moves), goal.astype(int).astype(object))


def visits_within(moves: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """(I - Q)⁻¹ on the states inside, and 0 elsewhere."""
    kept = np.diag(inside.astype(int)).astype(object)
    return solved(np.identity(len(moves), dtype=object) - kept @ moves @ kept, kept)


def limit_matrix(moves: np.ndarray) -> np.ndarray:
    """The limit of the time average from each state: the chance of a hit over the mean return time."""
    limit = moves * 0
    for state in np.flatnonzero(recurrent_states(moves)):
        others = reach(moves)[state] & (np.arange(len(moves)) != state)
        return_time = 1 + moves[state] @ visits_within(moves, others).sum(axis=1)
        limit[:, state] = hitting_chances(moves, [state]) / return_time
    return limit


def assert_close(floats, expected, rel: float = 1e-11) -> None:
    """In every entry, however small."""
    np.testing.assert_allclose(floats, np.array(expected, dtype=float), rtol=rel, atol=0)


def assert_answers(answer, chain: Chain, expected) -> None:
    """`answer` must give the expected fractions, and floats near them on the chain without fractions."""
    exact, rounded = answer(chain), answer(without_fractions(chain))
    flat = np.ravel(np.array(expected, dtype=object))
    assert [got for got, want in zip(exact.exact, flat, strict=True) if want != math.inf] == [
        want for want in flat if want != math.inf
    ]
    assert_close(exact.floats, expected)
    assert_close(rounded.floats, expected)
