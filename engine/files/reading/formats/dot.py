"""Graphviz DOT."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries, check_size
from lilyhop.engine.files.reading.formats.dot_syntax import Block, Chain, Simple, parse_dot, unquoted
from lilyhop.engine.files.reading.formats.graph import Attributes, Link, graph_entries
from lilyhop.engine.files.reading.job import Job

Defaults = dict[str, Attributes]  # for a graph, a node and an edge


@dataclass
class _Graph:
    nodes: dict[str, Attributes] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)

    def add(self, block: Block, outer: Defaults, nested: bool = True) -> list[str]:
        """Take in a graph or a subgraph. Gives the nodes that a subgraph names, which an edge may join."""
        defaults = dict(outer)
        named: dict[str, None] = {}
        for statement in block.statements:
            if isinstance(statement, Chain):
                names = self._add_chain(statement, defaults)
            else:
                names = self._add_run(statement, defaults)
            if nested:
                named |= dict.fromkeys(names)
        return list(named)

    def _add_run(self, run: list[Simple], defaults: Defaults) -> list[str]:
        names = self._declared([end for a, b, _ in run for end in (a, b) if end is not None], defaults)
        shared = defaults["edge"]
        for first, second, own in run:
            if second is None:
                self.nodes[first] |= own
            else:
                self.links.append(Link(first, second, shared | own if shared else own))
        return names

    def _add_chain(self, chain: Chain, defaults: Defaults) -> list[str]:
        first = chain.ends[0]
        if len(chain.ends) == 1 and isinstance(first, list) and (kind := first[0].lower()) in defaults:
            defaults[kind] = defaults[kind] | chain.attributes
            return []
        ends = [
            self.add(end, defaults)
            if isinstance(end, Block)
            else self._declared([*map(unquoted, end)], defaults)
            for end in chain.ends
        ]
        if len(ends) == 1:
            for name in ends[0]:
                self.nodes[name] |= chain.attributes
        attributes = defaults["edge"] | chain.attributes
        for sources, targets in pairwise(ends):
            check_size(0, len(self.links) + len(sources) * len(targets))
            self.links += [Link(a, b, attributes) for a in sources for b in targets]
        return [name for end in ends for name in end]

    def _declared(self, names: list[str], defaults: Defaults) -> list[str]:
        self.nodes |= {name: dict(defaults["node"]) for name in names if name not in self.nodes}
        return names


def read_dot(text: str, job: Job) -> Entries:
    block, keywords = parse_dot(text, lambda share: job.advance(0.5 * share))
    graph = _Graph()
    try:
        graph.add(block, {"graph": {}, "node": {}, "edge": {}}, nested=False)
    except RecursionError:
        raise InputError("Its subgraphs are nested too deeply.") from None
    job.advance(0.52)
    for attributes in graph.nodes.values():
        if attributes.get("label") == r"\N":
            del attributes["label"]
        if position := re.match(r"([^,]+),\s*(-?)([^,!]+)", attributes.get("pos", "")):
            attributes |= {"x": position[1], "y": ("" if position[2] else "-") + position[3]}  # y runs up
    undirected = "graph" in keywords
    if "strict" in keywords:
        graph.links = _merged(graph.links, undirected)
    markers = _start_markers(graph)
    links = [link for link in graph.links if not _is_decoration(link, markers)]
    if len(links) < len(graph.links):
        job.note("Skipped the unlabelled edges that are invisible or only mark the start.")
    if markers:
        markers -= {link.source for link in links}
    nodes = {name: node for name, node in graph.nodes.items() if name not in markers}
    return graph_entries(nodes, links, undirected, job)


def _merged(links: list[Link], undirected: bool) -> list[Link]:
    """In a strict graph, naming an edge again only adds to its attributes."""
    merged: dict[tuple[str, str], Attributes] = {}
    for link in links:
        back = link.target, link.source
        ends = back if undirected and back in merged else (link.source, link.target)
        merged[ends] = merged.get(ends, {}) | link.attributes
    return [Link(*ends, attributes) for ends, attributes in merged.items()]


def _start_markers(graph: _Graph) -> set[str]:
    """Automata are drawn with an arrow from a blank or a dot to the first state."""
    entered = {link.target for link in graph.links}
    return {
        name
        for name, node in graph.nodes.items()
        if name not in entered
        and (node.get("shape") == "point" or node.get("style") == "invis" or not node.get("label", name))
    }


def _is_decoration(link: Link, markers: set[str]) -> bool:
    unlabelled = not link.attributes.get("label")
    return unlabelled and (link.source in markers or "invis" in link.attributes.get("style", ""))
