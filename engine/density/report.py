"""The named results of `lilyhop analyze` and `lilyhop run` for a density."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from lilyhop.engine.density.expectations import exact_expectation
from lilyhop.engine.density.model import Density
from lilyhop.engine.density.reference import Reference, exact_reference
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.report import Report

if TYPE_CHECKING:
    from lilyhop.engine.density.snapshot import DensitySnapshot


def analyze_density(model: Density) -> Report:
    """Raises InputError for a model that is no normalisable density."""
    reference = exact_reference(model)
    report = _report_on(reference, model.estimates)

    def exact(text: str) -> float | None:
        try:
            return exact_expectation(reference, text)
        except NoAnswer as reason:
            report.notes.append(str(reason))
            return None

    report.fields = {
        "log_normalizer": lambda: reference.log_normalizer,
        **_by_variable(reference.marginals, "mean", "sd", "median", "interval"),
        "correlation": lambda: reference.correlation,
        "estimates": lambda: [{"expression": text, "exact": exact(text)} for text in model.estimates],
    }
    return report


def run_report(snapshot: "DensitySnapshot") -> Report:
    from lilyhop.engine.density.summary import estimates, summarise
    from lilyhop.engine.density.verdict import verdict

    reference, summary = snapshot.reference, summarise(snapshot)
    report = _report_on(reference, snapshot.estimates)
    report.notes += [f"The setting {name} changes nothing on this target." for name in snapshot.ignored]
    for variable, marginal in zip(summary.variables, reference.sweeps, strict=True):
        if marginal.moments < 2:
            report.notes.append(
                f"With no variance, the mean of {variable.name} has no standard error and no ESS."
            )
        elif variable.ess is None:
            cause = "a chain is stuck" if summary.stuck_chains else "too few distinct draws were counted"
            report.notes.append(f"There is no standard error and no ESS, because {cause}.")

    def listed() -> list[dict[str, Any]]:
        found = estimates(snapshot)
        for each in found:
            report.notes += [each.note] if each.note else []
            if each.mcse is None:
                report.notes.append(
                    f"{each.expression} has no standard error: it never varied, or was not always finite."
                )
        return [
            {key: getattr(each, key) for key in ("expression", "value", "mcse", "exact")} for each in found
        ]

    report.fields = {
        **_by_variable(
            summary.variables, "mean", "sd", "interval", "mcse", "ess", "rhat", "ess_bulk", "ess_tail"
        ),
        "correlation": lambda: summary.correlation,
        "acceptance": lambda: summary.acceptance,
        "divergences": lambda: snapshot.divergences,
        "evaluations": lambda: snapshot.evaluations,
        "sampler": lambda: snapshot.sampler.name,
        "settings": lambda: [f"{name}={value:.4g}" for name, value in snapshot.settings.items() if value],
        "estimates": listed,
        "warnings": lambda: list(verdict(snapshot).warnings),
    }
    return report


def _report_on(reference: Reference, estimates: Sequence[str]) -> Report:
    notes = [
        *reference.notes,
        *(note for text in estimates for note in reference.target.read_estimate(text).notes),
    ]
    if len(reference.names) == 1:
        notes.append("The target has one variable, so there is no correlation.")
    return Report(notes=notes)


def _by_variable(variables: Sequence[Any], *keys: str) -> dict[str, Callable[[], Any]]:
    def field(key: str) -> Callable[[], Any]:
        return lambda: {variable.name: getattr(variable, key) for variable in variables}

    return {key: field(key) for key in keys}
