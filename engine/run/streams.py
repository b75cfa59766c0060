"""One SFC64 random stream for each chain.

A chain's stream depends on the seed and its own index alone, so adding chains leaves the others as they
were. The four words of state lie in rows, which lets a loop over chains use vector instructions.
"""

import numpy as np

from lilyhop.engine.arrays import Words
from lilyhop.engine.compiled import inlined


def new_streams(seed: int, chains: int) -> Words:
    streams = np.ones((4, chains), dtype=np.uint64)
    streams[:3] = np.random.PCG64(seed).random_raw((chains, 3)).T
    return streams


@inlined
def next_word(streams: Words, chain: int) -> np.uint64:
    a, b, c, counter = streams[0, chain], streams[1, chain], streams[2, chain], streams[3, chain]
    word: np.uint64 = a + b + counter
    streams[0, chain] = b ^ (b >> np.uint64(11))
    streams[1, chain] = c + (c << np.uint64(3))
    streams[2, chain] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
    streams[3, chain] = counter + np.uint64(1)
    return word


@inlined
def next_uniform(streams: Words, chain: int) -> float:
    """Uniform on [0, 1)."""
    return float(np.int64(next_word(streams, chain) >> np.uint64(11))) * 2.0**-53
