import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from sacks import every_choice, knapsack

from lilyhop.engine.chain.model_report import analyze_model
from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack.explain import explain_step, is_overweight
from lilyhop.engine.knapsack.generate import KINDS, random_knapsack
from lilyhop.engine.knapsack.model import Item, Knapsack
from lilyhop.engine.knapsack.moves import STAGES, WAYS
from lilyhop.engine.knapsack.optimum import optimum
from lilyhop.engine.knapsack.problem import resolve
from lilyhop.engine.knapsack.scene import Scene, quick_answers
from lilyhop.engine.knapsack.search import start_search
from lilyhop.engine.knapsack.views import VIEWS, value_bars
from lilyhop.engine.knapsack.whole_chain import whole_chain
from lilyhop.engine.run.settings import RunSettings, SamplerChoice

SMALL = knapsack("2.6", (24, "1.2"), (13, "0.7"), (23, "1.1"), (15, "0.8"), (16, "0.9"), (99, 9))
FIXED = [(SamplerChoice("walk"), math.inf), (SamplerChoice("metropolis", (("temperature", 15.0),)), 15)]


def search(model, way="annealing", steps=0, **settings):
    way = SamplerChoice(way) if isinstance(way, str) else way
    made = start_search(model, RunSettings(samplers=(way,), **settings))
    made.advance(steps)
    return made


def scene(model, way, steps):
    return Scene(search(model, way, steps).snapshot(), quick_answers(model, way), optimum(resolve(model)))


@pytest.mark.parametrize("way", WAYS)
def test_a_run_does_not_depend_on_its_batches(way):
    model = random_knapsack(40, next(iter(KINDS)), 3)
    whole, pieces = search(model, way, 30_000, burn_in=77).snapshot(), search(model, way, burn_in=77)
    sizes = np.random.default_rng(0)
    while pieces.taken < whole.taken:
        pieces.advance(min(int(sizes.integers(1, 700)), whole.taken - pieces.taken))
    for key, value in vars(pieces.snapshot()).items():
        assert np.array_equal(value, getattr(whole, key)), key
    assert whole.visits.sum() == whole.counted * whole.chains


@pytest.mark.parametrize("way", WAYS)
def test_the_draws_replay_to_the_sack_and_its_best(way):
    model = random_knapsack(30, list(KINDS)[1], 1)
    run = search(model, way, chains=2)
    value, weight, best, put_in, taken_out = run.draw(3000)
    sack, best_sack, most = set(), set(), 0
    for step in range(3000):
        entering, leaving = put_in.values[step, 0], taken_out.values[step, 0]
        assert entering not in sack
        assert leaving in sack | {30}
        sack = (sack | {entering}) - {leaving, 30}
        assert value.values[step, 0] == sum(int(model.items[item].value) for item in sack)
        assert weight.values[step, 0] == sum(int(model.items[item].weight) for item in sack)
        if value.values[step, 0] > most:
            best_sack, most = sack, value.values[step, 0]
        assert best.values[step, 0] == most
    assert weight.values.max() <= int(model.capacity)
    assert ((put_in.values < 30) & (taken_out.values < 30)).any() == (way == "annealing")
    assert run.snapshot().best.value == value.values.max()
    alone = search(model, way, 3000, chains=1).snapshot()
    assert (set(np.flatnonzero(alone.in_sack)), set(np.flatnonzero(alone.in_best))) == (sack, best_sack)


def stationary_by_value(model, temperature):
    weights = Counter()
    for value in every_choice(model).values():
        weights[value] += math.exp(value / temperature)
    return {value: weights[value] / weights.total() for value in sorted(weights)}


@pytest.mark.parametrize(("way", "temperature"), FIXED)
def test_the_histogram_approaches_the_stationary_one(way, temperature):
    bars, exact = value_bars(scene(SMALL, way, 1_000_000)), stationary_by_value(SMALL, temperature)
    assert bars.labels == tuple(map(str, exact))
    assert bars.exact == pytest.approx(list(exact.values()))
    # The band is about two standard errors wide.
    assert np.all(np.abs(bars.heights - bars.exact) < 2.5 * bars.noise)
    assert bars.noise.max() < 0.004


def test_twenty_items_have_an_exact_histogram_and_more_have_none():
    way = SamplerChoice("metropolis")
    bars = value_bars(scene(random_knapsack(20, next(iter(KINDS)), 1), way, 2_000_000))
    assert len(bars.labels) <= 30
    assert bars.exact.sum() > 0.999
    assert np.abs(bars.heights - bars.exact).sum() / 2 < 0.01
    assert value_bars(scene(random_knapsack(21, next(iter(KINDS)), 1), way, 10)).exact is None


