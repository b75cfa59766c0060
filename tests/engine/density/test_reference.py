from math import erfc, exp, lgamma, log, pi, sqrt

import numpy as np
import pytest
from densities import BANANA, BIOASSAY, COIN, FUNNEL, NORMAL, SKEWED, TWO_MODES, density, table
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import special, stats

from lilyhop.engine.density.expectations import exact_expectation
from lilyhop.engine.density.model import Density, Variable
from lilyhop.engine.density.reference import exact_reference
from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.run.wanted import Cancelled, only_while
from lilyhop.engine.value import Parameter

ACCURACY = 1e-3


@pytest.mark.parametrize(
    ("model", "total", "means", "sds"),
    [
        (BANANA, 4 * pi, (0, 0), (2, sqrt(3))),
        (FUNNEL, 6 * pi, (0, 0), (exp(9 / 4), 3)),
        (TWO_MODES, 2 * pi, (2, 2), (3.5, 3.5)),
        (SKEWED, 1 / 15, (3, 2 / 7), (sqrt(3), sqrt(10 / 392))),
        (COIN, 1 / 1320, (2 / 3,), (sqrt(2 / 117),)),
        (density("(1 + (x²+y²)/3)^(-5/2)"), 2 * pi, (0, 0), (sqrt(3), sqrt(3))),
        (density("(x-1000)^2 + (y+777)^2 < 0.01"), pi / 100, (1000, -777), (0.05, 0.05)),
        (density("(0<y<x<1)*8xy"), 1, (0.8, 8 / 15), (sqrt(2 / 75), sqrt(11 / 225))),
        (density("(x>0)*2*sqrt(x)*exp(-x) + (x<0)*sqrt(pi)*exp(x)"), 2 * sqrt(pi), (0.25,), (sqrt(45 / 16),)),
        (
            density("+".join(f"exp(-(x-{3 * k})^2)" for k in range(60))),
            60 * sqrt(pi),
            (88.5,),
            (sqrt(2699.75),),
        ),
        (density("0.99 < x^2+y^2 < 1"), pi / 100, (0, 0), (sqrt(0.4975),) * 2),
        (density("sqrt(1 - x^2 - y^2)"), 2 * pi / 3, (0, 0), (sqrt(0.2),) * 2),
        (density("max(0, 1 - |x-50| - |y|)"), 2 / 3, (50, 0), (sqrt(0.1),) * 2),
        (density("x^-0.9 exp(-x)", x=(0, None)), exp(lgamma(0.1)), (0.1,), (sqrt(0.1),)),
        (density("1/sqrt(x(1-x)y(1-y))", (0, 1), (0, 1)), pi**2, (0.5, 0.5), (sqrt(1 / 8),) * 2),
        (
            density("exp(-x²/2-y²/2) + 1e6 exp(-((x-2.2)²+y²)/2e-6)"),
            4 * pi,
            (1.1, 0),
            (sqrt(1.71), sqrt(0.5)),
        ),
        (density("(x^2 - 2xy + y^2) exp(-x^2-y^2)"), pi, (0, 0), (1, 1)),
        (Density("-(hypot(x, y) - 3)^2/2e-4"), 0.06 * pi * sqrt(2 * pi), (0, 0), (sqrt(4.5),) * 2),
        (Density("-(1-x)^2 - 100(y-x^2)^2"), pi / 10, (1, 1.5), (sqrt(0.5), sqrt(2.505))),
    ],
    ids=lambda value: getattr(value, "formula", ""),
)
def test_awkward_targets(model, total, means, sds):
    reference = exact_reference(model)
    assert reference.log_normalizer == pytest.approx(log(total), abs=ACCURACY)
    assert reference.outside < 0.03
    for marginal, mean, sd in zip(reference.marginals, means, sds, strict=True):
        assert marginal.mean == pytest.approx(mean, abs=ACCURACY * sd)
        assert marginal.sd == pytest.approx(sd, rel=ACCURACY)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)),
    st.tuples(st.floats(-8, 8), st.floats(-8, 8)),
    st.floats(-0.9999, 0.9999),
)
def test_any_normal_is_found(offsets, exponents, correlation):
    sds = 10 ** np.array(exponents)
    means = np.array(offsets) * sds
    values = zip("abstr", (*means, *sds, correlation), strict=True)
    formula = "normal_lpdf(x, a, s) + normal_lpdf(y, b + r*t*(x-a)/s, t*sqrt(1-r^2))"
    reference = exact_reference(
        Density(formula, parameters=tuple(Parameter(name, float(value), 0, 1) for name, value in values))
    )
    assert (reference.log_normalizer, reference.correlation) == pytest.approx((0, correlation), abs=ACCURACY)
    for marginal, mean, sd in zip(reference.marginals, means, sds, strict=True):
        assert (np.array(marginal.interval) - mean) / sd == pytest.approx([-1.959964, 1.959964], abs=ACCURACY)


