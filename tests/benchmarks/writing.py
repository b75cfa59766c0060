"""How long chains and draws take to write, and how that grows with their size. Prints a Markdown table.

python tests/benchmarks/writing.py [--rows 100000 1000000 10000000] [--only chain.csv normal.npz]
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.files.document import SUFFIX, new_document, save_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.writing.chains import CHAIN_FORMATS, write_chain
from lilyhop.engine.files.writing.draws import DRAW_FORMATS, write_draws
from lilyhop.engine.run.job import no_progress
from lilyhop.engine.run.start import start_run

CHAINS = [f"chain{suffix}" for suffix in (*CHAIN_FORMATS, SUFFIX)]
DRAWS = [name + suffix for name in ("restaurant", "normal", "fifty-items") for suffix in DRAW_FORMATS]
ROWS_OF_A_SHEET = 2**20 - 1


def sparse_matrix(rows):
    """Ten transitions from each state."""
    size, random = rows // 10, np.random.default_rng(1)
    targets = (random.integers(size, size=(size, 1)) + 7 * np.arange(10)) % size
    ends = np.repeat(np.arange(size), 10), targets.ravel()
    return csr_array((random.dirichlet(np.ones(10), size).ravel(), ends), shape=(size, size))


def writer(path, rows):
    """What writes so many transitions, or for an example's name so many draws, in the path's format."""
    if path.stem in examples():
        document = examples()[path.stem]
        return lambda: write_draws(start_run(document), rows // document.run.chains, path, no_progress, 1)
    model = large_chain(tuple(f"s{state}" for state in range(rows // 10)), sparse_matrix(rows))
    if path.suffix == SUFFIX:
        return lambda: save_document(new_document(model), path)
    return lambda: write_chain(model, path, no_progress)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=CHAINS + DRAWS, default=CHAINS + DRAWS)
    arguments = parser.parse_args()
    print("| Output | Rows | File, MB | CPU, s | Clock, s |\n|---|--:|--:|--:|--:|")
    for name in arguments.only:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / name
            writer(path, 1000)()  # imports and kernels are not part of the growth
            for rows in arguments.rows:
                if path.suffix == ".xlsx" and rows > ROWS_OF_A_SHEET:
                    continue
                write = writer(path, rows)
                cpu, clock = time.process_time(), time.perf_counter()
                write()
                cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
                size = path.stat().st_size / 1e6
                print(f"| {name} | {rows:,} | {size:,.0f} | {cpu:.2f} | {clock:.2f} |", flush=True)


if __name__ == "__main__":
    main()
