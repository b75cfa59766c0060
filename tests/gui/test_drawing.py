"""Every gesture of the canvas."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from user import SHIFT, Drawer

from lilyhop.engine.files.examples import examples


@pytest.fixture
def user(start):
    # With no note above it, the canvas has room for a state below the two.
    return start(replace(examples()["frog"], note=""))


@pytest.fixture
def drawer(user):
    return Drawer(user)


def right_click(user, drawer, at, choice):
    pixel = drawer.canvas.mapFrom(user.window, at)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, pixel, drawer.canvas.mapToGlobal(pixel))
    QApplication.sendEvent(drawer.canvas, event)
    user.choose(QApplication.activePopupWidget(), choice)


def test_a_double_click_adds_a_state_that_stays_put(user, drawer):
    user.double_click(drawer.pixel(150j))
    assert [state.name for state in user.model.states] == ["Left", "Right", "A"]
    assert complex(*user.model.states[2].position) == pytest.approx(150j, abs=1)
    assert drawer.edge("A", "A").implied


def test_a_drag_from_the_rim_to_empty_canvas_adds_a_state_and_an_arrow_in_one_step(user, drawer):
    before = user.document
    user.drag(drawer.rim("Left"), drawer.pixel(150j))
    assert drawer.arrows()["Left", "A"] == ""
    user.press("Ctrl+Z")
    assert user.document is before
    user.press("Ctrl+Shift+Z")
    assert ("Left", "A") in drawer.arrows()


def test_an_arrow_let_go_outside_the_canvas_adds_no_unseen_state(user, drawer):
    before = user.document
    user.drag(drawer.rim("Left"), user.place(user.workspace.plots))
    assert user.document is before


def test_a_shift_drag_makes_an_arrow_or_a_loop(user, drawer):
    user.double_click(drawer.pixel(150j))
    user.drag(drawer.state("A"), drawer.state("Left"), keys=SHIFT)
    user.drag(drawer.state("A"), drawer.state("A", 90), drawer.state("A", 10), keys=SHIFT)
    assert [drawer.edge("A", to).label for to in ("A", "Left")] == ["0.5", "0.5"]
    assert not drawer.edge("A", "A").typed


def test_typing_goes_to_the_arrow_just_drawn(user, drawer):
    user.drag(drawer.rim("Left"), drawer.pixel(150j))
    user.enter(".25")
    assert drawer.arrows()["Left", "A"] == ".25"


def test_a_moved_state_snaps_into_line_and_the_run_goes_on(user, drawer):
    snapshot = user.run_to(50)
    user.drag(drawer.state("Right"), drawer.pixel(200 + 90j), drawer.pixel(250 + 4j))
    assert user.model.states[1].position == (pytest.approx(250, abs=1), 0)
    assert user.status.snapshot is snapshot


def test_a_drag_bends_an_arrow_and_turns_a_loop(user, drawer):
    user.drag(drawer.label("Left", "Right"), drawer.pixel(-120j))
    assert drawer.edge("Left", "Right").curve.at(0.5) == pytest.approx(-120j, abs=2)
    user.drag(drawer.label("Left", "Left"), drawer.state("Left", 100j))
    assert drawer.edge("Left", "Left").label_at == pytest.approx(-160 + 76j, abs=3)
    right_click(user, drawer, drawer.label("Left", "Right"), "Route automatically")
    assert abs(drawer.edge("Left", "Right").curve.at(0.5)) < 50


def test_the_drawing_opens_where_it_will_stay(user, drawer):
    at = drawer.state("Right")
    user.until_shown()
    assert drawer.state("Right") == at


def test_a_notice_in_the_middle_of_a_drag_moves_nothing_under_the_pointer(user, drawer):
    user.until_shown()
    left, height = drawer.state("Left"), drawer.canvas.height()

    def interrupt():
        user.window.notice.tell("info", "Exported", "The file is written.")
        user.until(lambda: drawer.canvas.height() < height)

    user.drag(drawer.state("Right"), drawer.pixel(200 + 90j), before_release=interrupt)
    assert drawer.state("Left") == left
    assert user.model.states[1].position == pytest.approx((200, 90), abs=1)


def test_a_new_slider_moves_neither_the_drawing_nor_the_next_editor(user, drawer):
    user.until_shown()
    height, following = drawer.canvas.height(), drawer.label("Left", "Right")
    user.click(drawer.label("Left", "Left"))
    user.type("p")
    user.press("Tab")
    user.until(lambda: drawer.canvas.height() < height)
    assert drawer.label("Left", "Right") == following
    assert (user.place(drawer.canvas.typing) - following).manhattanLength() <= 2


@pytest.mark.parametrize("text", ["0.25", "1/4", "25%", "0,25", "1 - 3/4"])
def test_a_probability_is_typed_in_place(user, drawer, text):
    user.click(drawer.label("Left", "Right"))
    user.enter(text)
    assert drawer.arrows()["Left", "Right"] == text
    assert drawer.edge("Left", "Right").share == 0.25
    assert drawer.arrows()["Left", "Left"] == "0.3"


def test_tab_goes_on_to_the_next_probability(user, drawer):
    user.click(drawer.label("Left", "Left"))
    user.type("0.9")
    user.press("Tab")
    user.enter("0.1")
    assert (drawer.arrows()["Left", "Left"], drawer.arrows()["Left", "Right"]) == ("0.9", "0.1")


def test_a_name_in_a_formula_becomes_a_slider_whose_drag_is_one_undo_step(user, drawer):
    for target, text in (("Left", "p"), ("Right", "1-p")):
        user.click(drawer.label("Left", target))
        user.enter(text)
    before = user.document
    slider = user.workspace.stage.parameters.sliders["p"].slider
    user.until(slider.isVisible)
    middle = user.place(slider)
    user.drag(middle, middle + QPoint(20, 0), middle + QPoint(40, 0))
    p = user.model.parameters[0].value
    assert p > 0.6
    assert drawer.edge("Left", "Right").share == pytest.approx(1 - p)
    user.press("Ctrl+Z")
    assert user.document is before


def test_a_state_is_renamed_by_double_click_or_f2_without_a_restart(user, drawer):
    snapshot = user.run_to(50)
    user.double_click(drawer.state("Left"))
    user.enter("x<y & z")
    user.click(drawer.state("Right"))
    user.press("F2")
    user.enter("East")
    plot = user.workspace.plots.pages["visits"].plot
    user.until(lambda: plot.shown.labels == ("x<y & z", "East"))
    assert user.status.snapshot is snapshot


def test_a_name_in_use_is_refused(user, drawer):
    before = user.document
    user.double_click(drawer.state("Left"))
    user.enter("Right")
    assert user.document is before
    assert 'already called "Right"' in user.notice


def test_several_states_are_selected_and_move_together(user, drawer):
    user.drag(drawer.pixel(-300 - 120j), drawer.pixel(300 + 120j))
    assert drawer.canvas.selected_states == {0, 1}
    user.drag(drawer.state("Left"), drawer.state("Left", 60j))
    assert [state.position[1] for state in user.model.states] == pytest.approx([60, 60], abs=1)
    user.click(drawer.state("Left"), keys=SHIFT)
    assert drawer.canvas.selected_states == {1}
    user.press("Up")
    assert user.model.states[1].position[1] == pytest.approx(50, abs=1)


def test_escape_cancels_a_gesture_or_typing(user, drawer):
    before, drawing = user.document, drawer.canvas.drawing
    for start_at in (drawer.state("Left"), drawer.rim("Left"), drawer.label("Left", "Right")):
        user.drag(start_at, drawer.pixel(150j), before_release=lambda: user.press("Escape"))
        assert drawer.canvas.drawing is drawing
    user.click(drawer.label("Left", "Right"))
    user.type("0.1")
    user.press("Escape")
    assert user.document is before


def test_the_wheel_and_a_pinch_zoom_at_the_pointer_and_the_middle_button_pans(user, drawer):
    canvas, at, zoom = drawer.canvas, drawer.state("Right"), drawer.canvas.view.zoom
    QTest.wheelEvent(user.window.windowHandle(), QPointF(at), QPoint(0, 240))
    pixel, kind = QPointF(canvas.mapFrom(user.window, at)), Qt.NativeGestureType.ZoomNativeGesture
    assert canvas.view.zoom > 1.2 * zoom
    zoom, device = canvas.view.zoom, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(canvas, QNativeGestureEvent(kind, device, 2, pixel, pixel, pixel, -0.5, QPointF()))
    assert canvas.view.zoom == pytest.approx(zoom / 2)
    assert (drawer.state("Right") - at).manhattanLength() <= 2
    user.drag(at, at + QPoint(20, 10), at + QPoint(50, 30), button=Qt.MouseButton.MiddleButton)
    assert (drawer.state("Right") - at - QPoint(50, 30)).manhattanLength() <= 2
    assert not user.window.opened.modified


def test_delete_takes_a_state_with_its_arrows_or_one_arrow(user, drawer):
    user.click(drawer.pixel(drawer.edge("Left", "Right").curve.at(0.2)))
    user.press("Del")
    assert ("Left", "Right") not in drawer.arrows()
    user.click(drawer.state("Left"))
    user.press("Del")
    assert drawer.arrows() == {("Right", "Right"): "0.5"}


def test_copy_and_paste_duplicate_states_with_the_arrows_between_them(user, drawer):
    user.click(drawer.pixel(150j))
    for keys in ("Ctrl+A", "Ctrl+C", "Ctrl+V"):
        user.press(keys)
    assert drawer.arrows()["Left 2", "Right 2"] == "0.7"
    assert len(drawer.arrows()) == 8
    user.press("Ctrl+X")
    assert len(user.model.states) == 2


def test_the_right_button_offers_start_absorb_loop_and_delete(user, drawer):
    right_click(user, drawer, drawer.state("Right"), "Start here")
    user.until(lambda: user.status.snapshot)
    assert user.status.snapshot.walkers.tolist() == [0, 1]
    right_click(user, drawer, drawer.state("Left"), "Make absorbing")
    assert {ends: text for ends, text in drawer.arrows().items() if ends[0] == "Left"} == {
        ("Left", "Left"): "1"
    }
    right_click(user, drawer, drawer.label("Right", "Right"), "Delete")
    assert ("Right", "Right") not in drawer.arrows()
    right_click(user, drawer, drawer.state("Right"), "Add a loop")
    assert drawer.edge("Right", "Right").share == 0.5


@pytest.mark.parametrize(
    ("remedy", "row"), [("Rescale the row", ["0.6", "0.4"]), ("Give the rest to a loop", ["", "0.2"])]
)
def test_a_row_that_cannot_sum_to_one_is_marked_and_the_run_waits_for_one_click(user, drawer, remedy, row):
    user.press("Space")
    user.click(drawer.label("Left", "Right"))
    user.enter("0.2")
    assert drawer.canvas.drawing.nodes[0].wrong_sum == "0.5"
    user.until(lambda: user.status.error)
    user.push(remedy)
    assert [drawer.arrows()["Left", to] for to in ("Left", "Right")] == row
    user.until(lambda: user.status.snapshot and user.status.snapshot.taken)
    assert user.status.playing


def test_the_matrix_and_the_canvas_stay_in_step(user, drawer):
    table = user.workspace.matrix.matrix

    def cell(row, column):
        return user.place(table.viewport(), table.visualRect(table.model().index(row, column)).center())

    user.hover(cell(0, 0))
    user.hover(cell(1, 0))
    assert drawer.canvas.hovered == (1, 0)
    user.click(cell(1, 0))
    user.enter("1/4")
    user.until(lambda: drawer.arrows()["Right", "Left"] == "1/4")
    assert user.workspace.matrix.totals.table.columns[0].cell(1).text == "0.75 ≠ 1"
    user.click(cell(1, 1))
    user.press("Del")
    assert ("Right", "Right") not in drawer.arrows()
    user.click(drawer.label("Right", "Left"))
    user.enter("100%")
    assert table.table.columns[0].cell(1).text == "100%"


@pytest.mark.parametrize("kind", ["force", "circle", "layers", "rows"])
def test_a_layout_is_one_undo_step_and_fits_the_view(start, kind):
    user = start("two-ponds")
    before, drawer = user.document, Drawer(user)
    user.window.menu_actions.by_key[f"layout_{kind}"].trigger()
    user.until(lambda: user.document is not before)
    for state in user.model.states:
        assert drawer.canvas.rect().contains(drawer.canvas.mapFrom(user.window, drawer.state(state.name)))
    user.press("Ctrl+Z")
    assert user.document is before
