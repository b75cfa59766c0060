"""One job of peers.py, done by Lilyhop. Prints the figure."""

import lilyhop.gui.cli  # noqa: F401, I001  (as the command does, before numpy loads)

import json
import sys
from itertools import count

from msgspec.structs import replace
from scipy import sparse
from timing import best_seconds, million_steps_a_second

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.files.document import new_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.run.cores import available_cores
from lilyhop.engine.run.job import no_progress
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.settings import SamplerChoice
from lilyhop.engine.run.start import start_run
from lilyhop.gui.cli import work


def document_for(asked, **run):
    if "path" in asked:
        matrix = sparse.load_npz(asked["path"])
        document = new_document(large_chain(tuple(map(str, range(matrix.shape[0]))), matrix))
    else:
        document = examples()["banana"]
        run["samplers"] = (SamplerChoice(asked.get("sampler", "nuts")),)
    return replace(document, run=replace(document.run, chains=asked.get("chains", 1), **run))


def steps(asked):
    simulation = start_run(document_for(asked), available_cores())
    run_to(simulation, simulation.burn_in, no_progress)
    return million_steps_a_second(
        lambda more: lambda: run_to(simulation, simulation.taken + more, no_progress), asked["chains"]
    )


def nuts(asked):
    """Tuning included, as for the peers."""
    from lilyhop.engine.density.summary import summarise

    seeds, runs = count(), []
    seconds = best_seconds(
        lambda: runs.append(work.simulate(document_for(asked, stop_at=200_000, seed=next(seeds))))
    )
    return sum(summarise(run).effective_draws for run in runs) / len(runs) / seconds


def stationary(asked):
    document = document_for(asked)
    return best_seconds(lambda: work.analysis(document, None).collect(["stationary"]))


if __name__ == "__main__":
    asked = json.loads(sys.argv[1])
    print({"walk": steps, "sample": steps, "nuts": nuts, "stationary": stationary}[asked["job"]](asked))
