"""The stored model for entries that have passed the rules. A state with no entries absorbs."""

import re
from fractions import Fraction
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.chain.model import Arrow, ChainModel, DrawnChain, LargeChain, State
from lilyhop.engine.files.reading.entries import Entries, Point
from lilyhop.engine.files.reading.sums import FULL_PRECISION
from lilyhop.engine.limits import MAX_DRAWN_STATES
from lilyhop.engine.numbers import exact_text, parse_number

CLOSEST_STATES = 120.0  # between centres, in canvas units: a radius is 40, and an arrow needs room
ROOMY_STATES = 400.0
WIDEST_DRAWING = 1e6

_SIMPLE_FRACTION = re.compile(r"[0-9]+/[0-9]+")
_DECIMAL = re.compile(r"[0-9]+\.[0-9]+|[0-9.]+e-[0-9]+")


def build_model(entries: Entries) -> ChainModel:
    return _drawn(entries) if entries.size <= MAX_DRAWN_STATES else large_model(entries)


def row_texts(written: list[str], values: list[Fraction]) -> list[str]:
    """Texts for the shares of a row's sum, as close to the written ones as they can be."""
    total = sum(values, Fraction(0))
    if total == 1:
        return [_kept_text(text, value) for text, value in zip(written, values, strict=True)]
    for whole in (1, 100):
        # Exact fractions of floating-point noise would be long and no more true.
        if 0 < abs(total / whole - 1) <= FULL_PRECISION:
            return [repr(max(float(value / whole), 5e-324)).removesuffix(".0") for value in values]
    return [exact_text(value / total) for value in values]


def _kept_text(text: str, value: Fraction) -> str:
    if _SIMPLE_FRACTION.fullmatch(text):
        return text
    exact = exact_text(value)
    return text if "/" in exact and _DECIMAL.fullmatch(text) else exact


def _drawn(entries: Entries) -> DrawnChain:
    exact = cache(parse_number)
    texts = entries.written()
    order = np.lexsort((entries.targets, entries.sources))
    arrows: list[Arrow] = []
    for source, row in enumerate(
        np.split(order, np.searchsorted(entries.sources[order], range(1, entries.size)))
    ):
        written = texts[row].tolist()
        values = [
            exact(text) or Fraction(value)
            for text, value in zip(written, entries.values[row].tolist(), strict=True)
        ]
        shares = zip(entries.targets[row].tolist(), row_texts(written, values), strict=True)
        arrows += [Arrow(source, target, text) for target, text in shares] or [Arrow(source, source, "1")]
    positions = _canvas_positions(entries)
    states = tuple(State(index, name, positions.get(name)) for index, name in enumerate(entries.names))
    return DrawnChain(states=states, arrows=tuple(arrows))


def _canvas_positions(entries: Entries) -> dict[str, Point]:
    """The file's drawing at a scale where no states overlap, or nothing if there is no such scale."""
    names = [name for name in entries.names if name in entries.positions]
    points = np.array([entries.positions[name] for name in names]).reshape(-1, 2)
    if not names or not np.all(np.abs(points) < 1e100):
        return {}
    gaps = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(names), 1)]
    closest = float(gaps.min()) if gaps.size else CLOSEST_STATES
    if closest == 0:
        return {}
    if not CLOSEST_STATES <= closest <= ROOMY_STATES or np.abs(points).max() > WIDEST_DRAWING:
        points = (points - points.mean(axis=0)) * (1.5 * CLOSEST_STATES / closest)
    if np.abs(points).max() > WIDEST_DRAWING:
        return {}
    return {name: (x, y) for name, (x, y) in zip(names, points.tolist(), strict=True)}


def large_model(entries: Entries) -> LargeChain:
    sums = entries.row_sums()
    stuck = np.flatnonzero(sums == 0)
    sums[np.abs(sums - 1) <= FULL_PRECISION] = 1  # so that a written chain reads back bit for bit
    shares = np.concatenate([entries.values / sums[entries.sources], np.ones(len(stuck))])
    ends = np.concatenate([entries.sources, stuck]), np.concatenate([entries.targets, stuck])
    return large_chain(tuple(entries.names), csr_array((shares, ends), shape=(entries.size, entries.size)))
