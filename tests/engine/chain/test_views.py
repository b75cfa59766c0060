import pytest
from drawn import drawn

from lilyhop.engine.chain.views.answers import work_out


@pytest.mark.parametrize("leak", [1e-3, 1e-6, 1e-12])
def test_the_shares_of_a_slow_chain_are_plotted_until_they_settle(leak):
    series = work_out(drawn([["", leak], []])).series
    assert series.shares[-1, 1] > 0.99
    assert series.steps[-1] <= 10 / leak


def test_the_shares_of_a_cycle_are_plotted_for_a_few_turns():
    assert work_out(drawn([[None, 1], [1, None]])).series.steps[-1] == 10
