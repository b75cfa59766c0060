"""From a document to its simulation. Each kind's kernels are imported only when it runs."""

from collections.abc import Hashable

from msgspec.structs import replace

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.chain.resolve import dynamics, resolve
from lilyhop.engine.density.model import Density
from lilyhop.engine.files.document import Document
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.run.simulation import Simulation, Snapshot


def start_run(document: Document, cores: int = 1) -> Simulation[Snapshot]:
    """The number of cores changes only the speed."""
    if isinstance(document.model, Density) and len(document.run.samplers) > 1:
        from lilyhop.engine.density.comparison import Comparison

        return Comparison(document.model, document.run, cores)
    if isinstance(document.model, Density):
        from lilyhop.engine.density.sampling import Sampling

        return Sampling(document.model, document.run, cores)
    if isinstance(document.model, Knapsack):
        from lilyhop.engine.knapsack.search import start_search

        return start_search(document.model, document.run)
    from lilyhop.engine.chain.walk import Walk

    return Walk(resolve(document.model), document.run, cores)


def run_key(document: Document) -> Hashable:
    """Equal for two documents that give the same run."""
    model = document.model
    return dynamics(model) if isinstance(model, ChainModel) else model, replace(document.run, stop_at=None)
