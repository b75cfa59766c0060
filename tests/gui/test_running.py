"""The run controls, and the window beside the command."""

import numpy as np
import pytest
from command import lilyhop
from user import Drawer


def test_step_takes_one_hop_and_explains_it(start):
    user = start("restaurant")
    for step in (1, 2):
        user.press(".")
        user.until(lambda step=step: user.status.snapshot and user.status.snapshot.taken == step)
    caption = user.workspace.stage.caption
    user.until(lambda: f"drew {user.status.snapshot.drawn:.2f}" in caption.text)
    assert not user.status.working
    assert user.window.step_bar.text.text() == "Step 2"


def test_space_plays_and_pauses(start):
    user = start()
    user.press("Ctrl+]")
    user.press("Space")
    user.until(lambda: user.status.snapshot and user.status.snapshot.taken > 1000)
    user.press("Space")
    user.until_at_rest()
    paused = user.status.snapshot
    user.qtbot.wait(100)
    assert user.status.snapshot is paused


def test_restart_repeats_the_run_and_a_new_seed_does_not(start):
    user = start()
    first = user.run_to(5000)
    user.click(user.window.run_bar.restart)
    user.until(lambda: user.status.snapshot and user.status.snapshot.taken == 0)
    assert np.array_equal(user.run_to(5000).recent, first.recent)
    user.click(user.window.run_bar.reseed)
    assert user.document.run.seed != 1
    assert not np.array_equal(user.run_to(5000).recent, first.recent)


@pytest.mark.parametrize("speed", [300, 1e4, float("inf")])
def test_the_window_draws_what_the_command_draws_at_any_speed(start, speed):
    user = start("restaurant")
    bar = user.window.run_bar
    settings = {
        bar.seed: 77,
        bar.chains: 3,
        user.window.step_bar.burn_in: 11,
        user.window.step_bar.stop_at: 150,
    }
    for field, value in settings.items():
        user.fill(field, str(value))
    bar.set_speed(speed)
    for keys in (".", "Space", "Space", ".", "Space"):
        user.press(keys)
    user.until(lambda: user.status.finished)
    printed = lilyhop("run restaurant --seed 77 --chains 3 --burn-in 11 --steps 150")
    assert user.status.snapshot.frequencies.tolist() == list(printed["frequencies"].values())
    assert user.status.snapshot.walkers.tolist() == list(printed["final"].values())


def test_a_stop_that_is_already_past_is_replayed_to(start):
    user = start()
    user.run_to(1000)
    user.fill(user.window.step_bar.stop_at, "40")
    user.until(lambda: user.status.finished and user.status.snapshot.taken == 40)


def test_an_edit_restarts_the_run_and_it_plays_on(start):
    user = start()
    user.press("Ctrl+]")
    user.press("Space")
    user.until(lambda: user.status.snapshot and user.status.snapshot.taken)
    drawer = Drawer(user)
    for target in ("Left", "Right"):
        user.click(drawer.label("Left", target))
        user.enter("1/2")
    plot = user.workspace.plots.pages["visits"].plot
    user.until(lambda: plot.shown.exact.tolist() == [0.5, 0.5] and plot.shown.heights.any())
    assert user.status.playing


def test_one_click_skips_burn_in(start):
    user = start()
    user.fill(user.window.step_bar.burn_in, "1e6")
    user.push("Skip burn-in")
    user.until(lambda: user.status.snapshot.taken == 1_000_000)
    assert not user.status.snapshot.visits.any()


@pytest.mark.parametrize("text", ["0", "100,001", "2.5", "many"])
def test_a_bad_setting_is_refused_in_place(start, text):
    user = start()
    before, field = user.document, user.window.run_bar.chains
    user.fill(field, text)
    assert user.document is before
    assert field.text() == "1"
    assert f'from 1 to 100,000, not "{text}"' in field.refusal


def test_each_closed_class_has_its_distribution_and_one_walker_is_compared_with_its_own(start):
    user = start("two-ponds")
    snapshot = user.run_to(1000)
    page, totals = user.workspace.plots.pages["visits"], user.workspace.matrix.totals
    user.until(lambda: user.workspace.answers and page.shown and page.shown.snapshot is snapshot)
    columns = [
        [column.cell(row).text.split(" =")[0] for row in range(5)] for column in totals.table.columns[1:]
    ]
    assert columns == [["·", "1/3", "2/3", "·", "·"], ["·", "·", "·", "1/3", "2/3"]]
    in_first_pond = snapshot.visits[1] > 0
    assert page.plot.shown.exact * 3 == pytest.approx([0, 1, 2, 0, 0] if in_first_pond else [0, 0, 0, 1, 2])


def test_only_the_document_in_view_runs_and_a_theme_keeps_the_run(start):
    user = start()
    user.press("Space")
    user.until(lambda: user.status.snapshot and user.status.snapshot.taken)
    first = user.window.opened
    user.press("Ctrl+N")
    assert not first.runner.status.playing
    user.press("Ctrl+PgDown")
    user.until_at_rest()
    snapshot = user.status.snapshot
    user.press("Ctrl+Shift+D")
    assert user.workspace.theme.dark
    page = user.workspace.plots.pages["visits"]
    user.until(lambda: page.shown and page.shown.snapshot is snapshot)
