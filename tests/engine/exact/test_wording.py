"""Sentences, working, typed paths and the report, on chains whose answers are in the textbooks."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from fraction_chains import chain_of, float_chain, without_fractions

from lilyhop.engine.chain.exact.balance import balance_flows
from lilyhop.engine.chain.exact.hastings import metropolis_hastings
from lilyhop.engine.chain.exact.overview import overview, verdict
from lilyhop.engine.chain.exact.path import parse_path, path_probability, path_sentence
from lilyhop.engine.chain.exact.report import analyze_chain
from lilyhop.engine.chain.exact.rewards import Accounting
from lilyhop.engine.chain.exact.series import hitting_series, share_series
from lilyhop.engine.chain.exact.values import HUGE, value_text
from lilyhop.engine.chain.exact.working import hitting_working, stationary_working, step_working
from lilyhop.engine.errors import InputError, NoAnswer

FROG = chain_of("0.3 0.7", "0.5 0.5", names=("Left", "Right"))
SWAP = chain_of("0 1", "1 0")
RUIN = chain_of("1 0 0 0", "1/2 0 1/2 0", "0 1/2 0 1/2", "0 0 0 1", start=1)


@pytest.mark.parametrize(
    ("chain", "headline", "fact", "converges"),
    [
        (FROG, "Converges to one distribution", "with period 1. Detailed balance holds.", True),
        (SWAP, "cycles with period 2", "shares of time still converge", False),
        (RUIN, "depends on the start", "A and D are absorbing. B and C are transient.", False),
        (chain_of("0 1", "0 1"), "Every walk ends in B", "A is transient.", True),
        (
            chain_of("0 1 0", "1 0 0", "0 0 1"),
            "depends on the start",
            "class of A cycles with period 2",
            False,
        ),
    ],
)
def test_verdict(chain, headline, fact, converges):
    said = verdict(overview(chain), chain.names)
    assert headline in said[0]
    assert fact in said[1]
    assert said[2] is converges


@pytest.mark.parametrize(
    ("value", "exact", "text"),
    [
        (5 / 12, Fraction(5, 12), "5/12 = 0.4167"),
        (12000.0, Fraction(12000), "12,000"),
        (0.999999, None, "0.999999"),
        (3.12754e53, None, "3.128e53"),
        (math.inf, None, "∞"),
        (HUGE, None, "out of range (over 1e308)"),
    ],
)
def test_value_text(value, exact, text):
    assert value_text(value, exact) == text


def test_noise_allows_for_autocorrelation():
    sticky = overview(chain_of("0.9 0.1", "0.1 0.9"))
    assert sticky.noise(sticky.stationary, 10_000) == pytest.approx([0.015, 0.015])
    assert not overview(SWAP).noise(np.array([0.5, 0.5]), 100).any()


def test_working():
    assert step_working(FROG, 2)[0] == "P(Left at step 2) = 0.3 × 0.3 + 0.7 × 0.5 = 0.44"
    assert stationary_working(FROG, overview(FROG)) == [
        "π(Left) = 0.3 × π(Left) + 0.5 × π(Right)",
        "π(Right) = 0.7 × π(Left) + 0.5 × π(Right)",
        "π(Left) + π(Right) = 1",
        "So π(Left) = 5/12 = 0.4167",
        "So π(Right) = 7/12 = 0.5833",
    ]
    assert hitting_working(FROG, [1]) == [
        "t(Left) = 1 + 0.3 × t(Left) + 0.7 × t(Right)",
        "t(Right) = 0, since it is a target",
        "So t(Left) = 10/7 = 1.429",
    ]
    assert {"So h(B) = 1/3 = 0.3333", "t(B) = ∞, since it may never reach a target"} < set(
        hitting_working(RUIN, [3])
    )
    with pytest.raises(NoAnswer, match="up to 10 states"):
        step_working(float_chain(np.ones((11, 11))), 1)


@pytest.mark.parametrize(
    ("text", "names", "states"),
    [
        ("Hot dog -> pizza,Hot,  dog", ("Hot", "dog", "Hot dog", "Pizza"), (2, 3, 0, 1)),
        ("Paris, Texas → Paris", ("Paris", "Paris, Texas"), (1, 0)),
        ("HHT h", ("H", "T"), (0, 0, 1, 0)),
        ("1, -1 -1 -> 1-1", ("-1", "1"), (1, 0, 0, 1, 1)),
        ("12 1 2,", ("1", "2", "12"), (2, 0, 1)),
        ("a A", ("A", "a"), (1, 0)),
    ],
)
def test_paths_are_read_against_the_names(text, names, states):
    assert parse_path(text, names) == states


@pytest.mark.parametrize(
    ("text", "message"), [("Left, Up hill, Right", '"Up hill", at character 7'), (" ", "Type a path")]
)
def test_a_bad_path_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_path(text, FROG.names)


def test_path_probability():
    path = path_probability(FROG, (0, 1, 1))
    assert path_sentence(path, FROG.names) == "From Left, this path has probability 0.7 × 0.5 = 7/20 = 0.35."
    assert path_probability(FROG, (1, 0)).from_start.exact == (0,)
    assert "never moves from B to B" in path_sentence(path_probability(SWAP, (0, 1, 1)), SWAP.names)
    long = path_probability(without_fractions(FROG), (1,) * 2001)
    assert "about 10^-602.06" in path_sentence(long, FROG.names)


def test_series_choose_their_steps():
    assert set(share_series(SWAP, overview(SWAP), 8000).shares[:4, 0]) == {0, 1}
    rare = hitting_series(chain_of("0.999999 0.000001", "0 1"), [1])
    assert 0.99 <= rare.by_then.floats[-1] < 0.999
    assert rare.exactly.floats[1:] == pytest.approx(1e-6 * 0.999999 ** (rare.steps[1:] - 1), rel=1e-8)


def test_hastings_says_what_cuts_it_apart():
    ones = [Fraction(1)] * 3
    assert "One-way arrows" in metropolis_hastings(chain_of("0 1 0", "0 0 1", "1 0 0"), ones).message
    line = chain_of("0 1 0", "1/2 0 1/2", "0 1 0")
    assert metropolis_hastings(line, ones).accepts(0, 1) == Fraction(1, 2)
    assert "no move into B" in metropolis_hastings(line, [Fraction(1), Fraction(0), Fraction(1)]).message
    with pytest.raises(InputError, match='"B" is negative'):
        metropolis_hastings(line, [Fraction(1), Fraction(-1), Fraction(1)])


@pytest.mark.parametrize(("stay", "steps"), [("1/2", 1), ("3/4", 1), ("4/5", 2), ("999/1000", 347)])
def test_mixing_time(stay, steps):
    move = 1 - Fraction(stay)
    results = analyze_chain(chain_of(f"{stay} {move}", f"{move} {stay}"), None, []).collect()
    assert results["mixing_time"] == steps
    assert results["spectral_gap"] == pytest.approx(2 * move)
    assert results["entropy_rate"] == pytest.approx(
        -move * math.log2(move) - (1 - move) * math.log2(1 - move)
    )


def test_report_of_an_absorbing_chain():
    costs = {"cost": {1: Fraction(6), 2: Fraction(-3), 3: Fraction(9)}}
    report = analyze_chain(RUIN, 2, [3], path="B C D", rewards=costs, accounting=Accounting(counting="half"))
    results = json.loads(json.dumps(report.collect(), allow_nan=False))
    assert results["stationary_exact"] == [{"A": "1"}, {"D": "1"}]
    assert results["hitting_time"] == {"A": None, "B": None, "C": None, "D": 0}
    assert results["absorption"]["B"] == pytest.approx({"A": 2 / 3, "D": 1 / 3})
    assert results["distribution_exact"] == {"A": "1/2", "B": "1/4", "C": "0", "D": "1/4"}
    assert results["path_probability_exact"] == "1/4"
    assert results["rewards"] == {"cost": {"average": 3, "total": 3.375, "until_absorption": 3}}
    assert results["mixing_time"] is None
    assert any("no mixing time" in note for note in results["notes"])


def test_slow_keys_of_a_large_chain_wait_to_be_asked_for():
    chain = float_chain(np.ones((501, 501)))
    unasked = analyze_chain(chain, None, []).collect()
    assert unasked["spectral_gap"] is None
    assert "--only" in unasked["notes"][0]
    assert analyze_chain(chain, None, []).collect(["spectral_gap"])["spectral_gap"] == pytest.approx(1)


@pytest.mark.parametrize("chain", [chain_of("1"), without_fractions(chain_of("1"))])
def test_one_state_and_no_steps(chain):
    results = analyze_chain(chain, 0, [0], path="A").collect()
    assert results["distribution"] == results["return_time"] == results["hitting_probability"] == {"A": 1}
    assert (results["mixing_time"], results["spectral_gap"], results["path_probability"]) == (0, 1, 1)
    assert share_series(chain, overview(chain), 0).shares.tolist() == [[1]]
    assert hitting_series(chain, [0]).exactly.floats[:2].tolist() == [1, 0]
    assert balance_flows(chain, overview(chain)).pair_count == 0
