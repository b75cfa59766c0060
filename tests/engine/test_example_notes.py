"""Every figure in a note is worked out again by the engine.

Each check yields phrases that its note must contain. Once they are struck out, no digit may be left.
"""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from command import lilyhop

from lilyhop.engine.files.examples import examples
from lilyhop.engine.knapsack.problem import resolve
from lilyhop.engine.knapsack.stationary import feasible_choices

CHECKS = {}


def check(*names):
    def register(function):
        CHECKS.update(dict.fromkeys(names, function))
        return function

    return register


class Example:
    def __init__(self, name):
        self.name, self.document = name, examples()[name]
        self.model = self.document.model

    def exact(self, key, options=""):
        return lilyhop(f"analyze {self.name} {options} --only {key}")[key]

    def run(self, steps, options=""):
        return lilyhop(f"run {self.name} --steps {steps} {options}")

    @property
    def shares(self):
        return self.exact("stationary_exact")[0]

    @property
    def tail(self):
        return self.exact("estimates")[0]["exact"]

    def steps_for_a_draw(self, options=""):
        results = self.run(250_000, options)
        return 1_000_000 / np.mean(list(results["ess"].values())), results["acceptance"]


def fraction(value):
    simple = Fraction(value).limit_denominator(100)
    assert simple == pytest.approx(value, abs=1e-4)
    return simple


@pytest.mark.parametrize("name", examples())
def test_every_figure_in_the_note_is_the_engines(name):
    note = examples()[name].note
    assert "\nTry: " in note
    for phrase in CHECKS.get(name, lambda _: ())(Example(name)):
        assert phrase in note
        note = note.replace(phrase, "")
    assert not re.search(r"\d", note), note


@check("darts")
def darts(it):
    assert it.tail == pytest.approx(math.pi, abs=1e-5)
    yield f"π/4 of it, so 4 times the share that lands there estimates π = {it.tail:.4f}"
    results = it.run(1_000_000)
    deviation = math.sqrt(it.tail * (4 - it.tail))
    assert results["acceptance"] == 1
    assert results["estimates"][0]["mcse"] == pytest.approx(deviation / 1000, rel=0.2)
    margin = 1.96 * deviation
    yield f"1/√n: ±{margin / 10:.2f} after 100 darts, and ±{margin / 100:.3f} after 10,000"


@check("frog")
def frog(it):
    after = it.exact("distribution", "--steps 2")
    yield f"chance {after['Left']:.6g} and on the right with {after['Right']:.6g}"
    yield "{Left} and {Right}".format(**it.shares)
    assert it.run(50, "--chains 1000")["final"]["Left"] == pytest.approx(
        5 / 12, abs=4 * 0.5 / math.sqrt(1000)
    )
    yield "Chains to 1,000"


@check("swap")
def swap(it):
    yield f"{it.shares['Left']} of its time"
    yield f"period {it.exact('classes')[0]['period']}"


@check("weather")
def weather(it):
    yield "chance {Rainy} and clears to cloud with {Cloudy}".format(**it.exact("transitions")["Rainy"])
    yield f"rain on {it.shares['Rainy']}"


@check("restaurant")
def restaurant(it):
    assert list(it.exact("distribution", "--steps 60").values()) == pytest.approx([25 / 71, 15 / 71, 31 / 71])
    yield "{}, {} and {}".format(*it.shares.values())


@check("graph-walk")
def graph_walk(it):
    rows = it.exact("transitions")
    factors = " × ".join(str(fraction(rows[a][b])) for a, b in ("AB", "BD", "DE"))
    yield f"{it.model.path} has chance {factors} = {it.exact('path_probability_exact')}"
    degrees = sum(map(len, rows.values()))
    assert it.shares == {state: str(Fraction(len(row), degrees)) for state, row in rows.items()}
    yield f"over {degrees}, the sum of the degrees, so C gets {it.shares['C']}"


@check("gamblers-ruin")
def gamblers_ruin(it):
    fair, unfair = (
        it.exact("hitting_probability", f"--target Rich --param p={p}")["$2"] for p in (0.5, 0.45)
    )
    yield f"From $2 in a fair game, the chance of ending rich is {fraction(fair)}"
    yield f"lasts {it.exact('hitting_time', '--target Rich --target Broke')['$2']:g} bets"
    yield f"p to 0.45. That small edge for the house cuts the chance to {unfair:.2f}"


