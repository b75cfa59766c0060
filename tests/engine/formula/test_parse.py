import math
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lilyhop.engine.formula.exact import evaluate
from lilyhop.engine.formula.operations import FormulaError
from lilyhop.engine.formula.parse import parse

VALUES = {"x": Fraction(3), "y": Fraction(1, 2)}


def value(text):
    return evaluate(parse(text, VALUES), VALUES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 - y", "1/2"),
        ("-x^2", "-9"),
        ("x**2 + 1", "10"),
        ("2^3^2", "512"),
        ("2^-2", "1/4"),
        ("−(x² + 2y²)/2", "-19/4"),
        ("x⁻¹", "1/3"),
        ("2e-3", "1/500"),
        ("1 - 25%", "3/4"),
        ("xy^2", "3/4"),
        ("x^2y^2", "9/4"),
        ("x(1-x)^2", "12"),
        ("(x+1)(x-1)", "8"),
        ("1/2 x", "3/2"),
        ("½x", "3/2"),
        ("2|y-x||x|", "15"),
        ("||y-x| - 4|", "3/2"),
        ("0 < x < 1", "0"),
        ("4 > x >= 3 > y", "1"),
        ("x > 1 and not y > 1 or x = 0", "1"),
        ("x != 3", "0"),
        ("if(x > 0, 1, 1/0)", "1"),
        ("max(y, 1, x)", "3"),
        ("[x + 1]\n * {y}", "2"),
    ],
)
def test_rational_formulas_are_exact(text, expected):
    assert value(text) == Fraction(expected)
    assert isinstance(value(text), Fraction)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2πx", 6 * math.pi),
        ("xe^-x", 3 * math.exp(-3)),
        ("xexp(-x)", 3 * math.exp(-3)),
        ("ln(x)^2", math.log(3) ** 2),
        ("1/(2pi) exp(y)", math.exp(0.5) / 2 / math.pi),
        ("√(x)", math.sqrt(3)),
        ("x!", 6),
        ("normal_pdf(x, 1, 2)", stats.norm.pdf(3, 1, 2)),
        ("normal_cdf(x, 1, 2)", stats.norm.cdf(3, 1, 2)),
        ("lognormal_lpdf(x, 1, 2)", stats.lognorm.logpdf(3, 2, scale=math.e)),
        ("student_t_lpdf(x, 4, 1, 2)", stats.t.logpdf(3, 4, 1, 2)),
        ("cauchy_lpdf(x, 1, 4)", stats.cauchy.logpdf(3, 1, 4)),
        ("laplace_lpdf(x, 1, 4)", stats.laplace.logpdf(3, 1, 4)),
        ("logistic_lpdf(x, 1, 4)", stats.logistic.logpdf(3, 1, 4)),
        ("uniform_lpdf(x, 1, 5)", -math.log(4)),
        ("exponential_lpdf(x, 2)", stats.expon.logpdf(3, scale=0.5)),
        ("gamma_lpdf(x, 5, 2)", stats.gamma.logpdf(3, 5, scale=0.5)),
        ("inv_gamma_lpdf(x, 5, 2)", stats.invgamma.logpdf(3, 5, scale=2)),
        ("chi_square_lpdf(x, 5)", stats.chi2.logpdf(3, 5)),
        ("weibull_lpdf(x, 5, 2)", stats.weibull_min.logpdf(3, 5, scale=2)),
        ("beta_lpdf(0.3, 5, 2)", stats.beta.logpdf(0.3, 5, 2)),
        ("bernoulli_lpmf(0, 0.3)", math.log(0.7)),
        ("binomial_lpmf(x, 5, 0.3)", stats.binom.logpmf(3, 5, 0.3)),
        ("binomial_logit_lpmf(x, 5, logit(0.3))", stats.binom.logpmf(3, 5, 0.3)),
        ("poisson_lpmf(x, 2)", stats.poisson.logpmf(3, 2)),
    ],
)
def test_functions(text, expected):
    assert value(text) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "underlined", "words"),
    [
        ("1 + 1/2x", "1/2x", "two ways"),
        ("e^-2x", "e^-2x", "two ways"),
        ("exq(x)", "exq", "Did you mean exp"),
        ("log x", "log", "brackets"),
        ("2 3", "3", "operator is missing"),
        ("(x + 1", "(", "never closed"),
        ("x + 1)", ")", "never opened"),
        ("x +", "+", "missing"),
        ("0,5*x", ",", "point"),
        ("x.real", ".", "cannot be part"),
        ("sin(x, y)", "sin(x, y)", "number of arguments"),
        ("1 + 1/(x-3)", "1/(x-3)", "divides by zero"),
        ("9^9^9^9", "9^9^9", "too large"),
        ("1e999", "1e999", "too large"),
        ("sqrt(-x)", "sqrt(-x)", "undefined"),
        ("(-x)^y", "(-x)^y", "undefined"),
        ("1 - p", "p", "no value"),
        ("(" * 101 + "x" + ")" * 101, "(", "nested"),
    ],
)
def test_mistakes_are_underlined(text, underlined, words):
    with pytest.raises(FormulaError, match=words) as raised:
        value(text)
    assert text[slice(*raised.value.span)] == underlined


def test_names_come_in_order_of_use():
    assert parse("rate*p(1-p) + beta*theta(1-theta)").names == ("rate", "p", "beta", "theta")


def test_a_second_reading_is_noted():
    assert parse("1/2 xy", "xy").notes == ("xy is read as x*y.", "1/2 x is read as (1/2)*x.")


def test_long_formulas_need_no_recursion():
    assert value("+".join(["x"] * 5000)) == 15000
    assert value("-" * 9000 + "x") == 3


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"xye290.()|+-*/^<!²π, ", "log(", "max(", "and"]), max_size=12))
def test_any_text_gives_a_finite_value_or_a_place(pieces):
    text = "".join(pieces)
    try:
        outcome = value(text)
    except FormulaError as error:
        outcome = error.span
    if isinstance(outcome, tuple):
        assert 0 <= outcome[0] <= outcome[1] <= len(text)
    else:
        assert math.isfinite(outcome)


def test_reading_a_formula_leaves_numba_unloaded():
    code = (
        "import sys, lilyhop.engine.formula.parse, lilyhop.engine.formula.exact\n"
        + "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
