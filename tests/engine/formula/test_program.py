"""Compiled formulas, against exact evaluation and against themselves."""

import math
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lilyhop.engine.formula.algebra import Algebra
from lilyhop.engine.formula.derivatives import derivative
from lilyhop.engine.formula.exact import evaluate
from lilyhop.engine.formula.functions import FUNCTIONS
from lilyhop.engine.formula.logspace import LogSpace
from lilyhop.engine.formula.operations import FormulaError
from lilyhop.engine.formula.parse import parse
from lilyhop.engine.formula.program import Template
from lilyhop.engine.formula.row_sums import sum_over_rows

ONE_ROW = np.ones(1)


def compiled(text, outputs=lambda algebra, quantity: [quantity.value], weights=ONE_ROW, **values):
    algebra = Algebra("xy", [name for name, value in values.items() if np.ndim(value)])
    quantity = LogSpace(algebra).read(parse(text, ["x", "y", *values]))
    return Template(algebra, outputs(algebra, quantity)).bind(values, weights)


def exactly(text, x, y):
    return float(evaluate(parse(text, "xy"), {"x": Fraction(x), "y": Fraction(y)}))


def in_logs(_algebra, quantity):
    return [quantity.value, quantity.log, quantity.sign]


def with_slopes(algebra, quantity):
    return [quantity.value, *(derivative(algebra, quantity.value, name) for name in "xy")]


def summed(algebra, quantity):
    return [sum_over_rows(algebra, quantity.value)]


@pytest.mark.parametrize("name", ["exp", "expm1", "log", "log1p"])
def test_vector_functions_match_numpy_over_their_whole_range(name):
    random = np.random.default_rng(1)
    sizes = np.concatenate(
        [10 ** random.uniform(-320, 308, 5000), random.uniform(0, 750, 5000), random.random(5000) * 2]
    )
    x = np.concatenate([sizes, -sizes, [0, 1, -1, np.inf, -np.inf, np.nan]])
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(x)
    np.testing.assert_allclose(compiled(f"{name}(x)")(x), expected, rtol=1e-15, atol=1e-323)


def test_a_value_does_not_depend_on_its_place_in_the_array():
    program = compiled("log(1 + exp(x*y)) / (1 + x^2) + expm1(y)")
    x, y = np.random.default_rng(2).normal(size=(2, 103))
    assert program(x, y).tolist() == [program(*point) for point in zip(x, y, strict=True)]


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if not name.endswith(("_pdf", "_pmf"))])
def test_every_function_has_the_right_value_and_slopes(name):
    arguments = {"acosh": "1+x", "uniform_lpdf": "x, y-1, y+1"}.get(name) or ", ".join(
        ["x", "y", "x*y", "x+y"][: len(FUNCTIONS[name].arguments)]
    )
    text, x, y, nudge = f"{name}({arguments})", 0.3, 0.8, 1e-6
    slopes = [
        (exactly(text, x + dx, y + dy) - exactly(text, x - dx, y - dy)) / (2 * nudge)
        for dx, dy in np.eye(2) * nudge
    ]
    value, *derived = compiled(text, with_slopes)(x, y)
    assert value == pytest.approx(exactly(text, x, y), rel=1e-12)
    assert derived == pytest.approx(slopes, rel=1e-6, abs=1e-7)


FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "2", "0.5", "(x>0)", "exp(x)", "exp(-y^2)"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(
            str.format,
            st.sampled_from(["(-{})", "({})^2", "({})^-3", "({})^1.5", "sqrt({})", "|{}|", "cosh({})"]),
            inner,
        )
        | st.builds("{}({}, {})".format, st.sampled_from(["max", "min"]), inner, inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(FORMULAS)
def test_logs_and_signs_agree_with_plain_arithmetic(text):
    program = compiled(text, in_logs)
    for x, y in [(0.7, -1.3), (-0.4, 0.6)]:
        value, log, sign = program(x, y)
        with suppress(FormulaError):
            expected = exactly(text, x, y)
            assert [value, sign * math.exp(log)] == pytest.approx([expected] * 2, rel=1e-9, abs=1e-7)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exp(-x^2) * x^500", -1e6 + 500 * math.log(1000)),
        ("w exp(-x^2) + (1-w) exp(-(x-1)^2)", math.log(0.75) - 999**2),
        ("1 - 1/(1 + exp(-x/10))", -100),
        ("1/cosh(x)", math.log(2) - 1000),
        ("(x<0) sqrt(-x) + (x>0) exp(-x)", -1000),
    ],
)
def test_logs_survive_where_values_underflow(text, expected):
    assert compiled(text, in_logs, w=0.25)(1000.0)[1] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "separates"),
    [
        ("normal_lpdf(d, x, y)", True),
        ("normal_lpdf(d, x + y*k, k + 1)", True),
        ("binomial_lpmf(k, 9, x)", True),
        ("k log(x) + (9-k) log(1-x)", True),
        ("poisson_lpmf(k, y)", True),
        ("gamma_lpdf(d, x, y)", True),
        ("lognormal_lpdf(d, x, y)", True),
        ("student_t_lpdf(d, 4, x, y)", False),
        ("binomial_logit_lpmf(k, 9, x + y*d)", False),
    ],
)
def test_sums_over_rows(text, separates):
    random = np.random.default_rng(3)
    data = {"d": random.gamma(2, size=1001), "k": random.integers(0, 10, 1001).astype(float)}
    weights = random.integers(1, 4, 1001).astype(float)
    rows = [
        {"x": Fraction(0.4), "y": Fraction(1.5), "d": Fraction(d), "k": Fraction(k)}
        for d, k in zip(*data.values(), strict=True)
    ]
    expected = weights @ [float(evaluate(parse(text, "xydk"), row)) for row in rows]
    program = compiled(text, summed, weights, **data)
    assert program(0.4, 1.5) == pytest.approx(expected, rel=1e-12)
    assert (program.cost < 1000) == separates


def test_sufficient_statistics_keep_their_digits_far_from_zero():
    data = 1e9 + np.random.default_rng(4).normal(size=1000)
    total = compiled("(d - x)^2", summed, np.ones(1000), d=data)(1e9)
    assert total == pytest.approx(np.sum((data - 1e9) ** 2), rel=1e-9)


def test_new_numbers_reuse_the_machine_code():
    first, second = (compiled(text) for text in ("3.5x + exp(-y/7)", "2.5x + exp(-y/9)"))
    assert first.code is second.code
    assert (first(2.0), second(2.0)) == (8, 6)
