"""Exporting through the window's own menus and dialogs."""

import csv
from collections import Counter

import numpy as np
import pytest
from command import lilyhop
from drawn import drawn
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from lilyhop.engine.files.document import new_document
from lilyhop.engine.files.examples import examples
from lilyhop.gui.density.joint_plot import JointPlot


def accept(dialog):
    dialog.accept()


def begin_export(user, route, *answers):
    """`route` is the texts that lead from the Export menu to the choice."""
    *submenus, choice = route.split(" > ")
    menu = user.window.menu_actions.menus["export"]
    menu.aboutToShow.emit()
    for title in submenus:
        menu = next(action for action in menu.actions() if action.text() == title).menu()
    user.window.notice.hide()
    user.answering(*answers, by=lambda: user.choose(menu, choice))


def export(user, route, *answers):
    begin_export(user, route, *answers)
    user.until(lambda: user.notice)
    assert "Exported to" in user.notice


def from_context_menu(user, panel, choice, *answers, at=None):
    at = user.place(panel, at)
    under = user.window.childAt(at)
    places = under.mapFrom(user.window, at), user.window.mapToGlobal(at)
    QApplication.sendEvent(under, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, *places))
    menu = QApplication.activePopupWidget()
    menu.hide()
    user.window.notice.hide()
    user.answering(*answers, by=lambda: user.choose(menu, choice))
    user.until(lambda: user.notice)


def test_exported_draws_are_the_commands_and_give_the_plotted_counts(start, tmp_path):
    frog = examples()["frog"]
    user = start(replace(frog, run=replace(frog.run, chains=3, burn_in=7)))
    snapshot = user.run_to(5000)

    def see_the_size(dialog):
        user.until(lambda: "15,000 draws, about" in dialog.summary.text())
        dialog.accept()

    export(user, "Draws…", see_the_size, tmp_path / "window.csv")
    lilyhop("run frog --chains 3 --burn-in 7 --steps 5000 --out", tmp_path / "command.csv")
    text = (tmp_path / "window.csv").read_text()
    assert text == (tmp_path / "command.csv").read_text()
    counts = Counter(row["state"] for row in csv.DictReader(text.splitlines()))
    assert [counts["Left"], counts["Right"]] == snapshot.visits.tolist()


