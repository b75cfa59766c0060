"""A log: one observed state a row, perhaps with columns that say whose it is and when."""

from dataclasses import replace

import numpy as np

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_number, is_word, share
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.grid import counts_up
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import distinct, keyword
from lilyhop.engine.files.reading.lists import GROUP, STATE, TIME, Listing, header_note, listing_of
from lilyhop.engine.files.reading.margins import (
    SAMPLE,
    is_double_spaced,
    is_remark,
    skip_rows,
    without_notes,
    without_title,
)
from lilyhop.engine.files.reading.observations import count_moves
from lilyhop.engine.files.reading.ordering import find_times, time_candidates, time_order
from lilyhop.engine.files.reading.preview import Ambiguity
from lilyhop.engine.files.reading.table import Table, Texts
from lilyhop.engine.files.reading.times import Times, direction, gaps, is_date, sequence_order


def log_entries(table: Table, job: Job) -> Entries:
    job.show(layout="sequence", orientation="columns")
    listing = _listing(table, job)
    if listing.body.height < 2:
        raise InputError("A sequence needs at least two rows of states.")
    by = listing.find(job.options.by) if job.options.by else None
    column = _state_column(listing, by, job)
    job.show(column=listing.names[column])
    listing = _without_repeated_header(listing, job)
    groups = _groups(listing, by)
    job.advance(0.6)
    times = find_times(listing, {column, by}, groups, job)
    job.advance(0.75)
    if by is None:
        _mind_other_sequences(listing, column, times, job)
    if times is None:
        order = sequence_order(groups)
        linked = (np.diff(groups[order]) == 0) & ~_across_empty_rows(listing.body, order, job)
    else:
        order = time_order(times, groups, job)
        linked = np.diff(groups[order]) == 0
        if (missed := gaps(times, order, linked)).any():
            row = listing.body.rows[order[int(np.argmax(missed))]]
            job.note(
                f"The times are regular but skip ahead, first after row {row}. "
                f"No move was counted across such a gap ({int(missed.sum()):,} in all)."
            )
        linked &= ~missed
    job.advance(0.8)
    return count_moves(listing.body.cells[:, column], linked, job, order)


def is_plain_log(table: Table) -> bool:
    """Whether there is only a column of times and one of words, so nothing is left to ask."""
    if table.width != 2:
        return False
    listing = _listing(table, Job())
    return time_candidates(listing) == [0] and share(is_word, listing.sample(1)) > 0.5


def ask_for_state_column(table: Table, job: Job) -> Ambiguity:
    listing = _listing(table, job)
    return _which_column(listing, _state_candidates(listing, None), "This is no matrix or edge list. ", job)


def _listing(table: Table, job: Job) -> Listing:
    table = without_title(table, job)
    table = without_notes(_without_lone_title(table, job) if table.width == 1 else table, job)
    return listing_of(table, _has_header(table, job), job)


def _without_lone_title(table: Table, job: Job) -> Table:
    """In a single column, a title is a first cell that stands apart, or above the named header."""
    top = table.cells[:SAMPLE, 0].tolist()
    start = next((row for row in range(len(top)) if not is_remark(table, row)), 0)
    if job.options.column and job.options.column in top[:5] and not job.options.column.isdigit():
        start = top.index(job.options.column)
    elif table.height > 2 and table.rows[1] - table.rows[0] > 1 and " " in top[0] and top.count(top[0]) == 1:
        start = max(start, 1)
    return skip_rows(table, start, table.height, job)


def _has_header(table: Table, job: Job) -> bool:
    options, top, below = job.options, table.cells[0], table.cells[1:]
    for name in (options.column, options.by, options.order_by):
        if name and (not name.isdigit() or (len(name) > 2 and name in top.tolist())):
            return True
    if keyword(top[-1]) == "state":
        return True
    if table.width == 2 and not top[0] and counts_up(below[:SAMPLE, 0]):  # a data frame's row numbers
        return True
    fresh = [
        index
        for index, text in enumerate(top[:SAMPLE])
        if is_word(text) and not is_date(text) and not (below[:, index] == text).any()
    ]
    if any(pattern.fullmatch(keyword(top[index])) for index in fresh for pattern in (STATE, TIME, GROUP)):
        return True
    if any(share(is_number, below[:SAMPLE, i]) == 1 or share(is_date, below[:SAMPLE, i]) == 1 for i in fresh):
        return True
    if len(fresh) < np.count_nonzero(table.filled[0, :SAMPLE]):
        return False
    if table.width == 1 and _is_like_the_rest(table.cells[:, 0], job):
        return False
    if options.header is None:
        job.note(header_note(table))
    return True


