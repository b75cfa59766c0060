"""Classes, the long run and detailed balance."""

from functools import partial

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.chain.exact.balance import Flows, balance_flows
from lilyhop.engine.chain.exact.hitting import return_times
from lilyhop.engine.chain.exact.mixing import ergodic_exponent
from lilyhop.engine.chain.exact.structure import Structure
from lilyhop.engine.chain.exact.values import listed
from lilyhop.engine.chain.topics.question import Reply, Subject
from lilyhop.engine.chain.views.named import Named, value_column
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.numbers import count_text
from lilyhop.engine.tables import Cell, Table, TableColumn


def classes(subject: Subject) -> Reply:
    structure = subject.structure
    columns = [
        TableColumn("kind", partial(_kind, structure), words=True, tip="Only a transient class can be left"),
        TableColumn("period", partial(_period, structure), tip="Returns come only after multiples of this"),
        TableColumn("states", partial(_members, structure, subject.names), words=True),
    ]
    return Reply(_ergodicity(subject), (Table(structure.count, _class_name, columns),))


def long_run(subject: Subject) -> Reply:
    answers, closed = subject.overview, len(subject.structure.closed_classes)
    table = subject.named.table(
        value_column("stationary" if closed == 1 else "stationary in its class", answers.stationary_values),
        value_column("long run from the start", answers.long_run_values, "The limit of the share of time"),
        value_column("mean return time", return_times(answers.stationary_values), "1 / stationary"),
    )
    if closed == 1:
        return Reply(
            "There is one stationary distribution, and the shares of time approach it from any start.",
            (table,),
        )
    sentence = (
        f"Each of the {closed:,} closed classes has a stationary distribution, and every mixture of them is "
        "stationary too. The start decides which mixture the long run follows."
    )
    return Reply(sentence, (table,))


def balance(subject: Subject) -> Reply:
    flows = balance_flows(subject.chain, subject.overview)
    if not flows.pair_count:
        return Reply("In the long run nothing moves between states, so there is no flow to balance.")
    columns = [
        value_column("flow →", flows.forth, "The stationary share of the first state × the arrow out of it"),
        value_column("flow ←", flows.back, "The same for the arrow back"),
        TableColumn("", partial(_balanced, flows), words=True),
    ]
    table = Table(len(flows.first), partial(_pair, subject.named, flows.first, flows.second), columns)
    sentence = (
        "Detailed balance holds: in the long run, each pair of states is crossed equally often both ways."
    )
    if flows.broken_count:
        pairs = f"{flows.broken_count:,} of {count_text(flows.pair_count, 'pair')}"
        sentence = f"Detailed balance does not hold: more flows one way than the other on {pairs} of states."
    if table.rows < flows.pair_count:
        sentence += f" The {table.rows:,} least balanced are listed."
    return Reply(sentence, (table,))


def _ergodicity(subject: Subject) -> str:
    structure = subject.structure
    if structure.count > 1:
        transient = count_text(int(np.count_nonzero(~structure.recurrent)), "transient state")
        return (
            f"Not ergodic: some states cannot reach others. There are {structure.count:,} communicating "
            f"classes, {len(structure.closed_classes):,} of them closed, and {transient}."
        )
    if not structure.ergodic:
        return f"Not ergodic: every state reaches every other, but with period {structure.period[0]:,}."
    try:
        steps = count_text(ergodic_exponent(subject.chain, structure), "step")
    except NoAnswer as reason:
        return f"Ergodic: one class, with period 1. {reason}"
    return f"Ergodic: every state can reach every state in exactly {steps}, and no smaller number will do."


def _class_name(number: int) -> Cell:
    return Cell(f"Class {number + 1}")


def _kind(structure: Structure, number: int) -> Cell:
    return Cell(structure.kind(number), "good" if structure.closed[number] else "muted")


def _period(structure: Structure, number: int) -> Cell:
    period = int(structure.period[number])
    return Cell(f"{period:,}") if period else Cell("none", "muted", tip="It cannot be returned to")


def _members(structure: Structure, names: tuple[str, ...], number: int) -> Cell:
    members = structure.members(number)
    return Cell(listed(members, names, most=12), tip=listed(members, names, most=100))


def _pair(named: Named, first: Ints, second: Ints, row: int) -> Cell:
    text = f"{named.names[first[row]]} ⇄ {named.names[second[row]]}"
    return Cell(text, tip=text)


def _balanced(flows: Flows, row: int) -> Cell:
    return Cell("✕ unequal", "bad") if flows.broken[row] else Cell("✓ equal", "good")
