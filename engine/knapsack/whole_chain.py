"""A small knapsack's search as an ordinary chain, with a state for each choice that fits."""

from itertools import groupby

from lilyhop.engine.chain.model import Arrow, DrawnChain, State
from lilyhop.engine.files.document import Document
from lilyhop.engine.knapsack.moves import Schedule, fitted_temperatures
from lilyhop.engine.knapsack.problem import Problem
from lilyhop.engine.knapsack.stationary import feasible_choices
from lilyhop.engine.numbers import exact_text
from lilyhop.engine.run.settings import RunSettings
from lilyhop.engine.value import Parameter

MOST_DRAWN_ITEMS = 6
_LONGEST_STATE_NAME = 16


def whole_chain(problem: Problem, schedule: Schedule, title: str) -> Document:
    """Annealing is no single chain, so it gives the Metropolis chain, with a slider for the temperature."""
    choices = sorted(feasible_choices(problem)[0].tolist(), key=lambda bits: (bits.bit_count(), bits))
    weighs_value = schedule.way != "walk"
    arrows = [arrow for bits in choices for arrow in _arrows(problem, bits, choices, weighs_value)]
    labels, names = _names(problem, choices)
    positions = _positions(choices)
    states = tuple(State(bits, names[place], positions[bits]) for place, bits in enumerate(choices))
    temperature = (
        schedule.hot if schedule.way == "metropolis" else fitted_temperatures(problem)["temperature"]
    )
    slider = Parameter("T", temperature, temperature / 10, temperature * 4)
    has_slider = any("T" in arrow.text for arrow in arrows)
    note = f"Each state is a choice that fits, and each step tries one of the {problem.size} items. "
    note += (
        "Taking out an item of value v is accepted with the chance exp(−v/T), so the stationary share of a "
        "choice is proportional to exp(value/T)."
        if weighs_value
        else "Every arrow is as likely as its reverse, so the stationary distribution is uniform."
    )
    if schedule.anneals:
        note += " Annealing lowers T as it goes, and also swaps items, which is not drawn here."
    if labels != problem.names:
        note += "\n" + " · ".join(
            f"{label}: {name}" for label, name in zip(labels, problem.names, strict=True)
        )
    model = DrawnChain(states=states, arrows=tuple(arrows), parameters=(slider,) * has_slider)
    return Document(title=f"{title}: the whole chain", note=note, model=model, run=RunSettings(chains=1))


def _arrows(problem: Problem, bits: int, choices: list[int], weighs_value: bool) -> list[Arrow]:
    arrows, may_stay = [], False
    for item, value in enumerate(problem.exact_values):
        if (target := bits ^ 1 << item) not in choices:
            may_stay = True
        elif target < bits and weighs_value and value:
            loss = f"({text})" if "/" in (text := exact_text(value)) else text
            arrows.append(Arrow(bits, target, f"exp(-{loss}/T)/{problem.size}"))
            may_stay = True
        else:
            arrows.append(Arrow(bits, target, f"1/{problem.size}"))
    return arrows + [Arrow(bits, bits)] * may_stay


def _names(problem: Problem, choices: list[int]) -> tuple[tuple[str, ...], list[str]]:
    """Labels for the items, and the states' names from them: the first kind that is short and unambiguous."""
    numbers = tuple(str(item + 1) for item in range(problem.size))
    initials = tuple(name[0].upper() for name in problem.names)
    # A name that begins with a sign or a digit has no initial that would be recognised.
    kinds = [problem.names, *[initials] * all(map(str.isalpha, initials)), numbers]
    for labels in kinds:
        names = [
            " + ".join(label for item, label in enumerate(labels) if bits >> item & 1) or "Empty"
            for bits in choices
        ]
        if len(set(names)) == len(names) and max(map(len, names)) <= _LONGEST_STATE_NAME:
            return labels, names
    return numbers, [name.replace(" ", "") for name in names]


def _positions(choices: list[int]) -> dict[int, tuple[float, float]]:
    """In layers by the number of items: columns, unless rows suit a wide canvas better."""
    layers = [list(layer) for _, layer in groupby(choices, int.bit_count)]
    places = {
        bits: (float(level), at - (len(layer) - 1) / 2)
        for level, layer in enumerate(layers)
        for at, bits in enumerate(layer)
    }
    if max(map(len, layers)) > len(layers):
        return {bits: (190 * at, 260 * level) for bits, (level, at) in places.items()}
    return {bits: (420 * level, 135 * at) for bits, (level, at) in places.items()}
