"""The size of a picture, and the frames of an animation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lilyhop.engine.files.writing.frames import plan_frames
from lilyhop.engine.files.writing.sizes import page_for


@pytest.mark.parametrize(
    ("size", "pixels"),
    [
        ("", (1875, 1250)),
        ("1920x1080", (1920, 1080)),
        ("900", (900, 600)),
        ("6 × 4 in", (1800, 1200)),
        ("2,54cm", (300, 200)),
        ("72ptx25.4MM", (300, 300)),
    ],
)
def test_a_size_is_read_in_any_unit(size, pixels):
    assert page_for((600, 400), size).pixels == pixels


def test_larger_type_is_a_smaller_layout():
    assert page_for((600, 400), "3000").layout == (600, 400)
    assert page_for((600, 400), "3000", text=200).layout == (300, 200)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 200) | st.integers(1, 10**15), st.integers(1, 120), st.booleans())
def test_frames_run_from_the_start_to_the_last_step_in_the_time_given(steps, seconds, smooth):
    frames = plan_frames(steps, seconds, 960 * 540, smooth=smooth)
    moments = [frame[:2] for frame in frames]
    assert moments == sorted(set(moments))
    assert (moments[0], moments[-1]) == ((0, 1), (steps, 1))
    assert sum(frame.milliseconds for frame in frames) == 1000 * seconds
    assert all(frame.milliseconds >= 20 and frame.milliseconds % 10 == 0 for frame in frames)
