"""What the user may say about how a file is read."""

from dataclasses import dataclass
from typing import Literal

ReadAs = Literal["matrix", "counts", "weights", "edges", "sequence"]
Orientation = Literal["rows", "columns"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """None leaves a choice to the reader. A column is given by its name, or its number from 1."""

    read_as: ReadAs | None = None
    column: str | None = None  # the observed states, or the weights of an edge list
    by: str | None = None  # separates sequences
    order_by: str | None = None  # puts observations in time order; "" keeps the file's order
    drop: tuple[str, ...] = ()
    absorb: tuple[str, ...] = ()
    orientation: Orientation | None = None  # what holds one state's moves, or one sequence
    sheet: str | None = None
    cell_range: str | None = None  # such as "B2:F6"
    smoothing: float = 0.0  # added to every count
    header: bool | None = None  # whether a list's first row names its columns
    separator: str | None = None
    encoding: str | None = None
