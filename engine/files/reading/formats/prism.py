"""PRISM's explicit transitions (.tra), one to a line or one state's to a line."""

import re
from dataclasses import replace

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_whole
from lilyhop.engine.files.reading.edges import Edges, edge_entries
from lilyhop.engine.files.reading.entries import Entries, check_size
from lilyhop.engine.files.reading.formats.text import split_text
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.labels import numbered
from lilyhop.engine.files.reading.table import Table, table_of


def read_tra(text: str, job: Job) -> Entries:
    if other := re.search(r"(?im)^(?:#.*\(|)(ctmc|mdp|pomdp)\b", text[:1000]):
        raise InputError(
            f"It holds a model of the kind {other[1].upper()}, not a discrete-time Markov chain."
        )
    bare = re.sub(r"#.*", "", text).replace("\t", " ")
    table = split_text(bare, job, separator=" ").compact()
    if table.height < 2:
        raise InputError("It is empty, or has no transitions below its first line.")
    size, count = _header(table)
    check_size(size or 0, count or 0)
    body = table.part(slice(1, None))
    if body.width > 1 and ":" in "".join(body.cells[:, 1]):
        body = _from_row_form(body)
    if body.width < 3 or not body.filled[:, :3].all():
        row = int(np.argmin(np.all(body.filled[:, :3], axis=1)))
        raise InputError(f"Line {body.rows[row]} is not a source, a target and a probability.")
    if count is not None and count != body.height:
        raise InputError(f"The first line announces {count:,} transitions, and {body.height:,} follow.")
    states = numbered(size or 0, first=0)
    sources, targets, weights = body.cells[:, :3].T
    edges = Edges(sources, targets, weights, lambda row: f"in line {body.rows[row]}", states)
    entries = edge_entries(edges, job)
    if size is not None and entries.size > size:
        stray = entries.names[size]
        row = int(np.argmax((sources == stray) | (targets == stray)))
        raise InputError(
            f"Line {body.rows[row]} has the state {quoted(stray)}; they run from 0 to {size - 1}."
        )
    return entries


def _header(table: Table) -> tuple[int | None, int | None]:
    """The numbers of states and of transitions. Storm's files give neither."""
    words = [text for text in table.cells[0] if text]
    if [word.lower() for word in words] == ["dtmc"]:
        return None, None
    if len(words) != 2 or not all(word.isdecimal() and is_whole(word) for word in words):
        raise InputError(
            f"Line {table.rows[0]} must give the numbers of states and of transitions. "
            "A model with choices, which has three numbers there, is not a Markov chain."
        )
    return int(words[0]), int(words[1])


def _from_row_form(body: Table) -> Table:
    """From lines such as “0 0.5:1 0.5:3”."""
    rows, columns = np.nonzero(body.filled[:, 1:])
    parts = (move.partition(":") for move in body.cells[rows, columns + 1])
    edges = [
        (source, target.partition(":")[0], probability)
        for source, (probability, _, target) in zip(body.cells[rows, 0], parts, strict=True)
    ]
    return replace(table_of(edges), rows=body.rows[rows])
