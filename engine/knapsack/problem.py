"""From the typed items to whole numbers, so that 0.1 and 0.2 fit into 0.3 exactly."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.numbers import parse_number

# Three such amounts add up within 64 bits.
_MOST_UNITS = 2**61
_SMALLEST, _LARGEST = Fraction(1, 10**100), 10**100
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True, eq=False)
class Choice:
    taken: Bools
    value: Fraction
    weight: Fraction


@dataclass(frozen=True, eq=False)
class Problem:
    names: tuple[str, ...]
    exact_values: tuple[Fraction, ...]
    exact_weights: tuple[Fraction, ...]
    exact_capacity: Fraction
    # In whole units. An item that cannot fit has the value 0 and weighs one unit too much.
    values: Ints
    weights: Ints
    capacity: int
    value_unit: Fraction
    weight_unit: Fraction
    notes: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.names)

    @cached_property
    def fits(self) -> Bools:
        return self.weights <= self.capacity

    @cached_property
    def fills(self) -> Floats:
        """The share of the sack that each item takes. In a sack of no size, any weight is twice too much."""
        weights: Floats = np.array([float(weight) for weight in self.exact_weights])
        if not self.exact_capacity:
            return np.where(weights > 0, 2.0, 0.0)
        return weights / float(self.exact_capacity)

    @cached_property
    def weights_rounded_down(self) -> Ints:
        """Every choice that truly fits also fits by these."""
        weights = self.weights.copy()
        for item in np.flatnonzero(self.fits).tolist() if self.notes else ():
            weights[item] = self.exact_weights[item] // self.weight_unit
        return weights

    def choice(self, taken: Bools) -> Choice:
        """With the totals of the typed numbers themselves."""
        if not self.notes:
            value, weight = int(self.values[taken].sum()), int(self.weights[taken].sum())
            return Choice(taken, value * self.value_unit, weight * self.weight_unit)
        chosen = np.flatnonzero(taken).tolist()
        return Choice(taken, _total(self.exact_values, chosen), _total(self.exact_weights, chosen))

    def names_in(self, choice: Choice) -> list[str]:
        return [self.names[index] for index in np.flatnonzero(choice.taken).tolist()]


def _total(amounts: Sequence[Fraction], chosen: list[int]) -> Fraction:
    numerators: dict[int, int] = {}
    for index in chosen:
        top, bottom = amounts[index].as_integer_ratio()
        numerators[bottom] = numerators.get(bottom, 0) + top
    return sum((Fraction(top, bottom) for bottom, top in numerators.items()), Fraction(0))


def read_amount(text: str, what: str) -> Fraction:
    """A value, a weight or a capacity. `what` begins the sentence that refuses it."""
    if not text.strip():
        raise InputError(f"{what} is missing.")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text.strip()):
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(f'{what} is "{text}", which can be read in two ways. Write {whole} or {decimal}.')
    amount = parse_number(text)
    if amount is None or amount < 0:
        raise InputError(f'{what} is "{text[:60]}". It must be a number of 0 or more.')
    if amount and not _SMALLEST <= amount <= _LARGEST:
        raise InputError(f'{what} is "{text[:60]}". It must be 0, or lie between 1e-100 and 1e100.')
    return amount


def amount_text(amount: Fraction | float) -> str:
    return f"{float(amount):,.{10 if amount % 1 else 15}g}"


@lru_cache(maxsize=2)
def resolve(model: Knapsack) -> Problem:
    if not model.items:
        raise InputError("There are no items yet.")
    names = tuple(map(model.name_of, range(len(model.items))))
    values, weights = [], []
    for row, (name, item) in enumerate(zip(names, model.items, strict=True), 1):
        values.append(read_amount(item.value, f'The value of "{name}" (item {row})'))
        weights.append(read_amount(item.weight, f'The weight of "{name}" (item {row})'))
    capacity = read_amount(model.capacity, "The capacity")
    fitting = [index for index, weight in enumerate(weights) if weight <= capacity]
    total_value, room = _total(values, fitting), min(capacity, _total(weights, fitting))
    value_unit, exact_values = _unit([values[index] for index in fitting], total_value)
    weight_unit, exact_weights = _unit([weights[index] for index in fitting], room)
    whole_values = np.zeros(len(names), dtype=np.int64)
    whole_values[fitting] = [round(values[index] / value_unit) for index in fitting]
    whole_weights = np.full(len(names), room // weight_unit + 1, dtype=np.int64)
    whole_weights[fitting] = [math.ceil(weights[index] / weight_unit) for index in fitting]
    notes = []
    if not exact_values:
        notes.append("The values are compared to 18 digits of their total.")
    if not exact_weights:
        notes.append("The weights are rounded up at the 18th digit of the capacity, so no choice is over it.")
    return Problem(
        names=names,
        exact_values=tuple(values),
        exact_weights=tuple(weights),
        exact_capacity=capacity,
        values=whole_values,
        weights=whole_weights,
        capacity=room // weight_unit,
        value_unit=value_unit,
        weight_unit=weight_unit,
        notes=tuple(notes),
    )


def _unit(amounts: list[Fraction], span: Fraction) -> tuple[Fraction, bool]:
    """The largest unit that divides every amount, unless `span` would hold too many. And whether it does."""
    if not span:
        return Fraction(1), True
    tops = math.gcd(*(amount.numerator for amount in amounts))
    unit = Fraction(tops, math.lcm(*{amount.denominator for amount in amounts}))
    if span / unit <= _MOST_UNITS:
        return unit, True
    return Fraction(10) ** math.ceil(math.log10(span / _MOST_UNITS)), False
