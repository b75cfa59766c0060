"""A seeded monkey at the real window. LILYHOP_MONKEY=SEED:ACTIONS gives it a longer turn."""

import os

import numpy as np
import shiboken6
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSplitterHandle,
    QTabBar,
    QTableView,
    QWidget,
    QWidgetItem,
)
from user import SHIFT

from lilyhop.engine.files.examples import examples
from lilyhop.engine.run.start import start_run
from lilyhop.gui.chain.canvas import Canvas
from lilyhop.gui.export.recording import record

KEYS = [
    *(
        "Space",
        ".",
        "]",
        "[",
        "Ctrl+]",
        "Ctrl+R",
        "Ctrl+Shift+R",
        "Ctrl+B",
        "Ctrl+0",
        "Ctrl+-",
        "Ctrl+PgDown",
    ),
    *("Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+A", "Ctrl+C", "Ctrl+X", "Ctrl+V", "Del", "F2", "Ins", "Escape"),
    *(
        "Tab",
        "Shift+Tab",
        "Ctrl+L",
        "Ctrl+K",
        "Ctrl+Left",
        "Ctrl+Right",
        "Ctrl+Up",
        "Ctrl+Down",
        "Ctrl+E",
        "F6",
    ),
]
TEXTS = [
    "",
    "0",
    "1",
    "2",
    "0.5",
    "1/3",
    "30%",
    "-1",
    "1e-300",
    "1e300",
    "p",
    "1-p",
    "x>0",
    "((",
    "<b>&",
    "A, B",
]
FORMULAS = [
    "-x^2-y^2",
    "-abs(x)",
    "-k x^2 - y^4",
    "x",
    "log(x)-x",
    "-1e9(x-1e5)^2-y^2",
    "exp(",
    "1/0",
    "x^2+y^2<1",
]
PASTED = [
    "\tA\tB\nA\t0.1\t0.9\nB\t1\t0",
    "1 2\n3 4",
    "u,v\n1,2\n3,5",
    "name,value,weight\nrope,3,2",
    "\x00",
    "",
]


class Monkey:
    def __init__(self, user, seed):
        self.user, self.random = user, np.random.default_rng(seed)
        self.moves = [self.key] * 5 + [self.poke] * 8 + [self.on_the_picture] * 6 + [self.rarely]

    def pick(self, things):
        return things[self.random.integers(len(things))]

    def visible(self, *kinds):
        found = self.user.workspace.findChildren(QWidget)
        return [each for each in found if isinstance(each, kinds) and not each.visibleRegion().isEmpty()]

    def somewhere(self, widget):
        if isinstance(widget, Canvas) and widget.drawing.nodes and self.random.random() < 0.7:
            drawing = widget.drawing
            places = [node.centre + rim for node in drawing.nodes.values() for rim in (0, 40)]
            pixel = widget.view.to_pixel(
                self.pick(places + [edge.label_at for edge in drawing.edges.values()])
            )
            if widget.rect().contains(point := QPointF(pixel.real, pixel.imag).toPoint()):
                return self.user.place(widget, point)
        area = widget.visibleRegion().boundingRect()
        return self.user.place(
            widget, area.topLeft() + QPoint(*map(int, self.random.integers([area.width(), area.height()])))
        )

    def type(self, texts):
        if QApplication.focusWidget():
            self.user.enter(self.pick(texts))

    def key(self):
        self.user.press(self.pick(KEYS))

    def poke(self):
        kinds = QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit, QSlider, QTabBar, QTableView
        if not (controls := self.visible(*kinds, QSplitterHandle)):
            return
        widget = self.pick(controls)
        if isinstance(widget, QComboBox):
            widget.setCurrentIndex(int(self.random.integers(widget.count())))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QSlider | QSplitterHandle):
            self.user.drag(*(self.somewhere(widget) for _ in range(3)))
        else:
            self.user.click(self.somewhere(widget))
            if isinstance(widget, QLineEdit | QPlainTextEdit | QTableView):
                self.user.press("Ctrl+A")
                self.type(FORMULAS if isinstance(widget, QPlainTextEdit) else TEXTS)

    def on_the_picture(self):
        if not (pictures := self.visible(Canvas) or self.visible(QGraphicsView)):
            return
        path = [self.somewhere(pictures[0]) for _ in range(3)]
        wheel = QPoint(0, int(self.random.integers(-600, 600)))
        self.pick(
            [
                lambda: self.user.click(path[0]),
                lambda: self.user.double_click(path[0]),
                lambda: self.user.drag(*path),
                lambda: self.user.drag(*path, keys=SHIFT),
                lambda: self.user.drag(*path, before_release=self.key),
                lambda: self.user.drag(*path, button=Qt.MouseButton.MiddleButton),
                lambda: QTest.wheelEvent(self.user.window.windowHandle(), QPointF(path[0]), wheel),
                lambda: self.type(TEXTS),
            ]
        )()

    def rarely(self):
        window = self.user.window
        self.pick(
            [
                self.another_example,
                self.another_example,
                lambda: QApplication.clipboard().setText(self.pick(PASTED)),
                lambda: window.resize(
                    int(self.random.integers(1100, 1440)), int(self.random.integers(650, 900))
                ),
                lambda: self.user.fill(window.run_bar.chains, self.pick(["1", "3", "50", "2000"])),
                lambda: self.user.fill(window.step_bar.stop_at, self.pick(["", "1", "300"])),
                lambda: self.user.fill(window.step_bar.burn_in, self.pick(["0", "5", "2000"])),
                lambda: self.user.press("Ctrl+Shift+D"),
                lambda: self.user.press("F5"),
                lambda: window.menu_actions.run("reset_layout"),
                self.draw_a_figure,
            ]
        )()

    def another_example(self):
        window = self.user.window
        window.add_document(self.pick(list(examples().values())))
        while window.tabs.count() > 2:
            window.close_tab(0)
        self.user.press("Space")

    def draw_a_figure(self):
        if figures := list(self.user.workspace.figures().values()):
            figure = self.pick(figures)
            assert record(figure, figure.size).layers


