"""Where the chain is after n steps, how likely a path is, and how fast the start is forgotten."""

from functools import partial

import numpy as np

from lilyhop.engine.chain.asking import start_texts
from lilyhop.engine.chain.exact.mixing import mixing_time, total_variation
from lilyhop.engine.chain.exact.path import parse_path, path_probability, path_sentence
from lilyhop.engine.chain.exact.series import distance_series, share_series
from lilyhop.engine.chain.exact.spectrum import Spectrum, entropy_rate, spectrum
from lilyhop.engine.chain.exact.steps import distribution_after, matrix_power
from lilyhop.engine.chain.topics.question import Reply, Subject
from lilyhop.engine.chain.views.live import share_lines
from lilyhop.engine.chain.views.named import grid_columns, typed_column, value_cell, value_column
from lilyhop.engine.errors import NoAnswer
from lilyhop.engine.numbers import count_text, probability_text
from lilyhop.engine.plots import Lines, Series
from lilyhop.engine.tables import Cell, Table, TableColumn, listed_table

_UNSETTLED_HORIZON = 50


def distribution(subject: Subject) -> Reply:
    steps, named = subject.model.horizon, subject.named
    shares = distribution_after(subject.chain, steps)
    start = typed_column("start", "start", named, start_texts(subject.model), blank="0")
    table = named.table(start, value_column(f"after {steps:,}", shares))
    distance = probability_text(round(total_variation(shares.floats, subject.overview.long_run), 14))
    sentence = (
        f"After {count_text(steps, 'step')}, the total variation from the long-run shares is {distance}. "
        "Type weights under start for a start distribution."
    )
    return Reply(
        sentence, (table, share_lines(share_series(subject.chain, subject.overview, max(steps, 1)), named))
    )


def power(subject: Subject) -> Reply:
    steps = subject.model.horizon
    columns = grid_columns(subject.names, matrix_power(subject.chain, steps))
    sentence = (
        f"Each row is the distribution after {count_text(steps, 'step')} for a walker that starts there."
    )
    return Reply(sentence, (subject.named.table(*columns, corner="from \\ to"),))


def path(subject: Subject) -> Reply:
    names = subject.names
    if not subject.model.path:
        return Reply("Type states in order, with commas or arrows between them, for the chance of that path.")
    found = path_probability(subject.chain, parse_path(subject.model.path, names))
    hops = zip(found.states, found.states[1:], strict=False)
    rows = [
        [Cell(f"{names[a]} → {names[b]}"), value_cell(found.factors, at)] for at, (a, b) in enumerate(hops)
    ]
    rows.append([Cell("The whole path"), value_cell(found.given_first)])
    rows.append([Cell("From the chain's start"), value_cell(found.from_start)])
    return Reply(path_sentence(found, names), (listed_table("", ["probability"], rows),))


def eigenvalues(subject: Subject) -> Reply:
    found = spectrum(subject.chain, subject.structure)
    values, turn = found.eigenvalues, np.linspace(0, 2 * np.pi, 121)
    circle = Series(np.cos(turn), np.sin(turn), style="thin")
    dots = Series(values.real[:2000], values.imag[:2000], 0, "dots")
    plot = Lines((circle, dots), "real", "imaginary", x_range=(-1.1, 1.1), y_range=(-1.1, 1.1), square=True)
    columns = [
        TableColumn("eigenvalue", partial(_eigenvalue, found)),
        TableColumn("modulus", partial(_modulus, found)),
    ]
    entropy = entropy_rate(subject.chain, subject.overview.long_run)
    sentence = f"{found.sentence} The entropy rate is {entropy:.4g} bits a step."
    return Reply(sentence, (Table(len(values), _rank, columns), plot))


def mixing(subject: Subject) -> Reply:
    try:
        steps = mixing_time(subject.chain, subject.structure, subject.overview.stationary)
        sentence = (
            f"The mixing time is {count_text(steps, 'step')}: by then every start is within 1/4 of the limit."
        )
        horizon = max(10, 4 * steps)
    except NoAnswer as reason:
        sentence, horizon = str(reason), _UNSETTLED_HORIZON
    series = distance_series(subject.chain, subject.overview, horizon)
    at = series.steps.astype(float)
    lines = [Series(at, series.from_start, 0, label="from the start")]
    if series.worst is not None:
        lines.insert(0, Series(at, series.worst, 1, label="from the worst start"))
    lines.append(Series(at[[0, -1]], np.full(2, 0.25), style="dashed", label="1/4"))
    return Reply(sentence, (Lines(tuple(lines), "step n", "total variation", y_range=(0, 1), whole_x=True),))


def _rank(row: int) -> Cell:
    return Cell(f"λ{row + 1}")


def _eigenvalue(found: Spectrum, row: int) -> Cell:
    return Cell(found.text(row))


def _modulus(found: Spectrum, row: int) -> Cell:
    modulus = float(abs(found.eigenvalues[row]))
    return Cell(probability_text(round(modulus, 12), 4), value=modulus)
