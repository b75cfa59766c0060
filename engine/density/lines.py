"""The inner integrals: along lines on which one variable is held fixed."""

import math

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.compiled import inlined, lean_kernel
from lilyhop.engine.density.expression import FLOOR, WALL
from lilyhop.engine.density.native import LOG, Handle, evaluate
from lilyhop.engine.density.panels import (
    MAX_HALVINGS,
    MAX_NODES,
    accumulate,
    mark_panels,
    quantiles,
    share_at_extremes,
    shares_below,
)

# The first columns of a line's summary. The quantiles follow, then the shares below the bin edges.
PLACE, LOG_MASS, TOP, TOP_AT, MEAN, MEAN_LOG, EXTREME, UNFINISHED, FIRST_QUANTILE = range(9)
#: The columns that hold logs of densities.
LOGS = [LOG_MASS, TOP, MEAN_LOG]

MAX_LINE_NODES = MAX_NODES // 4 + 1


@inlined
def _set_heights(logs: Floats, heights: Floats, count: int, old_top: float) -> float:
    """Rescale the heights to the highest, and compute those that are marked as new by -1."""
    top = -math.inf
    for node in range(count):
        top = max(top, logs[node])
    factor = math.exp(old_top - top)
    for node in range(count):
        if heights[node] >= 0:
            heights[node] *= factor
        else:
            heights[node] = math.exp(logs[node] - top) if logs[node] - top > -700 else 0.0
    return top


@lean_kernel
def summarise_lines(
    guide: Handle,
    axis: int,
    first_nodes: Floats,
    limits: tuple[float, float, float, float],
    shares: Floats,
    edges: Floats,
    summaries: Floats,
    scratch: Floats,
    block: Floats,
) -> None:
    """Integrate along `axis` at each summary's PLACE on the other axis, and fill in the summary.

    The last of the `limits` is the highest log density yet seen.
    """
    tolerance, far, fine, ceiling = limits
    nodes, logs, heights, below = scratch[0], scratch[1], scratch[2], scratch[3]
    marks = scratch[4].view(np.bool_)
    for line in range(len(summaries)):
        summary, count = summaries[line], len(first_nodes)
        for node in range(count):
            block[axis, node], block[1 - axis, node] = first_nodes[node], summary[PLACE]
        evaluate(guide, block, 0, count, LOG)
        for node in range(count):
            nodes[node], logs[node], heights[node] = first_nodes[node], max(block[LOG, node], FLOOR), -1.0
        top = _set_heights(logs, heights, count, -math.inf)
        for _ in range(MAX_HALVINGS):
            new = 2 * mark_panels(nodes, logs, heights, count, tolerance, ceiling, marks)
            summary[UNFINISHED] = count + new > MAX_LINE_NODES
            if new == 0 or summary[UNFINISHED]:
                break
            filled = 0
            for node in range(count - 1):
                if marks[node >> 1]:
                    block[axis, filled], block[1 - axis, filled] = (
                        (nodes[node] + nodes[node + 1]) / 2,
                        summary[PLACE],
                    )
                    filled += 1
            evaluate(guide, block, 0, new, LOG)
            # Merge from the far end, so that nothing is overwritten before it has moved.
            node = count - 1
            while filled:
                to = node + filled
                nodes[to], logs[to], heights[to] = nodes[node], logs[node], heights[node]
                node -= 1
                if marks[node >> 1]:
                    filled -= 1
                    nodes[to - 1], heights[to - 1] = block[axis, filled], -1.0
                    logs[to - 1] = max(block[LOG, filled], FLOOR)
            count += new
            top = _set_heights(logs, heights, count, top)
        ceiling = max(ceiling, top)
        total = accumulate(nodes, heights, count, below)
        summary[TOP], summary[LOG_MASS] = top, top + math.log(total) if top > WALL else top
        summary[EXTREME] = share_at_extremes(nodes, below, count, far, fine)
        _average(nodes, logs, heights, count, total, summary)
        first_share = FIRST_QUANTILE + len(shares)
        quantiles(nodes, heights, below, count, shares, summary[FIRST_QUANTILE:first_share])
        shares_below(nodes, heights, below, count, edges, summary[first_share:])


@inlined
def _average(nodes: Floats, logs: Floats, heights: Floats, count: int, total: float, summary: Floats) -> None:
    mean = mean_log = 0.0
    for node in range(count):
        span = nodes[min(node + 2 - (node & 1), count - 1)] - nodes[max(node - 2 + (node & 1), 0)]
        weight = span * (4 if node & 1 else 1) / 6 * heights[node] / total
        mean += weight * nodes[node]
        mean_log += weight * logs[node]
        if logs[node] == summary[TOP]:
            summary[TOP_AT] = nodes[node]
    summary[MEAN], summary[MEAN_LOG] = mean, mean_log
