"""A table as items. The shared reader has turned the file or the clipboard into cells."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import DASHES, is_number, plain, share, value_of
from lilyhop.engine.files.reading.columns import column_values
from lilyhop.engine.files.reading.dispatch import read_table
from lilyhop.engine.files.reading.job import Job, listed, quoted
from lilyhop.engine.files.reading.margins import without_notes, without_title
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.files.reading.table import Table
from lilyhop.engine.files.source import source_name
from lilyhop.engine.knapsack.model import MAX_ITEMS, Item, Knapsack
from lilyhop.engine.knapsack.problem import read_amount

# The words that head each column, surest first.
_HEADINGS = {
    "value": (
        "value|val|profit|wert|valeur|valor|valore",
        "worth|benefit|utility|point|score|gain|npv",
        "v|p",
    ),
    "weight": ("weight|wt|gewicht|poids|peso", "mass|size|volume|kg|lb|cost", "w"),
    "name": ("name|nom|nombre", "item|object|project|product|article|label|description", "id"),
}
_RATIO = re.compile(r"\b(ratio|density|total)\b|value\s*(/|per)\s*weight|^v/w$", re.I)
_ROW_NUMBERS = re.compile(r"|#|no\.?|nr\.?|index|row|unnamed: 0", re.I)
_WITH_UNIT = re.compile(r"([$€£¥₹]?)\s*([-−]?[\d.,' ’/]*\d)\s*([$€£¥₹]|[^\W\d_]{1,6}\.?)?")
_CAPACITY = re.compile(r"((sack|knapsack) )?capacity\b[^\d]*", re.I)


def read_items(source: Path | str, options: ReadOptions) -> tuple[Knapsack, tuple[str, ...]]:
    """From a file or pasted text, with every repair. The capacity is empty unless the table gives one."""
    job = Job(options)
    with job.refusing_as(source_name(source)):
        table = read_table(source, job, "items are a table of name, value and weight")
        return _knapsack(table.compact(), job), tuple(job.notes)


def _knapsack(table: Table, job: Job) -> Knapsack:
    table, capacity = _without_capacity(table, job)
    table = without_notes(without_title(table, job), job)
    if _is_heading(table.cells[:4, 0].tolist()) and not _is_heading(table.cells[0].tolist()):
        table = table.transposed()
        job.note("Each column was read as one item.")
    headings, body = _headed(table, job)
    if body.height > MAX_ITEMS:
        raise InputError(f"The table has {body.height:,} items, and the limit is {MAX_ITEMS:,}.")
    columns = _columns(headings, body, job)
    names = body.cells[:, columns["name"]].tolist() if "name" in columns else [""] * body.height
    values, weights = (_amounts(body, columns[what], what, names, job) for what in ("value", "weight"))
    return Knapsack(capacity, tuple(map(Item, names, values, weights)))


def _without_capacity(table: Table, job: Job) -> tuple[Table, str]:
    for row in np.flatnonzero(table.filled.sum(axis=1) == 2).tolist():
        word, amount = table.cells[row][table.filled[row]]
        if _CAPACITY.fullmatch(word) and is_number(amount) and table.height > 1:
            job.note(f"Row {table.rows[row]} gives a capacity of {amount}, and is not an item.")
            return table.part(np.delete(np.arange(table.height), row)).compact(), amount
    return table, ""


def _headed_by(headings: list[str], what: str, taken: list[int]) -> int | None:
    for words in _HEADINGS[what]:
        word = re.compile(rf"(?<![^\W_])({words})s?(?![^\W_])", re.I)
        found = [at for at, text in enumerate(headings) if word.search(text) and not _RATIO.search(text)]
        found = [at for at in found if at not in taken]
        exact = [at for at in found if word.fullmatch(headings[at])]
        if len(exact or found) > 1 and what != "name":
            either = listed([headings[at] for at in found])
            raise InputError(f"The columns {either} could each be the {what}. Rename or remove all but one.")
        if found:
            return (exact or found)[0]
    return None


def _is_heading(texts: list[str]) -> bool:
    return all(
        any(re.match(rf"({_HEADINGS[what][0]})s?\b", text, re.I) for text in texts)
        for what in ("value", "weight")
    )


def _looks_numeric(text: str) -> bool:
    return is_number(text) or bool(_WITH_UNIT.fullmatch(text))


def _headed(table: Table, job: Job) -> tuple[list[str], Table]:
    top = table.cells[0].tolist()
    has_header = job.options.header
    if has_header is None:
        has_header = not any(map(_looks_numeric, top)) or _is_heading(top)
    if not has_header:
        return [""] * table.width, table
    if table.height == 1:
        raise InputError(f"There are no items below {quoted(table.line(0))}.")
    return top, table.part(slice(1, None))


def _columns(headings: list[str], body: Table, job: Job) -> dict[str, int]:
    """By heading where there is one, and else in the order name, value, weight."""
    columns: dict[str, int] = {}
    for what in _HEADINGS:
        if (at := _headed_by(headings, what, list(columns.values()))) is not None:
            columns[what] = at
    spare = [at for at in range(body.width) if at not in columns.values()]
    numeric = [at for at in spare if share(_looks_numeric, body.cells[:, at]) >= 0.5]
    missing = [what for what in ("value", "weight") if what not in columns]
    if len(numeric) > len(missing) and numeric[0] == 0 and _ROW_NUMBERS.fullmatch(headings[0]):
        numeric.pop(0)
    if body.width == 3 and len(missing) == 2 and columns.get("name", 0) == 0:
        numeric = [1, 2]
    if missing:
        if len(numeric) != len(missing):
            raise InputError(
                f"No column is headed {' or '.join(missing)}, and the table begins {quoted(body.line(0))}. "
                "Give it the columns name, value and weight."
            )
        columns |= dict(zip(missing, numeric, strict=True))
        titles = [quoted(headings[at]) if headings[at] else f"Column {body.columns[at]}" for at in numeric]
        for what, title in zip(missing, titles, strict=True):
            job.note(f"{title} was read as the {what}.")
    spare = [at for at in spare if at not in columns.values()]
    if spare and "name" not in columns:
        worded = [at for at in spare if share(is_number, body.cells[:, at]) < 0.5]
        if worded or spare[0] == 0:
            columns["name"] = (worded or spare)[0]
    if unused := [headings[at] for at in spare if at != columns.get("name") and headings[at]]:
        job.note(f"Left out {listed(unused)}: an item has a name, a value and a weight, and is taken once.")
    return columns


def _amounts(body: Table, column: int, what: str, names: list[str], job: Job) -> list[str]:
    """A column's numbers as texts that keep every digit."""
    body = _without_unit(body, column, what, job)
    cells = body.cells[:, column].tolist()

    def place(row: int) -> str:
        return f"The {what} {f'of {quoted(names[row])} ' if names[row] else ''}in {body.place(row, column)}"

    for row, text in enumerate(cells):
        if text in DASHES or not is_number(text):
            read_amount(text, place(row))
    texts = []
    for row, (text, number) in enumerate(zip(cells, column_values(body, column, what), strict=True)):
        spellings = (plain(text, mark) for mark in ("", ",", "."))
        texts.append(next(each for each in spellings if value_of(each) == number))
        read_amount(texts[-1], place(row))
    return texts


def _without_unit(body: Table, column: int, what: str, job: Job) -> Table:
    """$156 and 52 kg are numbers, if the whole column is in one unit."""
    found = {
        row: match
        for row, text in enumerate(body.cells[:, column])
        if not is_number(text) and (match := _WITH_UNIT.fullmatch(text))
    }
    units = sorted({match[1] + (match[3] or "") for match in found.values()} - {""})
    if not units or 2 * len(found) <= body.height:
        return body
    if len(units) > 1:
        raise InputError(f"The {what}s are in different units, {listed(units)}. Convert them to one.")
    job.note(f"The {what}s are in {units[0]}.")
    cells = body.cells.copy()
    cells[list(found), column] = [match[2] for match in found.values()]
    return replace(body, cells=cells)
