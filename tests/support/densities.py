"""Targets that the density tests share."""

from lilyhop.engine.density.model import DataColumn, Density, Variable
from lilyhop.engine.density.sampling import Sampling
from lilyhop.engine.run.settings import RunSettings, SamplerChoice

NORMAL = Density("-((x-1)^2 - 0.8(x-1)(y+2) + (y+2)^2/4) / 0.72")
BANANA = Density("-x^2/8 - (y - (x^2 - 4)/4)^2/2")
FUNNEL = Density("-y^2/18 - x^2*exp(-y)/2 - y/2")
TWO_MODES = Density("exp(-2((x+4)^2+(y+4)^2)) + 3exp(-2((x-4)^2+(y-4)^2))", is_log=False)


def density(formula, x=(None, None), y=(None, None), **fields):
    return Density(formula, is_log=False, variables=(Variable("x", *x), Variable("y", *y)), **fields)


def sampling(model, name="metropolis", *, chains=4, burn_in=1000, seed=1, cores=1, **settings):
    choice = SamplerChoice(name, tuple(settings.items()))
    return Sampling(model, RunSettings(seed, chains, burn_in, samplers=(choice,)), cores)


def table(**columns):
    return tuple(DataColumn(name, tuple(map(float, values))) for name, values in columns.items())


SKEWED = density("x^2 exp(-x) y(1-y)^4", x=(0, None), y=(0, 1))
COIN = density("x^7 (1-x)^3", x=(0, 1))
BIOASSAY = Density(
    "0",
    variables=(Variable("a"), Variable("b")),
    log_likelihood="deaths*(a + b*dose) - n*log(1 + exp(a + b*dose))",
    data=table(dose=[-0.86, -0.3, -0.05, 0.73], n=[5, 5, 5, 5], deaths=[0, 1, 3, 5]),
)
