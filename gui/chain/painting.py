"""Painting a drawing, the same for the canvas and for figures. The painter works in canvas units."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from lilyhop.engine.chain.drawing.curves import RADIUS, Curve
from lilyhop.engine.chain.drawing.drawing import RARE_SHARE, Drawing, Edge, Node, start_mark
from lilyhop.engine.chain.drawing.regions import MARGIN, outline
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.views.membership import Membership
from lilyhop.gui.theme import Theme, font

Item = int | Ends  # a state or an arrow

_CENTRED = Qt.AlignmentFlag.AlignCenter
_ROUND_CAP = Qt.PenCapStyle.RoundCap
_LEAST_ZOOM_FOR_LABELS, _LEAST_ZOOM_FOR_MANY_LABELS = 0.42, 0.56
_LEAST_ZOOM_OF_LIT_LABELS = 0.75
_MOST_LABEL_GROWTH, _HEAD = 1.3, 14


def point(at: complex) -> QPointF:
    return QPointF(at.real, at.imag)


def box(centre: complex, size: complex) -> QRectF:
    return QRectF(point(centre - size / 2), point(centre + size / 2))


def path_of(curve: Curve, shorten: float = 0) -> QPainterPath:
    path = QPainterPath(point(curve.start))
    back = shorten * curve.heading
    path.cubicTo(point(curve.leaving), point(curve.arriving - back / 2), point(curve.end - back))
    return path


def _room_to_grow(edge: Edge) -> float:
    """How much a label can be magnified before it covers the arrow's head."""
    away, size = edge.curve.end - edge.label_at, edge.label_size
    across, down = 2 * (abs(away.real) - _HEAD) / size.real, 2 * (abs(away.imag) - _HEAD) / size.imag
    return min(max(across, down), _MOST_LABEL_GROWTH)


