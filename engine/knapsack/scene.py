"""A search beside the answers that it is measured against, as plain values."""

from dataclasses import dataclass, replace
from fractions import Fraction

from lilyhop.engine.arrays import Floats
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.moves import fitted_temperatures, schedule_for
from lilyhop.engine.knapsack.optimum import Optimum, greedy
from lilyhop.engine.knapsack.problem import Choice, Problem, amount_text, resolve
from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.engine.knapsack.stationary import MOST_LISTED_ITEMS, value_shares
from lilyhop.engine.numbers import count_text
from lilyhop.engine.run.settings import SamplerChoice

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class QuickAnswers:
    greedy: Choice
    temperatures: dict[str, float]  # the fitted ones
    value_shares: Floats | None  # the stationary ones by bin, where there are any and they can be listed


def quick_answers(model: Knapsack, way: SamplerChoice) -> QuickAnswers:
    problem = resolve(model)
    schedule = schedule_for(problem, way)
    listed = problem.size <= MOST_LISTED_ITEMS and not schedule.anneals
    shares = value_shares(problem, schedule.hot) if listed else None
    return QuickAnswers(greedy(problem), fitted_temperatures(problem), shares)


@dataclass(frozen=True)
class Packing:
    title: str
    choice: Choice | None  # None until it is known
    stand_in: str = "…"  # what is written meanwhile

    def looks_like(self, other: "Packing") -> bool:
        if self.choice and other.choice:
            return self.title == other.title and bool((self.choice.taken == other.choice.taken).all())
        return self == other


@dataclass(frozen=True)
class Scene:
    snapshot: SearchSnapshot
    quick: QuickAnswers | None
    optimum: Optimum | None
    hidden: bool = False  # the exact answers are left out on purpose

    def without_answers(self) -> "Scene":
        """Greedy stays: it is a rival, and no answer."""
        return Scene(self.snapshot, self.quick and replace(self.quick, value_shares=None), None, hidden=True)

    @property
    def problem(self) -> Problem:
        return self.snapshot.problem

    @property
    def packings(self) -> tuple[Packing, ...]:
        unproven = self.optimum is not None and not self.optimum.proven
        return (
            Packing("Chain 1 now" if self.snapshot.chains > 1 else "Now", self.snapshot.now),
            Packing("Best so far", self.snapshot.best),
            Packing("Greedy", self.quick.greedy if self.quick else None),
            Packing(
                "Solver's best" if unproven else "Optimum",
                self.optimum.choice if self.optimum else None,
                "?" if self.hidden else "…",
            ),
        )

    @property
    def solved(self) -> bool:
        return self.optimum is not None and self.snapshot.best.value >= self.optimum.bound

    @property
    def verdict(self) -> tuple[str, str]:
        """One sentence, and the numbers behind it."""
        best, exact = self.snapshot.best.value, self.optimum
        facts = [f"Best {amount_text(best)}"] if self.snapshot.taken else []
        if self.quick:
            facts.append(f"greedy {amount_text(self.quick.greedy.value)}")
        if exact and exact.proven:
            facts.append(f"optimum {amount_text(exact.bound)}")
        elif exact:
            between = f"{amount_text(exact.choice.value)} to {amount_text(exact.bound)}"
            facts.append(f"the optimum is too costly to prove, and lies from {between}")
        if self.snapshot.counted:
            facts.append(f"{self.snapshot.acceptance:.0%} accepted")
        detail = " · ".join(facts)
        return self._headline(best), " ".join([detail[:1].upper() + detail[1:], *self.problem.notes])

    def _headline(self, best: Fraction) -> str:
        size = self.problem.size
        if not self.problem.fits.any():
            return "No item fits, so the sack stays empty"
        if not self.snapshot.taken:
            choices = f"{2**size:,}" if size <= 30 else "2" + str(size).translate(_RAISED)
            return f"{choices} ways to choose from {count_text(size, 'item')}"
        if self.optimum is None:
            return f"The best so far is worth {amount_text(best)}"
        if self.solved:
            beats = self.quick is not None and self.quick.greedy.value < best
            return "The search has found the optimum" + ", which greedy misses" * beats
        short = 100 * float(1 - best / self.optimum.bound)
        share = f"{short:.2g}%" if 0.0001 <= short < 99 else f"{short:.0f}%" if short > 1 else "under 0.0001%"
        return f"The best so far is {share} short of the {'optimum' if self.optimum.proven else 'bound'}"
