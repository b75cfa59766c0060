"""What a plot shows, as plain values. A colour is the number of a state or a chain, or None for ink."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from lilyhop.engine.arrays import Floats

HIDDEN = "The exact answers are hidden"


@dataclass(frozen=True, eq=False)
class Bars:
    labels: tuple[str, ...]
    colours: tuple[int, ...]
    heights: Floats
    exact: Floats | None = None
    noise: Floats | None = None  # half the width of the 95% band round `exact`
    x_label: str = ""
    y_label: str = ""
    provisional: bool = False  # asking again will bring `exact` nearer


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    colour: int | None = None
    style: Literal["line", "thin", "dashed", "dots"] = "line"
    label: str = ""  # shown in the legend


@dataclass(frozen=True, eq=False)
class Lines:
    series: tuple[Series, ...]
    x_label: str = ""
    y_label: str = ""
    x_log: bool = False
    y_log: bool = False
    x_range: tuple[float, float] | None = None  # None: that of the data
    y_range: tuple[float, float] | None = None
    y_names: tuple[str, ...] = ()  # for an axis of states
    shaded: tuple[float, float] | None = None  # a stretch of x, such as burn-in
    whole_x: bool = False  # x counts steps, so its ticks are whole numbers
    square: bool = False  # a unit is as long on one axis as on the other
    empty: str = ""  # what to say when there is no series


# What is left of a plot that would give the exact answers away.
HIDDEN_LINES = Lines((), empty=f"{HIDDEN}.")

AnyScene = TypeVar("AnyScene")


@dataclass(frozen=True)
class View(Generic[AnyScene]):
    """A plot that can be made of one moment of a run."""

    title: str
    content: Callable[[AnyScene], Bars | Lines]
    has_bars: bool = False
