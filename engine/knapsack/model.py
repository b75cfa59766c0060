"""A knapsack problem as a document stores it: what the user typed, valid or not."""

from typing import Annotated

from msgspec import Meta

from lilyhop.engine.value import Value

MAX_ITEMS = 10_000


class Item(Value, frozen=True):
    name: str = ""
    value: str = ""
    weight: str = ""


class Knapsack(Value, frozen=True, tag_field="kind", tag="knapsack", cache_hash=True):
    capacity: str = ""
    items: Annotated[tuple[Item, ...], Meta(max_length=MAX_ITEMS)] = ()

    def name_of(self, index: int) -> str:
        return self.items[index].name or f"Item {index + 1}"
