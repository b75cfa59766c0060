"""The main job from end to end, with mouse and key events that come through the X server."""

import pytest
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
