"""What each plot of a search shows."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from lilyhop.engine.arrays import Bools, Floats, Ints
from lilyhop.engine.knapsack.problem import amount_text
from lilyhop.engine.knapsack.scene import Scene
from lilyhop.engine.knapsack.search import SearchSnapshot
from lilyhop.engine.knapsack.stationary import VALUE_BINS, bin_width, round_width
from lilyhop.engine.plots import HIDDEN_LINES, Bars, Lines, Series, View
from lilyhop.engine.tables import Cell, Table, TableColumn

_MOST_BARS = 28
_UNSEEN_TAIL = 2e-4
_GREEDY_COLOUR = 5


def value_lines(scene: Scene) -> Lines:
    steps, _, best, *chains = scene.snapshot.trace.T
    frame = _over_steps(scene.snapshot)
    across = np.array(frame.x_range)
    series = [Series(steps, chains[0], 0, "thin", "chain 1" if scene.snapshot.chains > 1 else "now")]
    series.append(Series(steps, best, 2, "line", "best"))
    if scene.quick:
        level = np.full(2, float(scene.quick.greedy.value))
        series.append(Series(across, level, _GREEDY_COLOUR, "dashed", "greedy"))
    if scene.optimum:
        name = "optimum" if scene.optimum.proven else "upper bound"
        series.append(Series(across, np.full(2, float(scene.optimum.bound)), None, "dashed", name))
    top = max(float(each.y.max()) for each in series) or 1.0
    # Once the climb from the empty sack is a sliver of the run, the axis leaves it out.
    low = float(chains[0][len(steps) // 16 :].min())
    low = min([low, *(float(each.y[0]) for each in series[2:])])
    low = top * np.floor(20 * min(low / top, 0.99)) / 20
    margin = 0.04 * (top - low)
    return replace(frame, series=tuple(series), y_label="value", y_range=(low - margin, top + margin))


def temperature_lines(scene: Scene) -> Lines:
    snapshot = scene.snapshot
    if snapshot.schedule.way == "walk":
        return Lines((), empty="The plain walk has no temperature. It is Metropolis with an infinite one.")
    series = Series(snapshot.trace[:, 0], snapshot.trace[:, 1], 1)
    span = snapshot.schedule.cold / 2, snapshot.schedule.hot * 2
    whole_decades = 10.0 ** np.floor(np.log10(span[0])), 10.0 ** np.ceil(np.log10(span[1]))
    return replace(
        _over_steps(snapshot), series=(series,), y_label="temperature", y_log=True, y_range=whole_decades
    )


def _over_steps(snapshot: SearchSnapshot) -> Lines:
    shaded = (0.0, float(snapshot.burn_in)) if snapshot.burn_in else None
    return Lines((), "step", x_range=(0, max(20, snapshot.taken)), shaded=shaded, whole_x=True)


def shortfall_lines(scene: Scene) -> Lines:
    if scene.hidden:
        return HIDDEN_LINES
    if scene.optimum is None or not scene.optimum.bound:
        return Lines(
            (), empty="This needs the optimum." if scene.optimum is None else "There is nothing to gain."
        )
    if not scene.snapshot.taken:
        return Lines((), empty="Play, to see how the best so far closes in on the optimum.")
    bound = scene.optimum.bound
    units = round(bound / scene.problem.value_unit)
    steps, short = np.array([(step, 100 * (units - best) / units) for step, best in scene.snapshot.records]).T
    series = [Series(steps, short, 2, "line", "best so far")]
    if scene.solved and (short > 0).any():
        last = np.flatnonzero(short > 0)[-1:]
        series.append(Series(steps[last], short[last], 2, "dots", "then the optimum"))
    if scene.quick and (gap := 100 * float(1 - scene.quick.greedy.value / bound)) > 0:
        series.append(
            Series(np.array([1, max(10, steps[-1])]), np.full(2, gap), _GREEDY_COLOUR, "dashed", "greedy")
        )
    goal = "optimum" if scene.optimum.proven else "bound"
    return Lines(tuple(series), "step", f"% short of the {goal}", x_log=True, y_log=True)


def value_bars(scene: Scene) -> Bars:
    """The share of steps at each value. The noise is estimated from batches of the run."""
    snapshot = scene.snapshot
    exact = scene.quick.value_shares if scene.quick else None
    shares = snapshot.visits / max(1, snapshot.counted * snapshot.chains)
    width = bin_width(scene.problem)
    starts, merged = _bar_starts(shares if exact is None else shares + exact, width)
    unit = scene.problem.value_unit * width

    def summed(by_bin: Floats | Ints) -> Floats:
        return np.array([by_bin[..., start : start + merged].sum(axis=-1) for start in starts], dtype=float)

    noise, batches = None, np.diff(summed(snapshot.batch_visits))
    batch = snapshot.batch_visits[-1].sum() / max(1, batches.shape[1])
    if exact is not None and batches.shape[1] >= 15 and batch >= 10 * scene.problem.size * snapshot.chains:
        noise = 2.1 * batches.std(axis=1, ddof=1) / np.sqrt(batch * snapshot.counted * snapshot.chains)
    return Bars(
        labels=tuple(amount_text(start * unit) for start in starts),
        colours=(0,) * len(starts),
        heights=summed(shares),
        exact=None if exact is None else summed(exact),
        noise=noise,
        x_label="value" if merged * width == 1 else f"value, in bins {amount_text(merged * unit)} wide",
        y_label="share of steps",
    )


def _bar_starts(mass: Floats, width: int) -> tuple[list[int], int]:
    """The first bin of each bar, and the bins in a bar. A few separate values get a bar each."""
    occupied = np.flatnonzero(mass)
    if not len(occupied) or (width == 1 and len(occupied) <= _MOST_BARS):
        return occupied.tolist() or [0], 1
    total = np.cumsum(mass)
    low, high = np.searchsorted(total, total[-1] * np.array([_UNSEEN_TAIL, 1 - _UNSEEN_TAIL])).tolist()
    wanted = round_width(width * (high - low + 1) / (_MOST_BARS - 1))
    merged = wanted // width if wanted % width == 0 else round_width(wanted + 1) // width
    merged = max(1, merged)
    return list(range(low - low % merged, min(high + 1, VALUE_BINS), merged)), merged


def choices_table(scene: Scene) -> Table:
    """A 1 for each item in each sack."""
    problem = scene.problem

    def column(title: str, numbers: Sequence[Fraction] | Bools) -> TableColumn:
        return TableColumn(
            title, lambda row: Cell(amount_text(float(numbers[row])), value=float(numbers[row]))
        )

    columns = [column("value", problem.exact_values), column("weight", problem.exact_weights)]
    columns += [column(each.title, each.choice.taken) for each in scene.packings if each.choice]
    return Table(problem.size, lambda row: Cell(problem.names[row]), columns, "item")


VIEWS: dict[str, View[Scene]] = {
    "value": View("Value", value_lines),
    "shortfall": View("Short of the optimum", shortfall_lines),
    "temperature": View("Temperature", temperature_lines),
    "histogram": View("Histogram of values", value_bars, has_bars=True),
}
