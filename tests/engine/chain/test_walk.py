import re
from fractions import Fraction

import numpy as np
import pytest
from drawn import drawn
from scipy import stats

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.explain import explain_hop
from lilyhop.engine.chain.hop_table import RANDOM_BITS, hop_table
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.chain.walk import Walk
from lilyhop.engine.run.settings import RunSettings

RESTAURANT = resolve(drawn([[0.2, 0.6, 0.2], [0.3, None, 0.7], [0.5, 0, 0.5]]))


def random_chain(random, size):
    """Rows short and long, even and spread over many orders of magnitude."""
    rows = []
    for _ in range(size):
        targets = random.choice(size, random.integers(1, min(size, 30) + 1), replace=False)
        weights = [
            Fraction(value) for value in np.exp(random.choice([0, 1, 15]) * random.normal(size=len(targets)))
        ]
        rows.append({int(to): weight / sum(weights) for to, weight in zip(targets, weights, strict=True)})
    return Chain.from_rows(tuple(map(str, range(size))), rows)


@pytest.mark.parametrize("size", [1, 2, 5, 12, 40, 320])
def test_the_hop_table_holds_each_row_and_nothing_else(size):
    chain = random_chain(np.random.default_rng(size), size)
    table = hop_table(chain)
    for (first, width), expected in zip(table.rows, chain.matrix.toarray(), strict=False):
        cuts, pairs = table.cells[first : first + width].T
        below = (cuts - (np.arange(width, dtype=np.uint64) << np.uint64(RANDOM_BITS))) / 2**RANDOM_BITS
        states = np.concatenate([pairs & np.uint64(2**32 - 1), pairs >> np.uint64(32)]).astype(int)
        assert expected[states].all()
        held = np.bincount(states, np.concatenate([below, 1 - below]), size) / width
        assert held == pytest.approx(expected, abs=1e-12)


def test_hops_follow_the_matrix():
    walk = Walk(RESTAURANT, RunSettings(chains=2))
    path = np.concatenate([walk.draw(walk.block_steps)[0].values for _ in range(4)])
    counts = np.bincount((3 * path[:-1] + path[1:]).ravel(), minlength=9).reshape(3, 3)
    for row, shares in zip(counts, RESTAURANT.matrix.toarray(), strict=True):
        assert not row[shares == 0].any()
        assert stats.chisquare(row[shares > 0], row.sum() * shares[shares > 0]).pvalue > 1e-4


@pytest.mark.parametrize("seed", range(5))
def test_a_run_is_the_same_however_its_steps_are_split(seed):
    random = np.random.default_rng(seed)
    chain, settings = random_chain(random, 15), RunSettings(seed=seed, chains=seed + 1, burn_in=13 * seed)
    whole, split = Walk(chain, settings), Walk(chain, settings)
    whole.advance(150_000)
    while split.taken < whole.taken:
        split.advance(min(whole.taken - split.taken, int(10 ** random.uniform(0, 4.5))))
    for part in ("visits", "walkers", "recent", "drawn", "history", "history_steps"):
        assert np.array_equal(getattr(whole.snapshot(), part), getattr(split.snapshot(), part))


def test_a_run_is_the_same_on_any_number_of_cores_and_more_walkers_leave_the_first_alone():
    chain = random_chain(np.random.default_rng(0), 20)
    walks = [
        Walk(chain, RunSettings(chains=chains, burn_in=5), cores)
        for chains, cores in ((70, 1), (70, 3), (1, 1))
    ]
    for walk in walks:
        walk.advance(50_000)
    one, several, alone = (walk.draw(100)[0].values for walk in walks)
    assert np.array_equal(one, several)
    assert np.array_equal(one[:, :1], alone)
    for part in ("visits", "walkers", "recent", "drawn", "history"):
        assert np.array_equal(*(getattr(walk.snapshot(), part) for walk in walks[:2]))


def test_the_start_and_burn_in_are_not_counted():
    cycle = resolve(drawn([[None, 1, None], [None, None, 1], [1, None, None]]))
    for burn_in, visits in ((0, [0, 2, 2]), (1, [2, 0, 2])):
        walk = Walk(cycle, RunSettings(chains=2, burn_in=burn_in))
        walk.advance(burn_in + 2)
        assert walk.snapshot().visits.tolist() == visits


def test_walkers_start_from_the_start_distribution():
    chain = resolve(drawn([[], [], []], start=((0, "1"), (2, "3"))))
    walkers = Walk(chain, RunSettings(chains=100_000)).snapshot().walkers
    assert walkers[1] == 0
    assert walkers[0] == pytest.approx(0.25, abs=4 * (0.25 * 0.75 / 100_000) ** 0.5)


def test_the_explanation_tells_what_the_kernel_did():
    walk = Walk(RESTAURANT, RunSettings(chains=3))
    for _ in range(500):
        walk.advance(1)
        snapshot = walk.snapshot()
        sentence = explain_hop(snapshot, RESTAURANT.names)
        number = float(re.search(r"drew ([\d.]+):", sentence)[1])
        intervals = re.findall(r"([\d.]+) to ([\d.]+) leads to (s\d)", sentence)
        chosen = [name for low, high, name in intervals if float(low) < number < float(high)]
        assert chosen == [f"s{snapshot.recent[-1, 0]}"]
        assert sentence.endswith(f"{chosen[0]}.")
