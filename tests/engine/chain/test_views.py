import pytest
from drawn import drawn

from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.chain.topics.question import Subject
from lilyhop.engine.chain.topics.structure import long_run
from lilyhop.engine.chain.views.answers import work_out
from lilyhop.engine.chain.views.live import distance_lines
from lilyhop.engine.chain.views.named import Named
from lilyhop.engine.chain.walk import Walk
from lilyhop.engine.run.settings import RunSettings


@pytest.mark.parametrize("leak", [1e-3, 1e-6, 1e-12])
def test_the_shares_of_a_slow_chain_are_plotted_until_they_settle(leak):
    series = work_out(drawn([["", leak], []])).series
    assert series.shares[-1, 1] > 0.99
    assert series.steps[-1] <= 10 / leak


def test_the_shares_of_a_cycle_are_plotted_for_a_few_turns():
    assert work_out(drawn([[None, 1], [1, None]])).series.steps[-1] == 10


def test_a_distance_of_zero_lies_on_the_floor_of_the_log_axis():
    swap = drawn([[None, 1], [1, None]])
    walk = Walk(resolve(swap), RunSettings(chains=1))
    walk.advance(4)
    lines = distance_lines(walk.snapshot(), Named.of(swap), work_out(swap).overview)
    floor = lines.y_range[0]
    assert lines.series[0].y == pytest.approx([1 / 2, floor, 1 / 6, floor])


def test_a_transient_state_has_an_infinite_return_time():
    times = long_run(Subject(drawn([[0.5, 0.5], []]))).exhibits[0].columns[-1]
    assert [times.cell(row).text for row in range(2)] == ["∞", "1"]
