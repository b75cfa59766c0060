"""The plots of a walk, each beside what the theory expects."""

import math
from dataclasses import replace

import numpy as np

from lilyhop.engine.arrays import Floats
from lilyhop.engine.chain.exact.overview import Overview
from lilyhop.engine.chain.exact.series import ShareSeries
from lilyhop.engine.chain.views.named import Named, largest
from lilyhop.engine.chain.walk import WalkSnapshot
from lilyhop.engine.numbers import count_text
from lilyhop.engine.plots import Bars, Lines, Series

_MOST_BARS = 30
_MOST_LINES = 8
_MOST_PATHS = 4
_MANY_WALKERS = 20
_TO_95_PERCENT = 1.96
_NOTHING_COUNTED = "Nothing has been counted yet. Press Play."


def visit_bars(snapshot: WalkSnapshot, named: Named, answers: Overview | None) -> Bars:
    if answers is None:
        return share_bars(named, snapshot.frequencies, None, None, "share of visits")
    expected = answers.expected_shares(snapshot.walkers)
    noise = answers.noise(expected, snapshot.total_visits)
    return share_bars(named, snapshot.frequencies, expected, noise, "share of visits")


def walker_bars(snapshot: WalkSnapshot, named: Named, exact: Floats | None, *, awaited: bool) -> Bars:
    """`exact` is the distribution at this step. Walkers are independent, so the noise is binomial."""
    many = snapshot.chains >= _MANY_WALKERS
    noise = np.sqrt(exact * np.abs(1 - exact) / snapshot.chains) if many and exact is not None else None
    bars = share_bars(named, snapshot.walkers, exact, noise, "share of walkers")
    remarks = [
        f"{count_text(snapshot.chains, 'walker')} at step {snapshot.taken:,}",
        bars.x_label or ("" if many else "raise Chains for a fair sample"),
        "no exact answer yet" if exact is None and awaited else "",
    ]
    return replace(bars, x_label=" · ".join(filter(None, remarks)))


def share_lines(series: ShareSeries, named: Named, snapshot: WalkSnapshot | None = None) -> Lines:
    """The exact shares against n, with the walkers as dots while they are in view."""
    lines: list[Series] = []
    steps = series.steps.astype(float)
    for place in largest(series.shares.max(axis=0), _MOST_LINES).tolist():
        state = int(series.states[place])
        shares = series.shares[:, place]
        # Dashes let an earlier line with the same shares show through.
        hides = any(line.style == "line" and np.allclose(line.y, shares, atol=2e-3) for line in lines)
        lines.append(
            Series(steps, shares, named.ids[state], "dashed" if hides else "line", named.names[state])
        )
        if snapshot and snapshot.chains >= _MANY_WALKERS and snapshot.taken <= steps[-1]:
            now = np.array([float(snapshot.taken)])
            lines.append(Series(now, snapshot.walkers[[state]], named.ids[state], "dots"))
    return Lines(tuple(lines), "step n", "exact share", whole_x=True)


def share_bars(named: Named, shares: Floats, exact: Floats | None, noise: Floats | None, what: str) -> Bars:
    shown = largest(shares if exact is None else exact, _MOST_BARS)
    return Bars(
        labels=tuple(named.names[state] for state in shown),
        colours=tuple(named.ids[state] for state in shown.tolist()),
        heights=shares[shown],
        exact=None if exact is None else exact[shown],
        noise=None if noise is None else _TO_95_PERCENT * noise[shown],
        x_label=f"the {len(shown)} likeliest of {len(shares):,} states" if len(shown) < len(shares) else "",
        y_label=what,
    )


def distance_lines(snapshot: WalkSnapshot, named: Named, answers: Overview | None) -> Lines:
    if answers is None or not len(snapshot.history):
        return Lines((), empty=_NOTHING_COUNTED if answers else "This needs the exact answer.")
    expected = answers.expected_shares(snapshot.walkers)
    visits = snapshot.history_steps.astype(float) * snapshot.chains
    # The history is in single precision, below which a distance means nothing.
    distances = np.abs(snapshot.history - expected.astype(np.float32)).sum(axis=1, dtype=np.float64) / 2
    if not distances.any():
        return Lines((), empty="The shares of visits have been exactly right at every step.")
    series = [Series(visits, distances, 0, label="this run")]
    ends = np.array([visits[0], max(visits[-1], 10 * visits[0])])
    if (noise := answers.noise(expected, 10**18)) is not None and noise.any():
        # The mean size of a normal error is sqrt(2 / pi) of its standard deviation.
        typical = math.sqrt(2 / math.pi) * noise.sum() / 2 * np.sqrt(1e18 / ends)
        series.append(Series(ends, typical, style="dashed", label="expected, falling as 1/√n"))
    least = min(float(each.y[each.y > 0].min()) for each in series)
    floor = 10.0 ** math.floor(math.log10(min(max(least, 0.01 / ends[1]), 0.1)))
    # A log axis has no place for 0, which a cycle reaches at every full turn.
    series[0] = replace(series[0], y=np.maximum(distances, floor))
    return Lines(tuple(series), "visits", "total variation", x_log=True, y_log=True, y_range=(floor, 1))


def running_lines(snapshot: WalkSnapshot, named: Named, answers: Overview | None) -> Lines:
    if not len(snapshot.history):
        return Lines((), empty=_NOTHING_COUNTED)
    expected = answers.expected_shares(snapshot.walkers) if answers else None
    steps = snapshot.history_steps.astype(float)
    ends = np.array([1, 10.0 ** max(1, math.ceil(math.log10(steps[-1])))])
    series = []
    for state in largest(snapshot.frequencies if expected is None else expected, _MOST_LINES).tolist():
        colour = named.ids[state]
        series.append(
            Series(steps, snapshot.history[:, state].astype(float), colour, label=named.names[state])
        )
        if expected is not None:
            series.append(Series(ends, np.full(2, expected[state]), colour, "dashed"))
    return Lines(tuple(series), "step", "share of visits", x_log=True)


def path_lines(snapshot: WalkSnapshot, named: Named, answers: Overview | None) -> Lines:
    paths = snapshot.recent[:, :_MOST_PATHS]
    states = np.arange(len(named.names)) if len(named.names) <= 12 else np.unique(paths)
    steps = np.arange(1 - len(paths), 1, dtype=float)
    series = []
    for walker, path in enumerate(paths.T):
        rows = len(states) - 1 - np.searchsorted(states, path) - 0.1 * (walker - (paths.shape[1] - 1) / 2)
        label = f"walker {walker + 1}" if snapshot.chains > 1 else ""
        series.append(Series(steps, rows, walker, "thin", label))
        if walker == 0:
            series.append(Series(steps, rows, walker, "dots"))
    return Lines(
        tuple(series),
        "steps before now",
        x_range=(min(-10.5, steps[0] - 0.5), 0.5),
        y_range=(-0.5, len(states) - 0.5),
        y_names=tuple(named.names[state] for state in states[::-1]),
        whole_x=True,
    )