def test_bins_and_curves():
    reference = exact_reference(SKEWED)
    exact = []
    for marginal, law in zip(reference.marginals, (stats.gamma(3), stats.beta(2, 5)), strict=True):
        exact.append(np.diff(law.cdf(marginal.bin_edges), prepend=0, append=1))
        assert marginal.bin_shares == pytest.approx(exact[-1], abs=1e-5)
        assert marginal.curve[:, 1] == pytest.approx(law.pdf(marginal.curve[:, 0]), rel=ACCURACY, abs=1e-12)
    assert np.abs(reference.joint_shares - np.outer(*exact)).sum() < ACCURACY
    assert reference.outside == pytest.approx(1 - exact[0][1:-1].sum() * exact[1][1:-1].sum(), abs=1e-5)


def test_posteriors():
    a, b = exact_reference(BIOASSAY).marginals
    assert (a.mean, b.mean, a.sd, b.sd) == pytest.approx((1.31471, 11.63556, 1.10208, 5.77309), rel=ACCURACY)
    data = np.random.default_rng(1).normal(1e6, 2, 100_000)
    variables = (Variable("mu"), Variable("sigma", 0))
    model = Density(
        "-log(sigma)", variables=variables, log_likelihood="normal_lpdf(d, mu, sigma)", data=table(d=data)
    )
    expected = stats.t.interval(0.95, len(data) - 1, data.mean(), stats.sem(data))
    assert exact_reference(model).marginals[0].interval == pytest.approx(
        expected, abs=ACCURACY * stats.sem(data)
    )


def test_rounding_far_out_in_a_beta_binomial_is_not_taken_for_mass():
    counts = table(k=[0, 0, 1, 2, 5, 4, 6, 9, 16, 15], n=[20, 19, 20, 25, 49, 20, 22, 24, 52, 46])
    likelihood = "lbeta(exp(x) + k, exp(y) + n - k) - lbeta(exp(x), exp(y))"
    model = Density("x + y - 2.5logaddexp(x, y)", log_likelihood=likelihood, data=counts)
    x, y = np.meshgrid(*[np.linspace(-6, 22, 400)] * 2)
    k, n = (np.array(column.values)[:, None, None] for column in counts)
    logs = special.betaln(np.exp(x) + k, np.exp(y) + n - k) - special.betaln(np.exp(x), np.exp(y))
    weights = np.exp(logs.sum(axis=0) + x + y - 2.5 * np.logaddexp(x, y))
    assert exact_reference(model).marginals[0].mean == pytest.approx(
        np.average(x, weights=weights), abs=ACCURACY
    )
    with pytest.raises(InputError, match="normalised"):
        exact_reference(replace(model, formula="x + y"))


