"""XML: GraphML, and PyDTMC's list of transitions."""

import warnings
from collections.abc import Mapping
from xml.etree.ElementTree import Element, ParseError

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.formats.graph import Attributes, Link, graph_entries
from lilyhop.engine.files.reading.formats.nested import records_table
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.table import Table


def read_xml(text: str, job: Job) -> Table | Entries:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("The XML defines entities, which are never expanded. Write them out.") from None
    except (ParseError, ValueError) as error:
        raise InputError(f"The XML is damaged: {error}.") from None
    if _tag(root) == "graphml":
        return _graphml_entries(text.lstrip(), root, job)
    if _tag(root) == "MarkovChain":
        return records_table([item.attrib | {_tag(part): part.text for part in item} for item in root])
    raise InputError(f"The XML is a {quoted(_tag(root))}, and only GraphML and PyDTMC's XML hold a chain.")


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _graphml_entries(text: str, root: Element, job: Job) -> Entries:
    import networkx as nx

    try:
        with warnings.catch_warnings(action="ignore"):  # about ports, and keys with no type
            graph = nx.parse_graphml(text, force_multigraph=True)
    except (nx.NetworkXError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"It cannot be read as GraphML: {error}.") from None
    if graph.number_of_edges() != sum(_tag(element) == "edge" for element in root.iter()):
        raise InputError(
            "It holds several graphs, nested graphs, or two edges with one id. Keep one plain graph."
        )
    nodes = {node: _texts(graph.graph["node_default"] | data) for node, data in graph.nodes(data=True)}
    links = [
        Link(source, target, _texts(graph.graph["edge_default"] | data))
        for source, target, data in graph.edges(data=True)
    ]
    return graph_entries(nodes, links, not graph.is_directed(), job)


def _texts(data: Mapping[str, object]) -> Attributes:
    return {key: str(value) for key, value in data.items() if value is not None}
