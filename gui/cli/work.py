"""What the commands do with a document of each kind."""

import sys
from pathlib import Path
from typing import Any

from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import Document
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.numbers import rounded_text
from lilyhop.engine.report import Report
from lilyhop.engine.run.cores import available_cores
from lilyhop.engine.run.pacing import run_to
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.cli.ending import clearing_up_if_ended
from lilyhop.gui.cli.printing import progress_bar

_NOTABLE_BYTES = 10**8


def simulate(document: Document, draws_to: Path | None = None, thin: int = 1) -> Snapshot:
    from lilyhop.engine.files.writing.draws import write_draws
    from lilyhop.engine.run.start import start_run

    steps = document.run.stop_at
    if not steps:
        raise InputError("Say how many steps to take, with --steps N. N is at least 1.")
    simulation = start_run(document, available_cores())
    with progress_bar("Sampling") as progress:
        if draws_to:
            with clearing_up_if_ended():
                write_draws(simulation, steps, draws_to, progress, thin, _tell_size)
        else:
            run_to(simulation, document.run.burn_in + steps, progress)
    return simulation.snapshot()


def _tell_size(size: int) -> None:
    if size >= _NOTABLE_BYTES:
        print(f"Writing about {rounded_text(size, 'B')}.", file=sys.stderr)


def analysis(document: Document, steps: int | None) -> Report:
    model = document.model
    if isinstance(model, Density):
        from lilyhop.engine.density.report import analyze_density

        return analyze_density(model)
    if isinstance(model, Knapsack):
        from lilyhop.engine.knapsack.report import analyze_knapsack

        return analyze_knapsack(model)
    from lilyhop.engine.chain.model_report import analyze_model

    return analyze_model(model, steps)


def run_results(document: Document, snapshot: Any) -> Report:
    """`snapshot` is of the document's own kind."""
    if isinstance(document.model, Density):
        from lilyhop.engine.density.report import run_report
        from lilyhop.engine.density.views import runs_of

        first, *others = runs_of(snapshot)
        report = run_report(first)
        if others:
            report.notes.append(f"These are the results of {first.sampler.name}. --sampler chooses another.")
        return report
    if isinstance(document.model, Knapsack):
        from lilyhop.engine.knapsack.report import search_report

        return search_report(snapshot)
    from lilyhop.engine.chain.walk_report import walk_report

    return walk_report(snapshot)