@pytest.mark.parametrize(("way", "temperature"), FIXED)
def test_the_whole_chain_has_the_same_stationary_distribution(way, temperature):
    snapshot = search(SMALL, way).snapshot()
    model = whole_chain(snapshot.problem, snapshot.schedule, "Small").model
    results = analyze_model(model, None).collect(["stationary", "reversible"])
    values = every_choice(SMALL)
    weights = [
        math.exp(values[tuple(s.id >> item & 1 for item in range(6))] / temperature) for s in model.states
    ]
    assert len(model.states) == len(values)
    assert list(results["stationary"][0].values()) == pytest.approx(np.array(weights) / sum(weights))
    assert results["reversible"]


@pytest.mark.parametrize("share", [0.05, 0.1, 0.25, 0.5, 0.8])
@pytest.mark.parametrize("seed", [101, 102, 103])
def test_annealing_comes_within_one_percent_on_strongly_correlated_items(seed, share):
    model = random_knapsack(100, list(KINDS)[2], seed, share)
    found = search(model, steps=2_000_000, seed=seed).snapshot().best
    assert found.value >= Fraction(99, 100) * optimum(resolve(model)).bound
    assert found.weight <= int(model.capacity)


def test_the_schedule_follows_the_scale_of_the_values_and_its_cycles_double():
    schedule = search(SMALL).snapshot().schedule
    scaled = knapsack("2.6", *((int(item.value) * 1000, item.weight) for item in SMALL.items))
    assert search(scaled).snapshot().schedule.hot == pytest.approx(1000 * schedule.hot)
    temperatures = np.array([schedule.at(step)[0] for step in range(15 * STAGES + 1)])
    assert (np.flatnonzero(np.diff(temperatures) > 0) + 1).tolist() == [STAGES * n for n in (1, 3, 7, 15)]
    assert (temperatures.max(), temperatures.min()) == pytest.approx((schedule.hot, schedule.cold))


def test_the_explanation_tells_what_the_kernel_did():
    run, endings = search(SMALL, FIXED[1][0]), set()
    assert not run.snapshot().in_sack.any()
    for _ in range(300):
        before = run.snapshot()
        run.advance(1)
        now = run.snapshot()
        step, words = now.last_step, explain_step(now)
        assert step.accepted == (before.in_sack != now.in_sack).any() == ("accepted" in words)
        if step.leaving is not None:
            assert step.accepted == (step.drawn < math.exp(-int(SMALL.items[step.leaving].value) / 15))
        else:
            assert step.accepted != is_overweight(now)
        endings.add(words.rpartition(", ")[2])
    assert len(endings) == 4


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "model",
    [
        knapsack(0, (1, 1)),
        knapsack(0, (1, 0), (0, 0)),
        knapsack(9, (0, 1)),
        knapsack("1e100", ("1e100", "1e-100"), ("1e-100", "1e100"), ("1/3", "1/7")),
    ],
)
def test_awkward_sacks_are_solved_and_plotted(model, way):
    for steps in (0, 1, 5000):
        shown = scene(model, SamplerChoice(way), steps)
        for view in VIEWS.values():
            view.content(shown)
        assert explain_step(shown.snapshot)
    assert shown.snapshot.best.value == pytest.approx(max(every_choice(model).values()))
    assert shown.snapshot.best.weight <= Fraction(model.capacity)


def test_too_many_chains_for_the_memory_are_refused():
    with pytest.raises(InputError, match="50,000 chains"):
        search(random_knapsack(1000, next(iter(KINDS)), 1), chains=100_000)


@pytest.mark.parametrize(
    ("names", "last_state", "key"),
    [
        (("Map", "Pen"), "Map + Pen", "uniform."),
        (("Laptop", "iPad", "Tablet"), "L + I + T", "\nL: Laptop · I: iPad · T: Tablet"),
        (("Tent pegs", "Tent poles"), "1 + 2", "\n1: Tent pegs · 2: Tent poles"),
        (("2 blankets", "1 lantern"), "1 + 2", "\n1: 2 blankets · 2: 1 lantern"),
    ],
)
def test_the_whole_chain_says_what_its_short_names_stand_for(names, last_state, key):
    model = Knapsack(items=tuple(Item(name=name, value="1", weight="1") for name in names), capacity="9")
    snapshot = search(model, "walk").snapshot()
    document = whole_chain(snapshot.problem, snapshot.schedule, "Bag")
    assert document.model.states[-1].name == last_state
    assert document.note.endswith(key)
