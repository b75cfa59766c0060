"""Curves against the number of steps: the shares, the distance to the limit, and the hitting time."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy.sparse import coo_array

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.chain.chain import Chain
from lilyhop.engine.chain.exact.algebra import Algebra, Numbers, by_state, in_fractions
from lilyhop.engine.chain.exact.evolution import Evolution
from lilyhop.engine.chain.exact.graph import marked, only_rows, sources_of
from lilyhop.engine.chain.exact.hitting import from_start, hitting_probabilities
from lilyhop.engine.chain.exact.mixing import total_variation, worst_distances
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.exact.structure import Structure, classify
from lilyhop.engine.chain.exact.values import Values
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.limits import MAX_DRAWN_STATES, MAX_STEPS

MOST_POINTS = 400
_LINES_OF_A_LARGE_CHAIN = 12
_SHOWN_SHARE_OF_HITS = 0.99


@dataclass(frozen=True, eq=False)
class ShareSeries:
    steps: Ints
    states: Ints  # all of a drawn chain's; the likeliest at the end of a larger one's
    shares: Floats  # steps by states
    distance: Floats  # total variation from the long-run shares


@dataclass(frozen=True, eq=False)
class DistanceSeries:
    steps: Ints
    from_start: Floats
    worst: Floats | None  # over all starts; None with several closed classes, or if too costly


@dataclass(frozen=True, eq=False)
class HittingSeries:
    steps: Ints
    exactly: Values  # the chance that the first hit comes at this step
    by_then: Values


def share_series(chain: Chain, overview: Overview, horizon: int) -> ShareSeries:
    steps, states = _plotted_steps(horizon, overview.structure), np.arange(chain.size)
    if chain.size > MAX_DRAWN_STATES:
        weights = Evolution(chain, horizon).at(horizon) + chain.start_shares
        states = np.sort(np.argsort(-weights, kind="stable")[:_LINES_OF_A_LARGE_CHAIN])
    evolution = Evolution(chain, horizon)
    shares, distances = [], []
    for now in map(evolution.at, steps.tolist()):
        shares.append(now[states])
        distances.append(total_variation(now, overview.long_run))
    return ShareSeries(steps, states, np.array(shares), np.array(distances))


def distance_series(chain: Chain, overview: Overview, horizon: int) -> DistanceSeries:
    steps, evolution = _plotted_steps(horizon, overview.structure), Evolution(chain, horizon)
    distances = [total_variation(evolution.at(step), overview.long_run) for step in steps.tolist()]
    worst = None
    if len(overview.structure.closed_classes) == 1 and chain.size <= MAX_DRAWN_STATES:
        with suppress(NoAnswer):
            worst = worst_distances(chain, overview.stationary, steps)
    return DistanceSeries(steps, np.array(distances), worst)


def hitting_series(chain: Chain, targets: Sequence[int], horizon: int | None = None) -> HittingSeries:
    """The hitting time's distribution from the start. By default, far enough to hold 99% of the hits."""
    goal = marked(chain.size, list(targets))
    stopped = _stopped_after(chain, goal)
    hit, done = np.append(goal, False), np.append(goal, True)
    if horizon is None:
        enough = _SHOWN_SHARE_OF_HITS * from_start(chain, hitting_probabilities(chain, targets)).floats[0]
        horizon = _first_step_with(stopped, done, enough)
    steps = _plotted_steps(horizon, classify(chain.matrix))

    def formula(algebra: Algebra) -> Numbers:
        shares, hits = algebra.array(by_state(stopped, chain.start)), []
        for _ in steps:
            hits.append(shares[hit].sum())
            shares = algebra.move(shares, left=True)
        return np.array([hits, np.cumsum(hits)])

    both = in_fractions(stopped, formula) if horizon <= MOST_POINTS else None
    if both is None:
        evolution = Evolution(stopped, horizon)
        sums = [(now[hit].sum(), now[done].sum()) for now in map(evolution.at, steps.tolist())]
        both = Values(np.minimum(np.transpose(sums), 1.0))
    return HittingSeries(steps, both.row(0), both.row(1))


def _plotted_steps(horizon: int, structure: Structure) -> Ints:
    """Evenly spaced from 0 to the horizon, at a stride that shows every phase of a cycle."""
    stride = max(1, -(-horizon // MOST_POINTS))
    periods = np.unique(structure.period[structure.period > 1]).tolist()
    while any(math.gcd(stride, period) > 1 for period in periods):
        stride += 1
    return np.append(np.arange(0, horizon, stride), horizon)


def _stopped_after(chain: Chain, goal: Bools) -> Chain:
    """The chain with one more state, where a walker goes from the goal and stays."""
    end, names = chain.size, (*chain.names, "")
    kept = only_rows(chain.matrix, ~goal)
    ending = np.flatnonzero(np.append(goal, True))
    places = (np.append(sources_of(kept), ending), np.append(kept.indices, np.full(len(ending), end)))
    chances: Floats = np.append(kept.data, np.ones(len(ending)))
    matrix = coo_array((chances, places), shape=(end + 1, end + 1)).tocsr()
    if chain.exact is None:
        return Chain(names, matrix, None, chain.start)
    stop = {end: Fraction(1)}
    rows = (stop if stops else row for row, stops in zip(chain.exact, goal, strict=True))
    return Chain(names, matrix, (*rows, stop), chain.start)


def _first_step_with(chain: Chain, states: Bools, share: float) -> int:
    """About the first step at which the states hold this share, or the last that can be afforded."""
    evolution, step = Evolution(chain, MAX_STEPS, effort=0.05), 10
    affordable = step
    with suppress(NoAnswer):
        while step < MAX_STEPS and evolution.at(step)[states].sum() < share:
            affordable, step = step, min(step + step // 4, MAX_STEPS)
        return step
    return affordable
