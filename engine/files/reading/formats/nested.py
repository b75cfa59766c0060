"""JSON, and Python's dictionaries: lists of lists, lists of records, and rows keyed by state."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.edges import Edges, edge_entries
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.formats.graph import Link, graph_entries
from lilyhop.engine.files.reading.formats.literal import table_of_lists
from lilyhop.engine.files.reading.grid import Grid
from lilyhop.engine.files.reading.job import Job, listed, quoted
from lilyhop.engine.files.reading.labels import keyword
from lilyhop.engine.files.reading.matrix import grid_entries
from lilyhop.engine.files.reading.sums import near_whole_share
from lilyhop.engine.files.reading.table import Table, check_cell_count, table_of, texts_of

LONGEST_DICTIONARY = 10**6  # characters; Python's own parser takes much memory

_NAMES = ("states", "state names", "names", "labels", "index", "columns")
_CONTENTS = ("transitions", "transition matrix", "matrix", "probabilities", "p", "counts", "data", "edges")


def load_json(text: str) -> object:
    """Numbers stay as they were written. Raises ValueError."""
    try:
        return json.loads(
            text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_mapping
        )
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def load_dictionary(text: str) -> object:
    """A Python dictionary of plain values, a list of them, or None."""
    opening = re.match(r"\s*(\w+\s*=\s*)?(?=(\[\s*)?\{)", text)
    if not opening or len(text) > LONGEST_DICTIONARY:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text[opening.end() :].rstrip(), mode="eval")
        return _plain_value(tree.body) if isinstance(tree.body, ast.Dict | ast.List) else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _plain_value(node: ast.expr | None) -> object:
    if isinstance(node, ast.Dict):
        keys = [_text(_plain_value(key)) for key in node.keys]
        return _mapping(list(zip(keys, map(_plain_value, node.values), strict=True)))
    if isinstance(node, ast.List | ast.Tuple):
        return [_plain_value(item) for item in node.elts]
    return node.value if isinstance(node, ast.Constant) else ast.unparse(node) if node else "**"


def read_nested(value: object, job: Job) -> Table | Entries:
    if isinstance(value, dict):
        return _from_mapping(value, job)
    if not isinstance(value, list):
        return table_of([[_text(value)]])
    if value and all(isinstance(item, dict) for item in value):
        return records_table(value)
    if all(isinstance(item, list) for item in value):
        return table_of_lists([[_text(cell) for cell in row] for row in value], job)
    return table_of([[_text(item) for item in value]])


def records_table(records: Sequence[dict[str, Any]]) -> Table:
    """The keys are the header, and the records are counted from 1."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    check_cell_count(len(keys) * len(records))
    return table_of([keys, *([_text(record.get(key)) for key in keys] for record in records)], (0, 1))


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"The key {quoted(key)} is repeated in one object. Remove one.")
            seen.add(key)
    return mapping


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list | dict):
        return "[…]" if isinstance(value, list) else "{…}"
    return "" if value is None else str(value).strip()


def _is_rows_by_state(value: object) -> bool:
    return isinstance(value, dict) and all(
        isinstance(row, dict) and not any(isinstance(cell, dict | list) for cell in row.values())
        for row in value.values()
    )


def _from_mapping(mapping: dict[str, Any], job: Job) -> Table | Entries:
    if _is_rows_by_state(mapping):
        return _keyed_entries(mapping, [], job)
    if all(map(_is_rows_by_state, mapping.values())) and _is_closed(mapping):  # from networkx
        links = [{**data, "source": a, "target": b} for a, row in mapping.items() for b, data in row.items()]
        return _node_link_entries([{"id": name} for name in mapping], links, False, job)
    fields: dict[str, Any] = {
        keyword(key): value for key, value in mapping.items() if isinstance(value, list | dict)
    }
    joins = fields.get("links", fields.get("edges"))
    if _are_records(fields.get("nodes")) and _are_records(joins):
        return _node_link_entries(fields["nodes"], joins or [], mapping.get("directed") is False, job)
    names = [[_text(name) for name in fields[key]] for key in _NAMES if isinstance(fields.get(key), list)]
    contents = [fields[key] for key in _CONTENTS if key in fields]
    contents = contents or [value for key, value in fields.items() if key not in _NAMES]
    flat = all(isinstance(value, list) and not _holds_lists(value) for value in mapping.values())
    if len(mapping) > 1 and flat:
        return table_of([[key, *map(_text, values)] for key, values in mapping.items()], (1, 0)).transposed()
    if not contents or (len(contents) > 1 and not names):
        raise InputError(
            f"It has the keys {listed(list(mapping))}, and no one table among them. "
            "Give the chain as “states” and “transitions”."
        )
    content = contents[0]
    if _is_rows_by_state(content):
        return _keyed_entries(content, names[0] if names else [], job)
    table = read_nested(content, job)
    if not names or isinstance(table, Entries) or _are_records(content):
        return table
    row_labels, column_labels = names[0], names[-1] if "columns" in fields else names[0]
    if (len(row_labels), len(column_labels)) != table.cells.shape:
        raise InputError(
            f"It names {len(row_labels):,} states, and its matrix is {table.height} by {table.width}."
        )
    job.show(layout="matrix")
    return grid_entries(Grid(table, row_labels, column_labels), job)


def _is_closed(rows: dict[str, Any]) -> bool:
    return all(target in rows for row in rows.values() for target in row)


def _holds_lists(items: list[Any]) -> bool:
    return not items or isinstance(items[0], list | dict)


def _are_records(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _keyed_entries(rows: dict[str, Any], states: list[str], job: Job) -> Entries:
    sources = texts_of(_text(source) for source, row in rows.items() for _ in row)
    targets = texts_of(_text(target) for row in rows.values() for target in row)
    weights = texts_of(_text(weight) for row in rows.values() for weight in row.values())
    edges = Edges(sources, targets, weights, lambda _: "in the file", states or [*map(_text, rows)])
    entries = edge_entries(edges, job)
    sums = entries.row_sums()
    # A data frame writes its columns as the outer keys. Sums show that of probabilities, but not of counts.
    if (
        not job.options.orientation
        and not np.any(entries.values % 1)
        and near_whole_share(sums[sums > 0]) < 1
    ):
        job.note(
            "Moves were read from each outer key to its inner keys. "
            "For a data frame that pandas wrote by columns, use --orientation columns."
        )
    return replace(entries, directed=False)


def _node_link_entries(nodes: list[Any], links: list[Any], undirected: bool, job: Job) -> Entries:
    def texts(record: dict[str, Any]) -> dict[str, str]:
        return {key: _text(value) for key, value in record.items()}

    by_id = {_text(node.get("id", index)): texts(node) for index, node in enumerate(nodes)}
    joined = [Link(_text(link.get("source")), _text(link.get("target")), texts(link)) for link in links]
    return graph_entries(by_id, joined, undirected, job)
