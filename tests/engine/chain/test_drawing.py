import math
from itertools import combinations, product

import numpy as np
import pytest
from drawn import drawn, random_drawn

from lilyhop.engine.chain import edits
from lilyhop.engine.chain.drawing.curves import RADIUS, bowed, distances_to, room_beside
from lilyhop.engine.chain.drawing.drawing import draw
from lilyhop.engine.chain.drawing.layout import LAYOUTS, lay_out
from lilyhop.engine.chain.drawing.regions import outline
from lilyhop.engine.chain.drawing.untangling import tangle, untangled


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


def test_the_quick_measure_of_room_agrees_with_the_curve():
    random = np.random.default_rng(0)
    for length, bend in zip(random.uniform(250, 900, 50), random.uniform(-90, 90, 50), strict=True):
        points = random.uniform(0.2, 0.8, 20) * length + 1j * (random.uniform(-60, 60, 20) - bend)
        true = distances_to(bowed(0, length, bend).along(np.linspace(0, 1, 400)), points)
        assert room_beside(length, bend, points) == pytest.approx(true, rel=0.2, abs=1)


def test_a_wide_label_on_a_sideways_loop_keeps_off_its_state():
    edge = draw(edits.bend_arrow(drawn([["0.999999"]]), (0, 0), 0.0)).edges[0, 0]
    assert edge.label_at.real - edge.label_size.real / 2 > RADIUS + 10


def test_an_edit_to_a_large_drawing_redraws_only_what_it_touches():
    model = lay_out(random_drawn(np.random.default_rng(0), 60, 3))
    before = draw(model)
    edited = edits.make_absorbing(model, 7)
    after, afresh = draw(edited, before=before), draw(edited)
    assert {e: (edge.curve, edge.label) for e, edge in after.edges.items()} == {
        e: (edge.curve, edge.label) for e, edge in afresh.edges.items()
    }
    kept = [ends for ends, edge in after.edges.items() if edge == before.edges.get(ends)]
    assert len(kept) > 0.9 * len(after.edges)


def test_only_a_crowded_canvas_hides_the_labels_of_rare_arrows():
    crowded = lay_out(drawn([["0.01"] * 5 + ["0.95"]] * 6))
    assert {ends[1] for ends, edge in draw(crowded, thinned=True).edges.items() if not edge.quiet} == {5}
    for drawing in (draw(crowded), draw(drawn([["0.01", "0.99"]] * 2), thinned=True)):
        assert not any(edge.quiet for edge in drawing.edges.values())


def test_a_class_is_shaded_as_one_region_unless_another_state_lies_in_it():
    drawing = placed([[]] * 5, 0, 600, 600 + 600j, 600j, 400 + 200j)
    assert outline(drawing, {0, 1, 2, 3}) is None
    assert set(outline(drawing, {0, 1, 2, 4})) == {0, 600, 600 + 600j}


@pytest.mark.parametrize("side", [3, 5, 9])
def test_a_grid_is_laid_out_with_no_crossing(side):
    cells = list(product(range(side), repeat=2))
    model = lay_out(drawn([["" if math.dist(a, b) == 1 else None for b in cells] for a in cells]))
    places = np.array([complex(*state.position) for state in model.states])
    places /= abs(places[1] - places[0])
    assert tangle(places, np.array([(arrow.source, arrow.target) for arrow in model.arrows])) == 0


def test_untangling_undoes_a_crossing():
    points, pairs = np.array([0, 3 + 2j, 3, 2j]), np.array([(0, 1), (2, 3)])
    assert tangle(points, pairs) == 1
    assert tangle(untangled(points, pairs), pairs) == 0
