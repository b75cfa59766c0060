"""A run's estimates with their errors. These take a few milliseconds, so they are not part of a snapshot."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.expectations import exact_expectation
from lilyhop.engine.density.snapshot import DensitySnapshot, unrolled
from lilyhop.engine.density.tally import ACCEPTANCES, FIRST_ESTIMATE, MANY_CHAINS
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.run.diagnostics import autocorrelation, error_of_mean, rank_diagnostics

# Any sampler may turn down a few proposals in a row.
_STEPS_TO_BE_STUCK = 50


@dataclass(frozen=True)
class VariableSummary:
    """A number that cannot be had is None."""

    name: str
    mean: float | None
    sd: float | None
    interval: tuple[float, float] | None  # the central 95%
    mcse: float | None  # this and `ess` are for the mean of the whole run
    ess: float | None
    rhat: float | None  # these three are for the kept draws
    ess_bulk: float | None
    ess_tail: float | None


@dataclass(frozen=True)
class Estimate:
    expression: str
    value: float | None
    mcse: float | None
    exact: float | None
    note: str  # why there is no exact value


@dataclass(frozen=True)
class Summary:
    variables: tuple[VariableSummary, ...]
    correlation: float | None
    acceptance: float | None
    stuck_chains: tuple[int, ...]  # numbered from 0
    # The least over the variables: `ess`, or where a variance does not exist, `ess_bulk`.
    effective_draws: float | None
    effective_per_second: float | None
    effective_per_evaluation: float | None


@lru_cache(maxsize=4)
def summarise(snapshot: DensitySnapshot) -> Summary:
    stuck = _stuck_chains(snapshot)
    variables = tuple(_variable(snapshot, axis, bool(stuck)) for axis in range(len(snapshot.names)))
    sizes = [each.ess or each.ess_bulk or math.nan for each in variables]
    effective = float(np.min(sizes))
    return Summary(
        variables,
        _number(snapshot.correlation),
        _number(snapshot.acceptance),
        stuck,
        _number(effective),
        _number(effective / (snapshot.seconds or math.nan)),
        _number(effective / (snapshot.evaluations or math.nan)),
    )


def estimates(snapshot: DensitySnapshot) -> tuple[Estimate, ...]:
    """One for each of the model's estimates. The first call on a target takes about 0.1 s."""
    found = []
    for row, text in enumerate(snapshot.estimates, FIRST_ESTIMATE):
        try:
            exact, note = exact_expectation(snapshot.reference, text), ""
        except NoAnswer as reason:
            exact, note = None, str(reason)
        error = math.nan if summarise(snapshot).stuck_chains else standard_error(snapshot, {row: 1.0})
        found.append(Estimate(text, _number(snapshot.averages[row]), _number(error), exact, note))
    return tuple(found)


def autocorrelations(snapshot: DensitySnapshot, most_lag: int = 60) -> Floats:
    """Shaped (variable, chain, lag), from the last 2,048 counted steps of up to four chains. From lag 0."""
    latest = unrolled(snapshot.tally.latest, snapshot.taken)
    latest = latest[max(0, len(latest) - snapshot.counted) :, : len(snapshot.names)].transpose(1, 2, 0)
    if snapshot.counted < 4:
        return latest[:, :, :0]
    return np.array(
        [autocorrelation(draws)[:, : min(most_lag, snapshot.counted // 2) + 1] for draws in latest]
    )


def standard_error(snapshot: DensitySnapshot, weights: dict[int, float]) -> float:
    """Of a weighted sum of the tally's averages. NaN if they never vary, which is no sign of certainty."""
    sums, size = snapshot.batches
    rows, factors = list(weights), np.array(list(weights.values()))
    if not np.all(np.abs(snapshot.chain_means[rows]) < 1e150):
        return math.nan
    if snapshot.chains >= MANY_CHAINS:
        return (
            float(np.std(factors @ snapshot.chain_means[rows], ddof=1)) / math.sqrt(snapshot.chains)
            or math.nan
        )
    # Batch means are a chain of their own, and what correlation is left between them is allowed for.
    return error_of_mean((factors @ sums[:, rows]).T / size) * math.sqrt(len(sums) * size / snapshot.counted)


def _stuck_chains(snapshot: DensitySnapshot) -> tuple[int, ...]:
    if snapshot.counted < _STEPS_TO_BE_STUCK:
        return ()
    is_stuck = snapshot.chain_means[ACCEPTANCES] == 0
    is_stuck[: snapshot.kept.shape[1]] |= np.any(np.ptp(snapshot.kept, axis=2) == 0, axis=0)
    return tuple(np.flatnonzero(is_stuck).tolist())


def _variable(snapshot: DensitySnapshot, axis: int, is_stuck: bool) -> VariableSummary:
    rhat, bulk, tail = rank_diagnostics(snapshot.kept[axis])
    sd = float(snapshot.sds[axis])
    has_variance = snapshot.reference.sweeps[axis].moments >= 2
    error = standard_error(snapshot, {axis: 1.0}) if has_variance and not is_stuck else math.nan
    low, high = snapshot.quantiles(axis, (0.025, 0.975))
    return VariableSummary(
        name=snapshot.names[axis],
        mean=_number(snapshot.means[axis]),
        sd=_number(sd),
        interval=(float(low), float(high)) if snapshot.counted else None,
        mcse=_number(error),
        ess=_number((sd / error) ** 2),
        rhat=_number(rhat),
        ess_bulk=None if is_stuck else _number(bulk),
        ess_tail=None if is_stuck else _number(tail),
    )


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
