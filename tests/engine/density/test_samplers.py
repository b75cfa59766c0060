"""The statistical harness that every sampler must pass, and every classic mistake must fail."""

import numpy as np
import pytest
from densities import BANANA, COIN, NORMAL, SKEWED, TWO_MODES, density, sampling
from msgspec.structs import replace
from scipy import stats

from lilyhop.engine.density.model import Density
from lilyhop.engine.density.samplers.registry import SAMPLERS
from lilyhop.engine.density.summary import estimates, summarise
from lilyhop.engine.density.verdict import verdict

# Of failing a correct sampler, in one comparison. There are some hundreds.
FALSE_ALARM = 1e-5
CHAINS = 20_000


def banana_draws(uniforms):
    first, second = stats.norm.ppf(uniforms)
    return 2 * first, first**2 - 1 + second


# Each target, with a map from uniforms to exact draws and its inverse. None relies on the reference.
LAWS = {
    "banana": (BANANA, banana_draws, lambda x, y: stats.norm.cdf([x / 2, y - x**2 / 4 + 1])),
    "skewed": (
        SKEWED,
        lambda u: (stats.gamma.ppf(u[0], 3), stats.beta.ppf(u[1], 2, 5)),
        lambda x, y: [stats.gamma.cdf(x, 3), stats.beta.cdf(y, 2, 5)],
    ),
    "coin": (COIN, lambda u: (stats.beta.ppf(u[0], 8, 4), 0 * u[1]), lambda x, _: [stats.beta.cdf(x, 8, 4)]),
}
MISTAKES = [
    (name, setting.name)
    for name in SAMPLERS
    for setting in SAMPLERS[name].settings
    if setting.kind == "mistake"
]


def invariance_p_value(law, name, **settings):
    """Start many chains at exact draws, take some steps, and test that they are still exact draws."""
    model, exact_draws, to_uniforms = LAWS[law]
    run = sampling(model, name, chains=CHAINS, burn_in=0, **settings)

    start = np.array(exact_draws(np.random.default_rng(5).random((2, run.members, CHAINS))))
    run.place(start)
    # Hot rungs start at the cold target, and must first spread out.
    run.advance(150 if name == "tempering" else 12)
    x, y = run.snapshot().points.T
    assert np.mean(x != start[0, 0]) > 0.9
    uniforms = np.transpose(to_uniforms(x, y))
    counts, _ = np.histogramdd(uniforms, 6, [(0, 1)] * uniforms.shape[1])
    return stats.chisquare(counts.ravel()).pvalue


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("name", SAMPLERS)
def test_exact_draws_stay_exact(name, law):
    assert invariance_p_value(law, name) > FALSE_ALARM


@pytest.mark.parametrize(("name", "mistake"), MISTAKES)
def test_each_mistake_fails_the_same_test(name, mistake):
    # Dropping rejections does harm in proportion to how many there are.
    rejecting = {"step": 0.9} if name in ("hmc", "mala") else {}
    assert invariance_p_value("banana", name, **rejecting, **{mistake: 1}) < FALSE_ALARM


@pytest.mark.parametrize(
    "model",
    [
        NORMAL,
        SKEWED,
        COIN,
        density("x^2 + y^2 < 1"),
        Density("normal_lpdf(x, 1e4, 1e-3) + normal_lpdf(y, 1e7(x - 1e4), 100)"),
        replace(NORMAL, start=(600.0, -600.0)),
    ],
    ids=["normal", "skewed", "coin", "disc", "needle", "distant start"],
)
@pytest.mark.parametrize("name", SAMPLERS)
def test_defaults_give_moments_within_their_errors(name, model, request):
    if name in ("gibbs", "componentwise") and "needle" in request.node.name:
        model = Density(
            "normal_lpdf(x, 1e4, 1e-3) + normal_lpdf(y, 0, 100)"
        )  # moves along the axes cannot follow a tilt
    products = (
        ("x", "x^2")
        if model is COIN
        else ("x", "y", "y^2", "(x - 1e4)*y" if "1e4" in model.formula else "x*y")
    )
    run = sampling(replace(model, estimates=products), name)
    run.advance(41_000)
    snapshot = run.snapshot()
    assert verdict(snapshot).warnings == ()
    for variable, exact in zip(summarise(snapshot).variables, snapshot.reference.marginals, strict=True):
        assert abs(variable.mean - exact.mean) < stats.norm.isf(FALSE_ALARM) * variable.mcse
    for estimate in estimates(snapshot)[1:]:
        assert abs(estimate.value - estimate.exact) < stats.norm.isf(FALSE_ALARM) * estimate.mcse


@pytest.mark.parametrize(
    ("name", "chains", "steps"),
    [("metropolis", 4, 300), ("metropolis", 1, 20_000), ("hmc", 4, 2000), ("gibbs", 64, 100)],
)
def test_error_bars_cover_the_truth_as_often_as_they_claim(name, chains, steps):
    runs, covered = 300, 0
    for seed in range(runs):
        run = sampling(replace(NORMAL, estimates=("x > 2",)), name, chains=chains, seed=seed, burn_in=200)
        run.advance(200 + steps)
        (estimate,) = estimates(run.snapshot())
        covered += abs(estimate.value - stats.norm.sf(1)) < 1.96 * estimate.mcse
    assert stats.binomtest(int(covered), runs, 0.95).pvalue > 1e-3


def test_tempering_weighs_distant_modes():
    far = density("exp(-(x^2+y^2)/2) + 3exp(-((x-300)^2+y^2)/2)", start=(0.0, 0.0), estimates=("x > 150",))
    for model in (replace(TWO_MODES, start=(4.0, 4.0), estimates=("x > 0",)), far):
        run = sampling(model, "tempering")
        run.advance(50_000)
        (estimate,) = estimates(run.snapshot())
        assert estimate.mcse < 0.01
        assert abs(estimate.value - 0.75) < stats.norm.isf(FALSE_ALARM) * estimate.mcse


def test_gibbs_crosses_between_modes_and_reaches_heavy_tails():
    run = sampling(
        density(
            "(exp(-50x^2) + exp(-50(x-40)^2)) / (1 + y^2)", start=(0.0, 0.0), estimates=("x > 20", "y > 300")
        ),
        "gibbs",
    )
    run.advance(100_000)
    for estimate, exact in zip(estimates(run.snapshot()), (0.5, stats.cauchy.sf(300)), strict=True):
        assert abs(estimate.value - exact) < stats.norm.isf(FALSE_ALARM) * estimate.mcse < 0.25 * exact
    assert run.snapshot().acceptance > 0.97
