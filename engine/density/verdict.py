"""Whether a run can be believed: against itself first, and then against the exact reference."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.native import X, Y
from lilyhop.engine.density.snapshot import DensitySnapshot, bin_counts, merged
from lilyhop.engine.density.summary import Summary, standard_error, summarise
from lilyhop.engine.density.survey import BINS
from lilyhop.engine.density.tally import PRODUCT, SQUARE_X
from lilyhop.engine.numbers import probability_text

_ENOUGH_DRAWS = 400
_SETTLED_RHAT, _DISAGREEING_RHAT = 1.01, 1.1
# In standard errors. A verdict is asked for again and again, so a false alarm must be very rare.
_CLEARLY_OFF = 5.5


@dataclass(frozen=True)
class Verdict:
    level: Literal[
        "good", "early", "warning"
    ]  # early: nothing is known to be wrong, but more steps are needed
    sentence: str
    numbers: str  # the figures behind it, for the next line
    warnings: tuple[str, ...]  # empty only when the level is good


def verdict(snapshot: DensitySnapshot) -> Verdict:
    summary = summarise(snapshot)
    rhat = max((each.rhat for each in summary.variables if each.rhat), default=None)
    # What the kept draws show holds for the chains that are not kept, too.
    sizes = [size or 0.0 for each in summary.variables for size in (each.ess_bulk, each.ess_tail)]
    effective = min(sizes) * snapshot.chains / snapshot.kept.shape[1]
    faults = list(_faults(snapshot, summary, rhat or 1.0, effective))
    faults += [
        f"A classic mistake is switched on: {each.label[0].lower()}{each.label[1:]}."
        for each in snapshot.mistakes
    ]
    numbers = " · ".join(_figures(snapshot, summary, rhat))
    if faults:
        return Verdict("warning", faults[0], numbers, tuple(faults))
    if not snapshot.counted:
        waiting = (
            "No steps have been counted yet."
            if snapshot.taken >= snapshot.burn_in
            else "Burn-in steps are not counted."
        )
    elif effective < _ENOUGH_DRAWS:
        waiting = "There are too few effective draws to judge by; take more steps."
    elif (rhat or 1.0) > _SETTLED_RHAT:
        waiting = "The chains do not quite agree yet; take more steps."
    else:
        agreement = (
            "The chains agree so far." if snapshot.chains > 1 else "The two halves of the chain agree so far."
        )
        return Verdict("good", agreement, numbers, ())
    return Verdict("early", waiting, numbers, (waiting,))


def _figures(snapshot: DensitySnapshot, summary: Summary, rhat: float | None) -> Iterator[str]:
    if rhat:
        yield f"R-hat {rhat:.3f}"
    if summary.effective_draws:
        yield f"{summary.effective_draws:,.0f} effective draws"
    if summary.acceptance is not None:
        yield f"{_percent(summary.acceptance)} accepted"
    if snapshot.divergences:
        yield f"{snapshot.divergences:,} divergent"
    if not snapshot.counted and snapshot.burn_in:
        yield f"{snapshot.taken:,} of {snapshot.burn_in:,} burn-in steps"


def _percent(share: float) -> str:
    return f"{100 * float(probability_text(max(share, 1e-300) if share else 0, 2).strip('<>')):g}%"


def _faults(snapshot: DensitySnapshot, summary: Summary, rhat: float, effective: float) -> Iterator[str]:
    if stuck := summary.stuck_chains:
        which = (
            f"Chain {stuck[0] + 1} is"
            if len(stuck) == 1
            else f"{len(stuck):,} of the {snapshot.chains:,} chains are"
        )
        yield f"{which} stuck, so there is no effective sample size. Try a smaller step or another start."
    elif rhat > _DISAGREEING_RHAT and snapshot.counted >= 500:
        who = "chains" if snapshot.chains > 1 else "two halves of the chain"
        yield f"The {who} disagree (R-hat {rhat:.2f}): they have not covered the same ground."
    elif snapshot.reference.is_trusted and effective >= 100:
        tests = (_wrong_joint, _missed_mass, _wrong_marginal, _wrong_moment)
        if mismatch := next(filter(None, (test(snapshot, effective) for test in tests)), ""):
            seeming = "chains agree with each other" if snapshot.chains > 1 else "chain looks settled"
            yield f"The {seeming}, but {mismatch}."
    if snapshot.divergences > max(2, 0.005 * snapshot.draws):
        share = _percent(snapshot.divergences / snapshot.draws)
        yield f"{share} of the steps diverged, so sharp bends may be missed. Try a smaller step."


def _joint_shares(snapshot: DensitySnapshot) -> Floats:
    """Laid out as the reference's are."""
    if len(snapshot.names) == 1:
        return bin_counts(snapshot.tally, X)[:, None] / snapshot.draws
    return merged(merged(snapshot.tally.joint_counts, 1, BINS).T, 1, BINS).T / snapshot.draws