def _is_like_the_rest(texts: Texts, job: Job) -> bool:
    """Whether a first value that never recurs is a state. In a long column, only if it is one more code."""
    first, rest = texts[0], texts[1:SAMPLE]
    alike = all((text.isupper(), text.islower()) == (first.isupper(), first.islower()) for text in rest)
    if alike and all(len(text) == len(first) <= 3 for text in rest):
        return True
    if alike and len(texts) <= SAMPLE and job.options.header is None:
        job.note(f"The first value, {quoted(first)}, was read as a state. If it is a header, use --header.")
    return alike and len(texts) <= SAMPLE


def _without_repeated_header(listing: Listing, job: Job) -> Listing:
    """Files that were joined keep each one's header. Taking it out leaves a gap."""
    if not listing.headed:
        return listing
    cells = listing.body.cells
    repeated = cells[:, -1] == listing.names[-1]
    repeated[repeated] = np.all(cells[repeated] == np.array(listing.names, dtype=object), axis=1)
    if not repeated.any() or repeated.all() or (listing.body.width == 1 and not listing.called(STATE)):
        return listing
    job.note(f"Skipped the header where it recurs, first in row {listing.body.rows[repeated][0]}.")
    return replace(listing, body=listing.body.part(~repeated))


def _state_column(listing: Listing, by: int | None, job: Job) -> int:
    if job.options.column:
        column = listing.find(job.options.column)
        if column == by:
            raise InputError("The column of states cannot also be the one that separates the sequences.")
        return column
    candidates = _state_candidates(listing, by)
    known = [index for index in listing.called(STATE) if index in candidates]
    if len(known or candidates) != 1:
        raise _which_column(listing, candidates, "", job)
    column = (known or candidates)[0]
    if listing.body.width > 1:
        job.note(f"The states were read from the column {quoted(listing.names[column])}.")
    return column


def _state_candidates(listing: Listing, by: int | None) -> list[int]:
    """The columns that may hold states, with words before numbers."""
    columns = [index for index in range(min(listing.body.width, SAMPLE)) if index != by]
    spoken_for = {*time_candidates(listing), *listing.called(GROUP)}
    free = [index for index in columns if index not in spoken_for] or columns
    recurring = [i for i in free if len(set(cells := listing.body.cells[:5000, i])) < len(cells)] or free
    return sorted(recurring, key=lambda index: -share(is_word, listing.sample(index)))


def _which_column(listing: Listing, candidates: list[int], lead: str, job: Job) -> Ambiguity:
    names = [listing.names[index] for index in candidates] or listing.names
    return job.ask(
        f"{lead}To fit a chain to observed states, say which column holds them, as with "
        f"--column {as_argument(names[0])}. The columns are {listed(listing.names, 12)}.",
        {f"Observed states in {name}": {"read_as": "sequence", "column": name} for name in names},
    )


def _groups(listing: Listing, by: int | None) -> Ints:
    body = listing.body
    if by is None:
        return np.zeros(body.height, dtype=np.int64)
    body.require_filled(by, "so that row belongs to no sequence")
    return distinct(body.cells[:, by])[1]


def _mind_other_sequences(listing: Listing, column: int, times: Times | None, job: Job) -> None:
    """With no --by, say so if the rows seem to hold several sequences, and ask if time proves it."""
    if job.options.by is not None:
        return
    body = listing.body
    suspects = [
        listing.names[index]
        for index in listing.called(GROUP)
        if index != column and 1 < len(set(body.cells[:, index].tolist())) < body.height
    ]
    if times is not None and 4 * len(np.unique(times.values)) <= 3 * body.height:
        spare = [name for name in listing.names if name not in (listing.names[column], job.preview.order_by)]
        if suspects or (spare and not direction(times.values, np.zeros(body.height, dtype=np.int64))):
            names = suspects or spare
            raise job.ask(
                "The times repeat, so the rows seem to hold several sequences. Name the column that "
                f'separates them, as with --by {as_argument(names[0])}, or read them as one with --by "".',
                {f"One sequence for each {name}": {"by": name} for name in names}
                | {"One sequence": {"by": ""}},
            )
    if suspects:
        job.note(
            f"All rows were read as one sequence. If each {quoted(suspects[0])} has its own, "
            f"use --by {as_argument(suspects[0])}."
        )


def _across_empty_rows(body: Table, order: Ints, job: Job) -> Bools:
    parted: Bools = (np.diff(order) == 1) & (np.diff(body.rows[order]) > 1) & (not is_double_spaced(body))
    if parted.any():
        job.note(f"No move was counted across an empty row ({int(parted.sum()):,} in all).")
    return parted
