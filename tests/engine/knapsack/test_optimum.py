from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacks import every_choice, knapsack
from scipy.optimize import LinearConstraint, milp

from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack import optimum as solver
from lilyhop.engine.knapsack.generate import KINDS, random_knapsack
from lilyhop.engine.knapsack.optimum import greedy, optimum
from lilyhop.engine.knapsack.problem import resolve
from lilyhop.engine.knapsack.report import analyze_knapsack

AMOUNTS = st.one_of(st.integers(0, 12), st.fractions(0, 40, max_denominator=10), st.integers(0, 10**12))


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.tuples(AMOUNTS, AMOUNTS), min_size=1, max_size=8), AMOUNTS)
def test_the_optimum_is_the_best_of_every_choice(pairs, capacity):
    model = knapsack(capacity, *pairs)
    choices, found, quick = every_choice(model), optimum(resolve(model)), greedy(resolve(model))
    assert found.proven
    assert choices[tuple(found.choice.taken * 1)] == found.bound == max(choices.values())
    assert choices[tuple(quick.taken * 1)] == quick.value


def by_table(problem):
    best = np.zeros(problem.capacity + 1, dtype=np.int64)
    for value, weight in zip(problem.values[problem.fits], problem.weights[problem.fits], strict=True):
        best[weight:] = np.maximum(best[weight:], best[: len(best) - weight] + value)
    return int(best[-1]) * problem.value_unit


@pytest.mark.parametrize("kind", KINDS)
def test_the_optimum_agrees_with_a_table_over_capacities(kind):
    for seed in range(30):
        problem = resolve(random_knapsack(10 + 5 * seed, kind, seed, share=0.05 + 0.2 * (seed % 5)))
        found = optimum(problem)
        assert found.choice.value == found.bound == by_table(problem)
        assert found.choice.weight <= problem.exact_capacity


def test_the_optimum_when_weight_is_value_plus_a_constant():
    for seed in range(20):
        values = np.random.default_rng(seed).integers(1, 1000, 60)
        problem = resolve(knapsack(values.sum() // 3, *zip(values, values + 100, strict=True)))
        assert optimum(problem).choice.value == by_table(problem)


def test_the_optimum_of_decimals_agrees_with_milp():
    values, weights = np.random.default_rng(1).uniform(1, 100, (2, 200))
    solved = milp(
        -values,
        integrality=1,
        bounds=(0, 1),
        constraints=LinearConstraint(weights[None], ub=2500),
        options={"mip_rel_gap": 0},
    )
    found = optimum(resolve(knapsack(2500, *zip(values, weights, strict=True))))
    assert found.proven
    assert float(found.bound) == pytest.approx(-solved.fun, rel=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_ten_thousand_items_are_solved(kind):
    problem = resolve(random_knapsack(10_000, kind, 1))
    found = optimum(problem)
    assert found.proven
    assert found.choice.weight <= problem.exact_capacity
    assert found.choice.value >= greedy(problem).value


def test_a_bound_is_called_a_bound(monkeypatch):
    weights = 2 * np.random.default_rng(1).integers(1, 10**9, 24)
    model = knapsack(weights.sum() // 2 | 1, *zip(weights, weights, strict=True))
    true = optimum(resolve(model)).bound
    monkeypatch.setattr(solver, "_MOST_IN_ALL", 200)
    results = analyze_knapsack(model).collect()
    assert results["optimum"] is None
    assert results["optimum_weight"] <= true <= results["upper_bound"]
    assert "only a bound" in results["notes"][0]


def test_decimal_weights_fit_exactly():
    found = optimum(resolve(knapsack("0.3", (1, "0.1"), (1, "0.2"), (5, "0.30000000000000004"))))
    assert (found.choice.value, found.choice.weight) == (2, Fraction(3, 10))


def test_too_many_digits_never_overfill_the_sack():
    problem = resolve(knapsack(1, (1, "0.5"), (1, "0.5" + "0" * 30 + "1")))
    assert optimum(problem).choice.value == 1
    assert "rounded up" in problem.notes[0]


def test_rounded_weights_hide_no_choice_that_fits():
    heavy = 10**21
    model = knapsack(2 * heavy + 3, (1, heavy + 1), (2, heavy + 2), ("0.001", heavy // 7))
    found = optimum(resolve(model))
    assert found.choice.value == found.bound == max(every_choice(model).values()) == 3


def test_a_choice_that_rounding_cannot_judge_stays_within_the_bound():
    heavy = 10**21
    model = knapsack(2 * heavy + 3, (1, heavy + 1), (2, heavy + 2), (3, heavy + 3))
    found = optimum(resolve(model))
    assert found.choice.weight <= 2 * heavy + 3
    assert found.choice.value <= max(every_choice(model).values()) <= found.bound


def test_greedy_passes_over_what_no_longer_fits():
    assert greedy(resolve(knapsack(10, (60, 6), (45, 5), (8, 4), (3, 0)))).value == 71


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (knapsack(5), "no items"),
        (knapsack("", (1, 1)), "capacity is missing"),
        (knapsack("1,000", (1, 1)), "Write 1000 or 1.000"),
        (knapsack(5, (1, 1), ("lots", 1)), 'value of "Item 2" .*"lots"'),
        (knapsack(5, (1, -1)), 'weight of "Item 1" .*"-1"'),
        (knapsack(5, ("1e999", 1)), "1e100"),
    ],
)
def test_bad_amounts_are_named(model, words):
    with pytest.raises(InputError, match=words):
        resolve(model)
