"""One job of peers.py, done by a peer, in the peers' environment. Prints the figure."""

import json
import os
import sys
from itertools import count

import numpy as np
from scipy import sparse
from timing import best_seconds, million_steps_a_second

WARM_UP = 1000
NUTS_DRAWS = 50_000


def banana(point):
    return -(point[0] ** 2) / 8 - (point[1] - 0.25 * (point[0] ** 2 - 4)) ** 2 / 2


def quantecon_chain(asked):
    import quantecon

    matrix = sparse.load_npz(asked["path"])
    return quantecon.MarkovChain(matrix.toarray() if "dense" in asked["chain"] else sparse.csr_matrix(matrix))


def walk(asked):
    chain, starts = quantecon_chain(asked), np.zeros(asked["chains"], dtype=int)
    random = np.random.default_rng(0)
    return million_steps_a_second(
        lambda steps: lambda: chain.simulate_indices(steps, init=starts, random_state=random), asked["chains"]
    )


def stationary(asked):
    import quantecon

    matrix = quantecon_chain(asked).P
    return best_seconds(lambda: quantecon.MarkovChain(matrix).stationary_distributions)


def blackjax_run(algorithm, chains, steps):
    """Compiled with jit, over scan and vmap."""
    import jax

    def step(states, keys):
        states, _ = jax.vmap(algorithm.step)(keys, states)
        return states, states.position

    @jax.jit
    def run(key):
        states = jax.vmap(algorithm.init)(jax.numpy.zeros((chains, 2)))
        return jax.lax.scan(step, states, jax.random.split(key, (steps, chains)))[1]

    seeds = count()
    return lambda: np.asarray(run(jax.random.key(next(seeds)))).swapaxes(0, 1)


def sample(asked):
    import blackjax
    import jax.numpy as jnp

    algorithm = {
        "metropolis": lambda: blackjax.normal_random_walk(banana, jnp.array([2.0, 2.0])),
        "mala": lambda: blackjax.mala(banana, 0.5),
        "hmc": lambda: blackjax.hmc(banana, 0.4, jnp.ones(2), 10),
    }[asked["sampler"]]()
    chains = asked["chains"]
    return million_steps_a_second(lambda steps: blackjax_run(algorithm, chains, steps), chains)


def blackjax_nuts(chains):
    """Its tuning is left out, which is in its favour."""
    import blackjax
    import jax

    tuning = blackjax.window_adaptation(blackjax.nuts, banana)
    (_, settings), _ = tuning.run(jax.random.key(0), jax.numpy.zeros(2), WARM_UP)
    return blackjax_run(blackjax.nuts(banana, **settings), chains, NUTS_DRAWS)


def nutpie_nuts(chains):
    import nutpie
    from numba import njit
    from nutpie.compiled_pyfunc import from_pyfunc

    @njit
    def with_gradient(point):
        x, bend = point[0], point[1] - 0.25 * (point[0] ** 2 - 4)
        return -(x**2) / 8 - bend**2 / 2, np.array([-x / 4 + 0.5 * x * bend, -bend])

    model = from_pyfunc(
        2, lambda: with_gradient, lambda *_: lambda at: {"p": at}, [np.dtype(float)], [(2,)], ["p"]
    )
    return lambda: nutpie.sample(
        model, draws=NUTS_DRAWS // 5, tune=WARM_UP, chains=chains, progress_bar=False
    ).posterior["p"]


def nuts(asked):
    from arviz_stats.base import array_stats

    run, runs = (blackjax_nuts if asked["peer"] == "BlackJAX" else nutpie_nuts)(asked["chains"]), []
    seconds = best_seconds(lambda: runs.append(run()))
    sizes = [
        min(array_stats.ess(np.asarray(draws)[..., axis], method="mean") for axis in range(2))
        for draws in runs
    ]
    return np.mean(sizes) / seconds


if __name__ == "__main__":
    os.environ["JAX_ENABLE_X64"] = "1"
    asked = json.loads(sys.argv[1])
    print({"walk": walk, "sample": sample, "nuts": nuts, "stationary": stationary}[asked["job"]](asked))
