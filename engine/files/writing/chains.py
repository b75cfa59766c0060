"""A chain in the formats of other programs. Each is streamed, and reads back as the same chain."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.writing.csv_text import (
    BYTE_ORDER_MARK,
    LIST_HEADER,
    MATRIX_CORNER,
    number_cell,
    text_cell,
)
from lilyhop.engine.files.writing.workbook import Entry, write_workbook
from lilyhop.engine.limits import MAX_DRAWN_STATES
from lilyhop.engine.numbers import probability_text
from lilyhop.engine.run.job import Progress

CHAIN_FORMATS = {
    ".csv": "CSV",
    ".xlsx": "Excel workbook",
    ".json": "JSON",
    ".graphml": "GraphML",
    ".dot": "Graphviz DOT",
    ".mtx": "Matrix Market",
    ".tra": "PRISM transitions",
}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_LINES_A_WRITE = 2048
_ARROWS_A_REPORT = 4096


@dataclass(frozen=True)
class _Source:
    chain: Chain
    positions: dict[int, tuple[float, float]]
    progress: Progress

    @property
    def is_square(self) -> bool:
        """A large chain is listed arrow by arrow, since nearly all of its matrix is 0."""
        return self.chain.size <= MAX_DRAWN_STATES

    def rows(self) -> Iterator[tuple[int, dict[int, float]]]:
        matrix, reported = self.chain.matrix, 0
        starts = matrix.indptr.tolist()
        for state in range(self.chain.size):
            row = slice(starts[state], starts[state + 1])
            yield state, dict(zip(matrix.indices[row].tolist(), matrix.data[row].tolist(), strict=True))
            if row.stop >= reported + _ARROWS_A_REPORT:
                self.progress((reported := row.stop) / starts[-1])

    def arrows(self) -> Iterator[tuple[int, int, float]]:
        return ((state, to, share) for state, row in self.rows() for to, share in row.items())

    def square_rows(self) -> Iterator[tuple[int, list[float]]]:
        return ((state, [row.get(to, 0.0) for to in range(self.chain.size)]) for state, row in self.rows())


def write_chain(model: ChainModel, path: Path, progress: Progress) -> None:
    """The chain that is walked, in the format that the path's suffix names."""
    suffix = path.suffix.lower()
    if suffix != ".xlsx" and suffix not in _TEXT_FORMATS:
        raise InputError(f"Cannot write {path}: a chain is written as {', '.join(CHAIN_FORMATS)}.")
    states = model.states if isinstance(model, DrawnChain) else ()
    positions = {index: state.position for index, state in enumerate(states) if state.position}
    source = _Source(resolve(model), positions, progress)
    with replacing(path) as file:
        if suffix == ".xlsx":
            write_workbook(*_sheet(source), file)
        else:
            lines = _TEXT_FORMATS[suffix](source)
            while batch := list(islice(lines, _LINES_A_WRITE)):
                file.write(("\n".join(batch) + "\n").encode())
        progress(1.0)


def _sheet(source: _Source) -> tuple[tuple[str, ...], Iterator[tuple[Entry, ...]], int]:
    names = source.chain.names
    if source.is_square:
        return (
            (MATRIX_CORNER, *names),
            ((names[state], *row) for state, row in source.square_rows()),
            len(names),
        )
    return LIST_HEADER, ((names[a], names[b], p) for a, b, p in source.arrows()), source.chain.matrix.nnz


def _csv(source: _Source) -> Iterator[str]:
    names = [text_cell(name) for name in source.chain.names]
    mark = "" if all(map(str.isascii, names)) else BYTE_ORDER_MARK
    if source.is_square:
        yield mark + ",".join([MATRIX_CORNER, *names])
        yield from (",".join([names[state], *map(number_cell, row)]) for state, row in source.square_rows())
    else:
        yield mark + ",".join(LIST_HEADER)
        yield from (f"{names[a]},{names[b]},{share!r}" for a, b, share in source.arrows())


def _json(source: _Source) -> Iterator[str]:
    names = list(map(json.JSONEncoder(ensure_ascii=False).encode, source.chain.names))
    yield f'{{\n "states": [{", ".join(names)}],\n "transitions": {{'
    for state, row in source.rows():
        shares = ", ".join(f"{names[to]}: {share!r}" for to, share in row.items())
        yield f"  {names[state]}: {{{shares}}}{',' if state + 1 < len(names) else ''}"
    yield " }\n}"


def _graphml(source: _Source) -> Iterator[str]:
    from xml.sax.saxutils import escape, quoteattr

    for name in filter(NOT_IN_XML.search, source.chain.names):
        raise InputError(f"The name {name!r} holds a control character, which GraphML cannot. Rename it.")
    ids = [quoteattr(name) for name in source.chain.names]
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for key, owner, kind in (
        ("label", "node", "string"),
        ("x", "node", "double"),
        ("y", "node", "double"),
        ("weight", "edge", "double"),
    ):
        yield f' <key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>'
    yield ' <graph edgedefault="directed">'
    for state, name in enumerate(source.chain.names):
        place = zip("xy", source.positions.get(state, ()), strict=False)
        data = "".join(
            f'<data key="{key}">{value}</data>' for key, value in (("label", escape(name)), *place)
        )
        yield f"  <node id={ids[state]}>{data}</node>"
    for a, b, share in source.arrows():
        yield f'  <edge source={ids[a]} target={ids[b]}><data key="weight">{share!r}</data></edge>'
    yield " </graph>\n</graphml>"


def _dot(source: _Source) -> Iterator[str]:
    chain = source.chain
    names = ['"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' for name in chain.names]
    yield "digraph chain {\n  rankdir=LR;\n  node [shape=circle];"
    for state, name in enumerate(names):
        at = source.positions.get(state)
        yield f'  {name} [pos="{at[0]:.2f},{-at[1]:.2f}"];' if at else f"  {name};"
    for a, b, share in source.arrows():
        exact = chain.exact[a][b] if chain.exact else None
        simple = exact and exact.denominator < 100 and 100 % exact.denominator
        label = exact if simple else probability_text(share)
        yield f'  {names[a]} -> {names[b]} [label="{label}", probability="{share!r}"];'
    yield "}"


def _matrix_market(source: _Source) -> Iterator[str]:
    chain = source.chain
    yield f"%%MatrixMarket matrix coordinate real general\n{chain.size} {chain.size} {chain.matrix.nnz}"
    yield from (f"{a + 1} {b + 1} {share!r}" for a, b, share in source.arrows())


def _prism(source: _Source) -> Iterator[str]:
    yield f"{source.chain.size} {source.chain.matrix.nnz}"
    yield from (f"{a} {b} {share!r}" for a, b, share in source.arrows())


_TEXT_FORMATS: dict[str, Callable[[_Source], Iterator[str]]] = {
    ".csv": _csv,
    ".json": _json,
    ".graphml": _graphml,
    ".dot": _dot,
    ".gv": _dot,
    ".mtx": _matrix_market,
    ".tra": _prism,
}
