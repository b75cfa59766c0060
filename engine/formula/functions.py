"""The functions that a formula may call. Most are themselves formulas, over a few primitives."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple


class Primitive(NamedTuple):
    compute: Callable[..., Any]
    code: str  # in generated source
    slopes: tuple[str, ...]  # by each input, as formulas in the inputs a, b, c and the result r


def _xlogy(a: float, b: float) -> float:
    return a * math.log(b) if a else 0.0


def _logaddexp(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))


def _digamma(a: float) -> float:
    from scipy.special import digamma

    return float(digamma(float(a)))


_OPERATORS = {
    "add": Primitive(operator.add, "{0} + {1}", ("1", "1")),
    "subtract": Primitive(operator.sub, "{0} - {1}", ("1", "-1")),
    "multiply": Primitive(operator.mul, "{0} * {1}", ("b", "a")),
    "divide": Primitive(operator.truediv, "{0} / {1}", ("1/b", "-r/b")),
    "negate": Primitive(operator.neg, "-{0}", ("-1",)),
    "less": Primitive(operator.lt, "1.0 if {0} < {1} else 0.0", ("0", "0")),
    "at_most": Primitive(operator.le, "1.0 if {0} <= {1} else 0.0", ("0", "0")),
    "equal": Primitive(operator.eq, "1.0 if {0} == {1} else 0.0", ("0", "0")),
}

_CALLABLE = {
    "pow": Primitive(math.pow, "{0} ** {1}", ("b*a^(b-1)", "xlogy(r, a)")),
    "if": Primitive(lambda a, b, c: b if a else c, "{1} if {0} != 0.0 else {2}", ("0", "a!=0", "a==0")),
    "abs": Primitive(abs, "abs({0})", ("sign(a)",)),
    "min": Primitive(min, "np.minimum({0}, {1})", ("a<=b", "b<a")),
    "max": Primitive(max, "np.maximum({0}, {1})", ("b<=a", "a<b")),
    "floor": Primitive(math.floor, "np.floor({0})", ("0",)),
    "sqrt": Primitive(math.sqrt, "math.sqrt({0})", ("0.5/r",)),
    "exp": Primitive(math.exp, "math.exp({0})", ("r",)),
    "expm1": Primitive(math.expm1, "math.expm1({0})", ("r+1",)),
    "log": Primitive(math.log, "math.log({0})", ("1/a",)),
    "log1p": Primitive(math.log1p, "math.log1p({0})", ("1/(1+a)",)),
    "xlogy": Primitive(_xlogy, "{0} * math.log({1}) if {0} != 0.0 else 0.0", ("log(b)", "if(a, a/b, 0)")),
    "logaddexp": Primitive(_logaddexp, "logaddexp({0}, {1})", ("exp(a-r)", "exp(b-r)")),
    "sin": Primitive(math.sin, "math.sin({0})", ("cos(a)",)),
    "cos": Primitive(math.cos, "math.cos({0})", ("-sin(a)",)),
    "tan": Primitive(math.tan, "math.tan({0})", ("1+r^2",)),
    "asin": Primitive(math.asin, "math.asin({0})", ("1/sqrt(1-a^2)",)),
    "acos": Primitive(math.acos, "math.acos({0})", ("-1/sqrt(1-a^2)",)),
    "atan": Primitive(math.atan, "math.atan({0})", ("1/(1+a^2)",)),
    "atan2": Primitive(math.atan2, "math.atan2({0}, {1})", ("b/(a^2+b^2)", "-a/(a^2+b^2)")),
    "sinh": Primitive(math.sinh, "math.sinh({0})", ("cosh(a)",)),
    "cosh": Primitive(math.cosh, "math.cosh({0})", ("sinh(a)",)),
    "tanh": Primitive(math.tanh, "math.tanh({0})", ("1-r^2",)),
    "asinh": Primitive(math.asinh, "math.asinh({0})", ("1/sqrt(a^2+1)",)),
    "acosh": Primitive(math.acosh, "math.acosh({0})", ("1/sqrt(a^2-1)",)),
    "atanh": Primitive(math.atanh, "math.atanh({0})", ("1/(1-a^2)",)),
    "erf": Primitive(math.erf, "math.erf({0})", ("2exp(-a^2)/sqrt(pi)",)),
    "erfc": Primitive(math.erfc, "math.erfc({0})", ("-2exp(-a^2)/sqrt(pi)",)),
    "gamma": Primitive(math.gamma, "math.gamma({0})", ("r*digamma(a)",)),
    "lgamma": Primitive(math.lgamma, "math.lgamma({0})", ("digamma(a)",)),
    # A gradient only steers a proposal, so a central difference is accurate enough here.
    "digamma": Primitive(_digamma, "digamma({0})", ("(digamma(1.0001a) - digamma(0.9999a)) / (0.0002a)",)),
}

PRIMITIVES = _OPERATORS | _CALLABLE

# Arguments are in the order, and on the scales, that Stan uses.
_LOG_DENSITIES = {
    "normal_lpdf(x, mean, sd)": "-((x-mean)/sd)^2/2 - log(sd) - log(2pi)/2",
    "lognormal_lpdf(x, mu, sigma)": "if(x>0, normal_lpdf(log(x), mu, sigma) - log(x), -inf)",
    "student_t_lpdf(x, df, centre, scale)": (
        "lgamma((df+1)/2) - lgamma(df/2) - log(df*pi)/2 - log(scale)"
        " - (df+1)/2*log1p(((x-centre)/scale)^2/df)"
    ),
    "cauchy_lpdf(x, centre, scale)": "-log1p(((x-centre)/scale)^2) - log(pi*scale)",
    "laplace_lpdf(x, centre, scale)": "-abs(x-centre)/scale - log(2scale)",
    "logistic_lpdf(x, centre, scale)": "(x-centre)/scale - 2softplus((x-centre)/scale) - log(scale)",
    "uniform_lpdf(x, low, high)": "if(low<=x<=high, -log(high-low), -inf)",
    "exponential_lpdf(x, rate)": "if(x>=0, log(rate) - rate*x, -inf)",
    "gamma_lpdf(x, shape, rate)": (
        "if(x>=0 and shape>0, shape*log(rate) - lgamma(shape) + xlogy(shape-1, x) - rate*x, -inf)"
    ),
    "inv_gamma_lpdf(x, shape, scale)": "if(x>0, gamma_lpdf(1/x, shape, scale) - 2log(x), -inf)",
    "chi_square_lpdf(x, df)": "gamma_lpdf(x, df/2, 0.5)",
    "weibull_lpdf(x, shape, scale)": (
        "if(x>=0, log(shape) - log(scale) + xlogy(shape-1, x/scale) - (x/scale)^shape, -inf)"
    ),
    "beta_lpdf(x, a, b)": "if(0<=x<=1 and a>0 and b>0, xlogy(a-1, x) + xlogy(b-1, 1-x) - lbeta(a, b), -inf)",
    "bernoulli_lpmf(k, p)": "if(0<=p<=1, xlogy(k, p) + xlogy(1-k, 1-p), -inf)",
    "binomial_lpmf(k, n, p)": "if(0<=p<=1, lchoose(n, k) + xlogy(k, p) + xlogy(n-k, 1-p), -inf)",
    "bernoulli_logit_lpmf(k, odds)": "k*odds - softplus(odds)",
    "binomial_logit_lpmf(k, n, odds)": "lchoose(n, k) + k*odds - n*softplus(odds)",
    "poisson_lpmf(k, rate)": "if(rate>=0, xlogy(k, rate) - rate - lgamma(k+1), -inf)",
}

_DEFINITIONS = {
    "sign(a)": "(a>0) - (a<0)",
    "ceil(a)": "-floor(-a)",
    "round(a)": "floor(a+0.5)",
    "mod(a, b)": "a - b*floor(a/b)",
    "hypot(a, b)": "sqrt(a^2+b^2)",
    "log10(a)": "log(a)/log(10)",
    "log2(a)": "log(a)/log(2)",
    "sech(a)": "1/cosh(a)",
    "softplus(a)": "logaddexp(0, a)",
    "logistic(a)": "exp(-softplus(-a))",
    "logit(p)": "log(p) - log1p(-p)",
    "normal_cdf(x, mean, sd)": "erfc((mean-x)/sd/sqrt(2))/2",
    "Phi(z)": "normal_cdf(z, 0, 1)",
    "factorial(n)": "gamma(n+1)",
    "lbeta(a, b)": "lgamma(a) + lgamma(b) - lgamma(a+b)",
    "beta(a, b)": "exp(lbeta(a, b))",
    "lchoose(n, k)": "lgamma(n+1) - lgamma(k+1) - lgamma(n-k+1)",
    "choose(n, k)": "exp(lchoose(n, k))",
    **_LOG_DENSITIES,
    **{call.replace("_lp", "_p"): f"exp({call})" for call in _LOG_DENSITIES},
}

ALIASES = {
    "ln": "log",
    "√": "sqrt",
    "Γ": "gamma",
    "Φ": "Phi",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "loggamma": "lgamma",
    "gammaln": "lgamma",
    "logsumexp": "logaddexp",
    "sigmoid": "logistic",
    "expit": "logistic",
    "inv_logit": "logistic",
    "ifelse": "if",
    "where": "if",
}

# These take two or more arguments.
VARIADIC = frozenset({"min", "max", "logaddexp"})


class Function(NamedTuple):
    arguments: tuple[str, ...]
    body: str | None  # None for a primitive


FUNCTIONS = {name: Function(tuple("abc"[: len(each.slopes)]), None) for name, each in _CALLABLE.items()} | {
    call.partition("(")[0]: Function(tuple(call[:-1].partition("(")[2].split(", ")), body)
    for call, body in _DEFINITIONS.items()
}


def function_named(spelling: str) -> str | None:
    for name in (spelling, spelling.lower()):
        if name in FUNCTIONS or name in ALIASES:
            return ALIASES.get(name, name)
    return None
