"""What is worked out after every change to a chain, away from the window's thread."""

from dataclasses import dataclass

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.drawing.drawing import is_drawable
from lilyhop.engine.chain.edits import Ends
from lilyhop.engine.chain.exact.evolution import Evolution
from lilyhop.engine.chain.exact.graph import sources_of
from lilyhop.engine.chain.exact.hastings import Hastings, metropolis_hastings
from lilyhop.engine.chain.exact.mixing import total_variation
from lilyhop.engine.chain.exact.overview import Overview, overview
from lilyhop.engine.chain.exact.powers import step_work
from lilyhop.engine.chain.exact.series import ShareSeries, share_series
from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import resolve_as_drawn, target_weights
from lilyhop.engine.chain.states import state_ids
from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.limits import MAX_STEPS
from lilyhop.engine.run.job import Progress, no_progress

_MOST_HEAT_CELLS = 200
_HORIZONS = (*(times * 10**power for power in range(1, 15) for times in (1, 2, 4)), MAX_STEPS)
_MOST_SQUARED_STATES = 100
_MOST_SERIES_WORK = 120_000_000


@dataclass(frozen=True, eq=False)
class Answers:
    overview: Overview | None
    why_none: str
    series: ShareSeries | None  # the shares against n, until they settle
    heat: Floats | None  # (from, to) in blocks of states: the mean chance of stepping from one to the other
    cut_apart: str | None  # why a Metropolis-Hastings chain cannot reach its target weights


def work_out(model: ChainModel, _: Progress = no_progress) -> Answers:
    chain = resolve_as_drawn(model)
    heat = None if is_drawable(model) else heat_of(chain)
    hastings = _hastings(model, chain)
    chain, cut_apart = (hastings.chain, hastings.message) if hastings else (chain, None)
    try:
        answers = overview(chain)
    except NoAnswer as reason:
        return Answers(None, str(reason), None, heat, cut_apart)
    return Answers(answers, "", until_settled(chain, answers), heat, cut_apart)


def until_settled(chain: Chain, answers: Overview) -> ShareSeries | None:
    structure, horizon = answers.structure, 0
    cycles = answers.long_run[structure.period[structure.class_of] > 1].any()
    for steps in _HORIZONS:
        # A small chain reaches any step cheaply, by squaring.
        if chain.size > _MOST_SQUARED_STATES and steps * step_work(chain) > _MOST_SERIES_WORK:
            break
        horizon, evolution = steps, Evolution(chain, steps)
        halfway, last = (total_variation(evolution.at(at), answers.long_run) for at in (steps // 2, steps))
        # A periodic chain stops short of its limit, and stays as far from it.
        if last < 0.01 or (cycles and halfway - last < 1e-9 and last < 1 - 1e-9):
            break
    return share_series(chain, answers, horizon) if horizon else None


def acceptances(model: DrawnChain) -> dict[Ends, float]:
    """For the arrows of a proposal. Empty if there are no target weights, or the chain is unfinished."""
    try:
        hastings = _hastings(model, resolve_as_drawn(model)) if model.weights else None
    except InputError:
        return {}
    if hastings is None:
        return {}
    ids, proposal = np.array(state_ids(model)), hastings.proposal
    ends = zip(ids[sources_of(proposal)].tolist(), ids[proposal.indices].tolist(), strict=True)
    return dict(zip(ends, hastings.acceptance.floats.tolist(), strict=True))


def _hastings(model: ChainModel, proposal: Chain) -> Hastings | None:
    return metropolis_hastings(proposal, target_weights(model)) if model.weights else None


def heat_of(chain: Chain) -> Floats:
    block = -(-chain.size // _MOST_HEAT_CELLS)
    block_of = np.arange(chain.size) // block
    side = int(block_of[-1]) + 1
    cells = block_of[sources_of(chain.matrix)] * side + block_of[chain.matrix.indices]
    totals = np.bincount(cells, chain.matrix.data, side * side).reshape(side, side)
    return np.asarray(totals / np.bincount(block_of)[:, None], dtype=np.float64)
