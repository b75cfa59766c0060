"""XML: GraphML, and PyDTMC's list of transitions."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.formats.graphml import graphml_entries
from lilyhop.engine.files.reading.formats.nested import records_table
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.table import Table

_ELEMENTS_A_REPORT = 4096


def read_xml(text: str, job: Job) -> Table | Entries:
    from defusedxml import DefusedXmlException, ElementTree

    data = text.lstrip().encode(errors="replace")
    try:
        # Entities are defined before the root, so only that far needs the guarded parser, which is slow.
        _, root = next(ElementTree.iterparse(_stream(data), ["start"]))
        if _tag(root) == "graphml":
            return graphml_entries(_elements(data, job), job)
        if _tag(root) == "MarkovChain":
            *_, root = _elements(data, job)
            return records_table([item.attrib | {_tag(part): part.text for part in item} for item in root])
    except DefusedXmlException:
        raise InputError("The XML defines entities, which are never expanded. Write them out.") from None
    except ParseError as error:
        raise InputError(f"The XML is damaged: {error}.") from None
    raise InputError(f"The XML is a {quoted(_tag(root))}, and only GraphML and PyDTMC's XML hold a chain.")


def _stream(data: bytes) -> "io.TextIOWrapper[io.BytesIO]":
    """Of text, so that the encoding which the file declares is not applied a second time."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8")


def _elements(data: bytes, job: Job) -> Iterator[Element]:
    with _stream(data) as stream:
        for count, (_, element) in enumerate(iterparse(stream)):
            if count % _ELEMENTS_A_REPORT == 0:
                job.advance(0.5 * stream.buffer.tell() / len(data))
            yield element


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