def test_a_costly_posterior_is_as_accurate():
    data = np.random.default_rng(2).standard_t(4, 600)
    model = Density(
        "0",
        variables=(Variable("x"), Variable("y", 0)),
        log_likelihood="student_t_lpdf(d, 4, x, y)",
        data=table(d=data),
    )
    x, y = np.meshgrid(np.linspace(-0.4, 0.4, 60), np.linspace(0.65, 1.45, 60))
    logs = stats.t.logpdf(data[:, None, None], 4, x, y).sum(axis=0)
    weights = np.exp(logs - logs.max())
    for marginal, grid in zip(exact_reference(model).marginals, (x, y), strict=True):
        mean = np.average(grid, weights=weights)
        assert marginal.mean == pytest.approx(mean, abs=ACCURACY * marginal.sd)
        assert marginal.sd == pytest.approx(
            np.average((grid - mean) ** 2, weights=weights) ** 0.5, rel=ACCURACY
        )


def posterior(likelihood, rows=5000):
    random = np.random.default_rng(5)
    t = random.normal(size=rows)
    data = table(
        t=t,
        k=random.random(rows) < special.expit(0.5 + t),
        d=1 + 2 * t + random.standard_t(4, rows),
        wave=np.sin(40 * t) + random.normal(size=rows),
    )
    return Density("normal_lpdf(x, 0, 50) + normal_lpdf(y, 0, 50)", log_likelihood=likelihood, data=data)


def on_grid(reference, across, up):
    """The log of the integral, and the means, by the midpoint rule over every row of the data."""
    grids = np.meshgrid(np.linspace(*across, 41), np.linspace(*up, 41))
    logs = reference.target.log_density(*grids)
    cell = np.diff(across)[0] * np.diff(up)[0] / 40**2
    means = [np.average(grid, weights=special.softmax(logs)) for grid in grids]
    return special.logsumexp(logs) + log(cell), means


@pytest.mark.parametrize(
    ("likelihood", "is_condensed"),
    [
        ("bernoulli_logit_lpmf(k, x + y*t)", True),
        ("cauchy_lpdf(d, x, exp(y))", True),
        ("-(d - x - y*t)^2/4 - log1p((d - x - y*t)^2/400)", True),
        ("laplace_lpdf(d, x, exp(y))", False),  # no polynomial follows a kink in every row
    ],
)
def test_many_rows_are_condensed_only_where_nothing_is_lost(likelihood, is_condensed):
    reference = exact_reference(posterior(likelihood))
    assert (reference.stand_in is not reference.target) == is_condensed
    ranges = [(each.mean - 7 * each.sd, each.mean + 7 * each.sd) for each in reference.marginals]
    log_total, means = on_grid(reference, *ranges)
    assert reference.log_normalizer == pytest.approx(log_total, abs=ACCURACY)
    for marginal, mean in zip(reference.marginals, means, strict=True):
        assert marginal.mean == pytest.approx(mean, abs=ACCURACY * marginal.sd)


def test_a_likelihood_that_ripples_between_the_kept_rows_is_not_condensed_wrongly():
    model = replace(
        posterior("-(wave - sin(x*t))^2/2", 20_000), formula="0", variables=(Variable("x", 0, 60),)
    )
    reference = exact_reference(model)
    x = np.linspace(39.9, 40.1, 201)
    weights = special.softmax(reference.target.log_density(x))
    assert reference.marginals[0].mean == pytest.approx(weights @ x, abs=ACCURACY * reference.marginals[0].sd)


def test_a_rare_event_keeps_its_accuracy_when_rows_are_condensed():
    reference = exact_reference(posterior("bernoulli_logit_lpmf(k, x + y*t)"))
    x, y = reference.marginals
    edge = round(x.mean + 8 * x.sd, 3)
    across, weights = np.polynomial.legendre.leggauss(20)
    up = y.mean + y.sd * np.linspace(-10, 10, 41)
    logs = reference.target.log_density(edge + x.sd * (across + 1), up[:, None]) - reference.log_normalizer
    expected = (np.exp(logs) @ weights).sum() * x.sd * y.sd / 2
    assert exact_expectation(reference, f"x > {edge}") == pytest.approx(expected, rel=ACCURACY, abs=0)


def test_a_reference_that_nobody_wants_stops_and_can_be_asked_for_again():
    model, answers = Density("-x^2/2 - (y-17)^2/2"), iter([True] * 3)
    with pytest.raises(Cancelled), only_while(lambda: next(answers, False)):
        exact_reference(model)
    assert exact_reference(model).marginals[1].mean == pytest.approx(17)


