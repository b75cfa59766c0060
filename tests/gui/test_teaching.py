"""Hidden answers, presenting, and the layout that is remembered."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QScrollArea, QSplitter, QWidget

from lilyhop.engine.files.examples import examples
from lilyhop.engine.plots import Bars
from lilyhop.gui.export.figure import numbers_behind, shown_in
from lilyhop.gui.gallery.thumbnails import thumbnail
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.theme import LIGHT
from lilyhop.gui.widgets.basic import OneLine
from lilyhop.gui.widgets.table import TableView
from lilyhop.gui.window import appearance


def words_on_screen(user):
    words = []
    for widget in user.window.findChildren(QWidget):
        if not widget.isVisible():
            continue
        if isinstance(widget, QLabel):
            words += [widget.text(), widget.toolTip()]
        elif isinstance(widget, TableView):
            cells = [column.cell(row) for column in widget.table.columns for row in range(widget.table.rows)]
            words += [f"{cell.text} {cell.tip}" for cell in cells]
        elif isinstance(shown := shown_in(widget), Bars):
            words += ["exact bars"] * (shown.exact is not None)
        elif shown:
            words += [f"{each.style} line {each.label}" for each in shown.series]
    return " | ".join(words)


def words_on_every_tab(user):
    return " | ".join(words_on_screen(user) for _ in user.visit_tabs())


@pytest.mark.parametrize(
    ("example", "answers"),
    [
        (
            "restaurant",
            ["25/71", "Converges", "Ergodic", "exact bars", "dashed line", "Detailed balance does"],
        ),
        ("gamblers-ruin", ["transient", "exact bars", "dashed line"]),
        ("banana", ["1.732", "independent draws |", "of the mass", "too few effective draws"]),
        ("greedy-fails", ["optimum 198", "line optimum", "short of the optimum"]),
    ],
)
def test_a_key_hides_the_answers_on_every_tab_and_brings_them_back(start, example, answers):
    user = start(example)
    user.run_to(2 if example == "greedy-fails" else 30)
    before = words_on_every_tab(user)
    assert [answer for answer in answers if answer not in before] == []
    user.press("Ctrl+E")
    hidden = words_on_every_tab(user)
    assert [answer for answer in answers if answer in hidden] == []
    assert "Ctrl+E" in hidden
    assert user.window.tab.note.isHidden()
    user.push("Show the answers")
    after = words_on_every_tab(user)
    assert [answer for answer in answers if answer not in after] == []


def test_hiding_takes_the_target_out_of_the_picture(start):
    user = start("banana")
    user.until_shown()
    pane = user.workspace.stage.panes[0]

    def colours():
        picture = pane.viewport().grab().toImage()
        inside = pane.plotItem.vb.sceneBoundingRect().toRect().adjusted(4, 4, -4, -4)
        return {picture.pixel(x, inside.center().y() + 60) for x in range(inside.left(), inside.right())}

    user.run_to(1)
    user.press("Ctrl+R")
    user.until_shown()
    shown = colours()
    user.press("Ctrl+E")
    user.until_shown()
    assert len(colours()) < len(shown) / 2
    assert not any(each.curve.isVisible() for each in pane.histograms)


def test_hidden_answers_stay_hidden_in_new_documents_new_windows_and_exports(start):
    user = start("frog")
    user.press("Ctrl+E")
    user.window.filing.commands["new_density"]()
    user.until_shown()
    assert "exact density" not in [
        each.title for each in user.workspace.figures()["density"].numbers().columns
    ]
    later = start("restaurant")
    later.run_to(100)
    assert numbers_behind(later.workspace.figures()["visits"]).exact is None
    menu = later.window.menu_actions.menus["export"]
    menu.aboutToShow.emit()
    assert not next(action for action in menu.actions() if "Report" in action.text()).isEnabled()


def test_what_the_user_typed_stays_in_view_while_the_answers_are_hidden(start):
    user = start("hastings")
    user.press("Ctrl+E")
    panel = user.open_tab("Metropolis")
    user.until_shown()
    assert [column.title for table in panel.reply.exhibits for column in table.columns] == ["weight"]


def cut_short(window):
    for widget in window.body.findChildren(QWidget):
        scrolls = any(area.isAncestorOf(widget) for area in window.findChildren(QScrollArea))
        if (
            not widget.isVisible()
            or scrolls
            or not isinstance(widget, QAbstractButton | QComboBox | QLabel | Plot)
        ):
            continue
        needed = widget.minimumSizeHint()
        if isinstance(widget, QLabel) and widget.wordWrap():
            needed = QSize(0, widget.heightForWidth(widget.width()))
        elif isinstance(widget, Plot | OneLine):
            needed = QSize(0, 0)
        outside = not window.rect().contains(widget.mapTo(window, widget.rect().bottomRight()))
        if outside or needed.width() > widget.width() or needed.height() > widget.height():
            yield widget.accessibleName() or getattr(widget, "text", widget.objectName)()


@pytest.mark.parametrize("screen", [QSize(1280, 720), QSize(1920, 1080)], ids=["720", "1080"])
@pytest.mark.parametrize("example", ["restaurant", "bioassay", "fifty-items"])
def test_a_presentation_has_large_type_and_fits_the_screen(start, monkeypatch, example, screen):
    scale = appearance.presentation_scale(screen)
    monkeypatch.setattr(appearance, "presentation_scale", lambda _: scale)
    user = start(example)
    snapshot = user.run_to(50)
    user.press("F5")
    for _ in ("the picture alone", "with the controls"):
        user.window.setFixedSize(screen)
        for _ in user.visit_tabs():
            assert list(cut_short(user.window)) == []
        assert user.window.body.minimumSizeHint().boundedTo(screen) == (user.window.body.minimumSizeHint())
        user.press("F6")
    assert user.window.run_bar.step.fontInfo().pixelSize() >= screen.height() / 43
    assert user.status.snapshot.taken == snapshot.taken
    user.press("Escape")
    assert user.window.menuBar().isVisible()
    assert user.window.run_bar.step.fontInfo().pixelSize() == 13


def test_a_click_in_a_presentation_lands_where_it_points(start):
    user = start("banana")
    user.press("F5")
    user.until_shown()
    pane = user.workspace.stage.panes[0]
    user.click(user.place(pane.viewport(), pane.mapFromScene(pane.to_pixels.map(QPoint(2, 1).toPointF()))))
    assert np.allclose(user.model.start, (2, 1), atol=0.1)


def test_dividers_and_tabs_are_found_as_they_were_left_until_they_are_reset(start):
    def width(user):
        user.until_shown()
        return user.workspace.findChild(QSplitter).sizes()[0]

    first = start("restaurant")
    usual = width(first)
    handle = first.place(first.workspace.findChild(QSplitter).handle(1))
    first.drag(handle, handle - QPoint(50, 0), handle - QPoint(150, 0))
    first.open_tab("Spectrum")
    later = start("frog")
    assert width(later) == pytest.approx(usual - 150, abs=2)
    assert later.workspace.topics["Spectrum"].isVisible()
    later.window.menu_actions.run("reset_layout")
    assert width(later) == pytest.approx(usual, abs=2)
    assert later.workspace.matrix.isVisible()


def test_the_plot_in_view_stays_through_a_presentation_and_a_change_of_theme(start):
    user = start("gamblers-ruin")
    user.until_shown()
    user.open_tab("Where walkers are now")
    for keys in ("F5", "F6", "Ctrl+Shift+D", "F5"):
        user.press(keys)
        user.until_shown()
        assert user.workspace.plots.pages["walkers"].plot.isVisible()
        assert user.workspace.controls.isVisible() == (keys != "F5" or not user.workspace.theme.presenting)


@pytest.mark.parametrize("example", ["greedy-fails", "coin", "missed-mode"])
def test_a_thumbnail_leaves_out_hidden_answers(application, example):
    def marked_pixels(hidden):
        image = QImage(160, 100, QImage.Format.Format_Grayscale8)
        image.fill("white")
        with QPainter(image) as painter:
            thumbnail(examples()[example])(painter, QRectF(image.rect()), LIGHT, hidden)
        return np.count_nonzero(np.asarray(image.constBits()) < 240)  # darker than an empty sack

    assert 0 < marked_pixels(True) < 0.7 * marked_pixels(False)


def test_notices_do_not_push_the_window_off_a_small_screen(start):
    user = start("fifty-items")
    user.window.resize(1280, 690)
    user.window.filing.new_chain()
    for notice in (user.window.offer, user.window.notice):
        notice.tell("info", "A headline", "and\nthree\nlines")
    user.until(user.window.notice.isVisible)
    user.qtbot.wait(100)
    assert user.window.height() == 690
