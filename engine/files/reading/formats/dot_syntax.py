"""The statements of a Graphviz DOT file."""

import html
import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.formats.graph import Attributes
from lilyhop.engine.files.reading.job import quoted

_STRING = r'"(?:[^"\\]++|\\[\s\S])*+"'
_HTML = r"<(?:[^<>]++|<[^<>]*+>)*+>"
_LETTER = r"(?:[A-Za-z0-9_.]++|[^\x00-\x7f])"
_ID = rf"{_STRING}(?:\s*+\+\s*+{_STRING})*+|-?{_LETTER}++(?:(?<=[0-9][eE])[+-][0-9]++)?|{_HTML}"
_COMMENT = r"\/\/.*|\#.*|\/\*[\s\S]*?\*\/"
_PAIR = rf"({_ID})(?:\s*+=\s*+({_ID}))?"
_LIST = rf"\[(?:[\s,;=]++|{_ID}|{_COMMENT})*+\]"
_KEYWORD = r"(?i:strict|digraph|subgraph|graph|node|edge)\b"
# A node, or one edge, that nothing after it can continue.
_SIMPLE = (
    rf"(?!{_KEYWORD})({_ID})\s*+(?:-[->]\s*+(?!{_KEYWORD})({_ID})\s*+)?"
    rf"({_LIST})?\s*+(?:;\s*+|(?![\[:,+=\/#-]))"
)
# The parser takes microseconds for a token, so a run of simple statements is a single one.
_GRAMMAR = rf"""
start: graph+
graph: STRICT? KIND ID? block
block: "{{" (_statement | ";")* "}}"
_statement: chain | setting | run
run: RUN
setting: ID "=" ID
chain: _end (_ARROW _end)* LIST*
_end: group | (_SUBGRAPH ID?)? block
group: node ("," node)*
node: ID (":" ID)*
STRICT.2: /strict\b/i
KIND.2: /(di)?graph\b/i
_SUBGRAPH.3: /subgraph\b/i
_ARROW.3: "->" | "--"
RUN.2: /(?:{_SIMPLE}){{1,2000}}+/
LIST: /{_LIST}/
ID: /{_ID}/
%ignore /\s+/
%ignore /{_COMMENT}/
"""
_ESCAPES = {"n": " ", "l": " ", "r": " ", "\\": "\\", '"': '"', "\n": ""}
_PAIRS = re.compile(f"{_PAIR}|{_COMMENT}")


class Chain(NamedTuple):
    """Nodes with attributes, or with several ends the edges between them. Nodes are named as written."""

    ends: list["list[str] | Block"]
    attributes: Attributes


Simple = tuple[str, str | None, Attributes]  # a node, or with a second one an edge


class Block(NamedTuple):
    statements: list[Chain | list[Simple]]


def parse_dot(text: str, progress: Callable[[float], None]) -> tuple[Block, set[str]]:
    """The one graph of a file, and the keywords before it."""
    builder = _Builder(lambda position: progress(position / len(text)))
    try:
        graphs: Any = Lark(_GRAMMAR, parser="lalr", transformer=builder).parse(text)
    except UnexpectedInput as error:
        line = text.split("\n", error.line)[error.line - 1]
        raise InputError(f"Line {error.line}, {quoted(line.strip())}, is not valid DOT.") from None
    if len(graphs) != 1:
        raise InputError(f"It holds {len(graphs)} graphs. Keep one to a file.")
    return graphs[0][-1], {word.lower() for word in graphs[0][:-1] if word.type != "ID"}


def unquoted(written: str) -> str:
    if written[:1] == '"':
        if "\\" not in written and "+" not in written:
            return written[1:-1]
        joined = "".join(part[1:-1] for part in re.findall(_STRING, written))
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), joined, flags=re.S)
    return html.unescape(re.sub(r"<[^<>]*>", "", written[1:-1])) if written[:1] == "<" else written


class _Builder(Transformer[Token, Any]):
    def __init__(self, reached: Callable[[int], None]) -> None:
        super().__init__()
        self._reached = reached
        self._name = cache(unquoted)  # names recur, and then share their memory

    start = graph = group = list

    def block(self, statements: list[Any]) -> Block:
        return Block([statement for statement in statements if statement])

    def setting(self, _: list[Token]) -> None:
        return None

    def node(self, parts: list[Token]) -> str:
        self._reached(parts[0].start_pos or 0)
        return str(parts[0])  # without its port

    def chain(self, parts: list[Any]) -> Chain:
        ends = [part for part in parts if isinstance(part, list | Block)]
        return Chain(ends, self._attributes("".join(part for part in parts if part[:1] == "[")))

    def run(self, run: list[Token]) -> list[Simple]:
        self._reached(run[0].start_pos or 0)
        name, attributes = self._name, self._attributes
        return [
            (name(a), name(b) if b else None, attributes(rest)) for a, b, rest in re.findall(_SIMPLE, run[0])
        ]

    def _attributes(self, written: str) -> Attributes:
        return {self._name(key): unquoted(value) for key, value in _PAIRS.findall(written) if key}