@dataclass
class DrawingPainter:
    painter: QPainter
    theme: Theme
    zoom: float
    classes: Mapping[int, Membership] = field(default_factory=dict)
    # Lays a name out for its circle, given the largest type. The canvas shortens long ones.
    fit_name: Callable[[str, int], tuple[str, int]] | None = None

    def paint(
        self, drawing: Drawing, items: Iterable[Item] | None = None, lit: Collection[Item] = ()
    ) -> None:
        """Everything, or only `items`. Those in `lit` stand out."""
        chosen = [*drawing.edges, *drawing.nodes] if items is None else list(items)
        arrows = sorted((item for item in chosen if isinstance(item, tuple)), key=lambda ends: ends in lit)
        for ends in arrows:
            edge = drawing.edges[ends]
            self.arrow(edge.curve, self._edge_colour(edge, ends in lit), 1.2 + 1.8 * edge.share, edge.implied)
        for state in chosen:
            if isinstance(state, int):
                self._node(state, drawing.nodes[state], state in lit)
        shows_labels = self.zoom >= (
            _LEAST_ZOOM_FOR_LABELS if len(drawing.edges) <= 100 else _LEAST_ZOOM_FOR_MANY_LABELS
        )
        for ends in arrows:
            if ends in lit or (shows_labels and not drawing.edges[ends].quiet):
                self._label(drawing.edges[ends], ends in lit)

    def shade_classes(self, drawing: Drawing) -> None:
        theme = self.theme
        shades = {True: theme.tint(theme.good, 0.12), False: theme.tint(theme.line, 0.11)}
        groups: dict[Membership, set[int]] = {}
        for state, member in self.classes.items():
            groups.setdefault(member, set()).add(state)
        for member, states in groups.items():
            shade = shades[member.closed]
            if len(states) > 1 and (corners := outline(drawing, states)):
                self.painter.setPen(QPen(shade, 2 * MARGIN, c=_ROUND_CAP, j=Qt.PenJoinStyle.RoundJoin))
                self.painter.setBrush(shade)
                self.painter.drawPolygon(QPolygonF([point(corner) for corner in corners]))
            elif len(states) > 1 and self.zoom >= _LEAST_ZOOM_FOR_LABELS:
                for (source, target), edge in drawing.edges.items():
                    if source != target and source in states and target in states:
                        self.painter.strokePath(path_of(edge.curve), QPen(shade, 64, c=_ROUND_CAP))
            for state in states:
                self.disc(drawing.nodes[state].centre, MARGIN, shade)

    def arrow(self, curve: Curve, colour: QColor, width: float, dashed: bool = False) -> None:
        width = max(width, 0.9 / self.zoom)
        head = 9 + 1.6 * width
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self.painter.strokePath(
            path_of(curve, 0.8 * head), QPen(colour, width, style, Qt.PenCapStyle.FlatCap)
        )
        corners = (0, -1 + 0.42j, -1 - 0.42j)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawPolygon(QPolygonF([point(curve.end + head * curve.heading * at) for at in corners]))

    def disc(self, centre: complex, radius: float, fill: QColor | None, pen: QPen | None = None) -> None:
        self.painter.setPen(pen or Qt.PenStyle.NoPen)
        self.painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        self.painter.drawEllipse(point(centre), radius, radius)

    @property
    def _wanted_size(self) -> float:
        """How much type must grow to be as large as the window's own."""
        return self.theme.scale / self.zoom

    @cached_property
    def _line_shades(self) -> tuple[QColor, QColor]:
        return QColor(self.theme.line), self.theme.tint(self.theme.line, 0.55)

    def _edge_colour(self, edge: Edge, lit: bool) -> QColor:
        if edge.unreadable or lit:
            return QColor(self.theme.bad if edge.unreadable else self.theme.accent)
        return self._line_shades[edge.implied or edge.share < RARE_SHARE]

    def _node(self, state: int, node: Node, lit: bool) -> None:
        theme, colour = self.theme, self.theme.series(state)
        if lit:
            halo = QColor(theme.accent)
            halo.setAlpha(70)
            self.disc(node.centre, RADIUS + 5, None, QPen(halo, 8))
        if node.start_from is not None:
            word_at, direction = start_mark(node)
            tail, tip = (node.centre + reach * direction for reach in (RADIUS + 24, RADIUS + 2))
            self.arrow(Curve(tail, tail, tail, tip), QColor(theme.muted), 1.2)
            self._text(box(word_at, 60 + 20j), "start", 12, theme.muted)
        self.disc(node.centre, RADIUS, theme.tint(colour, 0.18), QPen(colour, 2.4))
        if node.is_target:
            self.disc(node.centre, RADIUS - 5, None, QPen(colour, 1.6))
        fitted = self.fit_name or _fitted
        name, pixels = fitted(node.name, min(max(14, round(12.5 * self._wanted_size)), 36))
        self._text(box(node.centre, 2 * RADIUS * (1 + 1j)), name, pixels, theme.ink, bold=True)
        if (member := self.classes.get(state)) and self.zoom > 0.7 and "\n" not in name:
            self._text(box(node.centre - 17j, 80 + 14j), member.word, 10, theme.muted)
        if node.wrong_sum:
            text = f"sum {node.wrong_sum}"
            area = box(node.centre + (RADIUS - 12) * 1j, complex(14 + 7.4 * len(text), 21))
            self._pill(area, theme.bad, theme.bad)
            self._text(area, text, 12, theme.card, bold=True)

    def _label(self, edge: Edge, lit: bool) -> None:
        theme, area = self.theme, box(0, edge.label_size)
        scale = max(1, min(self._wanted_size, _room_to_grow(edge))) if theme.presenting else 1
        if lit:
            scale = max(scale, _LEAST_ZOOM_OF_LIT_LABELS * self._wanted_size)
        self.painter.save()
        self.painter.translate(point(edge.label_at))
        self.painter.scale(scale, scale)
        self._pill(area, theme.card, theme.bad if edge.unreadable else theme.accent if lit else theme.border)
        ink = theme.bad if edge.unreadable else theme.ink if edge.typed else theme.muted
        self._text(area, edge.label, 14 if self.zoom * scale > 0.7 else 16, ink)
        self.painter.restore()

    def _pill(self, area: QRectF, fill: str, border: str) -> None:
        self.painter.setPen(QPen(QColor(border), 1))
        self.painter.setBrush(QColor(fill))
        self.painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)

    def _text(self, area: QRectF, text: str, pixels: int, colour: str, *, bold: bool = False) -> None:
        self.painter.setFont(font(pixels, bold=bold))
        self.painter.setPen(QColor(colour))
        self.painter.drawText(area, _CENTRED | Qt.TextFlag.TextDontClip, text)


@lru_cache(maxsize=1024)
def _fitted(name: str, largest: int) -> tuple[str, int]:
    """The name on one line or two, in the largest type that fits its circle, and else shortened."""
    words = name[:80].split()
    splits = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    two_lines = min(splits, key=lambda lines: max(map(len, lines)), default=(name,))
    for pixels in range(largest, 9, -1):
        metrics = QFontMetricsF(font(pixels, bold=True))
        for lines, room in (((name,), 72), (two_lines, 66 if pixels <= 18 else 0)):
            if max(map(metrics.horizontalAdvance, lines)) <= room:
                return "\n".join(lines), pixels
    return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, 68) for line in two_lines), 10
