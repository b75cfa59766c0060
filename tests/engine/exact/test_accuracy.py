"""Tiny tails, huge times and large chains, against closed forms."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from fraction_chains import assert_close, chain_of, chain_with_weights, float_chain, without_fractions
from scipy import sparse

from lilyhop.engine.chain.exact.evolution import LiveDistribution
from lilyhop.engine.chain.exact.hitting import hitting_probabilities, hitting_times
from lilyhop.engine.chain.exact.linear.iterative import is_well_conditioned
from lilyhop.engine.chain.exact.overview import overview
from lilyhop.engine.chain.exact.report import analyze_chain
from lilyhop.engine.chain.exact.reversible import Reversibility
from lilyhop.engine.chain.exact.rewards import Accounting, reward_over_steps
from lilyhop.engine.chain.exact.spectrum import spectrum
from lilyhop.engine.chain.exact.stationary import stationary_shares
from lilyhop.engine.chain.exact.steps import distribution_after, matrix_power
from lilyhop.engine.chain.exact.structure import classify
from lilyhop.engine.chain.exact.values import HUGE, SMALLEST, fraction_text, out_of_range, to_float


def ladder(ups: list[int], downs: list[int]):
    """A birth-death chain with weights out of 10, and its stationary distribution."""
    rows = [{state: 10} for state in range(len(ups) + 1)]
    weights = [Fraction(1)]
    for state, (up, down) in enumerate(zip(ups, downs, strict=True)):
        rows[state] |= {state + 1: up, state: rows[state][state] - up}
        rows[state + 1] |= {state: down, state + 1: 10 - down}
        weights.append(weights[-1] * up / down)
    total = sum(weights)
    return without_fractions(chain_with_weights(rows)), [weight / total for weight in weights]


def assert_close_or_out_of_range(floats, exact):
    expected = np.array([to_float(value) for value in exact])
    beyond = out_of_range(expected)
    assert np.array_equal(out_of_range(floats), beyond)
    assert_close(floats[~beyond], expected[~beyond], rel=1e-10)


def scattered(size: int, seed: int = 0):
    """Three random permutations, weighted: every column sums to 1 too, so all shares are equal."""
    draw = np.random.default_rng(seed)
    return sum(weight * sparse.eye_array(size, format="csr")[draw.permutation(size)] for weight in (1, 2, 4))


@pytest.mark.parametrize("half", [30, 300, 500, 1300])
def test_two_wells_keep_their_shares_across_any_barrier(half):
    chain, shares = ladder([1] * (half + 1) + [8] * half, [8] * half + [1] * half + [2])
    assert_close_or_out_of_range(overview(chain).stationary, shares)
    # Shuffled and without the shortcut for reversible chains, elimination itself has to cross the barrier.
    order = np.random.default_rng(half).permutation(chain.size)
    shuffled = float_chain(chain.matrix[order][:, order])
    eliminated = stationary_shares(shuffled, classify(shuffled.matrix), Reversibility(False))
    assert_close_or_out_of_range(eliminated.floats, [shares[state] for state in order])


@pytest.mark.parametrize("size", [60, 330, 400, 2500])
def test_hitting_times_are_right_beside_others_that_are_out_of_range(size):
    """Below the target, the walk must climb against the drift. Above it, it slides down."""
    chain, shares = ladder([1] * (size + 19), [8] * (size + 19))
    below, above = np.cumsum(shares), np.cumsum(shares[::-1])[::-1]
    climbs = [below[state] / shares[state] * 10 for state in range(size)]
    slides = [above[state] / shares[state] * 10 / 8 for state in range(size + 1, chain.size)]
    expected = [*np.cumsum(climbs[::-1])[::-1], Fraction(0), *np.cumsum(slides)]
    times = hitting_times(chain, [size])
    assert_close_or_out_of_range(times.floats, expected)
    assert (times.floats[0] == HUGE) == (size >= 400)


def test_a_hopeless_gamble_is_out_of_range_but_not_impossible():
    size = 500
    rows = [{0: 1}, *({state - 1: 8, state + 1: 1} for state in range(1, size)), {size: 1}]
    chain = without_fractions(chain_with_weights(rows))
    chances = hitting_probabilities(chain, [size])
    assert_close_or_out_of_range(chances.floats, [Fraction(8**at - 1, 8**size - 1) for at in range(size + 1)])
    assert (chances.text(0), chances.text(1)) == ("0", "out of range (under 1e-308)")
    results = analyze_chain(chain, None, [size]).collect(["hitting_probability"])
    assert results["hitting_probability"]["s1"] is None
    assert "out of range" in results["notes"][0]


def test_dense_elimination_is_accurate_in_every_entry():
    """Flows that balance at every state, divided by shares that span 250 orders of magnitude."""
    size, draw = 300, np.random.default_rng(1)
    shares = 10 ** draw.uniform(-250, 0, size)
    flows = np.minimum.outer(shares, shares) * draw.random() / (4 * size)
    for cycle in (draw.permutation(size)[:3] for _ in range(size)):
        flows[cycle, np.roll(cycle, 1)] += shares[cycle].min() / 50
    moves = flows / shares[:, None]
    found = overview(float_chain(moves + np.diag(1 - moves.sum(axis=1))))
    assert not found.reversible
    assert_close(found.stationary, shares / shares.sum())


def test_a_large_random_chain_and_a_large_drifting_torus():
    ring = sparse.eye_array(90, k=1) + sparse.eye_array(90, k=-89)
    for weights in (scattered(20_000), sparse.kronsum(3 * ring + ring.T, ring + 2 * ring.T)):
        size = weights.shape[0]
        # Waiting in a state multiplies its share by the time spent there.
        waits = 1.0 + np.arange(size) % 7
        chain = float_chain(weights + sparse.diags_array(7 * (waits - 1)))
        assert_close(overview(chain).stationary, waits / waits.sum(), rel=1e-9)
        return_time = 1 + (chain.matrix @ hitting_times(chain, [0]).floats)[0]
        assert return_time == pytest.approx(waits.sum(), rel=1e-9)


def test_iteration_refuses_two_groups_that_it_cannot_weigh():
    """Any split of the shares between the groups has a residual of next to nothing."""
    moves = float_chain(sparse.block_diag([scattered(100), scattered(100, seed=1)])).matrix
    leaks = np.zeros(200)
    leaks[[0, 199]] = 1e-3
    assert is_well_conditioned(moves, leaks)
    leaks[199] = 1e-30
    assert not is_well_conditioned(moves, leaks)


@pytest.mark.parametrize("seed", range(60))
def test_entries_that_span_the_whole_range_of_floats(seed):
    draw = random.Random(seed)
    size = draw.randint(4, 9)
    rows = [{draw.randrange(size): 10 ** draw.randrange(250) for _ in range(3)} for _ in range(size)]
    chain = chain_with_weights(rows if seed % 2 else [{0: 1}, *rows[1:-1], {size - 1: 1}])
    for answer in (
        lambda it: overview(it).stationary_values,
        lambda it: overview(replace(it, start={1: Fraction(1)})).long_run_values,
        lambda it: hitting_probabilities(it, [0]),
        lambda it: hitting_times(it, [0, size - 1]),
    ):
        exact, floats = answer(chain), answer(without_fractions(chain)).floats
        finite = np.isfinite(floats)
        assert np.array_equal(finite, np.isfinite(exact.floats))
        assert_close_or_out_of_range(floats[finite], np.array(exact.exact)[finite])


def test_many_classes():
    size = 50_000
    states = np.arange(size)
    pairs = (np.tile(states, 2), np.append(states | 1, np.minimum(states + 2 - states % 2 * 2, size - 1)))
    found = overview(float_chain(sparse.coo_array((np.ones(2 * size), pairs))))
    assert len(found.structure.closed_classes) == size // 2
    assert_close(found.long_run[1:2000:2], 0.5 ** np.arange(1, 1001))
    assert 0 < found.long_run[-1] < SMALLEST
    assert found.expected_shares((states == 7) * 1.0)[7] == 1


@pytest.mark.parametrize("size", [30, 9000])
def test_a_periodic_chain_keeps_its_phase_for_1e15_steps(size):
    third = size // 3
    chain = float_chain(
        sparse.kron(np.roll(np.identity(3), 1, axis=1), scattered(third) + sparse.eye_array(third))
    )
    live, steps = LiveDistribution(chain, overview(chain)), 10**15
    expected = np.repeat([0, 1 / third, 0], third)
    assert_close(distribution_after(chain, steps).floats, expected, rel=1e-9)
    assert_close(next(now for _ in range(100) if (now := live.at(steps)) is not None), expected, rel=1e-8)
    assert_close(live.at(steps + 1), np.roll(expected, third), rel=1e-8)


def test_a_slow_leak_over_very_many_steps():
    chain = chain_with_weights([{0: 10**18 - 1, 1: 1}, {1: 1}])
    assert_close(distribution_after(chain, 10**15).floats, [np.exp(-1e-3), -np.expm1(-1e-3)])
    total = reward_over_steps(chain, {0: Fraction(1)}, 10**15, Accounting()).from_start
    assert_close(total.floats, [-np.expm1(-1e-3) * 1e18])


def test_rewards_of_a_large_chain_over_very_many_steps():
    total = reward_over_steps(float_chain(scattered(8000)), {5: Fraction(8)}, 10**15, Accounting())
    assert_close(total.from_start.floats, [1e12], rel=1e-9)


def test_what_underflows_after_many_steps_is_still_possible():
    chain = chain_of("0 1/2 1/2", "1 0 0", "0 0 1")
    after = distribution_after(chain, 10**9)
    assert [after.text(state) for state in range(3)] == ["out of range (under 1e-308)", "0", "1"]
    assert matrix_power(chain_of("0 1 0", "0 0 1", "1 0 0"), 10**15).fraction(0, 1) == 1


def test_a_hundred_dense_states_of_long_decimals_get_fractions():
    draw = random.Random(0)
    rows = [{to: draw.randrange(10**15) for to in range(1, 100)} for _ in range(100)]
    chain = chain_with_weights([row | {0: 10**17 - sum(row.values())} for row in rows])
    shares = overview(chain).stationary_exact
    assert sum(shares) == 1
    assert sum(share * row[7] for share, row in zip(shares, chain.exact, strict=True)) == shares[7]
    assert matrix_power(chain, 10**15).exact is None


def test_fractions_are_written_at_any_length():
    assert fraction_text(Fraction(1, 10**6000)) == "1/1" + "0" * 6000


def test_eigenvalues_of_a_drifting_ladder_stay_real():
    size = 200
    chain, _ = ladder([1] * (size - 1), [8] * (size - 1))
    expected = 0.1 + 2 * np.sqrt(0.08) * np.cos(np.pi * np.arange(1, size) / size)
    found = spectrum(chain, classify(chain.matrix))
    assert np.sort(found.eigenvalues) == pytest.approx(np.sort(np.append(expected, 1)), abs=1e-12)
    assert found.gap == pytest.approx(1 - expected[0])


def test_the_gap_of_a_large_chain_comes_from_its_leading_eigenvalues():
    flip = sparse.csr_array([[0.0, 1.0], [1.0, 0.0]])
    cube = flip
    for _ in range(11):
        cube = sparse.kronsum(cube, flip)
    chain = float_chain(cube + 12 * sparse.eye_array(2**12))
    found = spectrum(chain, classify(chain.matrix))
    assert not found.complete
    assert found.gap == pytest.approx(1 / 12)
