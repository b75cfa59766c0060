import re

import numpy as np
import pytest
from densities import BANANA, COIN, NORMAL, SKEWED, density, sampling
from msgspec.structs import replace
from scipy import stats

from lilyhop.engine.density.comparison import Comparison
from lilyhop.engine.density.samplers.registry import SAMPLERS, slider_range
from lilyhop.engine.density.summary import autocorrelations, estimates, summarise
from lilyhop.engine.density.verdict import verdict
from lilyhop.engine.errors import InputError
from lilyhop.engine.run.settings import RunSettings, SamplerChoice

WITH_ESTIMATE = replace(BANANA, estimates=("x > 1",))


def columns(run, steps):
    return {column.name: column.values for column in run.draw(steps)}


@pytest.mark.parametrize(
    ("name", "settings"), [*((name, {}) for name in SAMPLERS), ("metropolis", {"drop_rejected": 1})]
)
def test_any_split_gives_the_same_run(name, settings):
    whole, pieces = (sampling(WITH_ESTIMATE, name, chains=5, burn_in=77, **settings) for _ in range(2))
    expected = columns(whole, 2500)
    random = np.random.default_rng(1)
    while left := whole.taken - pieces.taken:
        steps, done = min(left, int(random.choice([1, 2, 31, 400]))), pieces.taken - 77
        if done >= 0 and random.random() < 0.5:
            assert np.array_equal(columns(pieces, steps)["x"], expected["x"][done : done + steps])
        else:
            pieces.advance(steps)
    first, second = whole.snapshot(), pieces.snapshot()
    for one, other in zip((*first.tally, first.distances), (*second.tally, second.distances), strict=True):
        assert np.array_equal(one, other)
    assert (first.explanation.sentence, first.evaluations) == (
        second.explanation.sentence,
        second.evaluations,
    )


@pytest.mark.parametrize("chains", [2, 11, 70])
@pytest.mark.parametrize(
    ("name", "settings"), [*((name, {}) for name in SAMPLERS), ("metropolis", {"drop_rejected": 1})]
)
def test_a_run_is_the_same_on_any_number_of_cores(name, settings, chains):
    runs = [
        sampling(WITH_ESTIMATE, name, chains=chains, burn_in=77, cores=cores, **settings) for cores in (1, 3)
    ]
    for run in runs:
        run.advance(3000)
    assert np.array_equal(*(columns(run, 50)["y"] for run in runs))
    first, second = (run.snapshot() for run in runs)
    for one, other in zip(first.tally, second.tally, strict=True):
        assert np.array_equal(one, other)
    for part in ("points", "distances", "evaluations", "divergences", "settings"):
        assert np.array_equal(getattr(first, part), getattr(second, part))
    assert first.explanation.sentence == second.explanation.sentence


@pytest.mark.parametrize("name", SAMPLERS)
def test_more_chains_leave_the_first_as_they_were(name):
    few, many = (columns(sampling(BANANA, name, chains=chains, burn_in=40), 30)["y"] for chains in (2, 9))
    assert np.array_equal(few, many[:, :2])


