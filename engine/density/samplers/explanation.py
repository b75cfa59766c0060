"""One step in words and shapes, from what its kernel recorded."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.reference import Reference
from lilyhop.engine.density.samplers.work import (
    FACTOR,
    FROM_X,
    LOG_HASTINGS,
    LOG_RATIO,
    OWN_RECORD,
    THRESHOLD,
    TO_X,
)

Kind = Literal["line", "arrow", "dots", "area"]
Role = Literal["proposal", "guide", "accepted", "rejected"]


@dataclass(frozen=True, eq=False)
class Shape:
    """A polyline, a polyline with a head at its end, separate dots, or a filled polygon.

    The points, shaped (n, 2), are finite and in the coordinates of the reference's view.
    """

    kind: Kind
    role: Role
    points: Floats


@dataclass(frozen=True, eq=False)
class Explanation:
    sentence: str  # plain text
    shapes: tuple[Shape, ...]  # in the order of drawing


@dataclass(frozen=True, eq=False)
class Move:
    """A row of the record."""

    entries: Floats

    @property
    def start(self) -> Floats:
        return self.entries[FROM_X : FROM_X + 2]

    @property
    def proposal(self) -> Floats:
        return self.entries[TO_X : TO_X + 2]

    @property
    def factor(self) -> Floats:
        xx, yx, yy = self.entries[FACTOR : FACTOR + 3]
        return np.array([[xx, 0], [yx, yy]])

    @property
    def own(self) -> Floats:
        return self.entries[OWN_RECORD:]

    @property
    def log_odds(self) -> float:
        return float(self.entries[LOG_RATIO]) + float(self.entries[LOG_HASTINGS])

    @property
    def is_accepted(self) -> bool:
        return self.log_odds + float(self.entries[THRESHOLD]) > 0

    @property
    def end(self) -> Floats:
        return self.proposal if self.is_accepted else self.start

    def test_text(self, hastings: str = "", rejection: str = "the current point counts again") -> str:
        """`hastings` names the second factor of the ratio, if the sampler has one."""
        if not self.entries[LOG_RATIO] > -math.inf:
            return f"The density is zero at the proposal, so it is rejected, and {rejection}."
        text = f"The proposal is {ratio_text(self.entries[LOG_RATIO])} times as likely"
        if hastings:
            text += f", and {hastings} is {ratio_text(self.entries[LOG_HASTINGS])}"
            text += f", which makes {ratio_text(self.log_odds)}"
        outcome = "it is accepted" if self.is_accepted else f"it is rejected, and {rejection}"
        return f"{text}. {draw_text(self.log_odds, self.entries[THRESHOLD])}, so {outcome}."


def ratio_text(log: float, digits: int = 2) -> str:
    if not abs(log) < 700:
        return "over 1e300" if log > 0 else "under 1e-300"
    value = math.exp(log)
    return (
        f"{value:,.0f}"
        if 10 ** (digits - 0.01) <= value < 1e6
        else f"{value:#.{digits}g}".replace(".e", "e").rstrip(".")
    )


def draw_text(log_odds: float, threshold: float) -> str:
    """The uniform number against the ratio, with enough digits to tell them apart."""
    digits = next((n for n in range(2, 9) if ratio_text(log_odds, n) != ratio_text(-threshold, n)), 9)
    side = "below" if log_odds + threshold > 0 else "above"
    return f"Drew {ratio_text(-threshold, digits)}, which is {side} {ratio_text(log_odds, digits)}"


@dataclass(frozen=True, eq=False)
class Step:
    """The first chain's last step."""

    reference: Reference
    mistakes: frozenset[str]
    moves: tuple[Move, ...]
    path: Floats  # shaped (point, 2)
    members: Floats  # shaped (member, 2): where they are now

    @property
    def is_flat(self) -> bool:
        return self.reference.target.dimensions == 1

    def height(self, x: ArrayLike) -> Floats:
        """With one variable, the normalised density."""
        log = self.reference.target.log_density(x) - self.reference.sweeps[0].log_total
        return np.exp(np.minimum(log, 700))

    def shape(self, kind: Kind, role: Role, *points: ArrayLike, lift: bool = True) -> Shape:
        """With one variable, points are lifted onto the curve, unless they have a height already."""
        placed = np.vstack(points).astype(float)
        placed = placed[np.all(np.abs(placed) < 1e150, axis=1)]
        if self.is_flat and lift:
            placed[:, 1] = self.height(placed[:, 0])
        return Shape(kind, role, placed)

    def arrow(self, move: Move) -> Shape:
        return self.shape("arrow", "accepted" if move.is_accepted else "rejected", move.start, move.proposal)

    def ellipse(self, centre: Floats, factor: Floats) -> Shape:
        """One standard deviation of a normal proposal. With one variable, its bell."""
        if self.is_flat:
            z = np.linspace(-3, 3, 61)
            bell = np.column_stack(
                [centre[0] + factor[0, 0] * z, np.exp(-(z**2) / 2) * self.reference.view[1][1] / 3]
            )
            return self.shape("line", "proposal", bell, lift=False)
        angles = np.linspace(0, 2 * math.pi, 73)
        return self.shape("line", "proposal", centre + (factor @ [np.cos(angles), np.sin(angles)]).T)

    def hastings_name(self) -> str:
        return "" if "omit_hastings" in self.mistakes else "the Hastings term"