def _missed_mass(snapshot: DensitySnapshot, effective: float) -> str:
    # Coarse cells, so that chance alone leaves few of them short.
    starts = np.append(0, np.arange(1, BINS + 2, 8))
    exact, seen = (
        np.add.reduceat(np.add.reduceat(shares, starts), starts[starts < shares.shape[1]], axis=1)
        for shares in (snapshot.reference.joint_shares, _joint_shares(snapshot))
    )
    missed = float((exact - seen)[seen < exact / 10].sum())
    allowed = 0.002 + snapshot.reference.joint_error / 4 + 25 / effective
    return f"about {_percent(missed)} of the exact target is missed" if missed > allowed else ""


def _excess_gaps(snapshot: DensitySnapshot, effective: float) -> Floats:
    """Between the joint distribution functions, where chance cannot explain them, and elsewhere 0.

    The last column and the last row are the marginals'.
    """
    gaps = np.abs((_joint_shares(snapshot) - snapshot.reference.joint_shares).cumsum(axis=0).cumsum(axis=1))
    return np.where(gaps > 0.003 + snapshot.reference.joint_error / 4 + 3.2 / math.sqrt(effective), gaps, 0.0)


def _wrong_marginal(snapshot: DensitySnapshot, effective: float) -> str:
    gaps = _excess_gaps(snapshot, effective)
    for name, gap in zip(snapshot.names, (gaps[:, -1].max(), gaps[-1].max()), strict=False):
        if gap:
            return f"the histogram of {name} is not the exact one: {_percent(gap)} of its mass is misplaced"
    return ""


def _wrong_joint(snapshot: DensitySnapshot, effective: float) -> str:
    gaps = _excess_gaps(snapshot, effective)
    if gaps.any() and not (gaps[:, -1].any() or gaps[-1].any()):
        return "the joint histogram is not the exact one, though the marginals look right"
    return ""


def _wrong_moment(snapshot: DensitySnapshot, effective: float) -> str:
    """Moments take in every step, so they show faults too small for the histograms' test."""
    reference = snapshot.reference
    means, sds = np.array([(each.mean, each.sd) for each in reference.marginals], dtype=float).T
    for axis, each in enumerate(reference.sweeps):
        # With heavy tails, a standard error is itself unreliable.
        if (
            each.moments < 8
            or effective < 2 * _ENOUGH_DRAWS
            or each.weights @ ((each.nodes - means[axis]) / sds[axis]) ** 4 > 12
        ):
            return ""
    offsets = means - snapshot.tally.origin[: len(means)]
    tests = []
    for axis, name in enumerate(snapshot.names):
        sd, offset = sds[axis], offsets[axis]
        tests.append((f"mean of {name}", {axis: 1 / sd}, offset / sd))
        tests.append(
            (
                f"spread of {name}",
                {SQUARE_X + axis: sd**-2, axis: -2 * offset / sd**2},
                1 - (offset / sd) ** 2,
            )
        )
    if reference.correlation is not None:
        unit = 1 / sds.prod()
        weights = {PRODUCT: unit, X: -offsets[Y] * unit, Y: -offsets[X] * unit}
        tests.append(("correlation", weights, reference.correlation - offsets.prod() * unit))
    for label, weights, exact in tests:
        gap = abs(sum(weight * snapshot.averages[row] for row, weight in weights.items()) - exact)
        if gap > 0.005 and gap > _CLEARLY_OFF * standard_error(snapshot, weights):
            return f"the {label} is further from the exact one than chance allows"
    return ""