@pytest.mark.parametrize(("chains", "steps"), [(1, 3), (3, 20_001), (40, 700)])
def test_the_snapshot_describes_the_draws(chains, steps):
    run = sampling(WITH_ESTIMATE, chains=chains, burn_in=10)
    draws = columns(run, steps)
    x, y, snapshot = draws["x"], draws["y"], run.snapshot()
    assert draws["log_density"] == pytest.approx(-(x**2) / 8 - (y - (x**2 - 4) / 4) ** 2 / 2)
    assert np.array_equal(draws["accepted"][1:], x[1:] != x[:-1])
    assert snapshot.acceptance == pytest.approx(draws["accepted"].mean())
    assert snapshot.means == pytest.approx([x.mean(), y.mean()])
    assert snapshot.sds == pytest.approx([x.std(ddof=1), y.std(ddof=1)])
    assert snapshot.correlation == pytest.approx(np.corrcoef(x.ravel(), y.ravel())[0, 1])
    assert estimates(snapshot)[0].value == pytest.approx(np.mean(x > 1))
    shares = [np.mean(y < end) for end in summarise(snapshot).variables[1].interval]
    assert shares == pytest.approx([0.025, 0.975], abs=0.001 + 2 / y.size)
    edges = snapshot.reference.marginals[1].bin_edges
    assert snapshot.histograms[1] == pytest.approx(np.histogram(y, edges)[0] / y.size / np.diff(edges))
    joint, across, up = np.histogram2d(
        x.ravel(), y.ravel(), snapshot.joint_histogram.shape, snapshot.reference.view
    )
    assert snapshot.joint_histogram == pytest.approx(joint / x.size / np.outer(np.diff(across), np.diff(up)))
    assert np.array_equal(snapshot.points.T, [x[-1], y[-1]])
    recent = snapshot.recent.points[~snapshot.recent.in_burn_in, 0]
    assert np.array_equal(recent, x.ravel()[-len(recent) :])
    counted = snapshot.traces.steps > 10
    assert np.array_equal(snapshot.traces.values[0].T[counted], x[snapshot.traces.steps[counted] - 11, :8])
    stride = -(-steps // snapshot.kept.shape[2])
    assert np.array_equal(snapshot.kept[1].T, y[::stride, :32])


def test_memory_is_flat_and_the_distance_falls():
    run = sampling(NORMAL)
    run.advance(2000)
    early = run.snapshot()
    run.advance(1_000_000)
    late = run.snapshot()
    assert [array.shape for array in early.tally] == [array.shape for array in late.tally]
    assert late.distances[-1, 1] < early.distances[-1, 1] / 5
    assert early.counted == 1000 == early.tally.joint_counts.sum() / 4


def test_a_set_step_is_the_proposals_standard_deviation():
    moves = np.diff(
        [
            *columns(
                sampling(density("1", (-1e6, 1e6), (-1e3, 1e3), start=(0.0, 0.0)), step=0.3), 5000
            ).values()
        ][:2],
        axis=1,
    )
    assert stats.kstest(moves.ravel() / 0.3, "norm").pvalue > 1e-4


def test_autocorrelation_of_gibbs_on_a_normal_is_geometric():
    run = sampling(NORMAL, "gibbs")
    run.advance(5000)
    assert autocorrelations(run.snapshot(), 3).mean(axis=(0, 1)) == pytest.approx(
        0.64 ** np.arange(4), abs=0.06
    )


@pytest.mark.parametrize("model", [SKEWED, COIN], ids=["two variables", "one"])
@pytest.mark.parametrize("name", SAMPLERS)
def test_every_step_is_explained_from_the_start(name, model):
    run = sampling(model, name, chains=2, burn_in=5)
    assert run.snapshot().explanation is None
    for _ in range(25):
        assert verdict(run.snapshot()).level == "early"
        run.advance(1)
        snapshot = run.snapshot()
        explanation = snapshot.explanation
        assert explanation.sentence.endswith(".")
        assert not re.search(r"\b(nan|inf)\b", explanation.sentence)
        assert all(np.isfinite(shape.points).all() for shape in explanation.shapes)
        drawn = np.vstack([shape.points for shape in explanation.shapes])
        assert snapshot.points[0, 0] in drawn[:, 0]
    for setting in snapshot.sampler.settings_for(snapshot.reference.target):
        low, high = slider_range(setting, snapshot.reference)
        assert low <= snapshot.settings[setting.name] <= high


def test_the_sentence_tells_what_the_kernel_did():
    run = sampling(NORMAL, chains=1, burn_in=0, step=1)
    log_density = run.snapshot().reference.target.log_density
    for _ in range(50):
        accepted = columns(run, 1)["accepted"][0, 0]
        explanation = run.snapshot().explanation
        start, proposal = explanation.shapes[-1].points
        ratio, drawn = (
            float(text.replace(",", ""))
            for text in re.search(r"is (\S+) times.*Drew (\S+),", explanation.sentence).groups()
        )
        assert ratio == pytest.approx(np.exp(log_density(*proposal) - log_density(*start)), rel=0.06)
        assert (
            accepted == ("is accepted" in explanation.sentence) == (explanation.shapes[-1].role == "accepted")
        )
        assert drawn <= ratio * 1.06 if accepted else drawn >= ratio / 1.06


@pytest.mark.parametrize(
    ("start", "words"), [((1.0, 2.0), "outside the bounds"), ((0.0, 0.5), "zero"), ((1.0,), "each variable")]
)
def test_bad_starts(start, words):
    with pytest.raises(InputError, match=words):
        sampling(replace(SKEWED, start=start))


def test_samplers_side_by_side_draw_what_they_would_alone():
    names = ("gibbs", "metropolis")
    comparison = Comparison(BANANA, RunSettings(burn_in=20, samplers=tuple(map(SamplerChoice, names))))
    comparison.advance(5)
    together = columns(comparison, 900)
    for name, snapshot in zip(names, comparison.snapshot().runs, strict=True):
        assert np.array_equal(together[f"{name}_x"], columns(sampling(BANANA, name, burn_in=20), 900)["x"])
        assert summarise(snapshot).effective_per_evaluation == pytest.approx(
            summarise(snapshot).effective_draws / snapshot.evaluations
        )
    assert [run.evaluations for run in comparison.snapshot().runs] == [7200, 3600]
