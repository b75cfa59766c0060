"""Where and when walks leave the transient states.

With Q the moves among them, N = (I - Q)⁻¹ counts the expected visits, N 1 is the mean time until a
closed class is entered, and N times the chances of stepping into a class is the chance of ending there.
"""

from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import Algebra, Numbers, by_state, evaluate
from lilyhop.engine.chain.exact.graph import reached_from, reversed_arrows
from lilyhop.engine.chain.exact.linear.system import ALWAYS_DENSE
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.errors import NoAnswer

_MOST_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Table:
    rows: Ints
    columns: Ints
    values: Values


def absorption_probabilities(chain: Chain, structure: Structure) -> Table:
    """From each transient state (rows), the chance of ending in each closed class (columns, by number)."""
    transient, classes = ~structure.recurrent, structure.closed_classes
    rows = np.flatnonzero(transient)
    if len(classes) == 1 or not len(rows):
        return Table(
            rows, classes, evaluate(chain, lambda it: it.ones_at(np.ones((len(rows), len(classes)), bool)))
        )
    _check_size(chain, len(rows), len(classes), "absorption probabilities")
    members = structure.class_of[:, None] == classes

    def formula(algebra: Algebra) -> Numbers:
        return algebra.solve(transient, algebra.move(algebra.ones_at(members)))[rows]

    return Table(rows, classes, _never_impossible(chain, evaluate(chain, formula, most=1), rows, members))


def absorption_times(chain: Chain, structure: Structure) -> Values:
    """From each state, the mean number of steps until a closed class is entered."""
    transient = ~structure.recurrent
    return evaluate(chain, lambda algebra: algebra.solve(transient, algebra.ones_at(transient)))


def expected_visits(chain: Chain, structure: Structure) -> Values:
    """The mean number of visits to each state from the start, step 0 included. Infinite if recurrent."""
    start = by_state(chain, chain.start)
    reached = reached_from(chain.matrix, start.floats > 0)
    passed = reached & ~structure.recurrent
    visits = evaluate(chain, lambda algebra: algebra.solve(passed, algebra.array(start), left=True))
    return visits.positive_at(passed).infinite_at(reached & structure.recurrent)


def fundamental_matrix(chain: Chain, structure: Structure) -> Table:
    """From each transient state, the mean number of visits to each transient state."""
    transient = ~structure.recurrent
    states = np.flatnonzero(transient)
    _check_size(chain, len(states), len(states), "expected visits")
    units = np.arange(chain.size)[:, None] == states
    visits = evaluate(chain, lambda algebra: algebra.solve(transient, algebra.ones_at(units))[states])
    return Table(states, states, _never_impossible(chain, visits, states, units))


def _check_size(chain: Chain, rows: int, columns: int, what: str) -> None:
    if chain.size * columns > _MOST_CELLS or (rows > ALWAYS_DENSE and chain.matrix.nnz * columns > 1e8):
        raise NoAnswer(f"A table of {rows:,} by {columns:,} {what} is too costly to work out.")


def _never_impossible(chain: Chain, values: Values, rows: Ints, goals: Bools) -> Values:
    """Mark the zeros that are underflow: those from which the column's goal can be reached."""
    if values.exact is not None:
        return values
    possible, backward = np.zeros(values.floats.shape, dtype=np.bool_), reversed_arrows(chain.matrix)
    for column in np.flatnonzero((values.floats == 0).any(axis=0)):
        possible[:, column] = reached_from(backward, goals[:, column])[rows]
    return values.positive_at(possible)
