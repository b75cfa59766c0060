"""What the window shows for every chain: its structure, its limit, and a sentence on both."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.absorption import absorption_probabilities
from lilyhop.engine.chain.exact.noise import asymptotic_variances
from lilyhop.engine.chain.exact.reversible import reversibility
from lilyhop.engine.chain.exact.stationary import long_run_shares, stationary_shares
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.chain.exact.values import Values, listed
from lilyhop.engine.errors import NoAnswer


@dataclass(frozen=True, eq=False)
class Overview:
    structure: Structure
    stationary: Floats  # each state's share within its own closed class; 0 if it is transient
    stationary_exact: tuple[Fraction, ...] | None
    long_run: Floats  # the limit of the time average from the chain's start
    long_run_exact: tuple[Fraction, ...] | None
    reversible: bool
    endings: Floats | None  # transient states by closed classes; None if too costly
    variances: Floats | None

    @property
    def stationary_values(self) -> Values:
        return Values(self.stationary, self.stationary_exact)

    @property
    def long_run_values(self) -> Values:
        return Values(self.long_run, self.long_run_exact)

    def expected_shares(self, walkers: Floats) -> Floats:
        """The limit of the time average, given the share of the walkers that is now in each state."""
        structure = self.structure
        if len(structure.closed_classes) == 1:
            return self.stationary
        weights, undecided = structure.class_totals(walkers), walkers[~structure.recurrent]
        if self.endings is None:
            # Without the table, the undecided are taken to end as walkers from the start do.
            weights += undecided.sum() * structure.class_totals(self.long_run)
        else:
            occupied = np.flatnonzero(undecided)
            weights[structure.closed] += undecided[occupied] @ self.endings[occupied]
        return self.stationary * weights[structure.class_of]

    def noise(self, expected: Floats, visits: int) -> Floats | None:
        """The standard deviation of each state's share of `visits`, pooled over walkers of equal age."""
        if self.variances is None or visits < 1:
            return None
        weights = self.structure.class_totals(expected)[self.structure.class_of]
        # A share cannot vary more than one that is always 0 or 1, however slowly the chain mixes.
        return np.sqrt(np.minimum(weights * self.variances / visits, expected * np.abs(1 - expected)))


def overview(chain: Chain) -> Overview:
    structure = classify(chain.matrix)
    balance = reversibility(chain, structure)
    stationary = stationary_shares(chain, structure, balance)
    long_run = long_run_shares(chain, structure, stationary)
    endings = None
    with suppress(NoAnswer):
        endings = absorption_probabilities(Chain(chain.names, chain.matrix), structure).values.floats
    return Overview(
        structure,
        stationary.floats,
        stationary.exact,
        long_run.floats,
        long_run.exact,
        balance.holds,
        endings,
        asymptotic_variances(chain, structure, stationary.floats),
    )


def verdict(overview: Overview, names: Sequence[str]) -> tuple[str, str, bool]:
    """A headline, the facts behind it, and whether the chain has the same limit from every start."""
    structure = overview.structure
    closed = structure.closed_classes
    transient = np.flatnonzero(~structure.recurrent)
    if len(closed) > 1:
        headline, facts = "Where it ends up depends on the start", _several_classes(structure, names)
    elif structure.absorbing.any():
        name = names[structure.first_states[closed[0]]]
        headline = f"Every walk ends in {name}" if len(transient) else f"Stays in {name} for ever"
        facts = [f"{name} is absorbing: once entered, it is never left."]
    else:
        period = int(structure.period[closed[0]])
        members = listed(structure.members(closed[0]), names)
        reach = (
            f"{members} form the only closed class" if len(transient) else "Every state reaches every other"
        )
        facts = [f"{reach}, with period {period:,}."]
        if period == 1:
            headline = "Converges to one distribution from every start"
        else:
            headline = f"Does not settle: it cycles with period {period:,}"
            facts.append("The shares of time still converge to one stationary distribution.")
    if len(transient):
        facts.append(f"{listed(transient, names)} {'is' if len(transient) == 1 else 'are'} transient.")
    if not structure.absorbing[structure.recurrent].all():
        facts.append(f"Detailed balance {'holds' if overview.reversible else 'does not hold'}.")
    return headline, " ".join(facts), structure.converges


def _several_classes(structure: Structure, names: Sequence[str]) -> list[str]:
    closed = structure.closed_classes
    if structure.absorbing[structure.recurrent].all():
        return [f"{listed(np.flatnonzero(structure.absorbing), names)} are absorbing."]
    facts = [f"There are {len(closed):,} closed classes, each with a stationary distribution of its own."]
    if len(cycling := closed[structure.period[closed] > 1]):
        first = names[structure.first_states[cycling[0]]]
        others = f", and {len(cycling) - 1:,} more cannot settle either" if len(cycling) > 1 else ""
        facts.append(f"The class of {first} cycles with period {structure.period[cycling[0]]:,}{others}.")
    return facts
