"""How long large files take to read, and how that grows with their size. Prints a Markdown table.

python tests/benchmarks/reading.py [--rows 100000 1000000 10000000] [--only log edges]
"""

import argparse
import json
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from itertools import pairwise
from math import isqrt
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.sparse import save_npz
from writing import CHAINS, ROWS_OF_A_SHEET, sparse_matrix, writer

from lilyhop.engine.files.source import ReadOptions, open_source, read_columns

STATES = ["sunny", "cloudy", "rain", "snow", "fog", "storm", "hail", "wind"]


def sequence(rows, random):
    yield "state"
    yield from (STATES[state] for state in random.integers(len(STATES), size=rows).tolist())


def log(rows, random):
    """Newest first, with a thousand rows to a user."""
    yield "user,time,state"
    times = (np.datetime64("2024-01-01T00:00:00") - np.arange(rows)).astype(str)
    users = random.integers(rows // 1000 + 1, size=rows).tolist()
    states = random.integers(len(STATES), size=rows).tolist()
    yield from (f"u{u},{t},{STATES[s]}" for u, t, s in zip(users, times, states, strict=True))


def local_log(rows, random):
    """As a European spreadsheet writes it, with the day first."""
    yield "time;state"
    times = (datetime(2024, 1, 1) + timedelta(seconds=7 * row) for row in range(rows))
    states = random.integers(len(STATES), size=rows).tolist()
    yield from (f"{t:%d.%m.%Y %H:%M:%S};{STATES[s]}" for t, s in zip(times, states, strict=True))


def arrows(rows, random):
    """Ten from each state, with probabilities in full precision."""
    size = rows // 10
    for source in range(size):
        start, shares = int(random.integers(size)), random.dirichlet(np.ones(10)).tolist()
        yield from ((source, (start + 7 * step) % size, share) for step, share in enumerate(shares))


def edges(rows, random):
    yield "source,target,weight"
    yield from (f"s{a},s{b},{share!r}" for a, b, share in arrows(rows, random))


def quoted_edges(rows, random):
    yield '"source","target","weight"'
    yield from (f'"s{a}","s{b}",{share!r}' for a, b, share in arrows(rows, random))


def dense(rows, random):
    """Four entries for each row of the other kinds, so a million gives 2,000 by 2,000."""
    size = isqrt(4 * rows)
    yield from (",".join(map(repr, random.dirichlet(np.ones(size)).tolist())) for _ in range(size))


def python_matrix(rows, random):
    size = isqrt(rows)
    yield f"P = np.array({random.dirichlet(np.ones(size), size).tolist()})"


def r_matrix(rows, random):
    size = isqrt(rows)
    entries = ", ".join(map(repr, random.dirichlet(np.ones(size), size).ravel().tolist()))
    yield f"P <- matrix(c({entries}), nrow = {size}, byrow = TRUE)"


def records(rows, random):
    yield json.dumps([{"from": f"s{a}", "to": f"s{b}", "p": p} for a, b, p in arrows(rows, random)])


def bare_dot(rows, random):
    """As people and other programs write it: no quotes and no semicolons."""
    yield "digraph {"
    yield from (f"  s{a} -> s{b} [weight={p:.12f}]" for a, b, p in arrows(rows, random))
    yield "}"


def data(rows, random):
    """A posterior's table, with a row for every ten of the other kinds."""
    yield "a,b,c"
    yield from (",".join(map(repr, row)) for row in random.normal(size=(rows // 10, 3)).tolist())


TEXTS = sequence, log, local_log, edges, quoted_edges, dense, python_matrix, r_matrix, records, bare_dot, data
TYPED = {kind.__name__: kind for kind in TEXTS}
# The files named chain are as Lilyhop writes them.
KINDS = [*TYPED, *CHAINS, "dense.npy", "sparse.npz"]


def write(path, kind, rows):
    random = np.random.default_rng(1)
    if kind in CHAINS:
        writer(path, rows)()
    elif kind == "dense.npy":
        np.save(path, random.dirichlet(np.ones(isqrt(4 * rows)), isqrt(4 * rows)))
    elif kind == "sparse.npz":
        save_npz(path, sparse_matrix(rows))
    else:
        with path.open("w") as file:
            file.writelines(line + "\n" for line in TYPED[kind](rows, random))


def measure(path, kind):
    open_source("a b,c\n1,0\n0,1")  # imports are not part of the growth
    options = ReadOptions(read_as="sequence", by="user") if kind == "log" else ReadOptions()
    began, reports = time.perf_counter(), [time.process_time()]
    if kind == "data":
        read_columns(path)
    else:
        open_source(path, options, lambda _: reports.append(time.process_time()))
    reports.append(time.process_time())
    silence = max(later - earlier for earlier, later in pairwise(reports))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return reports[-1] - reports[0], time.perf_counter() - began, silence, memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=KINDS, default=list(KINDS))
    arguments = parser.parse_args()
    print("| Input | Rows | File, MB | CPU, s | Clock, s | Longest without progress, s | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    # A process for each step, so that the peak memory is that of one read.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        for kind in arguments.only:
            path = Path(folder) / kind
            for rows in arguments.rows:
                if rows > ROWS_OF_A_SHEET and kind in ("chain.xlsx", "data"):
                    continue  # past their limits
                pool.submit(write, path, kind, rows).result()
                cpu, clock, silence, memory = pool.submit(measure, path, kind).result()
                size = f"{isqrt(4 * rows):,} squared" if kind.startswith("dense") else f"{rows:,}"
                print(
                    f"| {kind} | {size} | {path.stat().st_size / 1e6:,.0f} | {cpu:.2f} | {clock:.2f} "
                    f"| {silence:.2f} | {memory:,.0f} |",
                    flush=True,
                )
            path.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
