"""Small knapsacks, and their answers by trying every choice."""

from fractions import Fraction
from itertools import product

from lilyhop.engine.knapsack.model import Item, Knapsack


def knapsack(capacity, *pairs):
    return Knapsack(str(capacity), tuple(Item("", str(value), str(weight)) for value, weight in pairs))


def every_choice(model):
    """The value of each choice that fits, by its tuple of 0s and 1s."""

    def total(bits, key):
        return sum(Fraction(getattr(item, key)) * bit for item, bit in zip(model.items, bits, strict=True))

    choices = product((0, 1), repeat=len(model.items))
    return {
        bits: total(bits, "value") for bits in choices if total(bits, "weight") <= Fraction(model.capacity)
    }