def dismiss_dialogs(window):
    if popup := QApplication.activePopupWidget():
        popup.close()
    if dialog := QApplication.activeModalWidget():
        dialog.reject()
    elif not window.isActiveWindow():
        window.activateWindow()


def dangling_layout_items():
    """PySide would hand one out in place of whatever is next made at its address, and then crash."""
    wrappers = shiboken6.getAllValidWrappers()
    layouts = [each for each in wrappers if isinstance(each, QLayout)]
    alive = {id(layout.itemAt(place)) for layout in layouts for place in range(layout.count())}
    return [each for each in wrappers if isinstance(each, QWidgetItem) and id(each) not in alive]


def test_tab_leaves_nothing_dangling_when_the_workspace_is_rebuilt(start):
    user = start("banana")
    user.press("Tab")
    user.press("Ctrl+Shift+D")
    user.qtbot.wait(100)
    assert len(dangling_layout_items()) == 0


def test_rough_use_breaks_nothing_and_the_run_stays_the_documents(start):
    seed, actions = map(int, os.environ.get("LILYHOP_MONKEY", "0:400").split(":"))
    user = start("restaurant")
    user.window.filing.may_discard = lambda tab: True
    monkey = Monkey(user, seed)
    doorman = QTimer(user.window, interval=15)
    doorman.timeout.connect(lambda: dismiss_dialogs(user.window))
    doorman.start()
    collector = GarbageCollector(interval=1.0)
    for action in range(actions):
        monkey.pick(monkey.moves)()
        user.qtbot.wait(int(monkey.random.integers(25)))
        said = [label.text() for label in user.window.findChildren(QLabel) if label.isVisible()]
        assert not [text for text in said if "a fault of its own" in text], user.document
        if action % 40 == 0 and (snapshot := user.status.snapshot) and snapshot.taken * snapshot.chains < 1e5:
            replay = start_run(user.document)
            replay.advance(snapshot.taken)
            for part in {"visits", "points"} & set(dir(snapshot)):
                assert np.array_equal(getattr(replay.snapshot(), part), getattr(snapshot, part))
    doorman.stop()
    collector.timer.stop()
    assert len(dangling_layout_items()) == 0
