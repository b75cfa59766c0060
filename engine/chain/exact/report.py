"""A chain's exact answers under the names that `lilyhop analyze` prints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.absorption import absorption_probabilities, absorption_times, expected_visits
from lilyhop.engine.chain.exact.hitting import hitting_probabilities, hitting_times, return_times
from lilyhop.engine.chain.exact.mixing import ergodic_exponent, mixing_time, total_variation
from lilyhop.engine.chain.exact.named import Namer
from lilyhop.engine.chain.exact.path import parse_path, path_probability
from lilyhop.engine.chain.exact.reversible import Reversibility, reversibility
from lilyhop.engine.chain.exact.rewards import (
    Accounting,
    Rewards,
    average_reward,
    reward_over_steps,
    reward_until_absorbed,
)
from lilyhop.engine.chain.exact.spectrum import Spectrum, entropy_rate, spectrum
from lilyhop.engine.chain.exact.stationary import long_run_shares, stationary_shares
from lilyhop.engine.chain.exact.steps import distribution_after
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.report import Report

Fields = dict[str, Callable[[], Any]]

_QUICK_STATES = 500
_QUICK_MIXING_STATES = 2000
_QUICK_TRANSITIONS = 5_000_000


@dataclass
class _ChainReport(Report):
    """Keys that would be slow on this chain are worked out only when they are asked for by name."""

    slow: set[str] = field(default_factory=set)

    def collect(self, only: Sequence[str] = ()) -> dict[str, Any]:
        if only or not self.slow:
            return super().collect(only)
        skipped = ",".join(key for key in self.fields if key in self.slow)
        self.notes.append(
            f"On a chain this large, some results are worked out only on request: --only {skipped}"
        )
        results = super().collect([key for key in self.fields if key not in self.slow])
        return dict.fromkeys(self.fields) | results


def analyze_chain(
    chain: Chain,
    steps: int | None,
    targets: Sequence[int],
    *,
    path: str | None = None,
    rewards: Mapping[str, Rewards] | None = None,
    accounting: Accounting | None = None,
) -> Report:
    report = _ChainReport()
    namer = Namer(chain, report.notes)
    shared = _Shared(chain)
    report.fields |= _limit_fields(shared, namer)
    if steps is not None:
        report.fields |= _step_fields(shared, namer, steps)
    if targets:
        report.fields |= _hitting_fields(chain, namer, targets)
    if path is not None:
        chance = path_probability(chain, parse_path(path, chain.names)).given_first
        report.fields["path_probability"] = lambda: namer.number(chance, "path's probability")
        report.fields["path_probability_exact"] = lambda: namer.fractions(chance)[0]
    if rewards:
        report.fields["rewards"] = lambda: {
            name: _reward_totals(shared, namer, column, steps, accounting or Accounting(), report.notes)
            for name, column in rewards.items()
        }
    further = _further_fields(shared, namer, report.notes)
    report.fields |= further
    if chain.size > _QUICK_STATES:
        report.slow |= further.keys() - {"entropy_rate"}
    if chain.size > _QUICK_MIXING_STATES:
        report.slow.add("mixing_time")
    if chain.matrix.nnz > _QUICK_TRANSITIONS:
        report.slow.add("transitions")
    return report


class _Shared:
    """The work that several keys rest on."""

    def __init__(self, chain: Chain) -> None:
        self.chain = chain
        self._refusal: NoAnswer | None = None

    @cached_property
    def structure(self) -> Structure:
        return classify(self.chain.matrix)

    @cached_property
    def balance(self) -> Reversibility:
        return reversibility(self.chain, self.structure)

    @cached_property
    def stationary(self) -> Values:
        # A refusal is kept too, since it comes only after every method has been tried.
        if self._refusal is None:
            try:
                return stationary_shares(self.chain, self.structure, self.balance)
            except NoAnswer as refusal:
                self._refusal = refusal
        raise self._refusal

    @cached_property
    def long_run(self) -> Values:
        return long_run_shares(self.chain, self.structure, self.stationary)

    @cached_property
    def spectrum(self) -> Spectrum:
        return spectrum(self.chain, self.structure)


def _limit_fields(shared: _Shared, namer: Namer) -> Fields:
    return {
        "states": lambda: list(shared.chain.names),
        "transitions": namer.transitions,
        "classes": lambda: namer.classes(shared.structure),
        "stationary": lambda: namer.by_closed_class(
            shared.structure, namer.numbers(shared.stationary, "stationary share")
        ),
        "stationary_exact": lambda: namer.by_closed_class(
            shared.structure, namer.fractions(shared.stationary)
        ),
        "long_run": lambda: namer.by_state(shared.long_run, "long-run share"),
        "reversible": lambda: shared.balance.holds,
        "mixing_time": lambda: mixing_time(shared.chain, shared.structure, shared.stationary.floats),
    }


def _step_fields(shared: _Shared, namer: Namer, steps: int) -> Fields:
    distribution = cache(lambda: distribution_after(shared.chain, steps))

    def distance() -> float:
        now, limit = distribution(), shared.long_run
        if now.exact is None or limit.exact is None:
            return total_variation(now.floats, limit.floats)
        return sum(float(abs(share - final)) for share, final in zip(now.exact, limit.exact, strict=True)) / 2

    return {
        "distribution": lambda: namer.distribution(distribution()),
        "distribution_exact": lambda: namer.fractions_by_state(distribution()),
        "distance": distance,
    }


def _hitting_fields(chain: Chain, namer: Namer, targets: Sequence[int]) -> Fields:
    chances = cache(lambda: hitting_probabilities(chain, targets))
    times = cache(lambda: hitting_times(chain, targets))
    return {
        "hitting_probability": lambda: namer.by_state(chances(), "hitting probability"),
        "hitting_probability_exact": lambda: namer.fractions_by_state(chances()),
        "hitting_time": lambda: namer.by_state(times(), "mean hitting time"),
        "hitting_time_exact": lambda: namer.fractions_by_state(times()),
    }


def _further_fields(shared: _Shared, namer: Namer, notes: list[str]) -> Fields:
    chain = shared.chain

    def eigenvalues() -> list[dict[str, float]]:
        if not shared.spectrum.complete:
            notes.append("Only the leading eigenvalues of a very large class are given.")
        return [
            {"real": value.real, "imaginary": value.imag} for value in shared.spectrum.eigenvalues.tolist()
        ]

    def gap() -> float:
        if not shared.structure.converges:
            return 0.0
        if shared.spectrum.gap is None:
            raise NoAnswer(shared.spectrum.sentence)
        return shared.spectrum.gap

    fields: Fields = {
        "return_time": lambda: namer.by_state(return_times(shared.stationary), "mean return time"),
        "ergodic_exponent": lambda: ergodic_exponent(chain, shared.structure),
        "eigenvalues": eigenvalues,
        "spectral_gap": gap,
        "entropy_rate": lambda: entropy_rate(chain, shared.long_run.floats),
    }
    if shared.structure.recurrent.all():
        return fields
    return fields | {
        "absorption": lambda: namer.absorption(
            shared.structure, absorption_probabilities(chain, shared.structure)
        ),
        "absorption_time": lambda: namer.by_state(
            absorption_times(chain, shared.structure), "time to absorption"
        ),
        "expected_visits": lambda: namer.by_state(
            expected_visits(chain, shared.structure), "mean number of visits"
        ),
    }


def _reward_totals(
    shared: _Shared,
    namer: Namer,
    rewards: Rewards,
    steps: int | None,
    accounting: Accounting,
    notes: list[str],
) -> dict[str, Any]:
    chain, structure = shared.chain, shared.structure
    fields: Fields = {
        "average": lambda: namer.number(average_reward(chain, shared.long_run, rewards), "average reward")
    }
    if steps is not None:
        fields["total"] = lambda: namer.number(
            reward_over_steps(chain, rewards, steps, accounting).from_start, "total reward"
        )
    if not structure.recurrent.all():
        fields["until_absorption"] = lambda: namer.number(
            reward_until_absorbed(chain, structure, rewards, accounting).from_start, "reward until absorption"
        )
    totals = Report(fields, notes).collect()
    return {key: totals[key] for key in fields}
