"""From entries to a chain: the rules that hold for every format."""

import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np

from lilyhop.engine.arrays import Bools
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.build import build_model
from lilyhop.engine.files.reading.entries import Entries, check_size
from lilyhop.engine.files.reading.estimates import show_result
from lilyhop.engine.files.reading.job import Job, as_argument, listed, quoted
from lilyhop.engine.files.reading.labels import find, keyword
from lilyhop.engine.files.reading.sums import settle_sums
from lilyhop.engine.files.reading.table import texts_of
from lilyhop.engine.limits import MAX_DRAWN_STATES

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # which an escape can spell, and no file can keep
_WITHDRAWN = {"nr", "n r", "wr", "w r", "not rated", "rating withdrawn", "withdrawn rating"}


def chain_from(entries: Entries, job: Job) -> ChainModel:
    check_size(entries.size, int(np.count_nonzero(entries.values)))
    if not entries.values.any():
        raise InputError("The table has no transitions: every entry is 0 or empty.")
    if "" in entries.names:
        raise InputError("A state has no name. Give it one.")
    if _HALF_A_CHARACTER.search("".join(entries.names)):
        broken = next(filter(_HALF_A_CHARACTER.search, entries.names))
        raise InputError(f"The name {quoted(broken)} holds half of a Unicode character. Correct it.")
    dropped, absorbed = chosen_states(entries.names, job)
    entries, unit = settle_sums(entries, dropped | absorbed, job)
    job.show(unit=unit)
    job.advance(0.85)
    if np.count_nonzero(entries.row_sums()) - len(dropped) > MAX_DRAWN_STATES:
        entries = replace(entries, texts=None)  # only a drawn chain keeps them, and they take most memory
    entries = entries.where(entries.values > 0)
    _ask_about_withdrawn(entries, dropped | absorbed, job)
    entries = _without_unused(drop_and_absorb(entries, dropped, absorbed, job), absorbed, job)
    observed = entries if unit == "counts" else None
    if job.options.smoothing:
        if observed is None:
            raise InputError(f"Smoothing adds to counts, and this table holds {unit}.")
        entries = _smoothed(entries, absorbed, job)
    note_stuck(entries, absorbed, job)
    show_result(entries, observed, job)
    return build_model(entries)


def chosen_states(names: list[str], job: Job) -> tuple[set[str], set[str]]:
    """The states to drop and the states to make absorbing."""
    dropped, absorbed = (
        {names[find(name, names, "state")] for name in chosen}
        for chosen in (job.options.drop, job.options.absorb)
    )
    if both := sorted(dropped & absorbed):
        raise InputError(f"{listed(both)} cannot be both dropped and made absorbing.")
    if len(dropped) == len(names):
        raise InputError("Dropping every state leaves no chain.")
    return dropped, absorbed


def drop_and_absorb(entries: Entries, dropped: set[str], absorbed: set[str], job: Job) -> Entries:
    """An absorbing state is left with no entries."""
    if absorbed:
        entries = entries.where(~_among(entries, absorbed)[entries.sources])
        job.note(f"{listed(sorted(absorbed))} became absorbing, as asked.")
    if dropped:
        entries = entries.among(np.flatnonzero(~_among(entries, dropped)))
        job.note(f"Dropped {listed(sorted(dropped))}, as asked, and rescaled the rows that led there.")
    return entries


def note_stuck(entries: Entries, absorbed: set[str], job: Job) -> None:
    stuck = [name for name in _names(entries, entries.row_sums() == 0) if name not in absorbed]
    if stuck:
        job.note(f"No move leaves {listed(stuck)}, so {_it_was(stuck)} made absorbing.")


def _ask_about_withdrawn(entries: Entries, settled: set[str], job: Job) -> None:
    for name in _names(entries, (entries.row_sums() == 0) & _entered(entries)):
        if name not in settled and name[0] in "NnWwRr" and keyword(name) in _WITHDRAWN:
            raise job.ask(
                f"{quoted(name)} looks like withdrawn ratings, and has no row. Remove it and rescale "
                f"with --drop {as_argument(name)}, or keep it as a final state with --absorb "
                f"{as_argument(name)}. The choice can double a ten-year default rate.",
                {
                    f"Drop {name} and rescale the rows": {"drop": (*job.options.drop, name)},
                    f"Make {name} absorbing": {"absorb": (*job.options.absorb, name)},
                },
            )


def _without_unused(entries: Entries, absorbed: set[str], job: Job) -> Entries:
    used = (entries.row_sums() > 0) | _entered(entries) | _among(entries, absorbed)
    if used.all():
        return entries
    if not used.any():
        raise InputError("No transition is left between the remaining states.")
    unused = _names(entries, ~used)
    job.note(f"No move enters or leaves {listed(unused)}, so {_it_was(unused)} dropped.")
    return entries.among(np.flatnonzero(used))


def _smoothed(entries: Entries, absorbed: set[str], job: Job) -> Entries:
    added = job.options.smoothing
    if not (math.isfinite(added) and 0 < added < 1e15):
        raise InputError(f"Smoothing is a count to add, such as 0.5 or 1, and cannot be {added:g}.")
    check_size(entries.size, entries.size**2)
    counts = np.zeros((entries.size, entries.size))
    counts[entries.sources, entries.targets] = entries.values
    sources, targets = np.divmod(np.arange(counts.size), entries.size)
    texts = None
    if entries.size <= MAX_DRAWN_STATES:
        texts = texts_of(str(int(count) + Fraction(repr(added))) for count in counts.flat)
    job.note(f"Smoothing added {added:g} to every count.")
    full = replace(entries, sources=sources, targets=targets, values=counts.ravel() + added, texts=texts)
    return full.where(~_among(full, absorbed)[sources])


def _entered(entries: Entries) -> Bools:
    return np.bincount(entries.targets, minlength=entries.size) > 0


def _among(entries: Entries, names: set[str]) -> Bools:
    return np.fromiter(map(names.__contains__, entries.names), np.bool_)


def _names(entries: Entries, chosen: Bools) -> list[str]:
    return [entries.names[state] for state in np.flatnonzero(chosen).tolist()]


def _it_was(names: list[str]) -> str:
    return "it was" if len(names) == 1 else "they were"
