"""The counts behind the density picture."""

import numpy as np

from lilyhop.engine.density.snapshot import DensitySnapshot, bin_counts
from lilyhop.engine.files.writing.tables import numbers_table
from lilyhop.engine.tables import Table


def histogram_table(run: DensitySnapshot) -> Table:
    """Each variable's bins, between one for the draws below the view and one for those above it."""
    marginals = run.reference.marginals
    edges = [np.concatenate([[-np.inf], each.bin_edges, [np.inf]]) for each in marginals]
    low, high = np.concatenate([each[:-1] for each in edges]), np.concatenate([each[1:] for each in edges])
    counts = np.concatenate([bin_counts(run.tally, axis) for axis in range(len(marginals))]).astype(float)
    widths = np.where(np.isfinite(high - low), high - low, np.nan)
    columns = {"from": low, "to": high, "draws": counts, "density": counts / max(run.draws, 1) / widths}
    if run.reference.is_trusted:
        columns["exact density"] = np.concatenate([each.bin_shares for each in marginals]) / widths
    return numbers_table("variable", [each.name for each in marginals for _ in each.bin_shares], columns)
