"""A matrix as it is typed in R. Its few calls are recognised by name, and nothing is run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.entries import Entries
from lilyhop.engine.files.reading.grid import Grid
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.matrix import grid_entries
from lilyhop.engine.files.reading.table import Table, table_of

_NUMBER = r"-?\.?[0-9][0-9.]*+(?:[eE][+-]?[0-9]+)?L?(?: *+\/ *+[0-9.]++)?"
# The parser takes microseconds for a token, so a vector of plain numbers is a single one.
_GRAMMAR = rf"""
start: (statement | ";")+
statement: (_value ("<-" | "="))* _value
_value: call | NAME | STRING | NUMBER | NUMBERS | RANGE
call: CALLED (argument ("," argument)*)? ")"
argument: [(NAME | STRING) "="] _value
CALLED.2: /[A-Za-z.][\w.]*\(/
NAME: /[A-Za-z][\w.]*|\.[A-Za-z]\w*/
STRING: /"[^"]*"|'[^']*'/
RANGE.2: /[0-9]{{1,6}}:[0-9]{{1,6}}/
NUMBER: /{_NUMBER}/
NUMBERS.3: /c\(\s*+(?:{_NUMBER}\s*+,\s*+)*+{_NUMBER}\s*+\)/
%ignore /\s+|#.*/
"""
_LABELS = {"rownames(": ("rows",), "colnames(": ("columns",), "dimnames(": ("rows", "columns")}


@dataclass(frozen=True)
class _Matrix:
    cells: list[list[str]]
    rows: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)

    def transposed(self) -> "_Matrix":
        return _Matrix([list(column) for column in zip(*self.cells, strict=True)], self.columns, self.rows)


def read_r(text: str, job: Job) -> Table | Entries:
    script = _Script(len(text))
    try:
        statements: list[Any] = Lark(_GRAMMAR, parser="lalr").parse(text).children
        for statement in statements:
            script.take(statement.children)
    except UnexpectedInput as error:
        raise _not_plain(f"Line {error.line}") from None
    except RecursionError:
        raise _not_plain("A call nested so deeply") from None
    matrices = [value for value in script.values.values() if isinstance(value, _Matrix)]
    vectors = [value for value in script.values.values() if isinstance(value, list)]
    if not matrices and len(vectors) == 1:
        return table_of(vectors)
    if not matrices or any(other.cells != matrices[0].cells for other in matrices):
        raise InputError("The R code must hold one matrix, or one vector of observed states.")
    matrix = matrices[-1]
    table = table_of(matrix.cells)
    if len(matrix.rows) not in (0, table.height) or len(matrix.columns) not in (0, table.width):
        raise InputError(f"The matrix is {table.height} by {table.width}, and its names do not fit that.")
    job.show(layout="matrix")
    return grid_entries(Grid(table, matrix.rows or None, matrix.columns or None), job)


class _Script:
    """A value is a list of texts, a tuple of such lists, or a matrix."""

    def __init__(self, characters: int) -> None:
        self.values: dict[str, object] = {}
        # What is written out is no longer than its text. Ranges and names could multiply it without end.
        self._allowance = 10 * characters + 10_000

    def take(self, parts: Sequence[Any]) -> None:
        *targets, written = parts
        if isinstance(written, Tree) and written.children[0] in ("library(", "require(", "print("):
            return
        value = self._value(written)
        for target in targets or ([] if isinstance(written, Token) else [""]):
            if isinstance(target, str):
                self.values[str(target)] = value
                continue
            call, *arguments = target.children
            name = str(arguments[0].children[1]) if arguments else ""
            if call not in _LABELS or not isinstance(matrix := self.values.get(name), _Matrix):
                raise _not_plain(quoted(f"{call})"))
            self.values[name] = _labelled(matrix, _LABELS[call], value)

    def _value(self, node: Any) -> object:
        value = self._read(node)
        rows = value.cells if isinstance(value, _Matrix) else value if isinstance(value, tuple) else [value]
        self._allowance -= sum(len(row) for row in rows if isinstance(row, list))
        if self._allowance < 0:
            raise _not_plain("So much repetition")
        return value

    def _read(self, node: Any) -> object:
        if isinstance(node, Tree):
            call, *arguments = node.children
            pairs = [(str(each.children[0] or ""), self._value(each.children[1])) for each in arguments]
            return _called(str(call)[:-1], [(name.strip("\"'"), value) for name, value in pairs])
        if node.type == "RANGE":
            first, last = map(int, node.split(":"))
            return list(map(str, range(first, last + 1)))
        if node.type == "NUMBERS":
            return "".join(node[2:-1].replace("L", "").split()).split(",")
        if node.type != "NAME":
            return [node[1:-1] if node.type == "STRING" else node.replace("L", "").replace(" ", "")]
        if node in self.values:
            return self.values[node]
        if node not in ("TRUE", "T", "FALSE", "F", "NULL", "NA"):
            raise _not_plain(quoted(node))
        return [] if node == "NULL" else [str(node)]


def _called(call: str, arguments: list[tuple[str, Any]]) -> object:
    values = [value for _, value in arguments]
    vectors = all(isinstance(value, list) for value in values)
    if call == "c" and vectors:
        return [text for value in values for text in value]
    if call == "list" and vectors:
        return tuple(values)
    if call == "t" and len(values) == 1 and isinstance(values[0], _Matrix):
        return values[0].transposed()
    if call in ("rbind", "cbind") and vectors and len(set(map(len, values))) == 1 and values[0]:
        names = [name for name, _ in arguments]
        bound = _Matrix(values, names if all(names) else [])
        return bound if call == "rbind" else bound.transposed()
    if call == "matrix":
        return _matrix(**_by_name(arguments, "data", "nrow", "ncol", "byrow", "dimnames"))
    if call == "structure":  # as dput() writes it
        given = _by_name(arguments, "data", "dim", "dimnames", "class")
        if isinstance(size := given.get("dim"), list):
            return _matrix(given.get("data"), size[:1], size[1:], dimnames=given.get("dimnames"))
    if call == "new":  # of the markovchain package
        given = _by_name(arguments, "class", "states", "byrow", "transitionmatrix", "name")
        if isinstance(matrix := given.get("transitionmatrix"), _Matrix):
            if not matrix.rows and not matrix.columns:
                matrix = _labelled(matrix, ("rows",), given.get("states", []))
            return matrix.transposed() if given.get("byrow") in (["FALSE"], ["F"]) else matrix
    raise _not_plain(f"This use of {quoted(f'{call}()')}")


def _by_name(arguments: list[tuple[str, Any]], *parameters: str) -> dict[str, Any]:
    named = {name.lower().lstrip("."): value for name, value in arguments if name}
    if unknown := sorted(set(named).difference(parameters)):
        raise _not_plain(f"The argument {quoted(unknown[0])}")
    free = [name for name in parameters if name not in named]
    return named | dict(zip(free, (value for name, value in arguments if not name), strict=False))


def _matrix(
    data: object = None,
    nrow: object = None,
    ncol: object = None,
    byrow: object = None,
    dimnames: object = None,
) -> _Matrix:
    count = len(data) if isinstance(data, list) else 0
    height, width = _size(nrow), _size(ncol)
    height = height or count // (width or 1)
    width = width or count // (height or 1)
    if not isinstance(data, list) or not count or height * width != count:
        raise InputError(
            f"The matrix is {height} by {width}, and its entries number {count:,}. Write out each one."
        )
    if byrow in (["TRUE"], ["T"], ["1"]):
        cells = [data[row * width : (row + 1) * width] for row in range(height)]
    else:
        cells = [data[row::height] for row in range(height)]
    return _labelled(_Matrix(cells), ("rows", "columns"), dimnames) if dimnames else _Matrix(cells)


def _size(value: object) -> int:
    return int(value[0]) if isinstance(value, list) and re.fullmatch("[0-9]{1,9}", " ".join(value)) else 0


def _labelled(matrix: _Matrix, sides: tuple[str, ...], value: object) -> _Matrix:
    names = value if isinstance(value, tuple) else (value,)
    if len(names) != len(sides) or not all(isinstance(side, list) for side in names):
        raise _not_plain("This way of naming the states")
    return replace(matrix, **dict(zip(sides, names, strict=True)))


def _not_plain(what: str) -> InputError:
    return InputError(
        f"{what} is no part of a plain matrix. Nothing in a file is evaluated, so write out the numbers."
    )
