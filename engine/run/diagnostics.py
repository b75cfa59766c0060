"""R-hat and effective sample sizes, as Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021) define them.

Draws are shaped (chain, draw). A result is NaN if there are too few draws, or if they never vary.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from lilyhop.engine.arrays import Floats

_FEWEST_DRAWS = 4


class RankDiagnostics(NamedTuple):
    rhat: float  # rank-normalised and split; the larger of its bulk and folded forms
    ess_bulk: float
    ess_tail: float  # the smaller of those of the 5% and 95% quantiles


def rank_diagnostics(draws: Floats) -> RankDiagnostics:
    if not _can_be_judged(draws):
        return RankDiagnostics(math.nan, math.nan, math.nan)
    halves = _split(draws)
    scores = _normal_scores(halves)
    rhat = np.fmax(_rhat(scores), _rhat(_normal_scores(np.abs(halves - np.median(halves)))))
    low, high = [
        _effective_size((halves <= limit).astype(float)) for limit in np.quantile(draws, [0.05, 0.95])
    ]
    return RankDiagnostics(float(rhat), _effective_size(scores), float(np.fmin(low, high)))


def error_of_mean(draws: Floats) -> float:
    """The Monte Carlo standard error. Disagreement between chains counts towards it."""
    if not _can_be_judged(draws):
        return math.nan
    return float(draws.std(ddof=1)) / math.sqrt(_effective_size(_split(draws)))


def autocorrelation(draws: Floats) -> Floats:
    """Of each chain, at every lag. A chain that never moves has 1 throughout."""
    covariances = _autocovariance(draws)
    varies = np.ptp(draws, axis=1, keepdims=True) > 0
    return np.divide(covariances, covariances[:, :1], out=np.ones_like(covariances), where=varies)


def _can_be_judged(draws: Floats) -> bool:
    return draws.shape[1] >= _FEWEST_DRAWS and bool(np.all(np.abs(draws) < 1e150) and np.ptp(draws) > 0)


def _split(draws: Floats) -> Floats:
    half = draws.shape[1] // 2
    return np.vstack([draws[:, :half], draws[:, -half:]])


def _normal_scores(draws: Floats) -> Floats:
    _, places, ties = np.unique(draws, return_inverse=True, return_counts=True)
    ranks = np.cumsum(ties) - (ties - 1) / 2
    scores: Floats = ndtri((ranks - 3 / 8) / (draws.size + 1 / 4))[places].reshape(draws.shape)
    return scores


def _pooled_variance(draws: Floats) -> float:
    return float(draws.var(axis=1).mean() + draws.mean(axis=1).var(ddof=1))


def _rhat(draws: Floats) -> float:
    if not np.any(np.ptp(draws, axis=1)):
        return math.inf if np.ptp(draws) else math.nan
    return math.sqrt(_pooled_variance(draws) / draws.var(axis=1, ddof=1).mean())


def _autocovariance(draws: Floats) -> Floats:
    length = draws.shape[1]
    padded = 1 << (2 * length - 1).bit_length()
    spectrum = np.fft.rfft(draws - draws.mean(axis=1, keepdims=True), padded)
    covariances: Floats = np.fft.irfft(spectrum.real**2 + spectrum.imag**2, padded)[:, :length] / length
    return covariances


def _effective_size(draws: Floats) -> float:
    length, pooled = draws.shape[1], _pooled_variance(draws)
    if not pooled > 0:
        return math.nan
    covariances = _autocovariance(draws).mean(axis=0)
    correlations = 1 - (covariances[0] * length / (length - 1) - covariances) / pooled
    correlations[0] = 1
    # Geyer's rule: sums of neighbouring lags, made monotone, for as long as they are positive.
    pairs = correlations[: 2 * max((length - 1) // 2, 1)].reshape(-1, 2).sum(axis=1)
    last = int(np.argmax(np.append(pairs[:-1] <= 0, True)))
    remainder = correlations[2 * last] if pairs[last] >= 0 else max(correlations[2 * last], 0)
    time = 2 * np.minimum.accumulate(pairs[:last]).sum() - 1 + remainder
    return float(draws.size / max(time, 1 / math.log10(draws.size)))