@pytest.mark.parametrize(
    ("freedom", "has_mean", "has_sd"), [(1, False, False), (2, True, False), (2.5, True, True)]
)
def test_missing_moments_are_named(freedom, has_mean, has_sd):
    reference = exact_reference(density(f"(1 + (x^2+y^2)/{freedom})^(-{freedom}/2 - 1)"))
    x = reference.marginals[0]
    assert (x.mean is not None, x.sd is not None, not reference.notes) == (has_mean, has_sd, has_sd)
    assert x.interval == pytest.approx(stats.t.interval(0.95, freedom), rel=ACCURACY)


def test_too_much_detail_gives_no_numbers():
    reference = exact_reference(density("exp(-x^2)(1 + sin(1e5x))"))
    assert (reference.is_trusted, reference.log_normalizer, reference.marginals[0].mean) == (
        False,
        None,
        None,
    )
    assert "cannot be trusted" in reference.notes[0]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (density("exp(-x^2)/(1+exp(-y))"), "normalised.* y goes far"),
        (density("1/(1+x^2+y^2)"), "normalised"),
        (density("1"), "normalised"),
        (Density("-(x-y)^2"), "normalised"),
        (Density("x^2 + y^2"), "normalised"),
        (Density("exp(x) - x^2 - y^2"), "normalised.* x goes far"),
        (Density("y^3 - x^2"), "normalised.* y goes far"),
        (Density("x^3 - y^2"), "normalised.* x goes far"),
        (density("1/(1-x)", (0, 1)), "near x = 1"),
        (density("1/(xy)", (0, 1), (0, 1)), "normalised"),
        (density("exp(-x^2)/|x-0.3|"), "near x = 0.3"),
        (density("x exp(-x^2-y^2)"), "negative"),
        (density("exp(-x^2-y^2) - 0.001"), "negative"),
        (density("(x+10) exp(-x^2)"), "negative"),
        (density("x > 2", (0, 1)), "zero or undefined everywhere"),
        (Density("-x^2 + 9^9^9^9"), "too large"),
    ],
    ids=lambda value: getattr(value, "formula", ""),
)
def test_refusals(model, words):
    with pytest.raises(InputError, match=words):
        exact_reference(model)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("x > 8", erfc(7 / sqrt(2)) / 2), ("x*y", -0.4), ("exp(y)", 1), ("x - 1", 0), ("-3", -3)],
)
def test_expectations(text, expected):
    assert exact_expectation(exact_reference(NORMAL), text) == pytest.approx(expected, rel=ACCURACY, abs=0)


@pytest.mark.parametrize("text", ["log(x)", "1/x", "exp(x^2)"])
def test_missing_expectations(text):
    with pytest.raises(NoAnswer, match="does not exist"):
        exact_expectation(exact_reference(NORMAL), text)


def test_endless_ripples_do_not_carry_the_view_away():
    # Its central 95% ends near 20 / pi.
    reference = exact_reference(density("(sin(x)/x)^2"))
    assert reference.log_normalizer == pytest.approx(log(pi), abs=ACCURACY)
    low, high = reference.view[0]
    assert -30 < low < -20 / pi
    assert 20 / pi < high < 30


@pytest.mark.parametrize("ripple", ["sin(1e4 x)", "sin(1e4 x)/5"])
def test_ripples_too_fine_to_follow_give_no_exact_number(ripple):
    assert not exact_reference(density(f"(1 + {ripple}) exp(-x^2/2)")).is_trusted


@pytest.mark.parametrize("formula", ["exp(-x^2) + 1e-6/(1 + x^2)", "(2 + cos(x))/(1 + x^2)"])
def test_a_faint_or_rippled_cauchy_tail_leaves_no_mean(formula):
    reference = exact_reference(density(formula))
    assert reference.is_trusted
    assert reference.marginals[0].mean is None
