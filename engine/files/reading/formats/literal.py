"""A matrix as it is typed in Python, MATLAB, Mathematica or LaTeX. It is split up, never evaluated."""

import re

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.cells import is_word
from lilyhop.engine.files.reading.job import Job, quoted
from lilyhop.engine.files.reading.table import Table, table_of

_COMMENT = re.compile(r"(?m)(?:(?<![0-9])%(?![ \t]*(?:$|[0-9,;\]]))|^%|#|^\s*(?:import|from) ).*")
_OPENING = re.compile(r"\s*(?:[\w.]{1,60}\s*(?:=|<-|:=)\s*)?(?:[\w.]{1,60}\(\s*)?(?=[\[{])")
_CLOSING = re.compile(r"(?:\s*,\s*dtype\s*=\s*[\w.'\"]+)?[\s)]*(\.?'|\.T)?[\s;]*")
_ROW = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_CELL = re.compile(r"""'([^']*)'|"([^"]*)"|([^\s,]+)""")
_NUMBERS = r"[0-9\s.,/eE+-]+[;\n][0-9\s.,;/eE+-]+"
_BRACKETED_LINES = re.compile(r"(?:\s*+\[[0-9 \t.,/eE+-]++\],?){2,}+\s*")
_NAMES = re.compile(r"""\s*\w+\s*=\s*[\[({](\s*['"][^\[\]{}\n]*)[\])}];?\n(?=\s*\w+\s*=)""")
_LATEX = re.compile(r"\\begin\{[pbv]?matrix\}(.*?)\\end\{[pbv]?matrix\}", re.S)


def read_literal(text: str, job: Job) -> Table | None:
    """None if the text is no literal."""
    if latex := _LATEX.search(text[: 10**6]):
        body = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", latex[1])
        return table_of_lists([row.split("&") for row in body.split(r"\\") if row.strip()], job)
    if _BRACKETED_LINES.fullmatch(text[: 10**6]):
        text = f"[{text}]"
    if named := _NAMES.match(text):
        table = read_literal(text[named.end() :], job)
        return table and table_of([_cells(named[1]), *table.cells.tolist()])
    if not _OPENING.match(_COMMENT.sub("", text[:5000])):
        return None
    code = _COMMENT.sub("", text)
    opening = _OPENING.match(code)
    start = opening.end() if opening else 0
    end = code.rfind("]" if code[start] == "[" else "}")
    if end < 0:
        raise InputError(f"The bracket {quoted(code[start])} that opens the matrix is never closed.")
    inside = re.sub(
        r"(?:np\.float64|Fraction)\(([^(),]*)(?:,([^(),]*))?\)", _bare_number, code[start + 1 : end]
    )
    nested = inside.lstrip()[:1] in ("[", "(", "{")
    closing = _CLOSING.fullmatch(code, end + 1)
    assigned = bool(code[:start].strip())
    if not (nested or assigned) and ("]" in inside or not (closing or re.fullmatch(_NUMBERS, inside))):
        return None  # a table whose labels have brackets, such as [0-10]
    between = _ROW.sub("", inside).strip(" \t\r\n,;") if nested else ""
    if not closing or between:
        raise InputError(
            f"{quoted(between or code[end + 1 :].strip())} is no part of a plain matrix. "
            "Nothing in a file is evaluated, so write out the numbers."
        )
    rows = _ROW.findall(inside) if nested else re.split(r"[;\n]", re.sub(r"\.\.\.[ \t]*\r?\n", " ", inside))
    table = table_of_lists([_cells(row) for row in rows if row.strip()], job)
    return table.transposed() if closing[1] else table


def table_of_lists(rows: list[list[str]], job: Job) -> Table:
    """A list cannot leave a blank, so a short row of entries has lost one, and nobody knows which."""
    width = max(map(len, rows), default=0)
    for number, row in enumerate(rows, 1):
        labels = number == 1 and all(map(is_word, row))
        if len(row) < width and not labels and job.options.read_as != "sequence":
            raise InputError(
                f"Row {number} has {len(row)} of {width} entries. "
                "Complete it, or if the rows are observed states, use --read-as sequence."
            )
    return table_of(rows)


def _bare_number(call: re.Match[str]) -> str:
    return "/".join(part.strip(" '\"") for part in call.groups() if part)


def _cells(row: str) -> list[str]:
    if "," in row and not re.search("['\"]", row) and not re.search(r"[0-9] +[0-9.]", row):
        return row.strip().removesuffix(",").split(",")
    return ["".join(parts) for parts in _CELL.findall(re.sub(r" */ *", "/", row) if "/" in row else row)]
