"""The exact expectation of a typed formula."""

import math
from dataclasses import replace
from weakref import WeakKeyDictionary

from lilyhop.engine.density.conditionals import SHARES
from lilyhop.engine.density.expression import NEGATIVE_PART, POSITIVE_PART, UNDEFINED_PART
from lilyhop.engine.density.reference import TRUSTED_ERROR, Reference
from lilyhop.engine.density.stand_ins import corrected
from lilyhop.engine.density.survey import effort_for
from lilyhop.engine.density.sweep import Sweep, sweep
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.formula.program import Template

# A reference takes megabytes, and a slider makes many, so their answers must not keep them alive.
_known: WeakKeyDictionary[Reference, dict[str, float | str]] = WeakKeyDictionary()


def exact_expectation(reference: Reference, text: str) -> float:
    """Raises NoAnswer with the reason if there is none, and FormulaError if the text is no formula."""
    known = _known.setdefault(reference, {})
    if text not in known:
        known[text] = _expectation(reference, text)
    answer = known[text]
    if isinstance(answer, str):
        raise NoAnswer(f"The exact expectation of {text} {answer}.")
    return answer


def _expectation(reference: Reference, text: str) -> float | str:
    target = reference.target
    guide = target.expression.estimate_guide(target.read_estimate(text))
    if not reference.is_trusted:
        return "is left out with the rest of the reference"
    # Each part is a density of its own, so even a rare event comes out to full relative accuracy.
    parts = {}
    for part in (UNDEFINED_PART, POSITIVE_PART, NEGATIVE_PART):
        found = _sweep_of(reference, guide, part)
        log_share = -math.inf if found.is_empty else found.log_total - reference.sweeps[0].log_total
        if part == UNDEFINED_PART:
            # A formula that is undefined on a line or at a point still has an expectation.
            if log_share > math.log(1e-4):
                return "does not exist: the formula is undefined on part of the target"
        elif log_share > 700 or (log_share > -700 and found.extreme_share > TRUSTED_ERROR):
            return "does not exist, or cannot be computed: its integral does not settle"
        elif log_share > -700 and not found.is_resolved:
            return "cannot be computed: the formula has too much fine detail"
        parts[part] = math.exp(log_share)
    difference = parts[POSITIVE_PART] - parts[NEGATIVE_PART]
    # Digits past these are quadrature error.
    return 0.0 if abs(difference) < 2e-5 * parts[POSITIVE_PART] else float(f"{difference:.5g}")


def _sweep_of(reference: Reference, guide: Template, part: float) -> Sweep:
    target, stand_in = reference.target, reference.stand_in
    axes = tuple(replace(each.axis, scale=math.inf, bin_edges=None) for each in reference.sweeps)
    if stand_in is not target:
        cheap = stand_in.bind(guide, part)
        found = sweep(cheap, axes, 0, effort_for(stand_in).tolerance, SHARES)
        # A rare event may lie beyond where the stand-in was tested. One under e^-700 is 0 either way.
        if found.is_empty or found.log_total < stand_in.log_density(*reference.sweeps[0].best_point) - 2000:
            return found
        if sweeps := corrected([found], cheap, target.bind(guide, part)):
            return sweeps[0]
    return sweep(target.bind(guide, part), axes, 0, effort_for(target).tolerance)
