"""The density workspace."""

import numpy as np
import pytest
from command import lilyhop
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QSlider

from lilyhop.engine.density.edits import TARGET_EXAMPLES, rename_variable, with_data
from lilyhop.engine.density.hills import hill_handles
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.picture import backdrop
from lilyhop.engine.files.examples import examples
from lilyhop.gui.plots.plot import tick_text


@pytest.fixture
def user(start):
    user = start("banana")
    user.until(lambda: pane(user).snapshot)
    return user


def pane(user):
    return user.workspace.stage.panes[0]


def pixel(user, x, y):
    return user.place(pane(user), pane(user).to_pixels.map(QPointF(x, y)).toPoint())


def pick(box, text):
    box.setCurrentText(text)
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


def shown(user):
    user.until(lambda: user.status.snapshot and pane(user).snapshot is user.status.snapshot)
    QApplication.processEvents()
    return user.status.snapshot


def findings(user, steps):
    user.run_to(steps)
    checks = user.workspace.checks
    shown(user)
    user.until(lambda: checks.is_current)
    return checks.findings


def test_the_window_draws_what_the_command_draws(user):
    user.window.run_bar.set_speed(1000)
    for keys in (".", ".", "Space", "Space", "Ctrl+B"):
        user.press(keys)
    snapshot = user.run_to(20_000)
    assert snapshot.means.tolist() == list(lilyhop("run banana --steps 20000")["mean"].values())


def test_every_target_of_the_list_can_be_chosen_and_undone(user):
    first = user.document
    for name in TARGET_EXAMPLES:
        pick(user.workspace.target.target, examples()[name].title)
        assert user.window.opened.title == examples()[name].title
        assert shown(user).reference.is_trusted
    for _ in TARGET_EXAMPLES:
        user.press("Ctrl+Z")
    assert user.document == first
    assert user.workspace.target.formula.toPlainText() == first.model.formula


def test_a_mistake_is_underlined_and_the_last_picture_stays(user):
    editor, reference = user.workspace.target.formula, pane(user).reference
    user.fill(editor, "-x^2 - sine(y)")
    user.until(editor.extraSelections)
    assert editor.extraSelections()[0].cursor.selectedText() == "sine"
    assert "sine" in editor.problem.text()
    assert pane(user).reference is reference
    user.fill(editor, "-x^2 - k y^2")
    assert shown(user).reference.marginals[1].sd == pytest.approx(0.5**0.5, rel=1e-3)
    assert not editor.extraSelections()
    user.fill(user.workspace.target.parameters.sliders["k"].field, "8")
    assert shown(user).reference.marginals[1].sd == pytest.approx(0.25, rel=1e-3)


def test_a_density_with_no_finite_integral_is_refused_with_the_reason(user):
    user.fill(user.workspace.target.formula, "-x^2 + y")
    user.until(lambda: "integra" in user.workspace.checks.verdict.detail.text())


def test_variables_are_renamed_and_bounded(user):
    fields = user.workspace.target.variable_fields
    user.fill(user.workspace.target.formula, "-2x - y²")
    user.fill(fields[0]["name"], "rate")
    user.fill(fields[0]["low"], "0")
    assert user.model.formula == "-2rate - y²"
    assert shown(user).reference.marginals[0].mean == pytest.approx(0.5, rel=1e-3)
    user.fill(fields[0]["high"], "-1")
    assert "not below its upper bound" in fields[0]["high"].refusal


def test_one_variable_gets_one_histogram_under_its_curve(user):
    user.fill(user.workspace.target.formula, "-abs(x)")
    user.run_to(1000)
    shown(user)
    (histogram,) = pane(user).histograms
    assert histogram.heights.any()
    user.until(lambda: len(histogram.curve.yData))
    assert histogram.curve.yData.max() == pytest.approx(0.5, rel=0.02)


def test_pasted_data_and_a_likelihood_give_the_posterior(user):
    target = user.workspace.target
    user.fill(target.formula, "0")
    user.push("Add data and a likelihood")
    QApplication.clipboard().setText("seen\r\n1\r\n2\r\n3\r\n6\r\n")
    user.push("Paste")
    user.until(lambda: user.model.data)
    QApplication.processEvents()
    user.fill(target.likelihood, "-(seen - x)^2/2")
    marginal = shown(user).reference.marginals[0]
    assert (marginal.mean, marginal.sd) == pytest.approx((3, 0.5), rel=1e-3)
    curve = pane(user).histograms[0].curve
    user.workspace.stage.layer.setCurrentText("Prior")
    user.until(lambda: np.ptp(curve.yData) < 1e-9)


