"""A knapsack problem as a document stores it."""

from lilyhop.engine.value import Value


class Knapsack(Value, frozen=True, tag_field="kind", tag="knapsack"):
    capacity: str = ""
