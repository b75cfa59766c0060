"""What a press of the mouse begins. The document changes only when it is let go, so Escape just drops it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen

from lilyhop.engine.chain import asking, edits
from lilyhop.engine.chain.drawing import curves
from lilyhop.engine.chain.drawing.curves import RADIUS
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.model import DrawnChain
from lilyhop.gui.chain.painting import DrawingPainter, Item, point

if TYPE_CHECKING:
    from lilyhop.gui.chain.canvas import Canvas

_SNAP_PIXELS = 8


class Gesture:
    def __init__(self, canvas: "Canvas", at: complex, *, shift: bool = False) -> None:
        self.canvas, self.began, self.at, self.shift = canvas, at, at, shift
        self.dragged = False

    def move(self, at: complex) -> None:
        self.dragged |= abs(at - self.began) * self.canvas.view.zoom > 4
        if self.dragged:
            self.at = at
            self.drag()

    def drag(self) -> None:
        """The pointer is now at `self.at`."""

    def drop(self) -> None:
        """Let go after a drag."""

    def click(self) -> None:
        """Let go where it was pressed."""

    def paint(self, pen: DrawingPainter) -> None:
        """Over the drawing, during a drag."""

    def select(self, item: Item) -> None:
        self.canvas.select(self.canvas.selection ^ {item} if self.shift else {item})


class Pan(Gesture):
    def drag(self) -> None:
        view = self.canvas.view
        self.canvas.look(view.panned((self.at - self.began) * view.zoom))


class Band(Gesture):
    def _area(self) -> QRectF:
        return QRectF(point(self.began), point(self.at)).normalized()

    def drop(self) -> None:
        drawing, area = self.canvas.drawing, self._area()
        inside: set[Item] = {
            state for state, node in drawing.nodes.items() if area.contains(point(node.centre))
        }
        inside |= {ends for ends, edge in drawing.edges.items() if area.contains(point(edge.label_at))}
        self.canvas.select(inside | (self.canvas.selection if self.shift else set()))

    def click(self) -> None:
        if not self.shift:
            self.canvas.select(set())

    def paint(self, pen: DrawingPainter) -> None:
        fill = QColor(pen.theme.accent)
        fill.setAlpha(24)
        pen.painter.setPen(QPen(QColor(pen.theme.accent), 0))
        pen.painter.setBrush(fill)
        pen.painter.drawRect(self._area())


class FromState(Gesture):
    def __init__(self, canvas: "Canvas", at: complex, state: int, *, shift: bool = False) -> None:
        super().__init__(canvas, at, shift=shift)
        self.state = state
        self.centres = {state: node.centre for state, node in canvas.drawing.nodes.items()}

    def click(self) -> None:
        if self.canvas.picking:
            self.canvas.edit("Choose the target", lambda model: asking.toggle_target(model, self.state))
        else:
            self.select(self.state)


class Move(FromState):
    def drag(self) -> None:
        canvas = self.canvas
        if self.state not in canvas.selection:
            canvas.select({self.state})
        moving = canvas.selected_states
        still = [centre for state, centre in self.centres.items() if state not in moving]
        place = self.centres[self.state] + self.at - self.began
        reach = _SNAP_PIXELS / canvas.view.zoom
        level = min(still, key=lambda other: abs(other.imag - place.imag), default=None)
        plumb = min(still, key=lambda other: abs(other.real - place.real), default=None)
        self._guides = []
        if level is not None and abs(level.imag - place.imag) < reach:
            place = complex(place.real, level.imag)
            self._guides.append(level)
        if plumb is not None and abs(plumb.real - place.real) < reach:
            place = complex(plumb.real, place.imag)
            self._guides.append(plumb)
        self._places = {state: self.centres[state] + place - self.centres[self.state] for state in moving}
        canvas.preview(edits.move_states(canvas.model, self._places), moving)

    def drop(self) -> None:
        self.canvas.edit("Move", lambda model: edits.move_states(model, self._places))

    def paint(self, pen: DrawingPainter) -> None:
        pen.painter.setPen(QPen(QColor(pen.theme.accent), 0, Qt.PenStyle.DashLine))
        for other in self._guides:
            pen.painter.drawLine(point(other), point(self._places[self.state]))


class Connect(FromState):
    def _target(self) -> int | None:
        # Close beside a state there is no room for a new one, so that counts as the state itself.
        return self.canvas.drawing.state_at(self.at, slack=RADIUS / 2)

    def drop(self) -> None:
        canvas, target = self.canvas, self._target()
        if target is not None:
            if canvas.edit("Add an arrow", lambda model: edits.add_arrow(model, (self.state, target))):
                canvas.select({(self.state, target)})
            return
        if not QRectF(canvas.rect()).contains(point(canvas.view.to_pixel(self.at))):
            return

        def with_new_state(model: DrawnChain) -> DrawnChain:
            model = edits.add_state(model, self.at)
            return edits.add_arrow(model, (self.state, model.states[-1].id))

        if canvas.edit("Add a state and an arrow", with_new_state):
            added = canvas.model.states[-1].id
            canvas.select({added, (self.state, added)})

    def paint(self, pen: DrawingPainter) -> None:
        source, target, accent = self.centres[self.state], self._target(), QColor(pen.theme.accent)
        if target == self.state:
            curve = curves.loop(source, curves.direction_to(source, self.at))
        else:
            curve = curves.bowed(source, self.at if target is None else self.centres[target], 0)
        if target is None:
            pen.disc(self.at, RADIUS, None, QPen(accent, 1.5, Qt.PenStyle.DashLine))
        pen.arrow(curve, accent, 2)


class Bend(Gesture):
    def __init__(self, canvas: "Canvas", at: complex, ends: Ends, *, on_label: bool, shift: bool) -> None:
        super().__init__(canvas, at, shift=shift)
        self._ends, self._on_label = ends, on_label
        self._middle = canvas.drawing.edges[ends].curve.at(0.5)

    def _bent(self, model: DrawnChain) -> DrawnChain:
        source, target = (self.canvas.drawing.nodes[state].centre for state in self._ends)
        if self._ends[0] == self._ends[1]:
            return edits.bend_arrow(model, self._ends, curves.direction_to(source, self.at))
        middle = self._middle + self.at - self.began
        return edits.bend_arrow(model, self._ends, curves.bend_through(source, target, middle))

    def drag(self) -> None:
        self.canvas.preview(self._bent(self.canvas.model), {self._ends[0]})

    def drop(self) -> None:
        self.canvas.edit("Bend an arrow", self._bent)

    def click(self) -> None:
        self.select(self._ends)
        if self._on_label and not self.shift:
            self.canvas.typing.begin(self._ends)