def test_a_click_sets_the_start_and_a_drag_or_the_wheel_only_moves_the_view(user):
    before, box = user.document, pane(user).box
    user.drag(pixel(user, 0, 0), pixel(user, 1, 0), pixel(user, 2, 0))
    QTest.wheelEvent(user.window.windowHandle(), QPointF(pixel(user, 0, 0)), QPoint(0, 240))
    assert user.document is before
    assert np.ptp(pane(user).box[0]) < np.ptp(box[0])
    user.push("Fit")
    assert pane(user).box == box
    user.click(pixel(user, 3, 5))
    assert shown(user).points == pytest.approx(np.tile([3, 5], (4, 1)), abs=0.05)
    user.push("Spread the start")
    assert user.model.start is None


def test_hills_are_placed_moved_turned_and_removed(user):
    pick(user.workspace.target.target, "Hills placed with the mouse")
    shown(user)
    user.click(pixel(user, -2, 2))
    assert (user.model.hills[2].x, user.model.hills[2].y) == pytest.approx((-2, 2), abs=0.03)
    shown(user)
    user.drag(pixel(user, -2, 2), pixel(user, -1, 2), pixel(user, -1, 1.5))
    shown(user)
    user.drag(pixel(user, *hill_handles(user.model.hills[2])[1]), pixel(user, 0, 2), pixel(user, 0, 2.5))
    hill = user.model.hills[2]
    assert (hill.x, hill.length, hill.angle) == pytest.approx((-1, 2**0.5, np.pi / 4), abs=0.04)
    exact = shown(user).reference.marginals[0].mean
    assert exact == pytest.approx(np.mean([each.x for each in user.model.hills]), abs=0.005)
    user.press("Del")
    assert len(user.model.hills) == 2


def test_points_give_way_to_a_histogram_and_a_pause_explains_the_step(user):
    user.run_to(100)
    assert shown(user).explanation.sentence == user.workspace.stage.caption.text
    assert pane(user).dots.count
    user.run_to(50_000)
    shown(user)
    assert not pane(user).dots.count


def test_an_estimate_stands_beside_its_exact_value(user):
    user.fill(user.workspace.estimates, "x > 2; y^2")
    found = findings(user, 100_000)
    assert [line.split("exact ")[1] for line in found.estimates] == ["0.1587", "3"]
    assert found.verdict.level == "good"


def test_the_region_of_an_estimate_is_outlined(start):
    user = start("darts")
    run = shown(user)
    (circle,) = backdrop(run.reference, None, "posterior", (*run.estimates, "x*y")).events
    assert np.hypot(*circle.T) == pytest.approx(1, abs=0.01)


def test_the_view_holds_a_far_start(start):
    user = start("bad-start")
    shown(user)
    assert all(low < -2 < 15 < high for low, high in pane(user).box)


@pytest.mark.parametrize(
    ("value", "spacing", "text"),
    [
        (1e6 + 0.002, 0.002, "1,000,000.002"),
        (2.5e6, 5e5, "2.5 M"),
        (-0.1 * 3, 0.1, "−0.3"),
        (1e-7, 1e-7, "1e−7"),
    ],
)
def test_a_tick_has_the_digits_that_tell_it_from_its_neighbours(value, spacing, text):
    assert tick_text(value, spacing) == text


def test_a_setting_is_set_and_given_back_to_tuning(user):
    block = user.workspace.samplers.blocks[0]
    user.until(lambda: block.controls and block.controls["step"].isVisible())
    user.fill(block.controls["step"].field, "1e6")
    assert "stuck" in findings(user, 200).verdict.sentence
    user.push("Tune for me")
    assert user.document.run.samplers[0].settings == ()


def test_a_classic_mistake_is_labelled_and_its_damage_is_found(user):
    block = user.workspace.samplers.blocks[0]
    pick(user.workspace.target.target, "Correlated normal")
    pick(block.name, "Gibbs")
    shown(user)
    user.until(lambda: "step" not in block.controls and block.controls)
    next(iter(block.controls.values())).click()
    warnings = " ".join(findings(user, 20_000).verdict.warnings)
    assert "joint histogram" in warnings
    assert "classic mistake" in warnings


