"""Every counted step of a run as tidy CSV, replayed from the seed and streamed to disk."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.csv_text import header_line, text_cell
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.simulation import Column, Simulation, Snapshot

# Small blocks, because formatting holds the GIL that the window needs.
_BLOCK_ROWS = 4096


def write_draws(simulation: Simulation[Snapshot], steps: int, path: Path, progress: Progress) -> None:
    """Take a fresh simulation through its burn-in and `steps` more."""
    with replacing(path) as file:
        burn_in_part = simulation.burn_in / (simulation.burn_in + 50 * steps)
        run_to(simulation, simulation.burn_in, lambda done: progress(done * burn_in_part))
        for block in _blocks(simulation, steps):
            file.write(block)
            progress(burn_in_part + (1 - burn_in_part) * (simulation.taken - simulation.burn_in) / steps)


def estimate_bytes(simulation: Simulation[Snapshot], steps: int, progress: Progress) -> int:
    """The size of the file, from the first rows of a fresh simulation."""
    run_to(simulation, simulation.burn_in, progress)
    sample = next(_blocks(simulation, steps))
    sampled = simulation.taken - simulation.burn_in
    longer_step_numbers = len(str(steps)) - len(str(sampled))
    return int((len(sample) / sampled + longer_step_numbers * simulation.chains) * steps)


def _blocks(simulation: Simulation[Snapshot], steps: int) -> Iterator[bytes]:
    chains = simulation.chains
    block = max(1, min(simulation.block_steps, _BLOCK_ROWS // chains))
    label_cell = lru_cache(maxsize=None)(lambda label: text_cell(label).encode())

    def cells(column: Column) -> list[bytes]:
        if column.labels is None:
            return _number_cells(column.values)
        return [label_cell(column.labels[index]) for index in column.values.ravel().tolist()]

    for done in range(0, steps, block):
        count = min(block, steps - done)
        columns = simulation.draw(count)
        step, chain = np.mgrid[done + 1 : done + count + 1, 1 : chains + 1]
        rows = zip(_number_cells(chain), _number_cells(step), *map(cells, columns), strict=True)
        yield (b"" if done else _header(columns)) + b"\n".join(map(b",".join, rows)) + b"\n"


def _header(columns: list[Column]) -> bytes:
    names = ["chain", "step", *(column.name for column in columns)]
    texts = [*names, *(label for column in columns for label in column.labels or ())]
    return header_line(names, marked=not all(map(str.isascii, texts)))


def _number_cells(values: ArrayLike) -> list[bytes]:
    """The shortest text that reads back as the same number, ten times faster than `repr`."""
    numbers = np.ravel(values)
    if not np.isfinite(numbers).all():
        return [repr(number).encode() for number in numbers.tolist()]
    return msgspec.json.encode((numbers * 1).tolist())[1:-1].split(b",")
