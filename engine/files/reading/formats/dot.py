"""Graphviz DOT."""

import html
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.formats.graph import Attributes, Link, graph_entries
from lilyhop.engine.files.reading.job import Job, quoted

_ESCAPES = {"n": " ", "l": " ", "r": " ", "\\": "\\", '"': '"', "\n": ""}
_NAME = re.compile(r'"(?:[^"\\]|\\.)*"|<.*>|[^:]*', re.S)  # without the port that may follow
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_FLAT_HEAD = re.compile(r"\s*digraph \w+ \{\s*(?:rankdir=\w+;\s*)?(?:node \[shape=circle\];)?")
_FLAT_ATTRIBUTE = re.compile(rf"(\w+)=({_QUOTED})")
_FLAT_STATEMENT = re.compile(rf"\s*({_QUOTED})(?: -> ({_QUOTED}))?(?: \[((?:\w+={_QUOTED}(?:, )?)*+)\])?;")


@dataclass
class _Graph:
    nodes: dict[str, Attributes] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)

    def add(self, parsed: Mapping[str, Any], outer: dict[str, Attributes]) -> list[str]:
        """Take in one of pydot's graphs or subgraphs, in the file's order, and give the nodes it names."""
        defaults = {kind: dict(attributes) for kind, attributes in outer.items()}
        parts = [
            part
            for kind in ("nodes", "edges", "subgraphs")
            for same in parsed[kind].values()
            for part in same
        ]
        named: list[str] = []
        for part in sorted(parts, key=lambda part: part["sequence"]):
            attributes = {key.strip('"'): _text(value or "") for key, value in part["attributes"].items()}
            if part["type"] == "edge":
                sources, targets = (self._end(end, defaults) for end in part["points"])
                self.links += [Link(a, b, defaults["edge"] | attributes) for a in sources for b in targets]
                named += sources + targets
            elif part["type"] != "node":
                named += self.add(part, defaults)
            elif part["name"] in defaults:
                defaults[part["name"]] |= attributes
            else:
                named += self._end(part["name"], defaults)
                self.nodes[named[-1]] |= attributes
        return list(dict.fromkeys(named))

    def _end(self, end: str | Mapping[str, Any], defaults: dict[str, Attributes]) -> list[str]:
        if not isinstance(end, str):
            return self.add(end, defaults)
        match = _NAME.match(end)
        name = _text(match[0] if match else end)
        self.nodes.setdefault(name, dict(defaults["node"]))
        return [name]


def _flat_graph(text: str) -> _Graph | None:
    """Quoted nodes and edges, one after another, as Lilyhop writes them. pydot reads 100 of them a second."""
    if not (head := _FLAT_HEAD.match(text)):
        return None
    graph, end = _Graph(), head.end()
    while statement := _FLAT_STATEMENT.match(text, end):
        end = statement.end()
        attributes = {key: _text(value) for key, value in _FLAT_ATTRIBUTE.findall(statement[3] or "")}
        source = _text(statement[1])
        node = graph.nodes.setdefault(source, {})
        if statement[2]:
            graph.nodes.setdefault(target := _text(statement[2]), {})
            graph.links.append(Link(source, target, attributes))
        else:
            node |= attributes
    return graph if text[end:].strip() == "}" else None


def _parsed_graph(text: str) -> tuple[_Graph, bool]:
    """With whether it is undirected."""
    from pyparsing import ParseBaseException

    try:
        with warnings.catch_warnings(action="ignore"):  # pydot calls pyparsing by its old names
            from pydot.dot_parser import GraphParser

            # The public call prints its errors, and does not raise them.
            parsed = GraphParser.parser.parse_string(text, parse_all=True)
    except ParseBaseException as error:
        raise InputError(f"Line {error.lineno}, {quoted(error.line.strip())}, is not valid DOT.") from None
    except RecursionError:
        raise InputError("Its subgraphs are nested too deeply.") from None
    if len(parsed) != 1:
        raise InputError(f"It holds {len(parsed)} graphs. Keep one to a file.")
    graph = _Graph()
    graph.add(parsed[0].obj_dict, {"graph": {}, "node": {}, "edge": {}})
    return graph, parsed[0].get_type() == "graph"


def read_dot(text: str, job: Job) -> Entries:
    graph, undirected = (flat, False) if (flat := _flat_graph(text)) else _parsed_graph(text)
    for attributes in graph.nodes.values():
        if attributes.get("label") == r"\N":
            del attributes["label"]
        if position := re.match(r"([^,]+),\s*(-?)([^,!]+)", attributes.get("pos", "")):
            attributes |= {"x": position[1], "y": ("" if position[2] else "-") + position[3]}  # y runs up
    markers = _start_markers(graph)
    links = [link for link in graph.links if not _is_decoration(link, markers)]
    if len(links) < len(graph.links):
        job.note("Skipped the unlabelled edges that are invisible or only mark the start.")
    markers -= {link.source for link in links}
    nodes = {name: node for name, node in graph.nodes.items() if name not in markers}
    return graph_entries(nodes, links, undirected, job)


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


def _text(written: str) -> str:
    if written.startswith("<"):
        return html.unescape(re.sub(r"<[^<>]*>", "", written[1:-1]))
    if written.startswith('"'):
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), written[1:-1], flags=re.S)
    return written
