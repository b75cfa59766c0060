"""Changes to the table of items, and the table itself."""

from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from lilyhop.engine.errors import InputError
from lilyhop.engine.knapsack.model import MAX_ITEMS, Item, Knapsack
from lilyhop.engine.knapsack.problem import read_amount
from lilyhop.engine.tables import Cell, Table, TableColumn

_AMOUNTS = "value", "weight"


def set_text(model: Knapsack, row: int, key: str, text: str) -> Knapsack:
    """The row after the last makes a new item, and a row that is emptied goes."""
    item = replace(model.items[row] if row < len(model.items) else Item(), **{key: text.strip()})
    return replace(model, items=(*model.items[:row], *[item] * (item != Item()), *model.items[row + 1 :]))


def remove_items(model: Knapsack, rows: Collection[int]) -> Knapsack:
    return replace(model, items=tuple(item for row, item in enumerate(model.items) if row not in rows))


def item_list(model: Knapsack) -> Table:
    """The items alone, as they are exported: it reads back as the same table."""

    def amount(key: str, row: int) -> Cell:
        return Cell(typed := getattr(model.items[row], key), typed=typed)

    columns = [TableColumn(key, partial(amount, key)) for key in _AMOUNTS]
    return Table(len(model.items), lambda row: Cell(model.name_of(row)), columns, "name")


def items_table(model: Knapsack) -> Table:
    """With an empty row to type a new item into."""

    def number(row: int) -> Cell:
        return Cell(str(row + 1), colour=row) if row < len(model.items) else Cell("+")

    def name(row: int) -> Cell:
        if row == len(model.items):
            return Cell("New item…", "muted", typed="")
        typed = model.items[row].name
        return Cell(model.name_of(row), "" if typed else "muted", typed=typed, tip=typed)

    def amount(key: str, row: int) -> Cell:
        if row == len(model.items):
            return Cell(typed="")
        typed = getattr(model.items[row], key)
        try:
            read_amount(typed, f"The {key}")
        except InputError as error:
            return Cell(typed or "?", "bad", typed=typed, tip=str(error))
        return Cell(typed, typed=typed, tip=typed)

    columns = [
        TableColumn("name", name, words=True, key="name"),
        *(TableColumn(key, partial(amount, key), key=key) for key in _AMOUNTS),
    ]
    return Table(min(len(model.items) + 1, MAX_ITEMS), number, columns)
