"""Whether a table is a matrix, an edge list or observed states."""

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_number, is_whole, is_word, share
from lilyhop.engine.files.reading.edges import WEIGHT, edge_list_entries, named_ends
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.grid import could_be_labels, counts_up, rows_sum_alike
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.labels import folded, keyword
from lilyhop.engine.files.reading.lists import GROUP, STATE, TIME
from lilyhop.engine.files.reading.logs import ask_for_state_column, is_plain_log
from lilyhop.engine.files.reading.margins import SAMPLE, ask_which_table, without_notes, without_title
from lilyhop.engine.files.reading.matrix import matrix_entries
from lilyhop.engine.files.reading.preview import Layout
from lilyhop.engine.files.reading.sequences import columns_share_states, sequence_entries
from lilyhop.engine.files.reading.table import Table, texts_of
from lilyhop.engine.files.reading.times import is_date
from lilyhop.engine.files.reading.verbatim import verbatim_entries

_ARROWS = {"->", "-->", "=>", "→"}


def table_entries(table: Table, job: Job) -> Entries:
    options = job.options
    if options.read_as == "sequence" or (not options.read_as and (options.by or options.order_by)):
        return sequence_entries(table, job)
    if not (options.read_as or options.column) and (entries := verbatim_entries(table, job)):
        return entries
    # The layout is judged on a copy of the job, because sequences find their own margins.
    trial = Job(options, preview=job.preview)
    body = _without_row_numbers(_without_arrows(without_title(table, trial)))
    layout = options.read_as if options.read_as in ("matrix", "edges") else _layout(body, job)
    if layout == "sequence":
        return sequence_entries(table, job)
    job.notes += trial.notes
    return matrix_entries(body, job) if layout == "matrix" else edge_list_entries(body, job)


def _without_arrows(table: Table) -> Table:
    """From lines such as “A -> B: 0.3”."""
    if 2 < table.width < 5 and _ARROWS.issuperset(table.cells[:, 1]):
        table = table.part(columns=np.arange(table.width) != 1)
        if table.width == 3:
            table.cells[:, 1] = texts_of(text.removesuffix(":") or text for text in table.cells[:, 1])
    return table


def _without_row_numbers(table: Table) -> Table:
    """A data frame writes them left of its edges."""
    if table.width != 4 or table.cells[0, 0] or not counts_up(table.cells[1:SAMPLE, 0]):
        return table
    _, sources, targets, weights = table.cells[1:2000].T
    linked = share(is_word, targets[:SAMPLE]) == 1 and not set(sources).isdisjoint(targets)
    return table.part(columns=slice(1, None)) if linked and share(is_number, weights[:SAMPLE]) == 1 else table


def _layout(table: Table, job: Job) -> Layout:
    table = without_notes(table, Job())
    if _has_edge_header(table):
        return "edges"
    if job.options.column:
        return "sequence" if job.options.read_as is None else "edges"
    if min(table.height, table.width) == 1:
        return "matrix" if job.options.read_as and table.width != 3 else _line_layout(table)
    if table.width <= 3 and (layout := _narrow_layout(table, job)):
        return layout
    sample = table.cells[1:SAMPLE, 1:SAMPLE]
    worded = [share(is_word, column) > 0.5 for column in sample.T]
    tall = table.height > 2 * table.width
    dated = share(is_date, table.cells[1:SAMPLE, 0]) > 0.5 and not is_date(table.cells[0, 1])
    if not ((all(worded) and table.height > 2) or (tall and (any(worded) or dated))):
        return "matrix"
    ask_which_table(table, job)
    if not job.options.read_as and is_plain_log(table):
        return "sequence"
    if columns_share_states(table):
        raise job.ask(
            "The table holds words where a matrix has numbers. "
            "If its rows are observed sequences, use --read-as sequence.",
            {"Each row is an observed sequence": {"read_as": "sequence", "orientation": "rows"}},
        )
    raise ask_for_state_column(table, job)


def _has_edge_header(table: Table) -> bool:
    """A matrix may have states called Start and End, but then its entries are under them."""
    ends = named_ends(table.cells[0].tolist())
    if ends is None or table.height < 2:
        return False
    sources, targets = (table.cells[1:SAMPLE, end] for end in ends)
    if share(is_word, targets) > 0.5:
        return True
    labelled = not set(map(folded, table.cells[1:SAMPLE, 0])).isdisjoint(map(folded, table.cells[0]))
    plainly = [keyword(table.cells[0, end]) for end in ends] in (["from", "to"], ["source", "target"])
    weighted = WEIGHT.fullmatch(keyword(table.cells[0, -1]))
    if plainly and weighted:
        return True
    square = table.height == table.width + 1 and not (plainly or weighted)
    return not labelled and not square and (plainly or share(is_whole, [*sources, *targets]) == 1)


def _line_layout(table: Table) -> Layout:
    texts = table.cells.ravel()[:5000].tolist()
    if (
        len(texts) > 2
        and len(set(texts)) < len(texts)
        and all(is_whole(t) or not is_number(t) for t in set(texts))
    ):
        return "sequence"
    if table.width == 3 and is_word(texts[0]) and is_word(texts[1]) and is_number(texts[2]):
        return "edges"
    if len(texts) > 2 and share(is_word, texts) > 0.5:
        raise InputError(
            f"There is no table here, only text such as {quoted(texts[0])}. If its cells are not being told "
            "apart, use --separator; if it is a sequence of states, use --read-as sequence."
        )
    return "matrix"


def _narrow_layout(table: Table, job: Job) -> Layout | None:
    """Two or three columns make an edge list if the first two hold states. None leaves it open."""
    top = table.cells[0]
    headed = all(map(is_word, top))
    body = table.cells[int(headed and table.height > 2) :][:2000]
    sources, targets = body[:, 0], body[:, 1]
    if not top[0] or not all(sources[:SAMPLE]) or not all(targets[:SAMPLE]):
        return None
    linked = not set(map(folded, sources)).isdisjoint(map(folded, targets))
    weighted = table.width == 3 and share(is_number, body[:SAMPLE, 2]) > 0.5
    if share(is_word, targets[int(not headed) : SAMPLE]) > 0.5:
        if any(is_number(text) and not is_whole(text) for text in body[:SAMPLE, :2].flat):
            return None  # entries, some of them faulty
        logged = headed and any(kind.fullmatch(keyword(top[0])) for kind in (TIME, GROUP))
        if table.width == 2:
            return "edges" if linked else None
        return "edges" if weighted and (linked or not (logged or is_date(sources[0]))) else None
    numbered = share(is_whole, [*sources[:SAMPLE], *targets[:SAMPLE]]) == 1
    square = len(body) == table.width or (headed and table.height == table.width)
    if not numbered or square or not linked:
        return None
    if headed and any(kind.fullmatch(keyword(text)) for text in top[:2] for kind in (TIME, GROUP, STATE)):
        raise ask_for_state_column(table, job)
    if not headed and table.height == table.width + 1 and all(map(is_whole, top)) and could_be_labels(top):
        if counts_up(top) or rows_sum_alike(table, 1, 0):
            return "matrix"
        raise job.ask(
            "This may be a matrix under a row of numeric labels, or an edge list. "
            "Say which with --read-as matrix or --read-as edges.",
            {"A matrix": {"read_as": "matrix"}, "An edge list": {"read_as": "edges"}},
        )
    if table.height < table.width and rows_sum_alike(table, 0, 1):
        return "matrix"
    ask_which_table(table, job)
    job.note("The numbers are not a square table, and were read as an edge list.")
    return "edges"
