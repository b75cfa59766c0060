"""Named results, and the parts of a model, as tables."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.numbers import probability_text
from lilyhop.engine.tables import Cell, Table, TableColumn, listed_table

_MOST_LISTED = 100
_SENTENCES = ("notes", "warnings")


def result_tables(results: Mapping[str, Any]) -> dict[str, Table]:
    """Values by state or variable share the first table, and single values the second."""
    columns: dict[str, Mapping[str, Any]] = {}
    singles, tables = [], {}
    for key, value in results.items():
        title = key.replace("_", " ")
        if key in _SENTENCES or value in ([], (), "", {}):
            continue
        if isinstance(value, Mapping):
            columns |= _columns(title, value)
        elif isinstance(value, list | tuple) and isinstance(value[0], Mapping):
            tables[title] = _records_table(value)
        else:
            singles.append([Cell(title), _cell(value)])
    first = {}
    if columns:
        names = list({name: None for column in columns.values() for name in column})
        made = [TableColumn(title, partial(_named_cell, names, each)) for title, each in columns.items()]
        first["by name"] = Table(len(names), lambda row: Cell(names[row]), made, "name")
    if singles:
        worded = any(value.value is None for _, value in singles)
        first["overall"] = listed_table("name", ["value"], singles, words=worded)
    return first | tables


def one_table(results: Mapping[str, Any]) -> Table:
    """The first that `result_tables` gives, which holds the most."""
    for table in result_tables(results).values():
        return table
    raise NoAnswer(" ".join(remarks(results)) or "There are no results.")


def remarks(results: Mapping[str, Any]) -> list[str]:
    return [sentence for key in _SENTENCES for sentence in results.get(key) or ()]


def _columns(title: str, values: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    """An interval's two ends get a column each."""
    if not any(isinstance(value, list) and len(value) == 2 for value in values.values()):
        return {title: values}
    return {
        f"{title} {end}": {name: pair and pair[place] for name, pair in values.items()}
        for place, end in enumerate(("low", "high"))
    }


def _records_table(records: Sequence[Mapping[str, Any]]) -> Table:
    keys = list({key: None for record in records for key in record})
    rows = [[_cell(record.get(key, "")) for key in keys] for record in records]
    return listed_table(keys[0], keys[1:], rows)


def _named_cell(names: Sequence[str], values: Mapping[str, Any], row: int) -> Cell:
    return _cell(values.get(names[row], ""))


def _cell(value: object) -> Cell:
    if value is None or isinstance(value, bool):
        return Cell({None: "", True: "yes", False: "no"}[value])
    if isinstance(value, int):
        # A float cannot hold every seed.
        return Cell(str(value), value=value if abs(value) < 2**53 else None)
    if isinstance(value, float):
        return Cell(probability_text(value, 6), value=value)
    if isinstance(value, list | tuple):
        more = f" and {len(value) - _MOST_LISTED:,} more" if len(value) > _MOST_LISTED else ""
        return Cell(", ".join(_cell(each).text for each in value[:_MOST_LISTED]) + more)
    return Cell(str(value))
