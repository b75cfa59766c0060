"""Tables as Lilyhop writes them. No row is a total, a note or a title, whatever its state is called."""

from contextlib import suppress

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import LARGEST_ENTRY, numbers_in
from lilyhop.engine.files.reading.edges import Edges, edge_entries
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.job import Job
from lilyhop.engine.files.reading.table import Table
from lilyhop.engine.files.writing.csv_text import LIST_HEADER, MATRIX_CORNER
from lilyhop.engine.limits import MAX_DRAWN_STATES


def verbatim_entries(table: Table, job: Job) -> Entries | None:
    """None unless the table is, as it stands, a whole chain in one of the two forms."""
    square = table.cells[0, 0] == MATRIX_CORNER
    listed = table.height > MAX_DRAWN_STATES and tuple(table.cells[0]) == LIST_HEADER
    if not (square or listed) or not table.filled.all():
        return None
    edges = _matrix_edges(table) if square else _listed_edges(table)
    if edges and len(set(edges.states)) == len(edges.states):
        trial = Job(job.options, job.progress, preview=job.preview)
        with suppress(InputError):
            entries = edge_entries(edges, trial)
            if not trial.notes and np.allclose(entries.row_sums(), 1, rtol=0, atol=1e-9):
                job.show(layout="matrix" if square else "edges")
                return entries
    return None


def _matrix_edges(table: Table) -> Edges | None:
    names = table.cells[1:, 0]
    if not 0 < len(names) <= MAX_DRAWN_STATES or names.tolist() != table.cells[0, 1:].tolist():
        return None
    ends = np.repeat(names, len(names)), np.tile(names, len(names))
    return Edges(*ends, table.cells[1:, 1:].ravel(), str, names.tolist(), separator=table.separator)


def _listed_edges(table: Table) -> Edges | None:
    """Each state's arrows stand together, in the order of the states."""
    sources, targets, shares = table.cells[1:].T
    # Rounded probabilities show in the first states, which spares reading a long list twice.
    sample = sources[:2000]
    whole = np.clip(numbers_in(shares[:2000][sample != sample[-1]])[1], 0, LARGEST_ENTRY).sum()
    if not abs(whole - len(set(sample)) + 1) < 1e-6:
        return None
    firsts = sources[np.append(True, sources[1:] != sources[:-1])]
    return Edges(sources, targets, shares, str, firsts.tolist(), separator=table.separator)
