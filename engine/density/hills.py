"""Hills placed with the mouse, and the mixture formula that they write."""

import math

import numpy as np
from msgspec.structs import replace

from lilyhop.engine.arrays import Floats
from lilyhop.engine.density.model import Density, Hill, Variable
from lilyhop.engine.errors import InputError


def with_hills(model: Density, hills: tuple[Hill, ...]) -> Density:
    """The model as a mixture of these normals. Their shares of the mass go by their weights."""
    for number, hill in enumerate(hills, 1):
        if not all(0 < size < math.inf for size in (hill.length, hill.width, hill.weight)):
            raise InputError(f"Hill {number} needs a positive length, width and weight.")
    variables = model.variables if len(model.variables) == 2 else (Variable("x"), Variable("y"))
    formula = "\n+ ".join(_term(hill, *(variable.name for variable in variables)) for hill in hills)
    return replace(model, formula=formula, is_log=False, variables=variables, hills=hills)


def hill_handles(hill: Hill) -> Floats:
    """Shaped (3, 2): the centre, and the ends of its two axes at one standard deviation."""
    cosine, sine = math.cos(hill.angle), math.sin(hill.angle)
    offsets = [(0, 0), (hill.length * cosine, hill.length * sine), (-hill.width * sine, hill.width * cosine)]
    return np.array([(hill.x + across, hill.y + up) for across, up in offsets])


def hill_outline(hill: Hill) -> Floats:
    """The closed ellipse through its handles, shaped (n, 2)."""
    centre, *ends = hill_handles(hill)
    angles = np.linspace(0, 2 * math.pi, 73)[:, None]
    outline: Floats = centre + np.cos(angles) * (ends[0] - centre) + np.sin(angles) * (ends[1] - centre)
    return outline


def dragged(hill: Hill, handle: int, x: float, y: float) -> Hill:
    """The hill with one of its handles moved to a point. The end of an axis both sizes and turns it."""
    if handle == 0:
        return replace(hill, x=x, y=y)
    size = max(math.hypot(x - hill.x, y - hill.y), max(hill.length, hill.width) / 100)
    angle = math.atan2(y - hill.y, x - hill.x)
    if handle == 1:
        return replace(hill, length=size, angle=angle)
    return replace(hill, width=size, angle=angle - math.pi / 2)


def _term(hill: Hill, x: str, y: str) -> str:
    # The centre is written to a thousandth of the hill's size, however far out it stands.
    decimals = max(0, 3 - math.floor(math.log10(min(hill.length, hill.width))))
    dx, dy = (f"({name} {_signed(-round(at, decimals), 15)})" for name, at in ((x, hill.x), (y, hill.y)))
    cosine, sine = math.cos(hill.angle), math.sin(hill.angle)
    if abs(sine) < 1e-9:
        along, across = f"({dx}/{hill.length:.4g})", f"({dy}/{hill.width:.4g})"
    else:
        along = f"({cosine / hill.length:.4g}{dx} {_signed(sine / hill.length, 4)}{dy})"
        across = f"({cosine / hill.width:.4g}{dy} {_signed(-sine / hill.width, 4)}{dx})"
    return f"{hill.weight / hill.length / hill.width:.4g} exp(-({along}^2 + {across}^2)/2)"


def _signed(value: float, digits: int) -> str:
    return f"{'+' if value > 0 else '-'} {abs(value):.{digits}g}"
