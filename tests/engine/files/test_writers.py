import csv

import numpy as np
import pytest
from drawn import drawn, random_drawn

from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.files.document import new_document
from lilyhop.engine.files.writing.draws import estimate_bytes, write_draws
from lilyhop.engine.files.writing.chains import write_chain as write_matrix
from lilyhop.engine.files.source import open_source
from lilyhop.engine.run.job import no_progress
from lilyhop.engine.run.start import start_run

AWKWARD = ["=1+1", 'say "a", b', "día;x", "-1", "@home", "'=2"]
CYCLE = drawn([[None] * ((row + 1) % 6) + ["1"] for row in range(6)], AWKWARD)


def test_draws_are_tidy_and_names_stay_text(tmp_path):
    write_draws(start_run(new_document(CYCLE)), 6, tmp_path / "a.csv", no_progress)
    header, *rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert header == ["chain", "step", "state"]
    assert [row[:2] for row in rows] == [
        [str(chain), str(step)] for step in range(1, 7) for chain in range(1, 5)
    ]
    assert [row[2] for row in rows[::4]] == ['say "a", b', "día;x", "-1", "'@home", "''=2", "'=1+1"]


def test_the_size_is_known_beforehand(tmp_path):
    document = new_document(CYCLE)
    write_draws(start_run(document), 50_000, tmp_path / "a.csv", no_progress)
    size = (tmp_path / "a.csv").stat().st_size
    assert estimate_bytes(start_run(document), 50_000, no_progress) == pytest.approx(size, rel=0.1)


@pytest.mark.parametrize("model", [CYCLE, drawn([[]]), random_drawn(np.random.default_rng(1), 9, 3)])
def test_a_matrix_reads_back(model, tmp_path):
    write_matrix(model, tmp_path / "a.csv", no_progress)
    written, read = resolve(model), resolve(open_source(tmp_path / "a.csv").document.model)
    assert read.names == written.names
    assert read.matrix.toarray() == pytest.approx(written.matrix.toarray(), rel=1e-15)
