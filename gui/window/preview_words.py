"""What the preview calls each option, and the reader's messages in those words."""

import re

TITLES = {
    "sheet": "Sheet",
    "cell_range": "Range",
    "read_as": "The table holds",
    "orientation": "Moves from a state run",
    "column": "Column to read",
    "by": "A new sequence for each",
    "order_by": "In order of",
    "header": "The first row holds",
    "smoothing": "Add to every count",
    "drop": "Leave out",
    "absorb": "Make absorbing",
    "separator": "Cells are divided by",
    "encoding": "Text encoding",
}
KINDS = {
    "matrix": "A matrix",
    "counts": "Counts",
    "weights": "Weights to rescale",
    "edges": "A list of arrows",
    "sequence": "Observed states",
}
ORIENTATIONS = {"rows": "Along rows", "columns": "Down columns"}
HEADERS = {True: "Names", False: "Data"}
SEPARATORS = {",": "Comma", ";": "Semicolon", "tab": "Tab", "space": "Space", "none": "None"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}
NO_COLUMN = {"by": "Nothing", "order_by": "The file"}

_FLAGS = "read-as|orientation|column|by|order-by|sheet|range|drop|absorb|separator|encoding|(?:no-)?header"
# What stands in curly quotes is the user's own text.
_OPTION = re.compile(rf'“[^”]*”|--({_FLAGS})\b(?: ("[^"]*"|[\w.:]*\w))?')


def in_window_words(message: str) -> str:
    """The reader names the command's options, and the window has a control for each."""
    return _OPTION.sub(_control, message)


def _control(match: re.Match[str]) -> str:
    if not (flag := match[1]):
        return match[0]
    value = (match[2] or "").strip('"')
    option = {"range": "cell_range", "no-header": "header"}.get(flag, flag.replace("-", "_"))
    if option == "header":
        value = HEADERS[flag == "header"]
    elif match[2] == '""':
        value = NO_COLUMN[option]
    elif option in ("read_as", "orientation"):
        value = (KINDS | ORIENTATIONS).get(value, value)
    return f"“{TITLES[option]}{': ' * bool(value)}{value}”"
