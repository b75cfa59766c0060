"""Any text, and tables with their fractions, as LaTeX that needs no package and compiles with pdflatex."""

import re
import unicodedata
from pathlib import Path

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.tables import Cell, Table

# A page is at most 5.7 m long, and TeX's memory is fixed.
_MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 700, 100, 10_000

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_MATHS = {
    **dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", (f"\\{n}" for n in _GREEK_NAMES.split()), strict=True)),
    "<": "<",
    ">": ">",
    "|": "|",
    "\\": r"\backslash",
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "±": r"\pm",
    "∞": r"\infty",
    "√": r"\surd",
    "→": r"\to",
    "←": r"\gets",
    "↔": r"\leftrightarrow",
    "⇄": r"\rightleftharpoons",
    "∅": r"\emptyset",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "°": r"^\circ",
    "µ": r"\mu",
    "✓": r"\surd",
    "✕": r"\times",
    "ς": r"\varsigma",
    "♠": r"\spadesuit",
    "♥": r"\heartsuit",
    "♦": r"\diamondsuit",
    "♣": r"\clubsuit",
    **{raised: f"^{plain}" for raised, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "0123456789n", strict=True)},
    **{lowered: f"_{plain}" for plain, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_SPELLINGS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*`"},  # these would continue a line break, or form a ligature
    **{sign: f"${maths}$" for sign, maths in _MATHS.items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "…": r"\dots{}",
    **{letter: letter for letter in "ßæÆœŒøØłŁı¡¿–—‘’“”£€§"},
}
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0307": ".",
    "\u0308": '"',
    "\u030a": "r",
    "\u030b": "H",
    "\u030c": "v",
    "\u0323": "d",
    "\u0326": "c",
    "\u0327": "c",
    "\u0328": "c",
}
_GLYPH = r"""% pdflatex prints the number of a letter that it lacks. XeLaTeX and LuaLaTeX print the letter.
\providecommand{\glyph}[2]{\ifdefined\Umathcode#1\else{\tiny[U+#2]}\fi}%
"""
_FRACTION = re.compile(r"(-?)(\d+)/(\d+)(?: = \S+)?")
_DECIMAL = re.compile(r"([<>]?-?[\d,.]+)(?:e\+?(-?)0*(\d+))?")


def latex_text(text: str) -> str:
    spelled = "".join(map(_letter, unicodedata.normalize("NFC", " ".join(text.split()))))
    return re.sub(r"([-'])(?=\1)", r"\1{}", spelled)


def _letter(letter: str) -> str:
    if letter in _SPELLINGS:
        return _SPELLINGS[letter]
    if not letter.isprintable():
        return ""
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not (base.isascii() and (base.isalpha() or not marks) and _ACCENTS.keys() >= {*marks}):
        return f"\\glyph{{{letter}}}{{{ord(letter):04X}}}"
    if letter <= "ÿ":
        return letter
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base


def latex_number(text: str) -> str:
    """A fraction or a decimal is set as mathematics, and anything else as text."""
    if fraction := _FRACTION.fullmatch(text):
        return f"${fraction[1]}\\frac{{{fraction[2]}}}{{{fraction[3]}}}$"
    if decimal := _DECIMAL.fullmatch(text):
        power = f" \\times 10^{{{decimal[2]}{decimal[3]}}}" if decimal[3] else ""
        return f"${decimal[1].replace(',', '{,}')}{power}$"
    return latex_text(text)


def latex_table(table: Table) -> str:
    columns = table.columns
    if table.rows > _MOST_ROWS or len(columns) > _MOST_COLUMNS or table.rows * len(columns) > _MOST_CELLS:
        raise InputError(f"A table of {table.rows:,} by {len(columns):,} is too large for LaTeX. Use CSV.")
    rows = [[latex_text(title) for title in (table.corner, *(column.title for column in columns))]]
    for row in range(table.rows):
        cells = (_cell(column.cell(row), words=column.words) for column in columns)
        rows.append([latex_text(table.name(row).text), *cells])
    header, *body = (f"  {' & '.join(cells)} \\\\\n" for cells in rows)
    sides = "".join("l" if column.words else "r" for column in columns)
    return with_macros(
        f"{{\\renewcommand{{\\arraystretch}}{{1.35}}%\n\\begin{{tabular}}{{l{sides}}}\n"
        f"  \\hline\n{header}  \\hline\n{''.join(body)}  \\hline\n\\end{{tabular}}}}\n"
    )


def _cell(cell: Cell, *, words: bool) -> str:
    if words:
        return latex_text(cell.text)
    if cell.text == "·" and cell.shade is not None:
        return "$0$"
    # The screen rounds a long fraction that the user typed.
    return latex_number(cell.typed if cell.typed and _FRACTION.fullmatch(cell.typed) else cell.text)


def with_macros(body: str) -> str:
    return _GLYPH + body if "\\glyph{" in body else body


def write_latex(body: str, path: Path) -> None:
    """A whole document, cropped to what it holds where the standalone class is installed."""
    packages = "\\usepackage{tikz}\n" if "\\begin{tikzpicture}" in body else ""
    document = (
        "\\IfFileExists{standalone.cls}{\\documentclass[border=6pt]{standalone}}{\\documentclass{article}}\n"
        f"{packages}\\pagestyle{{empty}}\n\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    with replacing(path) as file:
        file.write(document.encode())
