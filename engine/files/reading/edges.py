"""Edge lists: a source, a target and perhaps a weight for each transition."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lilyhop.engine.arrays import Floats, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import check_entries, entries_in, is_number, is_word, share
from lilyhop.engine.files.reading.entries import Entries, Point, check_size, in_natural_order, tallied
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import distinct, keyword, respellings, twin_note
from lilyhop.engine.files.reading.lists import GROUP, TIME, Listing, header_note, listing_of
from lilyhop.engine.files.reading.margins import SAMPLE, without_notes
from lilyhop.engine.files.reading.table import Table, Texts, texts_of

BOTH_WAYS = "The edges have no direction, so each counts both ways."

_SOURCE = re.compile(
    r"(.* )?(from|source|src|origin|start|current|previous|prev|before|old|initial|von)( .*)?|fromstate|i|u"
)
_TARGET = re.compile(
    r"(.* )?(to|target|dst|dest|destination|end|next|after|new|final|nach)( .*)?|tostate|j|v"
)
_EARLIER = re.compile(
    r"prev|prior|yesterday|referr?er|(?<![a-z])(lag(ged)?|last|from|t ?- ?1)(?![a-z])", re.I
)
_LATER = re.compile(r"next|tomorrow|(?<![a-z])(lead|to|t ?\+ ?1)(?![a-z])", re.I)
_COUNT = re.compile(r"(transition )?(counts?|n|freq|frequency)")
WEIGHT = re.compile(
    r"(transition )?(probabilit(y|ies)|prob|p|weights?|w|counts?|n|freq|frequency|value|share|percent)"
)


@dataclass(frozen=True, eq=False)
class Edges:
    sources: Texts
    targets: Texts
    weights: Texts | None
    place: Callable[[int], str]  # where an edge is, as "in row 3"
    states: Sequence[str] = ()  # those that the file declares, in its order
    undirected: bool = False
    separator: str = ""
    positions: dict[str, Point] = field(default_factory=dict)


def named_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """The columns that a header calls the source and the target."""
    words = [keyword(text) for text in header[:SAMPLE]]
    sources, targets = (
        [
            index
            for index, word in enumerate(words)
            if end.fullmatch(word) and not other.fullmatch(word) and not TIME.fullmatch(word)
        ]
        for end, other in ((_SOURCE, _TARGET), (_TARGET, _SOURCE))
    )
    if sources and not targets and "previous" in words[sources[0]]:
        sources, targets = sources[:1], [index for index in sources if "current" in words[index]]
    if len(sources) + len(targets) == 1:  # as in “previous page” and “page”
        named = set(words[(sources or targets)[0]].split())
        plain = [at for at, word in enumerate(words) if word == "state" or (word and {*word.split()} < named)]
        sources, targets = sources or plain, targets or plain
    return (sources[0], targets[0]) if len(sources) == len(targets) == 1 else None


def _ends_in_time(header: Sequence[str]) -> tuple[int, int]:
    """The first column is the source, unless a heading says that it comes after the second."""
    first, second = (bool(_LATER.search(name)) - bool(_EARLIER.search(name)) for name in header[:2])
    return (1, 0) if first > second else (0, 1)


def edge_list_entries(table: Table, job: Job) -> Entries:
    job.show(layout="edges")
    table = without_notes(table, job)
    if table.width < 2:
        raise InputError("An edge list needs two columns, for the source and the target, and this has one.")
    listing = listing_of(table, _has_header(table, job), job)
    body = listing.body
    if not body.height:
        raise InputError("The edge list has a header but no rows.")
    source, target = (named_ends(listing.names) or _ends_in_time(listing.names)) if listing.headed else (0, 1)
    weight = _weight_column(listing, {source, target}, job)
    for end in (source, target):
        body.require_filled(end, "so that edge lacks a state")
    edges = Edges(
        body.cells[:, source],
        body.cells[:, target],
        None if weight is None else body.cells[:, weight],
        lambda row: f"in row {body.rows[row]}",
        undirected=_is_undirected(listing),
        separator=body.separator,
    )
    entries = edge_entries(edges, job)
    # Sparse counts have many rows that sum to 1, and would pass for faulty probabilities.
    counts = weight in listing.called(_COUNT) and not np.any(entries.values % 1)
    return replace(entries, counted=True) if counts else entries


def edge_entries(edges: Edges, job: Job) -> Entries:
    job.show(layout="edges")
    job.advance(0.55)
    names, sources, targets = _states(edges, job)
    job.advance(0.6)
    if edges.weights is None:
        entries = Entries(names, sources, targets, np.ones(len(sources)), counted=True)
    else:
        weights = edges.weights

        def sums(values: Floats) -> list[Floats]:
            return [np.bincount(sources, values).astype(np.float64)[np.bincount(sources) > 0]]

        texts, values = entries_in(weights, edges.separator, sums, job)
        entries = Entries(names, sources, targets, values, texts)
        if (blank := np.flatnonzero(~weights.astype(bool))).size:
            job.note(f"An edge with no weight was read as 0, first {edges.place(int(blank[0]))}.")
        check_entries(values, lambda at: weights[at], lambda at: f"{entries.pair(at)}, {edges.place(at)},")
    job.advance(0.8)
    if edges.undirected:
        job.note(BOTH_WAYS)
        entries = _both_ways(entries)
    entries = replace(without_repeats(entries, edges.place, len(sources), job), directed=True)
    return replace(entries if edges.states else in_natural_order(entries), positions=edges.positions)


def without_repeats(entries: Entries, place: Callable[[int], str], listed_count: int, job: Job) -> Entries:
    """Counts of one pair add up, and any other repeat is refused. `place` knows the first `listed_count`."""
    if entries.counted:
        return tallied(entries.names, entries.sources, entries.targets, entries.values)
    pairs = entries.sources * entries.size + entries.targets
    ordered = np.sort(pairs)
    repeats = ordered[1:][ordered[1:] == ordered[:-1]]
    if not repeats.size:
        return entries
    if job.options.read_as in ("counts", "weights"):
        job.note("The entries of repeated pairs of states were added up.")
        return tallied(entries.names, entries.sources, entries.targets, entries.values)
    at = np.flatnonzero(pairs == repeats[0])[:2].tolist()
    places = " and ".join(dict.fromkeys(place(index) for index in at if index < listed_count))
    raise job.ask(
        f"The entry {entries.pair(at[0])} is repeated {places}. "
        "Remove one, or add them up with --read-as counts.",
        {"Add up the repeats": {"read_as": "counts"}},
    )


def _states(edges: Edges, job: Job) -> tuple[list[str], Ints, Ints]:
    declared, count = len(edges.states), len(edges.sources)
    names, codes = distinct(np.concatenate([texts_of(edges.states), edges.sources, edges.targets]))
    check_size(len(names))
    sources, targets = codes[declared : declared + count], codes[declared + count :]
    if declared or edges.undirected:
        return names, sources, targets
    left, entered = (np.bincount(ends, minlength=len(names)) > 0 for ends in (sources, targets))
    labels = texts_of(names)
    respelled = respellings(labels[left & ~entered].tolist(), labels[entered & ~left].tolist())
    if not respelled:
        if not (left & entered).all() and (twins := twin_note(names)):
            job.note(twins)
        return names, sources, targets
    job.note(f"The targets {listed(sorted(respelled))} were matched to sources spelled a little differently.")
    names, merged = distinct(texts_of(respelled.get(name, name) for name in names))
    return names, merged[sources], merged[targets]


def _both_ways(entries: Entries) -> Entries:
    back = entries.where(entries.sources != entries.targets)
    return replace(
        entries,
        sources=np.concatenate([entries.sources, back.targets]),
        targets=np.concatenate([entries.targets, back.sources]),
        values=np.concatenate([entries.values, back.values]),
        texts=None if entries.texts is None else np.concatenate([entries.texts, back.written()]),
    )


def _has_header(table: Table, job: Job) -> bool:
    top, below = table.cells[0], table.cells[1:]
    if table.width > 2 and share(is_number, below[:SAMPLE, 2]) > 0.5:
        if is_number(top[2]):
            return False
        if WEIGHT.fullmatch(keyword(top[2])) or not (below[:, :2] == top[0]).any():
            return True
    if ends := named_ends(top.tolist()):
        source, target = ends
        return not (below[:, source] == top[target]).any()
    headed = all(is_word(text) and not (below[:, :2] == text).any() for text in top[:2]) and table.height > 1
    if headed and job.options.header is None:
        job.note(header_note(table))
    return headed


def _is_undirected(listing: Listing) -> bool:
    """Gephi's lists say so in a column."""
    kinds = [index for index, name in enumerate(listing.names) if keyword(name) == "type"]
    return any({text.lower() for text in listing.body.cells[:, kind]} == {"undirected"} for kind in kinds)


