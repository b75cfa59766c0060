"""Reaching a set of states, and being absorbed."""

import numpy as np

from lilyhop.engine.chain.exact.absorption import (
    absorption_probabilities,
    absorption_times,
    expected_visits,
    fundamental_matrix,
)
from lilyhop.engine.chain.exact.hitting import from_start, hitting
from lilyhop.engine.chain.exact.series import hitting_series
from lilyhop.engine.chain.exact.values import Values, listed
from lilyhop.engine.chain.topics.question import Exhibit, Reply, Subject
from lilyhop.engine.chain.views.named import grid_columns, value_column
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.plots import Lines, Series

_MOST_COLUMNS = 2000
_NO_TRANSIENT_STATE = "No state is transient, so there is nothing to be absorbed."


def to_targets(subject: Subject) -> Reply:
    if not subject.targets:
        return Reply(
            "Choose the states to reach: type their names, or press Pick and click them in the drawing."
        )
    found = hitting(subject.chain, subject.targets)
    table = subject.named.table(
        value_column("probability", found.probability, "The chance of ever reaching the target from here"),
        value_column("mean steps", found.time, "Infinite if the target may never be reached"),
        corner="from",
    )
    chance, time = found.probability_from_start, found.time_from_start
    sentence = (
        f"From the start, {listed(subject.targets, subject.names).replace(' and ', ' or ')} is reached "
    )
    if np.isinf(time.floats[0]):
        sentence += f"with probability {chance.text()}. It may never be, so the mean time is infinite."
    else:
        sentence += f"for certain. The mean number of steps is {time.text()}."
    return Reply(sentence, (table, _first_hits(subject)))


def absorption(subject: Subject) -> Reply:
    chain, structure = subject.chain, subject.structure
    if structure.recurrent.all():
        return Reply(_NO_TRANSIENT_STATE)
    ends, times = absorption_probabilities(chain, structure), absorption_times(chain, structure)
    if len(ends.columns) > _MOST_COLUMNS:
        raise NoAnswer(f"There are {len(ends.columns):,} closed classes, too many for a table.")
    titles = [
        f"ends in {listed(structure.members(number), subject.names, most=2)}" for number in ends.columns
    ]
    exact = times.exact and tuple(times.exact[state] for state in ends.rows)
    steps = value_column(
        "mean steps", Values(times.floats[ends.rows], exact), "Until a closed class is entered"
    )
    table = subject.named.only(ends.rows).table(*grid_columns(titles, ends.values), steps, corner="from")
    mean = from_start(chain, times).text()
    return Reply(
        f"From the start, the mean number of steps until a closed class is entered is {mean}.", (table,)
    )


def visits(subject: Subject) -> Reply:
    chain, structure = subject.chain, subject.structure
    if structure.recurrent.all():
        return Reply(_NO_TRANSIENT_STATE)
    tables = [subject.named.table(value_column("from the start", expected_visits(chain, structure)))]
    sentence = "The mean number of steps spent in each state, step 0 included."
    try:
        each = fundamental_matrix(chain, structure)
    except NoAnswer as reason:
        return Reply(f"{sentence} {reason}", (*tables,))
    transient = subject.named.only(each.rows)
    tables.append(
        transient.table(*grid_columns(transient.names, each.values, shaded=False), corner="from \\ in")
    )
    return Reply(f"{sentence} The second table is the fundamental matrix.", (*tables,))


def _first_hits(subject: Subject) -> Exhibit:
    try:
        series = hitting_series(subject.chain, subject.targets)
    except NoAnswer as reason:
        return Lines((), empty=str(reason))
    steps = series.steps.astype(float)
    exactly = Series(
        steps, series.exactly.floats, 0, "dots" if len(steps) <= 40 else "line", "first hit at n"
    )
    by_then = Series(steps, series.by_then.floats, 1, label="hit by n")
    return Lines((by_then, exactly), "step n", "probability", whole_x=True)
