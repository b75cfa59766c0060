"""Every answer, in floats and in fractions, on random chains of each kind."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from fraction_chains import (
    SEEDS,
    assert_answers,
    assert_close,
    dense,
    hitting_chances,
    limit_matrix,
    period_of,
    random_chain,
    reach,
    recurrent_states,
    solved,
    start_of,
    visits_within,
    without_fractions,
)

from lilyhop.engine.chain.exact import absorption, rewards
from lilyhop.engine.chain.exact.balance import balance_flows
from lilyhop.engine.chain.exact.evolution import LiveDistribution
from lilyhop.engine.chain.exact.hastings import metropolis_hastings
from lilyhop.engine.chain.exact.hitting import hitting, return_times
from lilyhop.engine.chain.exact.mixing import ergodic_exponent
from lilyhop.engine.chain.exact.overview import overview
from lilyhop.engine.chain.exact.series import distance_series, hitting_series, share_series
from lilyhop.engine.chain.exact.spectrum import spectrum
from lilyhop.engine.chain.exact.steps import distribution_after, matrix_power
from lilyhop.engine.chain.exact.structure import classify
from lilyhop.engine.errors import NoAnswer

power = np.linalg.matrix_power


@pytest.fixture(params=SEEDS)
def chain(request):
    return random_chain(request.param)


def test_the_random_chains_include_the_awkward_kinds():
    structures = [classify(random_chain(seed).matrix) for seed in SEEDS]
    assert sum(len(each.closed_classes) > 1 and not each.recurrent.all() for each in structures) >= 3
    assert sum((each.period[each.closed] > 1).any() for each in structures) >= 10
    assert sum(each.ergodic for each in structures) >= 10


def test_structure(chain):
    moves, structure = dense(chain), classify(chain.matrix)
    assert np.array_equal(structure.class_of[:, None] == structure.class_of, reach(moves) & reach(moves).T)
    assert np.array_equal(structure.recurrent, recurrent_states(moves))
    assert list(structure.first_states) == sorted(structure.first_states)
    assert list(structure.period) == [period_of(moves, state) for state in structure.first_states]
    joining = [steps for steps in range(1, chain.size**2) if power(moves > 0, steps).all()]
    if joining:
        assert ergodic_exponent(chain, structure) == joining[0]
    else:
        with pytest.raises(NoAnswer, match="not ergodic"):
            ergodic_exponent(chain, structure)


def test_limits(chain):
    limit = limit_matrix(dense(chain))
    assert_answers(lambda it: overview(it).stationary_values, chain, limit.diagonal())
    assert_answers(lambda it: overview(it).long_run_values, chain, start_of(chain) @ limit)
    returns = [1 / share if share else math.inf for share in limit.diagonal()]
    assert_answers(lambda it: return_times(overview(it).stationary_values), chain, returns)
    sent = pickle.loads(pickle.dumps(overview(chain)))
    assert_close([sent.expected_shares(walker) for walker in np.identity(chain.size)], limit)


def test_noise(chain):
    moves = dense(chain)
    limit, identity = limit_matrix(moves), np.identity(chain.size, dtype=object)
    shares = limit.diagonal()
    variances = shares * (2 * solved(identity - moves + limit, identity).diagonal() - 1 - shares)
    assert overview(chain).variances == pytest.approx(variances.astype(float), rel=1e-9, abs=1e-14)


def test_detailed_balance(chain):
    flows = limit_matrix(dense(chain)).diagonal()[:, None] * dense(chain)
    broken = {(first, second) for first, second in np.argwhere(flows != flows.T).tolist() if first < second}
    for form in (chain, without_fractions(chain)):
        found = balance_flows(form, overview(form))
        assert overview(form).reversible == (not broken)
        assert set(zip(found.first[found.broken], found.second[found.broken], strict=True)) == broken
        assert found.pair_count == np.count_nonzero(np.triu(flows + flows.T, 1))
        assert_close(found.forth.floats, flows[found.first, found.second])
        assert_close(found.back.floats, flows[found.second, found.first])


def test_hitting(chain):
    moves, targets = dense(chain), [chain.size - 1]
    chances = hitting_chances(moves, targets)
    times = visits_within(moves, (chances == 1) & (np.arange(chain.size) < chain.size - 1)).sum(axis=1)
    assert_answers(lambda it: hitting(it, targets).probability, chain, chances)
    assert_answers(lambda it: hitting(it, targets).time, chain, np.where(chances == 1, times, math.inf))
    overall = start_of(chain) @ times if start_of(chain) @ chances == 1 else math.inf
    assert_answers(lambda it: hitting(it, targets).time_from_start, chain, [overall])
    moves[targets] = 0
    arrivals = [(start_of(chain) @ power(moves, steps))[-1] for steps in range(7)]
    assert_answers(lambda it: hitting_series(it, targets, 6).exactly, chain, arrivals)
    assert_answers(lambda it: hitting_series(it, targets, 6).by_then, chain, np.cumsum(arrivals))


def test_absorption(chain):
    moves, structure = dense(chain), classify(chain.matrix)
    transient = ~recurrent_states(moves)
    visits = visits_within(moves, transient)
    ends = np.column_stack(
        [hitting_chances(moves, structure.members(end)) for end in structure.closed_classes]
    )
    assert_answers(
        lambda it: absorption.absorption_probabilities(it, structure).values, chain, ends[transient]
    )
    assert_answers(lambda it: absorption.absorption_times(it, structure), chain, visits.sum(axis=1))
    assert_answers(
        lambda it: absorption.fundamental_matrix(it, structure).values, chain, visits[transient][:, transient]
    )
    endless = ~transient & (start_of(chain) @ reach(moves) > 0)
    from_start = np.where(endless, math.inf, start_of(chain) @ visits)
    assert_answers(lambda it: absorption.expected_visits(it, structure), chain, from_start)


def test_steps(chain):
    live = LiveDistribution(chain, overview(chain))
    for steps in (0, 1, 13, 2):
        moved = power(dense(chain), steps)
        assert_answers(lambda it, steps=steps: matrix_power(it, steps), chain, moved)
        assert_answers(lambda it, steps=steps: distribution_after(it, steps), chain, start_of(chain) @ moved)
        assert_close(live.at(steps), start_of(chain) @ moved)


def test_series(chain):
    limit = limit_matrix(dense(chain))
    powers = np.array([power(dense(chain), steps) for steps in range(5)])
    assert_close(share_series(chain, overview(chain), 4).shares, start_of(chain) @ powers)
    distances = distance_series(chain, overview(chain), 4)
    from_start = abs(start_of(chain) @ (powers - limit)).sum(axis=1) / 2
    assert distances.from_start == pytest.approx(from_start.astype(float), abs=1e-14)
    if (limit == limit[0]).all():
        worst = abs(powers - limit).sum(axis=2).max(axis=1) / 2
        assert distances.worst == pytest.approx(worst.astype(float), abs=1e-14)
    else:
        assert distances.worst is None


def test_eigenvalues_give_the_traces_of_the_powers(chain):
    found = spectrum(chain, classify(chain.matrix))
    for steps in range(1, chain.size + 1):
        trace = np.trace(power(chain.matrix.toarray(), steps))
        assert (found.eigenvalues**steps).sum() == pytest.approx(trace, abs=1e-10)
    assert found.eigenvalues[0] == 1


@pytest.mark.parametrize(("counting", "late"), [("start", 0), ("end", 1), ("half", Fraction(1, 2))])
def test_rewards(chain, counting, late):
    earned = np.arange(1, chain.size + 1).astype(object)
    column, accounting = (
        dict(enumerate(map(Fraction, earned))),
        rewards.Accounting(Fraction(3, 100), counting),
    )
    moves = dense(chain) * Fraction(100, 103)
    terms = [power(moves, step) @ earned for step in range(6)]
    total = (1 - late) * sum(terms[:-1]) + late * sum(terms[1:])
    assert_answers(lambda it: rewards.reward_over_steps(it, column, 5, accounting).by_state, chain, total)
    for_ever = visits_within(moves, np.full(chain.size, True)) @ earned - late * earned
    assert_answers(lambda it: rewards.reward_for_ever(it, column, accounting).by_state, chain, for_ever)
    assert_close(rewards.reward_over_steps(chain, column, 10**15, accounting).by_state.floats, for_ever)


def test_hastings_has_the_weights_as_its_stationary_distribution(chain):
    weights = np.array([Fraction(state * 7 % 5) for state in range(chain.size)])
    exact, rounded = (metropolis_hastings(form, list(weights)) for form in (chain, without_fractions(chain)))
    flows = weights[:, None] * dense(exact.chain)
    assert (flows == flows.T).all()
    assert exact.chain.start == rounded.chain.start == chain.start
    assert rounded.chain.matrix.toarray() == pytest.approx(exact.chain.matrix.toarray(), abs=1e-15)
    assert_close(rounded.acceptance.floats, exact.acceptance.floats)
    reaches_weights = (limit_matrix(dense(exact.chain)) == weights / weights.sum()).all()
    assert (exact.message is None) == reaches_weights
    assert rounded.message == exact.message
