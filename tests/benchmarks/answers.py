"""How long the exact answers take, in seconds of processor time. Prints Markdown tables.

python tests/benchmarks/answers.py [--only densities chains layouts knapsacks] [--states 100 1000 1000000]

Each answer starts from the stored model, as in `lilyhop analyze`, with kernels already compiled.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

import argparse
import time
from contextlib import suppress
from math import isqrt

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from lilyhop.engine.chain.drawing.layout import LAYOUTS, lay_out
from lilyhop.engine.chain.exact.balance import balance_flows
from lilyhop.engine.chain.exact.overview import overview
from lilyhop.engine.chain.exact.steps import matrix_power
from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.chain.model import Arrow, DrawnChain, Reward, State
from lilyhop.engine.chain.model_report import analyze_model
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.density.hills import with_hills
from lilyhop.engine.density.model import DataColumn, Density, Hill, Variable
from lilyhop.engine.density.reference import exact_reference
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.knapsack.generate import KINDS, random_knapsack
from lilyhop.engine.knapsack.report import analyze_knapsack
from lilyhop.engine.limits import MAX_EXACT_STATES
from lilyhop.engine.value import Parameter

STEPS = 1000
ROWS = (10, 10_000, 100_000)
DRAWN_STATES = (10, 30, 100, 300)
RANDOM = np.random.default_rng(1)

# The likelihood, the lower bounds of a and b, and the data d given a normal column t.
POSTERIORS = {
    "Normal": ("normal_lpdf(d, a, b)", None, 0, lambda t: 5 + 2 * t),
    "Gamma": ("gamma_lpdf(d, a, b)", 0, 0, lambda t: RANDOM.gamma(3, 2, len(t))),
    "Student t": ("student_t_lpdf(d, 4, a, b)", None, 0, lambda t: RANDOM.standard_t(4, len(t))),
    "Logistic regression": ("bernoulli_logit_lpmf(d, a + b*t)", None, None, lambda t: RANDOM.logistic(t) > 0),
    "Poisson regression": (
        "poisson_lpmf(d, exp(a + b*t))",
        None,
        None,
        lambda t: RANDOM.poisson(np.exp(t / 2)),
    ),
    "Robust regression": ("student_t_lpdf(d, 4, a + b*t, 1)", None, None, lambda t: RANDOM.laplace(2 * t)),
    "Median regression": ("laplace_lpdf(d, a + b*t, 1)", None, None, lambda t: RANDOM.laplace(2 * t)),
}
FORMULAS = ["-(x^2 + y - 11)^2/10 - (x + y^2 - 7)^2/10", "2cos(3x)cos(3y) - (x^2 + y^2)/8"]
ANALYSES = {
    "Classes": "classes",
    "Stationary": "stationary",
    "Steps": "distribution",
    "Hitting": "hitting_probability,hitting_time",
    "Absorption": "absorption,absorption_time,expected_visits",
    "Spectrum": "eigenvalues",
    "Mixing": "mixing_time",
    "Rewards": "rewards",
}


def seconds(work, *arguments):
    """In brackets if the answer was refused."""
    began, answer = time.process_time(), None
    with suppress(NoAnswer):
        answer = work(*arguments)
    text = f"{time.process_time() - began:.3f}"
    return f"({text})" if answer is None else text


def print_table(header, rows):
    for cells in (header, ["---"] * len(header)):
        print("|", " | ".join(cells), "|")
    for cells in rows:
        print("|", " | ".join(cells), "|", flush=True)
    print()


def density_rows():
    for model in (Density("-x^2 - y^2"), Density("-x^2")):
        exact_reference(model)
    for formula in FORMULAS:
        yield [f"`{formula}`", *typed_and_moved(Density(formula))]
    for count in (3, 10, 30):
        hills = (Hill(*RANDOM.uniform(-8, 8, 2), *RANDOM.uniform(0.2, 1.2, 3)) for _ in range(count))
        yield [f"{count} hills", *typed_and_moved(with_hills(Density("0"), tuple(hills)))]


def posterior_rows():
    for name, (likelihood, *lows, draw) in POSTERIORS.items():
        times, variables = [], tuple(map(Variable, "ab", lows))
        for rows in ROWS:
            t = RANDOM.normal(size=rows)
            data = DataColumn("t", tuple(t.tolist())), DataColumn("d", tuple(map(float, draw(t))))
            # A new term each time, so that no machine code is left from the last size.
            prior = "-(a^2 + b^2)/200" + " - a^4/1e9" * len(str(rows))
            model = Density(prior, True, variables, log_likelihood=likelihood, data=data)
            times.append(" / ".join(typed_and_moved(model)))
        yield [name, *times]


def typed_and_moved(model):
    settings = (replace(model, parameters=(Parameter("slider", value, 0, 2),)) for value in (1.0, 1.1))
    return [seconds(exact_reference, each) for each in settings]


def grid(states):
    side = isqrt(len(states))
    rows, columns = np.divmod(states[: side**2], side)
    down, right = np.array([[-1, 1, 0, 0], [0, 0, -1, 1]])
    return (rows + down).clip(0, side - 1) * side + (columns + right).clip(0, side - 1)


def scattered(states):
    return np.hstack([(states + 1) % len(states), RANDOM.integers(len(states), size=(len(states), 4))])


def clusters(states):
    """Only the last arrow of each state, which is made very weak, crosses to the other half."""
    half = len(states) // 2
    return np.hstack([states // half * half + scattered(states) % half, (states + half) % len(states)])


# From a column of states to the targets of each.
SHAPES = {
    "Dense": lambda states: np.tile(states.T, (len(states), 1)),
    "Random": scattered,
    "Two clusters": clusters,
    "Grid": grid,
    "Even grid": grid,
    "Birth-death": lambda states: np.add(states, [-1, 1]).clip(0, len(states) - 1),
    "Cycle": lambda states: np.add(states, [0, 1]) % len(states),
    "Classes of 10": lambda states: states // 10 * 10 + scattered(states) % 10,
    "Absorption": lambda states: np.where(states >= len(states) - 5, states, scattered(states)),
}


def chain_model(shape, size, most_drawn=MAX_EXACT_STATES):
    """Small ones have rational entries, and are answered in fractions."""
    targets = SHAPES[shape](np.arange(size)[:, None])
    size, weights = len(targets), RANDOM.integers(5, 10, targets.shape)
    if shape == "Even grid":
        weights[:] = 1
    if shape == "Two clusters":
        weights[:, :-1] *= 10**12
    counts = csr_array((weights.ravel(), targets.ravel(), np.arange(size + 1) * targets.shape[1]))
    names, totals = tuple(map(str, range(size))), weights.sum(axis=1)
    if size > most_drawn:
        model = large_chain(names, csr_array(counts / totals[:, None]))
    else:
        cells = np.ndenumerate(counts.toarray())
        arrows = tuple(Arrow(i, j, f"{count}/{totals[i]}") for (i, j), count in cells if count)
        model = DrawnChain(states=tuple(State(i, names[i], (i, 0)) for i in range(size)), arrows=arrows)
    return replace(model, targets=(size - 1,), rewards=(Reward("cost", ((0, "3"), (1, "-1"))),))


def analyze(model, keys):
    results = analyze_model(model, STEPS).collect(keys)
    return None if None in results.values() else results


def flows(model):
    return balance_flows(chain := resolve(model), overview(chain))


def chain_rows(sizes):
    analyze(chain_model("Grid", 6000), ["stationary"])
    for shape in SHAPES:
        for size in (size for size in sizes if shape != "Dense" or size <= 5000):
            model = chain_model(shape, size)
            times = [
                "" if name == "Absorption" != shape else seconds(analyze, model, keys.split(","))
                for name, keys in ANALYSES.items()
            ]
            yield [
                shape,
                f"{size:,}",
                *times,
                seconds(matrix_power, resolve(model), STEPS),
                seconds(flows, model),
            ]


def layout_rows():
    lay_out(chain_model("Random", 12))
    for shape in ("Dense", "Random", "Grid", "Classes of 10"):
        models = [chain_model(shape, size, most_drawn=size) for size in DRAWN_STATES]
        yield [
            shape,
            *(max((seconds(lay_out, model, kind) for kind in LAYOUTS), key=float) for model in models),
        ]


def knapsack_rows():
    for kind in KINDS:
        models = (random_knapsack(size, kind, seed=1) for size in (100, 1000, 10_000))
        yield [
            kind,
            *(seconds(lambda model: analyze_knapsack(model).collect()["optimum"], each) for each in models),
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=["densities", "chains", "layouts", "knapsacks"])
    parser.add_argument("--states", nargs="+", type=int, default=[100, 1000, 10_000, 100_000])
    options = parser.parse_args()
    if "densities" in options.only:
        print_table(["Exact reference", "Newly typed", "After a slider moves"], density_rows())
        print_table(["Posterior, typed / slider", *(f"{rows:,} rows" for rows in ROWS)], posterior_rows())
    if "chains" in options.only:
        print_table(["Chain", "States", *ANALYSES, "Pⁿ", "Flows"], chain_rows(options.states))
        print(f"Steps, Rewards and Pⁿ are for n = {STEPS:,}. A time in brackets ended in a refusal.\n")
    if "layouts" in options.only:
        print_table(["Slowest layout", *(f"{size} states" for size in DRAWN_STATES)], layout_rows())
    if "knapsacks" in options.only:
        print_table(["Knapsack optimum", "100 items", "1,000", "10,000"], knapsack_rows())
