"""Every counted step of a run as tidy CSV or as arrays, replayed from the seed and streamed to disk."""

import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain as one_after_another
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib import format as npy

from lilyhop.engine.arrays import Ints
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.writing.csv_rows import Texts, joined_rows, label_texts, number_column, number_texts
from lilyhop.engine.files.writing.csv_text import header_line
from lilyhop.engine.numbers import count_text, rounded_text
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.simulation import Column, Simulation, Snapshot

DRAW_FORMATS = {".csv": "CSV tables", ".npz": "NumPy arrays"}

# Small blocks, because formatting holds the GIL that the window needs.
_BLOCK_ROWS = 1 << 14
_FIRST_BLOCK_ROWS = 1 << 10
_COPIED_BYTES = 1 << 22
# Writing a step takes about as long as this many steps of burn-in.
_COST_OF_WRITING = 10


@dataclass(frozen=True, eq=False)
class _Block:
    steps: Ints
    columns: list[Column]


def write_draws(
    simulation: Simulation[Snapshot],
    steps: int,
    path: Path,
    progress: Progress,
    thin: int = 1,
    sized: Callable[[int], object] = lambda _: None,
) -> None:
    """Take a fresh simulation through its burn-in and `steps` more, and write every `thin`-th of those.

    `sized` hears how many bytes there will be, before the first is written.
    """
    suffix = path.suffix.lower()
    if suffix not in DRAW_FORMATS:
        raise InputError(f"Cannot write {path}: draws are written as .csv or .npz.")
    draws = draw_count(steps, thin)
    # Arrays are gathered first, and packed afterwards.
    part = 0.7 if suffix == ".npz" else 1.0
    with replacing(path) as file:
        blocks = _blocks(simulation, steps, thin, lambda done: progress(part * done))
        first = next(blocks)
        size = _size(first, steps, draws, suffix)
        if size > (free := shutil.disk_usage(path.resolve().parent).free):
            raise InputError(
                f"The draws would take about {rounded_text(size, 'B')}, and the disk has "
                f"{rounded_text(free, 'B')} free. Take fewer steps, or thin them."
            )
        sized(size)
        every_block = one_after_another([first], blocks)
        if suffix == ".csv":
            file.writelines(_csv_parts(every_block))
        else:
            _write_arrays(every_block, draws, file, lambda done: progress(part + (1 - part) * done))


def draw_count(steps: int, thin: int) -> int:
    if thin > steps:
        raise InputError(f"Keeping one step in {thin:,} leaves none of {count_text(steps, 'step')}.")
    return steps // thin


def estimate_bytes(
    simulation: Simulation[Snapshot], steps: int, progress: Progress, thin: int = 1, suffix: str = ".csv"
) -> int:
    """The size of the file, from the first rows of a fresh simulation."""
    return _size(next(_blocks(simulation, steps, 1, progress)), steps, draw_count(steps, thin), suffix)


def _size(sample: _Block, steps: int, draws: int, suffix: str) -> int:
    if suffix == ".npz":
        return draws * sum(column.values[0].nbytes for column in sample.columns)
    # The later step numbers are the usual length.
    _header, rows = _csv_parts([replace(sample, steps=np.full_like(sample.steps, steps // 2))])
    return len(rows) * draws // len(sample.steps)


def _blocks(simulation: Simulation[Snapshot], steps: int, thin: int, progress: Progress) -> Iterator[_Block]:
    burn_in = simulation.burn_in
    cost = _COST_OF_WRITING if thin == 1 else 1

    def report(_: float = 0) -> None:
        counted = max(0, simulation.taken - burn_in)
        progress((simulation.taken - counted + cost * counted) / (burn_in + cost * steps))

    next_kept, rows = thin, _FIRST_BLOCK_ROWS
    while next_kept <= steps:
        run_to(simulation, burn_in + next_kept - 1, report)
        count = min(max(1, rows // simulation.chains), simulation.block_steps, steps - next_kept + 1)
        count -= (count - 1) % thin
        kept = np.arange(next_kept, next_kept + count, thin)
        yield _Block(kept, _named_apart(simulation.draw(count), thin))
        next_kept, rows = int(kept[-1]) + thin, _BLOCK_ROWS
        report()
    run_to(simulation, burn_in + steps, report)


def _named_apart(columns: list[Column], thin: int) -> list[Column]:
    """Thinned. A variable that is called "step", say, gives way to the file's own column."""
    taken, named = {"chain", "step", "draw"}, []
    for column in reversed(columns):
        name = column.name
        while name in taken:
            name += "_"
        taken.add(name)
        named.append(Column(name, column.values[::thin], column.labels))
    return named[::-1]


def _csv_parts(blocks: Iterable[_Block]) -> Iterator[bytes]:
    lasting: dict[str, Texts] = {}
    for block in blocks:
        steps, chains = block.columns[0].values.shape
        if not lasting:
            lasting = {each.name: label_texts(each.labels) for each in block.columns if each.labels}
            lasting["chain"] = number_texts(np.arange(1, chains + 1))
            names = ["chain", "step", *(column.name for column in block.columns)]
            plain = all(map(str.isascii, names)) and all(
                each.letters.max() < 128 for each in lasting.values()
            )
            yield header_line(names, marked=not plain)
        cells = [
            (lasting[column.name], column.values.ravel().astype(np.int64))
            if column.labels
            else number_column(column.values)
            for column in block.columns
        ]
        numbering = [
            (lasting["chain"], np.tile(np.arange(chains), steps)),
            (number_texts(block.steps), np.repeat(np.arange(steps), chains)),
        ]
        yield joined_rows(numbering + cells)


def _write_arrays(blocks: Iterable[_Block], draws: int, file: BinaryIO, progress: Progress) -> None:
    """An archive takes one array at a time, so each waits in a nameless file on the same disk."""
    with ExitStack() as stack:
        spools: list[BinaryIO] = []
        for block in blocks:
            columns = block.columns
            spools = spools or [
                stack.enter_context(tempfile.TemporaryFile(dir=Path(file.name).parent)) for _ in columns
            ]
            for spool, column in zip(spools, columns, strict=True):
                spool.write(column.values.tobytes())
        archive = stack.enter_context(zipfile.ZipFile(file, "w"))
        for done, (spool, column) in enumerate(zip(spools, columns, strict=True)):
            size = spool.tell()
            spool.seek(0)
            with archive.open(f"{column.name}.npy", "w", force_zip64=True) as member:
                # Step after step is the column-major order of (chain, draw).
                shape, kind = (column.values.shape[1], draws), npy.dtype_to_descr(column.values.dtype)
                npy.write_array_header_1_0(member, {"descr": kind, "fortran_order": True, "shape": shape})
                while piece := spool.read(_COPIED_BYTES):
                    member.write(piece)
                    progress((done + spool.tell() / size) / len(columns))
            spool.close()
            if column.labels:
                with archive.open(f"{column.name}_names.npy", "w", force_zip64=True) as member:
                    npy.write_array(member, np.array(column.labels))
