"""Steps a second of the knapsack search, and how close annealing comes. Run it on a quiet machine.

python tests/benchmarks/knapsack.py
"""

import time

from lilyhop.engine.knapsack.generate import KINDS, random_knapsack
from lilyhop.engine.knapsack.moves import WAYS
from lilyhop.engine.knapsack.optimum import optimum
from lilyhop.engine.knapsack.problem import resolve
from lilyhop.engine.knapsack.search import start_search
from lilyhop.engine.run.settings import RunSettings, SamplerChoice

STRONGLY_CORRELATED = list(KINDS)[2]


def speed(size, way, steps=25_000_000):
    model = random_knapsack(size, STRONGLY_CORRELATED, seed=1)
    search = start_search(model, RunSettings(samplers=(SamplerChoice(way),)))
    began = time.thread_time()
    search.advance(steps)
    return steps * search.chains / (time.thread_time() - began)


def shortfall(size, kind, seed, share):
    model = random_knapsack(size, kind, seed, share)
    search = start_search(model, RunSettings(seed=seed))
    search.advance(2_000_000)
    return float(1 - search.snapshot().best.value / optimum(resolve(model)).bound)


def main():
    print("Million steps a second, 4 chains on one thread")
    print(f"{'items':>8}" + "".join(f"{way:>12}" for way in WAYS))
    for size in (3, 20, 100, 1000, 10_000):
        print(f"{size:>8}" + "".join(f"{speed(size, way) / 1e6:>12.0f}" for way in WAYS))
    print("\nWorst shortfall after 2 M steps in each of 4 chains, in sacks that hold 5% to 50% of the weight")
    for size, seeds in ((100, 5), (1000, 1), (10_000, 1)):
        for kind in KINDS:
            gaps = [
                shortfall(size, kind, seed, share) for seed in range(seeds) for share in (0.05, 0.1, 0.3, 0.5)
            ]
            print(f"{size:>8}  {kind:<32}{max(gaps):>8.3%} in {len(gaps)} problems")


if __name__ == "__main__":
    main()
