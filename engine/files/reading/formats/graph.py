"""What graph files have in common: nodes and links, each with attributes."""

from contextlib import suppress

import msgspec

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_number, plain, value_of
from lilyhop.engine.files.reading.edges import WEIGHT, Edges, edge_entries
from lilyhop.engine.files.reading.entries import Entries, Point
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import find, keyword
from lilyhop.engine.files.reading.table import texts_of

Attributes = dict[str, str]

# Numbers that say how an edge is drawn, or only tell it from its twins.
_DRAWING = {
    "id",
    "key",
    "source",
    "target",
    "penwidth",
    "len",
    "minlen",
    "fontsize",
    "arrowsize",
    "width",
    "size",
}


class Link(msgspec.Struct, gc=False):
    """There may be millions, which the garbage collector is spared."""

    source: str
    target: str
    attributes: Attributes


def graph_entries(nodes: dict[str, Attributes], links: list[Link], undirected: bool, job: Job) -> Entries:
    """A node's position is in its attributes x and y, with y running down."""
    if not links:
        raise InputError("The graph has no edges.")
    ends = (end for link in links for end in (link.source, link.target))
    nodes = nodes | {end: {} for end in ends if end not in nodes}
    names = _names(nodes)
    weight = _weight_attribute(links, job)
    for link in links:
        if weight and not link.attributes.get(weight):
            raise InputError(
                f"The edge from {quoted(names[link.source])} to {quoted(names[link.target])} has no "
                f"{quoted(weight)}, and other edges do. Give it one."
            )
    positions: dict[str, Point] = {}
    for node, attributes in nodes.items():
        with suppress(KeyError, ValueError):
            positions[names[node]] = float(attributes["x"]), float(attributes["y"])
    edges = Edges(
        texts_of(names[link.source] for link in links),
        texts_of(names[link.target] for link in links),
        texts_of(link.attributes[weight].strip() for link in links) if weight else None,
        lambda index: f"in edge {index + 1}",
        list(names.values()),
        undirected,
        positions=positions,
    )
    return edge_entries(edges, job)


def _names(nodes: dict[str, Attributes]) -> dict[str, str]:
    """The labels, unless two states would share one."""
    for key in ("name", "label"):
        names = {node: attributes.get(key, "").strip() or node.strip() for node, attributes in nodes.items()}
        if any(key in attributes for attributes in nodes.values()) and len(set(names.values())) == len(names):
            return names
    return {node: node for node in nodes}


def _weight_attribute(links: list[Link], job: Job) -> str | None:
    keys = list(dict.fromkeys(key for link in links for key in link.attributes))
    job.show(column_names=tuple(keys[:50]))
    if job.options.column:
        return keys[find(job.options.column, keys, "attribute")]
    numeric = [
        key
        for key in keys
        if key not in _DRAWING
        and any(is_number(link.attributes[key].strip()) for link in links if key in link.attributes)
    ]
    usual = [key for key in numeric if WEIGHT.fullmatch(keyword(key)) or key in ("label", "xlabel")]
    candidates = [key for key in usual if keyword(key).startswith("prob")] or usual or numeric
    if not candidates:
        if "label" in keys:
            job.note("The edges' labels are not numbers, so every edge counts once.")
        return None
    values = {
        key: [value_of(plain(link.attributes.get(key, "").strip())) for link in links]
        for key in candidates
        if len(candidates) > 1
    }
    if set(candidates) == {"label", "weight"} and values["label"] != values["weight"]:
        # A label is rounded for the eye, but a weight may only be a hint to the layout.
        pairs = zip(values["label"], values["weight"], strict=True)
        agree = all(weight >= 0 and not abs(label - weight) > 0.05 for label, weight in pairs)
        candidates = ["weight" if agree else "label"]
        job.note(f"The edges' {candidates[0]}s were read as the entries; choose otherwise with --column.")
    if any(values[key] != values[candidates[0]] for key in candidates[1:]):
        raise job.ask(
            f"The edges have the numbers {listed(candidates)}. Choose one, as with --column "
            f"{as_argument(candidates[0])}.",
            {f"The entries are in {key}": {"column": key} for key in candidates},
        )
    job.show(column=candidates[0])
    return candidates[0]
