"""The first chain's last step, in words."""

import math
from fractions import Fraction

from lilyhop.engine.knapsack.problem import amount_text
from lilyhop.engine.knapsack.search import SearchSnapshot, Step
from lilyhop.engine.numbers import probability_text

_LONGEST_NAME = 24


def explain_step(snapshot: SearchSnapshot) -> str:
    step, problem = snapshot.last_step, snapshot.problem
    if step is None:
        return "The sack starts empty. Press Play, or Step to try one item."
    gain, load = _change(step, problem.exact_values), _change(step, problem.exact_weights)
    proposal = f"{'Chain 1' if snapshot.chains > 1 else 'The chain'} tries to {_move(step, problem.names)}."
    if is_overweight(snapshot):
        weight, capacity = amount_text(snapshot.now.weight + load), amount_text(problem.exact_capacity)
        return f"{proposal} The sack would weigh {weight} and holds {capacity}, so that is refused."
    if step.temperature == math.inf:
        return f"{proposal} The plain walk takes every move that fits, whatever it does to the value."
    if gain >= 0:
        gains = f"gains {amount_text(gain)}" if gain else "loses nothing"
        return f"{proposal} That fits and {gains}, so it is accepted."
    chance = math.exp(float(gain) / step.temperature)
    digits = next((n for n in range(2, 10) if f"{chance:.{n}g}" != f"{step.drawn:.{n}g}"), 10)
    return (
        f"{proposal} That loses {amount_text(-gain)}, which at temperature {step.temperature:,.4g} has the "
        f"chance {probability_text(chance, digits) if chance else 'next to 0'}. "
        f"It drew {probability_text(step.drawn, digits)}, "
        f"{'which is below that: accepted' if step.accepted else 'which is not below that: refused'}."
    )


def is_overweight(snapshot: SearchSnapshot) -> bool:
    """Whether the last step was refused for its weight."""
    step, problem = snapshot.last_step, snapshot.problem
    if step is None or step.accepted or step.entering is None:
        return False
    freed = 0 if step.leaving is None else int(problem.weights[step.leaving])
    weight = int(problem.weights[snapshot.in_sack].sum())
    return weight + int(problem.weights[step.entering]) - freed > problem.capacity


def _change(step: Step, amounts: tuple[Fraction, ...]) -> Fraction:
    added, removed = (
        Fraction(0) if item is None else amounts[item] for item in (step.entering, step.leaving)
    )
    return added - removed


def _move(step: Step, names: tuple[str, ...]) -> str:
    entering, leaving = (
        "" if item is None else _short(names[item]) for item in (step.entering, step.leaving)
    )
    if entering and leaving:
        return f"swap {entering} in for {leaving}"
    return f"put in {entering}" if entering else f"take out {leaving}"


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
