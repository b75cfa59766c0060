"""Million steps a second of every sampler on the banana, on one core, with its statistics on.

python tests/benchmarks/samplers.py
"""

from msgspec.structs import replace
from timing import million_steps_a_second

from lilyhop.engine.density.samplers.registry import SAMPLERS
from lilyhop.engine.files.examples import examples
from lilyhop.engine.run.job import no_progress
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.engine.run.start import start_run

CHAINS = (4, 64)


def rate_with_no_window(document):
    simulation = start_run(replace(document, run=replace(document.run, stop_at=None)))
    return million_steps_a_second(
        lambda more: lambda: run_to(simulation, simulation.taken + more, no_progress), simulation.chains
    )


if __name__ == "__main__":
    print("| Sampler |", " | ".join(f"{chains} chains" for chains in CHAINS), "|\n|---|--:|--:|")
    banana = examples()["banana"]
    for name in SAMPLERS:
        runs = (replace(banana.run, chains=chains, samplers=(SamplerChoice(name),)) for chains in CHAINS)
        rates = (rate_with_no_window(replace(banana, run=run)) for run in runs)
        print(f"| {name} |", " | ".join(f"{rate:.3g}" for rate in rates), "|")