@check("two-ponds")
def two_ponds(it):
    shares = it.exact("long_run")
    yield f"Chains to 1,000: about {shares['Reeds'] + shares['Lily']:.0%}"


@check("ehrenfest")
def ehrenfest(it):
    assert it.exact("reversible")
    yield f"share {len(it.model.states) - 1} balls"
    yield f"{it.shares['3']} of the time, and an empty left urn {it.shares['0']}"
    yield f"takes {it.exact('return_time')['0']:g} steps"


@check("bottleneck")
def bottleneck(it):
    yield f"takes {it.exact('mixing_time')} steps"
    wider = it.exact("mixing_time", "--param q=0.1")
    yield f"q = 0.1, and the mixing time under Spectrum falls to {wider} steps"


@check("pagerank")
def pagerank(it):
    ranks = it.exact("stationary")[0]
    yield f"Home has {ranks['Home']:.2f}"
    yield f"only the jumps, {ranks['Blog']:.6g}"
    assert it.exact("long_run", "--param j=0")["Blog"] == 0
    assert list(it.exact("long_run", "--param j=1").values()) == pytest.approx([1 / 4] * 4)
    yield "j to 0, where Blog's rank vanishes, and to 1"


@check("snakes")
def snakes(it):
    turns = it.exact("hitting_time")
    yield f"lasts {turns['Start']:.1f} turns"
    walking_on = {"2 ladder": (turns["3"] + turns["4"]) / 2, "6 ladder": (turns["7"] + turns["8 snake"]) / 2}
    assert sum(1 + after < turns[ladder] for ladder, after in walking_on.items()) == 1


@check("health")
def health(it):
    steps, halved = f"--steps {it.model.horizon}", f"--param risk={it.model.parameters[0].value / 2}"
    (cost, years), (less, more) = (
        [each["total"] for each in it.exact("rewards", options).values()]
        for options in (steps, f"{steps} {halved}")
    )
    yield f"{it.model.horizon} years, discounted at {it.model.discount}, a person costs {cost:,.0f}"
    yield f"has {years:.2f} quality"
    yield f"saves {cost - less:,.0f} and gains {more - years:.2f}"


@check("balance")
def balance(it):
    (share,) = set(it.shares.values())
    yield f"{share} of the time"
    reversible = [p for p in np.arange(11) / 10 if it.exact("reversible", f"--param p={p}")]
    yield f"p to {', '.join(map(str, reversible))}. Only there"


@check("hastings")
def hastings(it):
    yield "weights {}, {}, {} and {}".format(*(weight for _, weight in it.model.weights))
    yield "{}, {}, {} and {}".format(*it.shares.values())
    proposed = next(
        Fraction(arrow.text) for arrow in it.model.arrows if (arrow.source, arrow.target) == (1, 0)
    )
    yield f"accepted with chance {fraction(it.exact('transitions')['B']['A']) / proposed}"


@check("narrow", "wide", "about-right")
def proposal_width(it):
    steps, acceptance = it.steps_for_a_draw()
    quoted = int(re.search(r"some (\d+) steps", it.document.note)[1])
    assert steps == pytest.approx(quoted, rel=0.25)
    yield f"Steps of {dict(it.document.run.samplers[0].settings)['step']:g}"
    yield f"bout {acceptance:.0%} are accepted"
    yield f"some {quoted} steps"


@check("bad-start")
def bad_start(it):
    yield "at ({:g}, {:g})".format(*it.model.start)
    yield f"its true {abs(it.exact('mean')['x']):.0f}"
    biased, cured = (it.run(1000, f"--chains 100 --burn-in {steps}") for steps in (0, 300))
    assert biased["mean"]["x"] > 0.5
    assert abs(cured["mean"]["x"]) < 4 * cured["mcse"]["x"]
    yield "Burn-in to 300"


@check("gibbs")
def gibbs(it):
    for correlation, sweeps in ((it.exact("correlation"), 10), (0.99, 100)):
        assert (1 + correlation**2) / (1 - correlation**2) == pytest.approx(sweeps, rel=0.05)
        assert it.steps_for_a_draw(f"--param r={correlation}")[0] == pytest.approx(sweeps, rel=0.25)
    yield f"correlation of {it.exact('correlation'):.3g}, some 10 sweeps"
    yield "r to 0.99: the staircase gets finer, and it takes some 100"


