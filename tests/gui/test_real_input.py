"""The main job from end to end, with mouse and key events that come through the X server."""

import pytest
from scipy import stats
from user import Drawer, Xdotool
from virtual_screen import has_virtual_screen

pytestmark = pytest.mark.skipif(not has_virtual_screen(), reason="needs Xvfb and xdotool")


def play_to(user, hand, step):
    hand.click(user.window.step_bar.stop_at)
    hand.enter(str(step))
    slider = user.window.run_bar.slider
    hand.click(slider)
    hand("key", "ctrl+bracketright")
    hand.click(user.window.run_bar.play)
    user.until(lambda: user.status.finished)


def test_the_frog_is_drawn_and_its_bars_reach_five_and_seven_twelfths(start):
    user = start("restaurant")
    hand, drawer = Xdotool(user), Drawer(user)
    hand("key", "ctrl+n")
    for name, at in (("Left", -150), ("Right", 150)):
        hand.click(drawer.pixel(at), times=2)
        hand.enter(name)
    frog = {
        ("Left", "Right"): "0.7",
        ("Left", "Left"): "0.3",
        ("Right", "Left"): "0.5",
        ("Right", "Right"): "0.5",
    }
    for (source, target), text in frog.items():
        hand.drag(drawer.rim(source), drawer.pixel(120j), drawer.state(target))
        hand.click(drawer.label(source, target))
        hand.enter(text)
    assert drawer.arrows() == frog

    play_to(user, hand, 1_000_000)
    plot = user.workspace.plots.pages["visits"]
    user.until(lambda: plot.shown and plot.shown.snapshot.counted == 1_000_000)
    # The standard error is sqrt(35/144 * 0.8/1.2 / 1e6) = 0.0004.
    assert plot.plot.bars.opts["height"] == pytest.approx([5 / 12, 7 / 12], abs=0.002)
    assert plot.plot.exact.yData == pytest.approx([5 / 12, 5 / 12, 7 / 12, 7 / 12])
    assert plot.plot.shown.labels == ("Left", "Right")


@pytest.mark.parametrize("keys", [(), ("Down", "Down")], ids=["metropolis", "gibbs"])
def test_a_typed_density_is_sampled_and_its_bars_reach_the_exact_marginals(start, keys):
    user = start("banana")
    hand, workspace = Xdotool(user), user.workspace
    hand.click(workspace.target.formula)
    hand("key", "ctrl+a")
    # A normal with means 1 and -2, standard deviations 1 and 2, and correlation 0.6.
    hand.enter("-((x-1)^2 - 0.6(x-1)(y+2) + (y+2)^2/4) / 1.28")
    if keys:
        hand.click(workspace.samplers.blocks[0].name)
        hand("key", *keys, "Return")
    play_to(user, hand, 500_000)
    pane = workspace.stage.panes[0]
    user.until(lambda: pane.snapshot and pane.snapshot.counted == 500_000)
    assert pane.snapshot.sampler.name == ("gibbs" if keys else "metropolis")
    marginals = (stats.norm(1, 1), "x0", "width", "height"), (stats.norm(-2, 2), "y0", "height", "width")
    for histogram, (exact, start_of, across, along) in zip(pane.histograms, marginals, strict=True):
        bars = histogram.bars.opts
        middles = bars[start_of] + bars[across] / 2
        # A bin holds at most 5% of over 200,000 effective draws, so its error is about 1% of the peak.
        assert bars[along] == pytest.approx(exact.pdf(middles), abs=0.04 * exact.pdf(exact.mean()))
    curve = pane.histograms[0].curve
    assert curve.yData == pytest.approx(stats.norm(1, 1).pdf(curve.xData), abs=1e-3)
