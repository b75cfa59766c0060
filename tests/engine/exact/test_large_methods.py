"""The methods that only large chains need, on chains small enough to check by other means."""

import numpy as np
import pytest
from fraction_chains import assert_close, float_chain
from scipy import sparse

from lilyhop.engine.chain.exact import spectrum as spectra
from lilyhop.engine.chain.exact.linear import system as systems
from lilyhop.engine.chain.exact.linear.iterative import MOST_MOVES, is_well_conditioned
from lilyhop.engine.chain.exact.linear.system import System
from lilyhop.engine.chain.exact.mixing import ergodic_exponent, mixing_time
from lilyhop.engine.chain.exact.overview import overview
from lilyhop.engine.chain.exact.structure import classify
from lilyhop.engine.errors import NoAnswer


def groups(draw, count, size, shifts, weights):
    """Each state has a random arrow into the group at each shift, and one round its own group."""
    states = np.arange(count * size)[:, None]
    across = (states // size + shifts).clip(0, count - 1) * size
    targets = np.hstack(
        [across + draw.integers(size, size=across.shape), states // size * size + (states + 1) % size]
    )
    chances = draw.uniform(1, 2, targets.shape) * [*weights, 1]
    return sparse.coo_array((chances.ravel(), (states.repeat(targets.shape[1]), targets.ravel())))


def weakly_joined(draw, count, size, weakness):
    firsts = np.arange(count) * size
    links = 10 ** -draw.uniform(weakness / 2, weakness, count), (firsts, np.roll(firsts, 1) + 1)
    inner = groups(draw, count, size, [0, 0, 0], [1, 1, 1])
    return float_chain(inner + sparse.coo_array(links, shape=inner.shape))


def uphill(draw, count, weakness):
    return float_chain(groups(draw, count, 10, [-1, -1, 1, 1], [1, 1, *[10.0**-weakness] * 2]))


def assert_iteration_agrees(chain, goal, draw, monkeypatch):
    """With elimination, whose error is under 1e-9. Returns how many of four systems were answered."""
    inside, answered = np.arange(chain.size) != goal, 0
    eliminated, iterated = System(chain.matrix, inside), System(chain.matrix, inside)
    monkeypatch.setattr(iterated, "_methods", lambda: [iterated._by_iteration, iterated._by_pinning])
    for given in (np.ones((chain.size - 1, 1)), np.eye(chain.size - 1, 1, -draw.integers(chain.size - 1))):
        for left in (False, True):
            try:
                found = iterated.solve(given, left).floats()
            except NoAnswer:
                continue
            expected = eliminated.solve(given, left).floats()
            np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-299)
            answered += 1
    return answered


@pytest.mark.parametrize("weakness", [2, 5, 7, 9, 12, 17, 40, 100])
def test_weakly_joined_groups_are_weighed_as_elimination_weighs_them(weakness, monkeypatch):
    draw = np.random.default_rng(weakness)
    chain = weakly_joined(draw, draw.integers(2, 6), 40, weakness)
    assert assert_iteration_agrees(chain, draw.integers(chain.size), draw, monkeypatch) == 4


def test_climbs_against_the_drift_are_right_and_mostly_answered(monkeypatch):
    answered = []
    for seed in range(12):
        draw = np.random.default_rng(seed)
        chain = uphill(draw, draw.integers(10, 30), draw.uniform(0, 8))
        answered.append(assert_iteration_agrees(chain, seed % 2 * (chain.size - 1), draw, monkeypatch))
    assert np.mean(answered) > 2


@pytest.mark.parametrize("weakness", [9.5, 10, 10.2, 10.3, 10.5, 11])
def test_a_climb_near_the_end_of_the_floats_is_right_or_refused(weakness, monkeypatch):
    draw = np.random.default_rng(0)
    assert_iteration_agrees(uphill(draw, 31, weakness), 309, draw, monkeypatch)


@pytest.mark.parametrize("stay", 10.0 ** np.arange(1, 40, 2))
def test_conditioning_follows_the_mean_moves_before_leaving(stay):
    """With the same leak everywhere, that mean is known. Beyond 1e16, rounding hides any residual."""
    moves = float_chain(groups(np.random.default_rng(0), 1, 100, [0, 0], [1, 1])).matrix
    assert is_well_conditioned(moves, np.full(100, 1 / stay)) == (stay < MOST_MOVES)


def test_the_shares_of_two_large_groups_with_one_weak_link_each_way(monkeypatch):
    """Within a group all columns sum alike, so its shares are even and the links alone weigh the two."""
    monkeypatch.setattr(systems, "_AFFORDABLE_WIDTH", 0)
    size, draw = 4000, np.random.default_rng(0)
    group = sum(sparse.eye_array(size, format="csr")[draw.permutation(size)] for _ in range(3))
    links = sparse.coo_array(([1e-20, 3e-20], ([0, size], [size + 1, 1])), shape=(2 * size, 2 * size))
    shares = overview(float_chain(sparse.block_diag([group, group]) + links)).stationary
    assert_close(shares, np.repeat([0.75, 0.25], size) / size, rel=1e-9)


def banded(draw, band, spread):
    sources = np.arange(199).repeat(3)
    steps = np.column_stack([np.ones(199, int), draw.integers(1, band + 1, (199, 2))]).ravel()
    pairs = sources, np.minimum(sources + steps, 199)
    links = sparse.coo_array((10 ** draw.uniform(-spread, 0, len(sources)), pairs), shape=(200, 200))
    return links + links.T


PATH = sparse.eye_array(14, k=1) + sparse.eye_array(14, k=-1)
SYMMETRIC_WEIGHTS = {
    "line": lambda draw: banded(draw, 1, 1) + sparse.eye_array(200),
    "periodic line": lambda draw: banded(draw, 1, 1),
    "band": lambda draw: banded(draw, 5, 1),
    "band with bottlenecks": lambda draw: banded(draw, 2, 12),
    "wide band": lambda draw: banded(draw, 150, 4),
    "grid, with repeated eigenvalues": lambda _: sparse.kronsum(PATH, PATH),
    "dense, with small eigenvalues": lambda draw: (half := draw.random((200, 200))) + half.T,
    "alike rows": lambda _: np.ones((200, 200)),
}


@pytest.mark.parametrize("shape", SYMMETRIC_WEIGHTS)
@pytest.mark.parametrize("leak", [0, 0.1])
def test_leading_eigenvalues_are_the_first_of_all(shape, leak, monkeypatch):
    moves = float_chain(SYMMETRIC_WEIGHTS[shape](np.random.default_rng(0))).matrix
    leaks = np.full((moves.shape[0], 1), leak)
    chain = float_chain(sparse.block_array([[moves, leaks], [None, np.ones((1, 1))]]) if leak else moves)
    expected = np.linalg.eigvals(chain.matrix.toarray())
    monkeypatch.setattr(spectra, "MOST_DENSE_STATES", 100)
    found = spectra.spectrum(chain, classify(chain.matrix)).eigenvalues
    assert 6 <= len(found) <= 8
    assert np.abs(found) == pytest.approx(np.sort(np.abs(expected))[::-1][: len(found)], abs=1e-9)
    assert np.abs(found[:, None] - expected).min(axis=1).max() < 1e-9


def test_the_gap_of_a_long_ring():
    size = 20_000
    ring = sparse.eye_array(size, k=1) + sparse.eye_array(size, k=1 - size)
    chain = float_chain(ring + ring.T + 2 * sparse.eye_array(size))
    gap = spectra.spectrum(chain, classify(chain.matrix)).gap
    assert gap == pytest.approx(np.sin(np.pi / size) ** 2, abs=1e-15)


def test_a_long_line_with_deep_wells_has_a_gap_too_small_to_measure():
    states = np.arange(20_000)[:, None]
    targets = np.add(states, [-1, 1]).clip(0, len(states) - 1).ravel()
    weights = np.random.default_rng(0).uniform(1, 3, len(targets))
    chain = float_chain(sparse.coo_array((weights, (states.repeat(2), targets))))
    assert spectra.spectrum(chain, classify(chain.matrix)).gap is None


def test_eigenvalues_of_classes_whose_states_are_interleaved():
    draw = np.random.default_rng(0)
    blocks = [float_chain(draw.random((size, size))).matrix for size in draw.integers(1, 6, 30)]
    whole = sparse.block_diag(blocks, format="csr")
    order = draw.permutation(whole.shape[0])
    chain = float_chain(whole[order][:, order])
    found = spectra.spectrum(chain, classify(chain.matrix)).eigenvalues
    expected = np.concatenate([np.linalg.eigvals(block.toarray()) for block in blocks])
    assert np.sort_complex(found.round(9)) == pytest.approx(np.sort_complex(expected.round(9)), abs=2e-9)


@pytest.mark.parametrize("seed", range(10))
def test_first_steps_found_by_halving_are_those_found_one_by_one(seed):
    draw = np.random.default_rng(seed)
    chain = uphill(draw, draw.integers(2, 12), draw.uniform(0, 1))
    found, moves = overview(chain), chain.matrix.toarray()
    powers = [moves]
    while np.abs(powers[-1] - found.stationary).sum(axis=1).max() > 0.5 or not powers[-1].all():
        powers.append(powers[-1] @ moves)
    distances = np.abs(np.array(powers) - found.stationary).sum(axis=2).max(axis=1) / 2
    assert mixing_time(chain, found.structure, found.stationary) == 1 + np.argmax(distances <= 0.25)
    assert ergodic_exponent(chain, found.structure) == 1 + np.argmax(np.all(powers, axis=(1, 2)))
