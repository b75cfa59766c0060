"""GraphML, with yEd's labels and positions. It is streamed, since networkx takes 30 bytes a character."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.formats.graph import Attributes, Link, graph_entries
from lilyhop.engine.files.reading.job import Job


def graphml_entries(elements: Iterable[Element], job: Job) -> Entries:
    """`elements` come as they end, so the root is the last. A graph within a node joins the outer one."""
    keys = _Keys()
    nodes: dict[str, Attributes] = {}
    links: list[Link] = []
    directions: set[bool] = set()
    unsaid = False  # whether an edge leaves its direction to its graph
    for element in elements:
        kind = element.tag.rpartition("}")[2]
        if kind == "edge":
            links.append(Link(_name(element, "source"), _name(element, "target"), keys.of(element, kind)))
            if (directed := element.get("directed")) is None:
                unsaid = True
            else:
                directions.add(directed in ("true", "1"))
            element.clear()
        elif kind == "node":
            nodes[_name(element, "id")] = keys.of(element, kind)
            element.clear()
        elif kind == "key":
            keys.declare(element)
        elif kind == "graph" and unsaid:
            directions.add(element.get("edgedefault") == "directed")
        elif kind == "hyperedge":
            raise InputError("It holds a hyperedge, and a transition joins just two states.")
        elif kind == "graphml" and len(graphs := element.findall("{*}graph")) > 1:
            raise InputError(f"It holds {len(graphs)} graphs. Keep one to a file.")
    if len(directions) > 1:
        raise InputError("Some of its edges have a direction and some have none. Make them alike.")
    return graph_entries(nodes, links, False in directions, job)


class _Keys:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._defaults: dict[str, Attributes] = {"node": {}, "edge": {}}

    def declare(self, key: Element) -> None:
        name = self._names[_name(key, "id")] = key.get("attr.name") or _name(key, "id")
        default = key.findtext("{*}default")
        for kind, defaults in self._defaults.items():
            if default and key.get("for", "all") in (kind, "all"):
                defaults[name] = default

    def of(self, element: Element, kind: str) -> Attributes:
        attributes = self._defaults[kind].copy()
        for data in element:
            if (key := data.get("key")) is None:
                continue
            if len(data):
                attributes |= _drawn(data)
            elif data.text:
                attributes[self._names.get(key, key)] = data.text
        return attributes


def _drawn(data: Element) -> Attributes:
    """What yEd keeps among the shapes and colours."""
    attributes = {}
    if (geometry := data.find(".//{*}Geometry")) is not None:
        attributes = {axis: geometry.get(axis, "") for axis in "xy"}
    if label := (data.findtext(".//{*}NodeLabel") or data.findtext(".//{*}EdgeLabel") or "").strip():
        attributes["label"] = label
    return attributes


def _name(element: Element, attribute: str) -> str:
    if (name := element.get(attribute)) is None:
        raise InputError(f"One of its <{element.tag.rpartition('}')[2]}> elements has no {attribute}.")
    return name
