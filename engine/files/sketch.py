"""What a thumbnail of a document shows, as plain values."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.drawing.drawing import Drawing, draw, is_drawable
from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.files.document import Document
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.optimum import greedy, optimum
from lilyhop.engine.knapsack.problem import Choice, Problem, resolve
from lilyhop.engine.run.start import start_run

_DRAWS = 160


@dataclass(frozen=True, eq=False)
class DensitySketch:
    box: tuple[tuple[float, float], tuple[float, float]]
    outlines: tuple[tuple[Floats, ...], ...]  # the loops of each contour, or the one loop under a curve
    draws: Floats  # (step, 2)
    is_curve: bool
    joined: bool  # whether each draw follows from the one before

    @property
    def aspect(self) -> float:
        """Width over height: true to the units, unless they are far apart."""
        (left, right), (bottom, top) = self.box
        true = (right - left) / (top - bottom)
        return true if 0.75 < true < 1.6 else 1.4


@dataclass(frozen=True, eq=False)
class SackSketch:
    problem: Problem
    choices: tuple[Choice, Choice]  # greedy's, and the optimum


def sketch(document: Document) -> Drawing | DensitySketch | SackSketch:
    model = document.model
    if isinstance(model, Density):
        return _density_sketch(document, model)
    if isinstance(model, Knapsack):
        problem = resolve(model)
        return SackSketch(problem, (greedy(problem), optimum(problem).choice))
    if not is_drawable(model):
        raise NoAnswer("The chain is too large to draw.")
    return draw(model)


def _density_sketch(document: Document, model: Density) -> DensitySketch:
    from lilyhop.engine.density.picture import curve, picture
    from lilyhop.engine.density.reference import exact_reference

    reference = exact_reference(model)
    if len(reference.names) == 1:
        line = curve(reference)
        under = np.vstack([[line[0, 0], 0], line, [line[-1, 0], 0]])
        return DensitySketch(reference.view, ((under,),), np.empty((0, 2)), is_curve=True, joined=False)
    run = start_run(replace(document, run=replace(document.run, chains=1)))
    run.advance(run.burn_in)
    draws = np.column_stack([each.values[:, 0] for each in run.draw(min(_DRAWS, run.block_steps))[:2]])
    (left, right), (bottom, top) = reference.view
    low, high = draws.min(axis=0).tolist(), draws.max(axis=0).tolist()
    box = (min(left, low[0]), max(right, high[0])), (min(bottom, low[1]), max(top, high[1]))
    outlines = tuple(contour.loops for contour in picture(reference).contours)
    joined = all(choice.name != "independence" for choice in document.run.samplers)
    return DensitySketch(box, outlines, draws, is_curve=False, joined=joined)
