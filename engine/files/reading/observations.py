"""Counting the moves between observed states."""

import numpy as np

from lilyhop.engine.arrays import Bools, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import DASHES, is_number
from lilyhop.engine.files.reading.entries import Entries, check_size, in_natural_order, tallied
from lilyhop.engine.files.reading.job import Job, listed
from lilyhop.engine.files.reading.labels import distinct, twin_note
from lilyhop.engine.files.reading.table import Texts

_MISSING = DASHES | {"?", ".", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A"}
_ERRORS = {"#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"}


def count_moves(observed: Texts, linked: Bools, job: Job, order: Ints | None = None) -> Entries:
    """`linked` says of each observation in `order` but the last whether the next continues its sequence."""
    names, codes = distinct(observed)  # texts are visited fastest in the order of the file
    if order is not None:
        names, codes = _by_appearance(names, codes[order])
    check_size(len(names) - 1)
    present = _real_states(names, job)
    seen = present[codes]
    counted = linked & seen[:-1] & seen[1:]
    if not counted.any():
        raise InputError("No sequence has two states in a row, so there is no move to count.")
    if breaks := int(np.sum(linked & seen[:-1] & ~seen[1:])):
        job.note(f"No move was counted across an empty or missing value ({breaks:,} in all).")
    entries = tallied(names, codes[:-1][counted], codes[1:][counted]).among(np.flatnonzero(present))
    job.note(f"The probabilities were fitted from {int(counted.sum()):,} observed moves.")
    if twins := twin_note(entries.names):
        job.note(twins)
    return in_natural_order(entries)


def _by_appearance(names: list[str], codes: Ints) -> tuple[list[str], Ints]:
    firsts = np.full(len(names), len(codes))
    np.minimum.at(firsts, codes, np.arange(len(codes)))
    order = np.argsort(firsts)
    return [names[code] for code in order.tolist()], np.argsort(order)[codes]


def _real_states(names: list[str], job: Job) -> Bools:
    marks = (_MISSING | _ERRORS).intersection(names)
    others = set(names) - marks - {"", "NA"}
    if others == {"+"}:
        marks -= DASHES  # up and down
    if "NA" in names:
        if others and all(map(is_number, others)):
            marks |= {"NA"}
        elif "NA" not in job.options.drop:
            job.note("“NA” was read as a state. If it marks a missing value, use --drop NA.")
    marks -= {*job.options.absorb, *job.options.drop}
    if marks:
        job.note(f"{listed(sorted(marks))} was read as a missing value.")
    return np.array([bool(name) and name not in marks for name in names], dtype=bool)
