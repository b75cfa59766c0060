import numba
import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy import signal, stats

from lilyhop.engine.run.diagnostics import error_of_mean, rank_diagnostics
from lilyhop.engine.run.normals import fill_noise
from lilyhop.engine.run.streams import new_streams


@pytest.mark.parametrize("shape", [(4, 1000), (2, 101), (7, 9), (3, 5)])
@pytest.mark.parametrize("memory", [-0.7, 0, 0.9, 0.999])
@pytest.mark.parametrize("has_ties", [False, True])
def test_agreement_with_arviz(shape, memory, has_ties):
    draws = signal.lfilter([1], [1, -memory], np.random.default_rng(1).standard_t(3, shape))
    draws = draws.round(1) if has_ties else draws
    axes = {"chain_axis": 0, "draw_axis": 1}
    expected = [
        array_stats.rhat(draws, method="rank", **axes),
        array_stats.ess(draws, method="bulk", **axes),
        array_stats.ess(draws, method="tail", prob=(0.05, 0.95), **axes),
        array_stats.mcse(draws, method="mean", **axes),
    ]
    assert [*rank_diagnostics(draws), error_of_mean(draws)] == pytest.approx(np.array(expected), rel=1e-6)


def test_draws_that_never_vary_have_no_diagnostics():
    assert np.isnan([*rank_diagnostics(np.full((4, 100), 0.1)), error_of_mean(np.ones((4, 100)))]).all()


def test_noise_has_the_right_laws():
    noise = np.empty((3, 100_000, 4))
    numba.njit(lambda streams, out: fill_noise(streams, out, out.shape[1]))(new_streams(1, 4), noise)
    uniforms = np.column_stack([*stats.norm.cdf(noise[:2].reshape(2, -1)), stats.expon.cdf(noise[2].ravel())])
    assert stats.chisquare(np.histogramdd(uniforms, 12, [(0, 1)] * 3)[0].ravel()).pvalue > 1e-4
    assert min(stats.kstest(column, "uniform").pvalue for column in uniforms.T) > 1e-4