def test_a_samplers_draws_give_the_histogram_on_screen(start, tmp_path):
    user = start("normal")
    user.run_to(3000)
    plot = next(each for each in user.workspace.findChildren(JointPlot) if each.isVisible())
    user.until(lambda: plot.snapshot and plot.snapshot.counted == 3000)

    def as_arrays(dialog):
        dialog.format.setCurrentIndex(dialog.format.findData(".npz"))
        dialog.accept()

    export(user, "Draws…", as_arrays, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as arrays:
        x = arrays["x"]
    edges = plot.reference.marginals[0].bin_edges
    plotted = (plot.histograms[0].heights * np.diff(edges) * x.size).round().tolist()
    assert np.histogram(x, edges)[0].tolist() == plotted
    from_context_menu(user, plot, "Copy the numbers for a spreadsheet")
    rows = list(csv.DictReader(QApplication.clipboard().text().splitlines(), dialect="excel-tab"))
    assert [int(row["draws"]) for row in rows[1 : len(edges)]] == plotted


@pytest.mark.parametrize(("route", "name"), [("Draws…", "a.csv"), ("Animation as GIF…", "a.gif")])
def test_a_cancelled_export_leaves_the_old_file_and_no_other(start, tmp_path, route, name):
    folder = tmp_path / "out"
    folder.mkdir()
    user = start()

    def a_trillion(dialog):
        field = dialog.field if name == "a.csv" else dialog.steps
        field.selectAll()
        user.qtbot.keyClicks(field, "1e12")
        if name == "a.csv":
            dialog.thin_field.setText("1e6")
        dialog.accept()

    begin_export(user, route, a_trillion, folder / name)
    (folder / name).write_text("old")
    user.push("Cancel")
    user.until(lambda: len(list(folder.iterdir())) == 1 and not user.window.work.busy)
    assert (folder / name).read_text() == "old"


def test_typing_in_a_dialog_goes_to_its_first_field_through_refusals(start):
    user = start()
    user.run_to(10)
    typed = []

    def type_a_trillion(dialog):
        dialog.activateWindow()
        user.until(dialog.isActiveWindow)
        user.type("1e12")
        typed.append((dialog.field.text(), dialog.is_valid))
        dialog.reject()

    begin_export(user, "Draws…", type_a_trillion)
    assert typed == [("1e12", True)]


def test_a_plot_is_exported_on_white_in_the_dark_theme_at_the_chosen_size(start, tmp_path):
    user = start()
    user.press("Ctrl+Shift+D")
    user.run_to(1000)

    def choose_a_size(dialog):
        dialog.size_field.setText("huge")
        refused.append(not dialog.is_valid and "16x9cm" in dialog.summary.text())
        dialog.size_field.setText("800x500")
        dialog.accept()

    refused = []
    export(user, "Visits so far > Export the figure…", choose_a_size, tmp_path / "visits.png")
    assert refused == [True]
    with Image.open(tmp_path / "visits.png") as image:
        assert image.size == (800, 500)
        corner, left, right = (image.getpixel(at) for at in ((2, 2), (240, 370), (560, 370)))
    assert corner == (255, 255, 255)
    assert left[2] > left[0] + 80
    assert right[0] > right[2] + 80


def test_each_panel_offers_what_it_shows(start, tmp_path):
    user = start(new_document(drawn([["1/3", "2/3"], ["1", None]], ["=1+1", "B"])))
    snapshot, clipboard, workspace = user.run_to(100), QApplication.clipboard(), user.workspace
    from_context_menu(user, workspace.matrix.matrix, "Copy the numbers for a spreadsheet")
    assert clipboard.text() == f"from \\ to\t'=1+1\tB\n'=1+1\t{1 / 3}\t{2 / 3}\nB\t1\t0\n"
    from_context_menu(user, workspace.matrix.totals, "Copy the numbers as LaTeX")
    assert r"$\frac{3}{5}$" in clipboard.text()
    from_context_menu(user, workspace.stage.canvas, "Copy as TikZ", at=QPoint(5, 5))
    assert clipboard.text().count(r"\node") == 2
    plot = workspace.plots.pages["visits"].plot
    user.until(lambda: np.array_equal(plot.shown.heights, snapshot.frequencies))
    from_context_menu(user, plot, "Export the numbers as CSV…", tmp_path / "a.csv")
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["share of visits"]) for row in rows] == snapshot.frequencies.tolist()
    from_context_menu(user, plot, "Copy the figure")
    assert clipboard.image().width() == 1875
    assert b"share of visits" in clipboard.mimeData().data("image/svg+xml").data()
    clipboard.clear()


def test_the_chain_an_animation_and_the_report_come_from_the_menu(start, tmp_path):
    user = start()
    user.run_to(1234)
    export(user, "The chain > GraphML…", tmp_path / "a.graphml")
    assert lilyhop("analyze", tmp_path / "a.graphml")["transitions"] == lilyhop("analyze frog")["transitions"]

    def one_second(dialog):
        dialog.seconds.setText("1")
        dialog.accept()

    export(user, "Animation as GIF…", one_second, tmp_path / "window.gif")
    with Image.open(tmp_path / "window.gif") as film:
        assert (film.width, film.n_frames) == (960, 12)
    export(user, "Report as HTML…", tmp_path / "a.html")
    assert ">1234<" in (tmp_path / "a.html").read_text("utf-8")


def test_an_unfinished_chain_is_drawn_but_not_written_as_a_chain(start, tmp_path):
    user = start(new_document(drawn([["0.5", "0.7"], ["1", None]])))
    user.until(lambda: user.window.opened.runner.status.error)
    for route in ("The chain > JSON…", "Report as HTML…"):
        begin_export(user, route)
        assert "sum to 1.2" in user.notice
    export(user, "The drawing > Export the figure…", accept, tmp_path / "a.png")
