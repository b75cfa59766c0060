"""Results as JSON or as readable tables, and a progress bar."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from lilyhop.engine.files.printable import printable
from lilyhop.engine.run.job import Progress, no_progress

Results = dict[str, Any]

_MOST_ROWS = 60
_MOST_MATRIX_STATES = 10


@contextmanager
def progress_bar(text: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import console, markup, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(markup.escape(text), total=1)
        yield lambda done: bar.update(task, completed=done)


def print_results(results: Results, subject: str, *, as_json: bool) -> None:
    """`subject` is what keys the objects: "state" or "variable"."""
    if as_json:
        print(json.dumps(results, allow_nan=False))
        return
    columns: dict[str, Mapping[str, Any]] = {}
    singles: list[list[Any]] = []
    sentences: list[str] = []
    for key, value in results.items():
        title = key.replace("_", " ")
        if key in ("notes", "warnings"):
            sentences += [f"{key[:-1].capitalize()}: {sentence}" for sentence in value or ()]
        elif key.startswith("stationary") and value:
            # The closed classes share no state, so their distributions fit one column.
            columns[title] = {state: share for shares in value for state, share in shares.items()}
        elif isinstance(value, dict) and isinstance(next(iter(value.values()), None), dict):
            _print_matrix(title, value)
        elif isinstance(value, dict):
            columns[title] = value
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            print_table(title, list(value[0]), [list(each.values()) for each in value])
        elif value != [] and (key != "states" or len(results) == 2):
            singles.append([title, value])
    if columns:
        names = results.get("states") or list({name: None for column in columns.values() for name in column})
        rows = [[name, *(each.get(name, "") for each in columns.values())] for name in names[:_MOST_ROWS]]
        print_table("", [subject, *columns], rows, len(names))
    if singles:
        print_table("", [], singles)
    for sentence in sentences:
        print(printable(sentence))


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]], total: int = 0) -> None:
    from rich import box, console, table, text

    made = table.Table(box=box.SIMPLE_HEAD, show_header=bool(header), show_edge=False, pad_edge=False)
    for place in range(len(rows[0])):
        made.add_column(text.Text(printable(header[place]) if header else ""), overflow="fold")
    for cells in rows[:_MOST_ROWS]:
        made.add_row(*(text.Text(_cell(cell)) for cell in cells))
    screen = console.Console(width=None if sys.stdout.isatty() else 200)
    if title:
        screen.print(text.Text(title.capitalize(), style="bold"))
    screen.print(made)
    if (more := max(total, len(rows)) - _MOST_ROWS) > 0:
        screen.print(f"and {more:,} more; --json lists them all", highlight=False)
    screen.print()


def _print_matrix(title: str, matrix: Mapping[str, Mapping[str, Any]]) -> None:
    columns = list({to: None for row in islice(matrix.values(), _MOST_MATRIX_STATES + 1) for to in row})
    if max(len(matrix), len(columns)) <= _MOST_MATRIX_STATES:
        columns = list(matrix) if matrix.keys() >= {*columns} else columns
        rows = [[state, *(row.get(to, "·") for to in columns)] for state, row in matrix.items()]
        print_table(title, ["from \\ to", *columns], rows)
    else:
        entries = ([state, to, value] for state, row in matrix.items() for to, value in row.items())
        print_table(
            title, ["from", "to", ""], list(islice(entries, _MOST_ROWS)), sum(map(len, matrix.values()))
        )


def _cell(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if isinstance(value, float):
        # A total such as 1853133.9 is shown whole.
        text = repr(value).removesuffix(".0") if len(repr(value)) <= 12 else f"{value:.6g}"
        return repr(value) if text == "1" and abs(value - 1) > 1e-12 else text
    if isinstance(value, list):
        joint = " to " if len(value) == 2 and isinstance(value[0], float) else ", "
        return joint.join(map(_cell, value[:12])) + (
            f" and {len(value) - 12:,} more" if len(value) > 12 else ""
        )
    return printable(str(value))
