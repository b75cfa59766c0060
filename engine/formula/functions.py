"""The functions that a formula may call. Most are themselves formulas, over a few primitives."""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple


class Primitive(NamedTuple):
    compute: Callable[..., Any]
    slopes: tuple[str, ...]  # by each input, as formulas in the inputs a, b, c and the result r


def _xlogy(a: float, b: float) -> float:
    return a * math.log(b) if a else 0.0


def _logaddexp(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))


_OPERATORS = {
    "add": Primitive(operator.add, ("1", "1")),
    "subtract": Primitive(operator.sub, ("1", "-1")),
    "multiply": Primitive(operator.mul, ("b", "a")),
    "divide": Primitive(operator.truediv, ("1/b", "-r/b")),
    "negate": Primitive(operator.neg, ("-1",)),
    "less": Primitive(operator.lt, ("0", "0")),
    "at_most": Primitive(operator.le, ("0", "0")),
    "equal": Primitive(operator.eq, ("0", "0")),
}

_CALLABLE = {
    "pow": Primitive(math.pow, ("b*a^(b-1)", "xlogy(r, a)")),
    "if": Primitive(lambda a, b, c: b if a else c, ("0", "a!=0", "a==0")),
    "abs": Primitive(abs, ("sign(a)",)),
    "min": Primitive(min, ("a<=b", "b<a")),
    "max": Primitive(max, ("b<=a", "a<b")),
    "floor": Primitive(math.floor, ("0",)),
    "sqrt": Primitive(math.sqrt, ("0.5/r",)),
    "exp": Primitive(math.exp, ("r",)),
    "expm1": Primitive(math.expm1, ("r+1",)),
    "log": Primitive(math.log, ("1/a",)),
    "log1p": Primitive(math.log1p, ("1/(1+a)",)),
    "xlogy": Primitive(_xlogy, ("log(b)", "if(a, a/b, 0)")),
    "logaddexp": Primitive(_logaddexp, ("exp(a-r)", "exp(b-r)")),
    "sin": Primitive(math.sin, ("cos(a)",)),
    "cos": Primitive(math.cos, ("-sin(a)",)),
    "tan": Primitive(math.tan, ("1+r^2",)),
    "asin": Primitive(math.asin, ("1/sqrt(1-a^2)",)),
    "acos": Primitive(math.acos, ("-1/sqrt(1-a^2)",)),
    "atan": Primitive(math.atan, ("1/(1+a^2)",)),
    "atan2": Primitive(math.atan2, ("b/(a^2+b^2)", "-a/(a^2+b^2)")),
    "sinh": Primitive(math.sinh, ("cosh(a)",)),
    "cosh": Primitive(math.cosh, ("sinh(a)",)),
    "tanh": Primitive(math.tanh, ("1-r^2",)),
    "asinh": Primitive(math.asinh, ("1/sqrt(a^2+1)",)),
    "acosh": Primitive(math.acosh, ("1/sqrt(a^2-1)",)),
    "atanh": Primitive(math.atanh, ("1/(1-a^2)",)),
    "erf": Primitive(math.erf, ("2exp(-a^2)/sqrt(pi)",)),
    "erfc": Primitive(math.erfc, ("-2exp(-a^2)/sqrt(pi)",)),
    "gamma": Primitive(math.gamma, ("r*digamma(a)",)),
    "lgamma": Primitive(math.lgamma, ("digamma(a)",)),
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
    # Ten steps of the recurrence, then the asymptotic series.
    "digamma(a)": (
        "log(a+10) - 1/(2a+20) - 1/(12(a+10)^2) + 1/(120(a+10)^4) - 1/(252(a+10)^6) + 1/(240(a+10)^8)"
        + "".join(f" - 1/(a+{shift})" for shift in range(10))
    ),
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