def _weight_column(listing: Listing, ends: set[int], job: Job) -> int | None:
    if job.options.column:
        job.show(column=job.options.column)
        return listing.find(job.options.column)
    others = [index for index in range(listing.body.width) if index not in ends]
    unnamed = [index for index in others if listing.names[index] == str(index + 1) and index > max(ends)]
    if unnamed and (listing.headed or len(unnamed) > 1) and others != unnamed[:1]:
        column = unnamed[0 if listing.headed else 1]
        place = listing.body.place(int(np.argmax(listing.body.filled[:, column])), column)
        raise InputError(
            f"There is a cell too many in {place}: an edge has a source, a target and a weight. "
            "If one column holds the weights, name it with --column."
        )
    known = [index for index in listing.called(WEIGHT) if index in others]
    numeric = [
        index
        for index in others
        if share(is_number, listing.sample(index)) > 0.5 and (index or listing.names[0] != "1")
    ]
    labels = {*listing.called(TIME), *listing.called(GROUP)}
    candidates = known or unnamed or [index for index in numeric if index not in labels]
    if len(candidates) > 1:
        names = [listing.names[index] for index in candidates]
        raise job.ask(
            f"The weights may be in {listed(names)}. Choose one, as with --column {as_argument(names[0])}.",
            {f"The weights are in {name}": {"column": name} for name in names},
        )
    if not candidates:
        if others:
            job.note(
                f"No column holds weights; {listed([listing.names[index] for index in others])} went unused."
            )
        return None
    job.show(column=listing.names[candidates[0]])
    if not known and len(others) > 1:
        job.note(f"The column {quoted(listing.names[candidates[0]])} was read as the weights.")
    return candidates[0]
