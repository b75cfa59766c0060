"""The Metropolis-Hastings chain for target weights, with the drawn chain as its proposal."""

from functools import partial

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.chain.exact.graph import sources_of
from lilyhop.engine.chain.exact.hastings import metropolis_hastings
from lilyhop.engine.chain.exact.steps import matrix_power
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.chain.resolve import resolve_as_drawn, target_weights
from lilyhop.engine.chain.topics.question import Reply, Subject
from lilyhop.engine.chain.views.named import grid_columns, typed_column, value_column
from lilyhop.engine.errors import InputError
from lilyhop.engine.tables import Cell, Table, TableColumn

_INVITATION = (
    "Type a weight for each state. The drawing then proposes moves, and the walker accepts just enough "
    "of them to visit the states in proportion to the weights."
)


def weights(subject: Subject) -> Reply:
    model, named = subject.model, subject.named
    typed = typed_column("weight", "weights", named, model.weights, blank="1" if model.weights else "")
    if not model.weights:
        return Reply(_INVITATION, (named.table(typed, TableColumn("target", _blank)),))
    try:
        wanted = target_weights(model)
        hastings = metropolis_hastings(resolve_as_drawn(model), wanted)
    except InputError as error:
        # The weights stay in view, since this is the only place to mend them.
        return Reply(str(error), (named.table(typed, TableColumn("target", _blank)),))
    total = sum(wanted)
    proposal = hastings.proposal
    moves = partial(_move, named.names, sources_of(proposal), proposal.indices.astype(np.int64))
    tables = (
        named.table(typed, value_column("target", Values.of(weight / total for weight in wanted))),
        Table(proposal.nnz, moves, [value_column("accepted", hastings.acceptance)], "proposed"),
    )
    sentence = "A move from i to j is accepted with probability min(1, w(j) q(j, i) / (w(i) q(i, j)))."
    return Reply(f"{sentence} Otherwise the walker stays.", tables)


def resulting_matrix(subject: Subject) -> Reply:
    if not subject.model.weights:
        return Reply("There are no target weights yet.")
    columns = grid_columns(subject.names, matrix_power(subject.chain, 1))
    sentence = "The chain that is walked, and that the other tabs describe. Rejections add to the loops."
    return Reply(sentence, (subject.named.table(*columns, corner="from \\ to"),))


def _move(names: tuple[str, ...], sources: Ints, targets: Ints, row: int) -> Cell:
    text = f"{names[sources[row]]} → {names[targets[row]]}"
    return Cell(text, tip=text)


def _blank(_: int) -> Cell:
    return Cell("·", "muted")
