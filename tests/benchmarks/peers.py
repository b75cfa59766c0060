"""Lilyhop beside the fastest libraries at each job, in one run, in double precision, compilation left out.

The peers need Python 3.12 or later, and an environment of their own:

    python3.12 -m venv PEERS && PEERS/bin/pip install quantecon blackjax nutpie
    .venv/bin/python tests/benchmarks/peers.py PEERS/bin/python [WORD ...]

Only jobs whose names hold one of the words are run. Lilyhop takes the command's path, with its statistics on.
Each side is timed on one core and on all, and a peer is credited with the better of the two. Linux only.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

HERE = Path(__file__).parent


def dense(random, size):
    weights = random.random((size, size))
    return sparse.csr_array(weights / weights.sum(axis=1, keepdims=True))


def scattered(random, size, arrows=5):
    """A cycle keeps it in one class."""
    targets = random.integers(size, size=(size, arrows))
    targets[:, 0] = (np.arange(size) + 1) % size
    weights = random.random((size, arrows))
    parts = (
        (weights / weights.sum(axis=1, keepdims=True)).ravel(),
        targets.ravel(),
        np.arange(size + 1) * arrows,
    )
    matrix = sparse.csr_array(parts, shape=(size, size))
    matrix.sum_duplicates()
    return matrix


def grid(random, side):
    line = sparse.diags_array([np.ones(side - 1)] * 2, offsets=(-1, 1))
    weights = sparse.csr_array(sparse.kronsum(line, line))
    weights.data = 0.5 + random.random(weights.nnz)
    return sparse.csr_array(sparse.diags_array(1 / weights.sum(axis=1)) @ weights)


CHAINS = {
    "3 dense states": (dense, 3),
    "50 dense states": (dense, 50),
    "1,000 dense states": (dense, 1000),
    "2,000 dense states": (dense, 2000),
    "100,000 sparse states": (scattered, 100_000),
    "1,000,000 sparse states": (scattered, 1_000_000),
    "a 316 x 316 grid": (grid, 316),
}
WALKED = ("3 dense states", "50 dense states", "1,000 dense states", "100,000 sparse states")
SOLVED = ("2,000 dense states", "100,000 sparse states", "a 316 x 316 grid", "1,000,000 sparse states")
SAMPLERS = {"metropolis": "Metropolis", "mala": "MALA", "hmc": "HMC with 10 leapfrogs"}

# A name, the unit, the peers, and what both sides are asked.
JOBS = [
    *(
        (
            f"Walk, {chains} on {name}",
            "M steps/s",
            ["QuantEcon"],
            {"job": "walk", "chain": name, "chains": chains},
        )
        for chains in (64, 1)
        for name in WALKED
    ),
    *(
        (
            f"{title}, {chains} chains",
            "M steps/s",
            ["BlackJAX"],
            {"job": "sample", "sampler": name, "chains": chains},
        )
        for chains in (4, 64)
        for name, title in SAMPLERS.items()
    ),
    ("NUTS, 4 chains", "effective draws/s", ["BlackJAX", "nutpie"], {"job": "nuts", "chains": 4}),
    *(
        (f"Stationary, {name}", "s", ["QuantEcon"] * ("dense" in name), {"job": "stationary", "chain": name})
        for name in SOLVED
    ),
]


def measure(python, script, asked, cores):
    done = subprocess.run(
        [python, HERE / script, json.dumps(asked)],
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    return float(done.stdout.split()[-1])


def text(value):
    return f"{float(f'{value:.3g}'):,.10g}"


def main(peer_python, *words):
    every = sorted(os.sched_getaffinity(0))
    print(f"| Job | Unit | Peer | Lilyhop, {len(every)} cores | Lilyhop, 1 core |\n|---|---|---|---|---|")
    for name, unit, peers, asked in JOBS:
        if words and not any(word in name for word in words):
            continue
        with tempfile.TemporaryDirectory() as folder:
            if "chain" in asked:
                make, size = CHAINS[asked["chain"]]
                sparse.save_npz(path := f"{folder}/chain.npz", make(np.random.default_rng(size), size), False)
                asked = asked | {"path": path}
            theirs = [
                (measure(peer_python, "peer_side.py", asked | {"peer": peer}, cores), peer)
                for peer in peers
                for cores in (every, every[:1])
            ]
            ours = [measure(sys.executable, "our_side.py", asked, cores) for cores in (every, every[:1])]
        best, peer = (min if unit == "s" else max)(theirs, default=(None, ""))
        cells = [
            text(value) + (f" ({best / value if unit == 's' else value / best:.1f}x)" if best else "")
            for value in ours
        ]
        print(
            f"| {name} | {unit} | {f'{peer} {text(best)}' if best else ''} | {' | '.join(cells)} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