@check("dropped-steps", "no-hastings")
def wrong_spread(it):
    results = it.run(500_000)
    quoted = re.search(r"near ([\d.]+),", it.document.note)[1]
    assert results["sd"]["x"] == pytest.approx(float(quoted), abs=0.01)
    assert results["rhat"]["x"] < 1.01
    yield f"near {quoted}, and not {it.exact('sd')['x']:.4g}"


@check("stale-gibbs")
def stale_gibbs(it):
    results = it.run(250_000)
    assert results["sd"] == pytest.approx(it.exact("sd"), rel=0.02)
    yield f"near {round(abs(results['correlation']), 1):g}, and not {it.exact('correlation'):.3g}"


@check("missed-mode")
def missed_mode(it):
    results = it.run(20_000)
    assert results["estimates"][0]["value"] == 0
    assert max(results["rhat"].values()) < 1.01
    yield f"the {fraction(it.tail)} of the mass"


@check("tempering")
def tempering(it):
    assert it.model == examples()["missed-mode"].model
    (estimate,) = it.run(20_000)["estimates"]
    assert estimate["value"] == pytest.approx(it.tail, abs=4 * estimate["mcse"])
    yield f"{estimate['expression']} close in on {fraction(it.tail)}"


@check("funnel")
def funnel(it):
    yield f"{it.model.estimates[0].replace('-', '−')}, holds {it.tail:.3f}"
    assert it.run(5000, "--sampler nuts")["divergences"] > 0


@check("coin")
def coin(it):
    tosses = it.model.data[0].values
    yield f"{sum(tosses):g} heads in {len(tosses)} tosses"
    yield "95% credible interval for p is {:.2f} to {:.2f}".format(*it.exact("interval")["p"])
    yield f"{it.model.estimates[0]} has chance {it.tail:.2f}"


@check("bioassay")
def bioassay(it):
    yield "Racine et al. (1986)"
    yield "mean {:.1f} and a 95% interval of {:.1f} to {:.1f}".format(
        it.exact("mean")["b"], *it.exact("interval")["b"]
    )
    assert 0.5 < it.exact("estimates", "--estimate 'a > 0'")[0]["exact"] < 1
    yield "a > 0"


@check("normal-data")
def normal_data(it):
    assert (it.model.formula, len(it.model.data[0].values)) == ("-log(sigma)", 12)
    yield "1/sigma"
    yield "95% interval for the mean is {:.1f} to {:.1f}".format(*it.exact("interval")["mu"])
    yield f"{it.model.estimates[0]} has chance {it.tail:.2f}"


@check("greedy-fails")
def greedy_fails(it):
    assert (it.exact("greedy_items"), it.exact("optimum_items")) == (["Laptop"], ["iPad", "Tablet"])
    yield f"the laptop, worth {it.exact('greedy_value')}"
    yield f"together are worth {it.exact('optimum')}"
    yield f"{len(feasible_choices(resolve(it.model))[0])} of the {2 ** len(it.model.items)} choices"


@check("fifty-items")
def fifty_items(it):
    (bonus,) = {int(item.value) - int(item.weight) for item in it.model.items}
    assert len(it.model.items) == 50
    yield "2⁵⁰ choices"
    yield f"its weight plus {bonus}"
    annealed, walked = it.run(1_000_000), it.run(1_000_000, "--sampler walk")
    assert walked["best_value"] < annealed["best_value"] == annealed["optimum"]
    yield "reaches {greedy_value:,}, and the optimum is {optimum:,}".format(**annealed)


@check("two-modes")
def two_modes(it):
    upper = it.exact("estimates", "--param d=5 --estimate 'x + y > 0'")[0]["exact"]
    yield f"holds {fraction(upper)} of the mass"


@check("student-t")
def student_t(it):
    exist = {
        (key, nu): it.exact(key, f"--param nu={nu}")["x"] is not None
        for key in ("mean", "sd")
        for nu in (1, 2, 3)
    }
    assert [each for each, exists in exist.items() if not exists] == [("mean", 1), ("sd", 1), ("sd", 2)]
    yield "At 2 degrees of freedom or fewer there is no variance, and at 1 no mean"
