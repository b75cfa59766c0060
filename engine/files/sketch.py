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

_PATH_DRAWS, _SCATTERED_DRAWS, _HISTOGRAM_DRAWS = 160, 900, 40_000


@dataclass(frozen=True, eq=False)
class DensitySketch:
    box: tuple[tuple[float, float], tuple[float, float]]
    outlines: tuple[tuple[Floats, ...], ...]  # the loops of each contour, or the one loop under a curve
    draws: Floats  # (step, 2), or under a curve the tops of the histogram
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
    from lilyhop.engine.density.expression import POSITIVE_PART, WALL
    from lilyhop.engine.density.picture import curve, picture
    from lilyhop.engine.density.reference import exact_reference
    from lilyhop.engine.density.snapshot import DensitySnapshot

    reference = exact_reference(model)
    run = start_run(replace(document, run=replace(document.run, chains=1)))
    run.advance(run.burn_in)
    if len(reference.names) == 1:
        run.advance(_HISTOGRAM_DRAWS)
        snapshot, line, edges = run.snapshot(), curve(reference), reference.marginals[0].bin_edges
        assert isinstance(snapshot, DensitySnapshot)
        under = np.vstack([[line[0, 0], 0], line, [line[-1, 0], 0]])
        tops = np.column_stack([(edges[1:] + edges[:-1]) / 2, snapshot.histograms[0]])
        return DensitySketch(reference.view, ((under,),), tops, is_curve=True, joined=True)
    joined = all(choice.name != "independence" for choice in document.run.samplers)
    count = min(_PATH_DRAWS if joined else _SCATTERED_DRAWS, run.block_steps)
    draws = np.column_stack([each.values[:, 0] for each in run.draw(count)[:2]])
    (left, right), (bottom, top) = reference.view
    low, high = draws.min(axis=0).tolist(), draws.max(axis=0).tolist()
    box = (min(left, low[0]), max(right, high[0])), (min(bottom, low[1]), max(top, high[1]))
    outlines = tuple(contour.loops for contour in picture(reference).contours)
    if not joined and model.estimates:
        # Darts: only the hits are shown, which draws the region that the estimate is about.
        target = reference.target
        guide = target.expression.estimate_guide(target.read_estimate(model.estimates[0]))
        draws = draws[target.bind(guide, POSITIVE_PART)(*draws.T) > WALL]
    return DensitySketch(box, outlines, draws, is_curve=False, joined=joined)
