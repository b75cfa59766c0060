"""The table as it was understood, and refusals that still show it. Plain values of bounded size."""

from dataclasses import dataclass
from typing import Literal

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.options import Orientation, ReadOptions

PREVIEW_SIZE = 60  # rows, columns or states

Layout = Literal["matrix", "edges", "sequence"]
Unit = Literal["probabilities", "percents", "counts", "weights"]


@dataclass(frozen=True)
class Estimate:
    """A counted transition, with the 95% Wilson interval of its probability."""

    source: str
    target: str
    count: int
    total: int
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Preview:
    """Filled in as far as the reading got."""

    encoding: str | None = None  # of a text file that is not plain ASCII
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    cells: tuple[tuple[str, ...], ...] = ()  # the top left of the raw table
    first_cell: tuple[int, int] = (1, 1)  # the row and column of cells[0][0], from 1
    cell_range: str | None = None  # the part that was used
    column_names: tuple[str, ...] = ()  # what `column`, `by` and `order_by` may be
    column: str | None = None
    order_by: str | None = None
    layout: Layout | None = None
    unit: Unit | None = None
    orientation: Orientation | None = None
    state_count: int = 0
    states: tuple[str, ...] = ()  # the first few
    probabilities: tuple[tuple[float, ...], ...] = ()  # among those states
    estimates: tuple[Estimate, ...] = ()  # among those states, if the entries are counts


@dataclass(frozen=True)
class Choice:
    label: str
    options: ReadOptions


class Refusal(InputError):
    """A file that gave no chain, with what was seen of it."""

    preview: Preview = Preview()


class Ambiguity(Refusal):
    """More than one reading is possible. The message names the command's option that settles it."""

    def __init__(self, message: str, choices: tuple[Choice, ...] = ()) -> None:
        super().__init__(message)
        self.choices = choices
