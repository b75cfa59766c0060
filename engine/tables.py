"""What a table shows, as plain values. Cells are made on demand, so a million rows cost nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["", "muted", "good", "bad"]


@dataclass(frozen=True)
class Cell:
    text: str = ""
    tone: Tone = ""
    shade: float | None = None  # from 0 to 1, as in a heat map
    colour: int | None = None  # the number of the state or chain that a row's name stands for
    typed: str | None = None  # what editing starts from; None if it cannot be edited
    tip: str = ""
    value: float | None = None  # at full precision, for copying

    @property
    def copied(self) -> str:
        return repr(self.value) if self.value is not None else self.text.strip("·")


@dataclass(frozen=True)
class TableColumn:
    title: str
    cell: Callable[[int], Cell]
    words: bool = False  # set flush left, unlike numbers
    tip: str = ""
    key: str = ""  # tells an edit which part of the model the column shows


@dataclass(frozen=True)
class Table:
    rows: int
    name: Callable[[int], Cell]
    columns: Sequence[TableColumn]
    corner: str = ""


def listed_table(corner: str, titles: Sequence[str], rows: Sequence[Sequence[Cell]], words: int = 0) -> Table:
    """From rows that begin with their names. The last `words` columns hold words."""
    names, *columns = zip(*rows, strict=True) if rows else [()] * (len(titles) + 1)
    made = [
        TableColumn(title, cells.__getitem__, words=place >= len(titles) - words)
        for place, (title, cells) in enumerate(zip(titles, columns, strict=True))
    ]
    return Table(len(rows), names.__getitem__, made, corner)
