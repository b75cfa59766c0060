"""A drawing as TikZ that a person can edit: named nodes, with arrows that follow when a node is moved."""

import cmath
import math
import re
import textwrap
import unicodedata
from collections.abc import Callable

import numpy as np

from lilyhop.engine.chain.drawing.curves import RADIUS
from lilyhop.engine.chain.drawing.drawing import Drawing, Edge, Node, start_mark
from lilyhop.engine.files.writing.latex import latex_number, latex_text, with_macros

_CENTIMETRES = 0.02  # in one unit of the canvas
_WIDEST = 350  # centimetres; TeX's arithmetic overflows not far beyond
_LETTERS_A_LINE = 11
# TikZ puts a curve's control points this part of its length from its ends.
_USUAL_REACH = 0.3915


def tikz_picture(drawing: Drawing, colour_of: Callable[[int], str]) -> str:
    """`colour_of` gives a state's colour as #rrggbb."""
    low, high = drawing.bounds
    scale = min(_CENTIMETRES, _WIDEST / abs(high - low))
    keys = _node_keys(drawing)
    colours = list(dict.fromkeys(map(colour_of, drawing.nodes)))
    lines = [
        "\\begin{tikzpicture}[",
        "    >=stealth,",
        "    state/.style={circle, draw=#1, fill=#1!18, very thick, align=center, font=\\small,",
        f"      inner sep=1pt, minimum size={2 * RADIUS * _CENTIMETRES:g}cm}},",
        "    move/.style={->, thick, draw=black!60, shorten >=1pt},",
        "    chance/.style={fill=white, rounded corners=3pt, inner sep=2pt, font=\\small}]",
        *(f"  \\definecolor{{state{n}}}{{HTML}}{{{each[1:].upper()}}}" for n, each in enumerate(colours, 1)),
    ]
    for state, node in drawing.nodes.items():
        at = scale * (node.centre - (low + high) / 2)
        style = f"state=state{colours.index(colour_of(state)) + 1}{', double' * node.is_target}"
        place = f"({at.real:z.2f}, {-at.imag:z.2f})"
        lines.append(f"  \\node[{style}] ({keys[state]}) at {place} {{{_name(node)}}};")
    for (source, target), edge in sorted(drawing.edges.items()):
        ends = drawing.nodes[source].centre, drawing.nodes[target].centre
        shape = _loop(edge, ends[0]) if source == target else _bend(edge, *ends)
        lines.append(
            f"  \\draw[move{', dashed' * edge.implied}] ({keys[source]}) to{shape} "
            f"node[chance{_label_place(edge)}] {{{latex_number(edge.label)}}} ({keys[target]});"
        )
    for state, node in drawing.nodes.items():
        if node.start_from is not None:
            angle = _degrees(start_mark(node)[1])
            lines.append(
                f"  \\draw[move, <-] ({keys[state]}.{angle}) -- ++({angle}:0.5) "
                f"node[anchor={(angle + 180) % 360}, font=\\footnotesize] {{start}};"
            )
    return with_macros("\n".join([*lines, "\\end{tikzpicture}\n"]))


def _node_keys(drawing: Drawing) -> dict[int, str]:
    keys: dict[int, str] = {}
    for place, (state, node) in enumerate(drawing.nodes.items(), start=1):
        plain = unicodedata.normalize("NFKD", node.name).encode("ascii", "ignore").decode()
        key = re.sub(r"[^A-Za-z0-9]", "", plain.title())[:20]
        # TikZ reads "cycle" and "intersection" as words of its own, but never a capital or a digit.
        while not key or key in keys.values():
            key = f"{key or 'S'}{place}"
        keys[state] = key
    return keys


def _name(node: Node) -> str:
    lines = textwrap.wrap(
        node.name,
        max(_LETTERS_A_LINE, round(1.5 * math.sqrt(len(node.name)))),
        break_long_words=len(node.name) > 40,
    )
    small = len(lines) > 2 or max(map(len, lines), default=0) > _LETTERS_A_LINE - 2
    return "\\\\".join(("\\scriptsize " if small else "") + latex_text(line) for line in lines)


def _degrees(direction: complex) -> int:
    """The canvas's y runs down, and TikZ's up."""
    return round(-math.degrees(cmath.phase(direction)))


def _loop(edge: Edge, centre: complex) -> str:
    out, back = _degrees(edge.curve.start - centre), _degrees(edge.curve.end - centre)
    return f"[out={out}, in={back}, distance=1.3cm]"


def _bend(edge: Edge, source: complex, target: complex) -> str:
    curve = edge.curve
    angle = _degrees((curve.start - source) / (target - source)) if source != target else 0
    if not angle:
        return ""
    looseness = abs(curve.leaving - curve.start) / (_USUAL_REACH * max(abs(curve.end - curve.start), 1))
    loose = f", looseness={looseness:.1f}" if abs(looseness - 1) > 0.2 else ""
    return f"[bend {'left' if angle > 0 else 'right'}={abs(angle)}{loose}]"


def _label_place(edge: Edge) -> str:
    samples = edge.curve.samples
    along = int(np.abs(samples - edge.label_at).argmin()) / (len(samples) - 1)
    return "" if along == 0.5 else f", pos={along:g}"
