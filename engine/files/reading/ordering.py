"""Which column of a log says when, and the order that it gives the rows."""

import re

import numpy as np

from lilyhop.engine.arrays import Ints
from lilyhop.engine.files.reading.cells import is_whole, numbers_in, share
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import keyword
from lilyhop.engine.files.reading.lists import TIME, Listing
from lilyhop.engine.files.reading.margins import SAMPLE
from lilyhop.engine.files.reading.preview import Ambiguity
from lilyhop.engine.files.reading.times import (
    DAY,
    MONTHS,
    Times,
    direction,
    is_date,
    is_numeric,
    read_times,
    sequence_order,
    steps_within,
)

_CALENDAR = ("year", "quarter", "month", "week", "day")
_DURATION = re.compile(r"(?!(event|start|unix|local|utc|date) ).+ time|time (?!stamp|step|index).+")


def time_candidates(listing: Listing) -> list[int]:
    """Columns of dates, and then columns with the name of a time."""
    columns = range(min(listing.body.width, SAMPLE))
    dated = [index for index in columns if share(is_date, listing.sample(index)) > 0.5]
    named = [index for index in listing.called(TIME) if index not in dated]
    return dated + [index for index in named if share(_may_be_a_time, listing.sample(index)) > 0.5]


def find_times(listing: Listing, taken: set[int | None], groups: Ints, job: Job) -> Times | None:
    """None if the file's order is all there is."""
    if job.options.order_by is None:
        readings = _found_readings(listing, taken, groups)
        if not readings:
            _mind_unknown_order(listing, taken, groups, job)
    else:
        columns = [listing.find(job.options.order_by)] if job.options.order_by else []
        readings = {listing.names[index]: read_times(listing.body, index, groups) for index in columns}
    if not readings:
        return None
    name, times = next(iter(readings.items()))
    if len(readings) > 1 and len({direction(other.values, groups) for other in readings.values()}) > 1:
        raise _which_order(f"The columns {listed(list(readings))} order the rows differently.", readings, job)
    if job.options.order_by is None and _may_not_be_an_order(name, times, groups):
        raise _which_order(f"The rows are not in order of {quoted(name)}.", readings, job)
    job.show(order_by=name)
    return times


def time_order(times: Times, groups: Ints, job: Job) -> Ints:
    way, name = direction(times.values, groups), quoted(job.preview.order_by or "")
    rows = np.arange(len(groups))[:: way or 1]  # in a newest-first log, so are the rows of one time
    order: Ints = rows[sequence_order(groups[rows]) if way else np.lexsort((times.values, groups))]
    if way < 0:
        job.note(f"The rows run newest first by {name}, and were read from the bottom up.")
    elif way == 0:
        job.note(f"The rows were sorted by {name}.")
        if np.any((np.diff(times.values[order]) == 0) & (np.diff(groups[order]) == 0)):
            job.note("Rows of the same time were left in the order of the file.")
    return order


def _may_be_a_time(text: str) -> bool:
    return any(map(str.isdigit, text)) or text.lower() in MONTHS


def _mind_unknown_order(listing: Listing, taken: set[int | None], groups: Ints, job: Job) -> None:
    """Whatever a column is called, counting down all the way may mean that the newest row is first."""
    others = [index for index in range(min(listing.body.width, SAMPLE)) if index not in taken]
    for index in others:
        if share(is_whole, listing.sample(index)) == 1:
            values = numbers_in(listing.body.cells[:, index])[1]
            steps = steps_within(values, groups)
            if len(steps) > 2 and np.all(steps < 0):
                name = listing.names[index]
                doubt = f"The column {quoted(name)} counts down, so the newest row may be first."
                raise _which_order(doubt, {name: Times(values, dated=False)}, job)
    if others:
        job.note("No column was known for a time, so the rows were read from the top down.")


def _found_readings(listing: Listing, taken: set[int | None], groups: Ints) -> dict[str, Times]:
    """Dates before plain numbers, and never a column such as a date of birth, which stands still."""
    columns = [index for index in time_candidates(listing) if index not in taken]
    for numeric in (False, True):
        readings = {
            listing.names[index]: read_times(listing.body, index, groups)
            for index in columns
            if is_numeric(listing.sample(index)) == numeric
        }
        combined = _combined(readings).items()
        if moving := {name: times for name, times in combined if steps_within(times.values, groups).any()}:
            return moving
    return {}


def _combined(readings: dict[str, Times]) -> dict[str, Times]:
    """One time from several columns: a date and a clock time, or a year, a month and a day."""
    if len(readings) < 2:
        return readings
    name, parts = next(iter(readings)), {keyword(name): times.values for name, times in readings.items()}
    if len(readings) == 2 and all(times.dated for times in readings.values()):
        first, second = readings.values()
        if _is_clock(first) != _is_clock(second):
            return {name: Times(first.values + second.values, dated=True)}
    if set(parts) in ({"year", "month"}, {"year", "quarter"}):
        months = 12 * parts["year"] + (parts["month"] if "month" in parts else 3 * parts["quarter"])
        return {name: Times(months, dated=False)}
    if set(parts) <= set(_CALENDAR):
        # Only the order is known without a calendar, so ranks stand in for the times.
        keys = np.column_stack([parts[unit] for unit in _CALENDAR if unit in parts])
        ranks = np.unique(keys, axis=0, return_inverse=True)[1]
        return {name: Times(ranks.astype(np.float64), dated=False)}
    return readings


def _is_clock(times: Times) -> bool:
    return times.dated and bool(np.all(np.abs(times.values) < DAY))


def _may_not_be_an_order(name: str, times: Times, groups: Ints) -> bool:
    """Clock times and months start over, and a “response time” says how long, not when."""
    if times.dated:
        return _is_clock(times) and not direction(times.values, groups)
    if direction(times.values, groups):
        return False
    steps = steps_within(times.values, groups)
    # Counting on by one, with a few falls back, is a cycle. A shuffled list seldom does that.
    cyclic = keyword(name) in _CALENDAR[1:] and max(np.mean(steps == 1), np.mean(steps == -1)) > 0.6
    return bool(cyclic or _DURATION.fullmatch(keyword(name)))


def _which_order(doubt: str, readings: dict[str, Times], job: Job) -> Ambiguity:
    return job.ask(
        f"{doubt} Sort them with --order-by {as_argument(next(iter(readings)))}, "
        'or keep the order of the file with --order-by "".',
        {f"In order of {name}": {"order_by": name} for name in readings}
        | {"In the order of the file": {"order_by": ""}},
    )
