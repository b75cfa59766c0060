from itertools import combinations

import numpy as np
import pytest
from drawn import drawn, random_drawn

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.drawing.curves import RADIUS
from lilyhop.engine.chain.drawing.drawing import draw
from lilyhop.engine.chain.drawing.layout import LAYOUTS, lay_out


def placed(rows, *places):
    return draw(edits.move_states(drawn(rows), dict(enumerate(places))))


def test_opposite_arrows_bow_apart_and_a_lone_one_is_straight():
    edges = placed([[None, "", ""], ["", None, None], []], 0, 300, 300j).edges
    assert edges[0, 1].curve.at(0.5).imag < -15 < 15 < edges[1, 0].curve.at(0.5).imag
    assert edges[0, 2].curve.at(0.5) == pytest.approx(150j)


def test_an_arrow_goes_round_a_state_in_its_way():
    curve = placed([[None, None, ""], [], []], 0, 200, 400).edges[0, 2].curve
    assert np.abs(curve.samples - 200).min() > RADIUS + 10


def test_a_loop_points_at_free_space():
    rows = [["", "", "", ""], [], [], []]
    for free in (1, 1j, -1, -1j):
        top = placed(rows, 0, *(200 * free * turn for turn in (1j, -1, -1j))).edges[0, 0].label_at
        assert (top / free).real > 1.5 * RADIUS


def test_labels_of_crossing_arrows_keep_off_each_other():
    edges = placed([[None, "", None, None], [], [None, None, None, ""], []], -200, 200, -200j, 200j).edges
    apart = edges[0, 1].label_at - edges[2, 3].label_at
    assert abs(apart.real) >= edges[0, 1].label_size.real or abs(apart.imag) >= edges[0, 1].label_size.imag


def test_states_on_one_spot_can_still_be_drawn():
    low, high = placed([["", ""], ["", ""]], 0, 0).bounds
    assert np.isfinite([low, high]).all()


@pytest.mark.parametrize("kind", [None, *LAYOUTS])
@pytest.mark.parametrize("size", [1, 2, 3, 5, 9, 30])
def test_no_layout_lets_states_touch(kind, size):
    random = np.random.default_rng(size)
    for arrows_each in (0, 1, 3):
        places = [
            complex(*state.position)
            for state in lay_out(random_drawn(random, size, arrows_each), kind).states
        ]
        assert all(abs(one - other) > 2.5 * RADIUS for one, other in combinations(places, 2))


def test_layers_put_each_class_to_the_right_of_those_that_lead_to_it():
    model = lay_out(drawn([[], ["", None, ""], [None, "", None], [None, ""]]), "layers")
    x = [state.position[0] for state in model.states]
    assert x[3] < min(x[1:3]) <= max(x[1:3]) < x[0]