def test_samplers_run_side_by_side(user):
    user.push("Compare")
    user.run_to(5000)
    panes, table = user.workspace.stage.panes, user.workspace.checks.comparison
    user.until(lambda: all(each.snapshot and each.snapshot.counted == 5000 for each in panes))
    user.until(lambda: user.workspace.checks.is_current)
    assert [each.snapshot.sampler.name for each in panes] == ["metropolis", "gibbs"]
    metropolis, gibbs = (table.table.columns[0].cell(row).value for row in range(2))
    assert gibbs > metropolis > 100
    user.click(user.workspace.samplers.blocks[0].remove)
    assert shown(user).sampler.name == "gibbs"


def test_a_click_outside_the_support_is_refused_and_keeps_the_run(user):
    pick(user.workspace.target.target, "Uniform square")
    user.until(lambda: shown(user).reference.view == ((-1, 1), (-1, 1)))
    user.workspace.stage.zoom_by(0.5)
    before, notices = user.document, []
    user.window.opened.noticed.connect(lambda *said: notices.append(said[2]))
    user.click(pixel(user, 1.5, 0))
    assert user.document is before
    assert "outside the bounds" in notices[0]


def test_a_start_stranded_by_a_bound_is_spread_with_one_click(user):
    user.click(pixel(user, -3, 2))
    user.fill(user.workspace.target.variable_fields[0]["low"], "0")
    verdict = user.workspace.checks.verdict
    user.until(lambda: "cannot start" in verdict.detail.text())
    verdict.findChild(QPushButton).click()
    assert shown(user).points[:, 0].min() > 0


def test_a_heavy_tail_shows_its_peak_and_no_moments(user):
    user.fill(user.workspace.target.formula, "-ln(1 + x^2)")
    sampled, exact = findings(user, 100).summary.columns
    assert [(sampled.cell(row).text, exact.cell(row).text) for row in (0, 1)] == [("–", "undefined")] * 2
    user.workspace.stage.zoom_by(2)
    assert pane(user).box[1] == pytest.approx((0, 1.2 / np.pi), abs=1e-3)


def test_a_new_formula_sheds_the_title_and_note_of_its_example(user):
    before = user.document
    user.fill(user.workspace.target.formula, "-x^4")
    assert (user.document.title, user.document.note) == ("Your own target", "")
    user.press("Ctrl+Z")
    assert user.document == before


def test_a_long_likelihood_is_shown_whole_and_your_own_formula_starts_without_it(user):
    target = user.workspace.target
    pick(target.target, "Bioassay")
    shown(user)
    assert target.likelihood.document().lineCount() > 1
    assert target.likelihood.verticalScrollBar().maximum() == 0
    pick(target.target, "Your own formula")
    assert (user.model.log_likelihood, user.model.data) == ("", ())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("xy - x²y", "rate y - rate²y"),
        ("2e3x + x2 + max(x, y)", "2e3rate + x2 + max(rate, y)"),
        ("xexp(y)", "rate exp(y)"),
    ],
)
def test_a_new_name_reaches_every_use_of_the_variable(before, after):
    assert rename_variable(Density(before), 0, "rate").formula == after


def test_variables_give_way_to_columns_called_x_and_y():
    model = with_data(Density("-x^2 - y^2"), {"x": (1.0,), "y": (2.0,)})
    assert (model.formula, [each.name for each in model.variables]) == ("-a^2 - b^2", ["a", "b"])


def test_the_sidebar_fits_its_width_and_the_wheel_changes_nothing_in_it(user):
    user.push("Compare")
    side, blocks = user.workspace.side, user.workspace.samplers.blocks
    user.until(lambda: blocks[1].controls and all(each.isVisible() for each in blocks[1].controls.values()))
    QApplication.processEvents()
    assert side.widget().minimumSizeHint().width() <= side.minimumWidth() - side.verticalScrollBar().width()
    before = user.document
    for control in (blocks[0].name, blocks[0].findChild(QSlider)):
        at = QPointF(user.place(control, control.rect().center()))
        QTest.wheelEvent(user.window.windowHandle(), at, QPoint(0, -120))
    assert user.document is before
