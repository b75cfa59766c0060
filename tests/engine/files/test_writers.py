"""Chains and draws in other programs' formats, read back by Lilyhop and by those programs."""

import csv
import json
import signal
import subprocess
import sys
import time
import zipfile
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from drawn import drawn, random_drawn
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy.io import mmread
from scipy.sparse import csr_array

from lilyhop.engine.chain.large import large_chain
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.density.model import Density, Variable
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import new_document
from lilyhop.engine.files.source import open_source
from lilyhop.engine.files.writing.chains import CHAIN_FORMATS, write_chain
from lilyhop.engine.files.writing.csv_rows import joined_rows, number_column
from lilyhop.engine.files.writing.draws import estimate_bytes, write_draws
from lilyhop.engine.files.writing.histograms import histogram_table
from lilyhop.engine.run.job import no_progress
from lilyhop.engine.run.start import start_run
from lilyhop.engine.run.wanted import Cancelled

AWKWARD = ["=1+1", 'say "a", b', "día;x", "-1", "@home", "'=2"]
CYCLE = drawn([[None] * ((row + 1) % 6) + ["1"] for row in range(6)], AWKWARD)
NAMES = [
    *AWKWARD,
    *("NA", "007", "7", "7.0", "1/3", "0.5", "1e5", "TRUE", "nan", "null", "2020-01-01", "two\nlines"),
    *("a\\", "\\N", "a\\nb", "<b>&amp;", "<r>x</r>", "_x0041_", "a:b", "node", "graph", "a -> b", "# x"),
    *(
        "Total",
        "sum",
        "All",
        "from",
        "to",
        "states",
        "probability",
        "a|b",
        "晴れ",
        "🐸",
        "a",
        "A",
        "-",
        "'",
        '"',
    ),
]
NAMELESS = (".mtx", ".tra")


def chain_of(names, seed=0):
    """Sparse, with entries of 17 digits that range over many powers of ten."""
    random, size = np.random.default_rng(seed), len(names)
    sources = np.repeat(np.arange(size), 3)
    ends = sources, random.integers(size, size=len(sources))
    matrix = csr_array((random.random(len(sources)) ** 20, ends), shape=(size, size))
    matrix.data /= np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    if size > 300:
        return large_chain(tuple(names), matrix)
    return drawn(
        [[repr(share) if share else None for share in row] for row in matrix.toarray().tolist()], names
    )


def assert_reads_back(model, path, rel=4e-16):
    write_chain(model, path, no_progress)
    written, read = resolve(model), resolve(open_source(path).document.model)
    assert read.names == written.names or path.suffix in NAMELESS
    assert np.array_equal(read.matrix.indices, written.matrix.indices)
    np.testing.assert_allclose(read.matrix.data, written.matrix.data, rtol=rel, atol=0)


@pytest.mark.parametrize("suffix", CHAIN_FORMATS)
@pytest.mark.parametrize(
    "model",
    [CYCLE, drawn([[]]), random_drawn(np.random.default_rng(1), 9, 3), chain_of(NAMES)],
    ids=["cycle", "one state", "thirds", "awkward names"],
)
def test_a_chain_reads_back(model, suffix, tmp_path):
    assert_reads_back(model, tmp_path / f"a{suffix}")


@pytest.mark.parametrize("suffix", CHAIN_FORMATS)
@pytest.mark.parametrize("first", [NAMES, []], ids=["awkward names", "numbers out of order"])
def test_a_large_chain_reads_back_bit_for_bit(first, suffix, tmp_path):
    assert_reads_back(chain_of([*first, *map(str, range(420, 100, -1))]), tmp_path / f"a{suffix}", rel=0)


@pytest.mark.parametrize("suffix", [suffix for suffix in CHAIN_FORMATS if suffix not in NAMELESS])
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True), st.integers(0, 99))
def test_any_few_names_read_back(tmp_path_factory, suffix, names, seed):
    assert_reads_back(chain_of(names, seed), tmp_path_factory.getbasetemp() / f"few{suffix}")


def test_other_programs_read_the_same_chain(tmp_path):
    model = drawn([["1/3", "2/3"], ["1", None]], ["R&D <b>", "=1+1"])
    for suffix in CHAIN_FORMATS:
        write_chain(model, tmp_path / f"a{suffix}", no_progress)
    matrix = [[1 / 3, 2 / 3], [1, 0]]
    assert np.allclose(pd.read_csv(tmp_path / "a.csv", index_col=0), matrix, rtol=1e-15, atol=0)
    assert mmread(tmp_path / "a.mtx", spmatrix=False).toarray().tolist() == matrix
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert nx.to_numpy_array(graph, ["R&D <b>", "=1+1"]).tolist() == matrix
    assert json.loads((tmp_path / "a.json").read_text())["transitions"]["=1+1"] == {"R&D <b>": 1}
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<f>" not in sheet


@pytest.mark.parametrize("suffix", CHAIN_FORMATS)
def test_a_cancelled_chain_leaves_the_old_file_and_no_other(suffix, tmp_path):
    def cancel(_):
        raise Cancelled

    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write_chain(chain_of([f"s{n}" for n in range(3000)]), path, cancel)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without warning")
def test_a_command_that_is_told_to_end_leaves_no_draft(tmp_path):
    program = "from lilyhop.gui.cli.main import main; main()"
    words = ["run", "frog", "--steps", "1e14", "--thin", "1e9", "--out", "a.csv"]
    with subprocess.Popen([sys.executable, "-c", program, *words], cwd=tmp_path) as command:
        while not any(tmp_path.iterdir()) and command.poll() is None:
            time.sleep(0.02)
        command.terminate()
    assert command.returncode == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())


def test_a_name_that_xml_cannot_hold_is_refused(tmp_path):
    with pytest.raises(InputError, match="control character"):
        write_chain(drawn([[]], ["a\x07"]), tmp_path / "a.graphml", no_progress)
    assert not list(tmp_path.iterdir())


def test_draws_are_tidy_and_names_stay_text(tmp_path):
    write_draws(start_run(new_document(CYCLE)), 6, tmp_path / "a.csv", no_progress)
    header, *rows = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert header == ["chain", "step", "state"]
    assert [row[:2] for row in rows] == [
        [str(chain), str(step)] for step in range(1, 7) for chain in range(1, 5)
    ]
    assert [row[2] for row in rows[::4]] == ['say "a", b', "día;x", "-1", "'@home", "''=2", "'=1+1"]


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.lists(st.floats(), min_size=1, max_size=20))
def test_every_float_is_written_in_full(numbers):
    values = np.random.default_rng(len(numbers)).choice(numbers, (30, 3))
    text = joined_rows([number_column(values)])
    np.testing.assert_array_equal([float(line) for line in text.splitlines()], values.ravel())


@pytest.mark.parametrize(("chains", "thin"), [(1, 1), (3, 1), (3, 7), (5, 4000), (2000, 3)])
def test_thinned_draws_are_those_of_the_whole_run_in_both_formats(chains, thin, tmp_path):
    document = new_document(random_drawn(np.random.default_rng(2), 9, 3))
    document, steps = replace(document, run=replace(document.run, chains=chains, burn_in=5)), 60_001 // chains
    whole = start_run(document)
    whole.advance(5)
    states = np.concatenate([whole.draw(1)[0].values for _ in range(steps)])[thin - 1 :: thin]
    for suffix in (".csv", ".npz"):
        write_draws(run := start_run(document), steps, tmp_path / f"a{suffix}", no_progress, thin)
        assert np.array_equal(run.snapshot().visits, whole.snapshot().visits)
    frame = pd.read_csv(tmp_path / "a.csv").pivot(index="step", columns="chain", values="state")
    assert list(frame.index) == list(range(thin, steps + 1, thin))
    with np.load(tmp_path / "a.npz") as arrays:
        assert np.array_equal(arrays["state"], states.T)
        assert np.array_equal(arrays["state_names"][states], frame.to_numpy())


def test_a_samplers_draws_give_its_histogram_and_load_in_arviz(tmp_path):
    import arviz_base

    document = new_document(Density("-(x^2 + step^2)/2", variables=(Variable("x"), Variable("step"))))
    for suffix in (".csv", ".npz"):
        write_draws(run := start_run(document), 20_000, tmp_path / f"a{suffix}", no_progress)
    snapshot, frame = run.snapshot(), pd.read_csv(tmp_path / "a.csv")
    assert list(frame) == ["chain", "step", "x", "step_", "log_density", "accepted"]
    edges = snapshot.reference.marginals[0].bin_edges
    plotted = snapshot.histograms[0] * np.diff(edges) * snapshot.draws
    assert np.histogram(frame["x"], edges)[0].tolist() == plotted.round().tolist()
    assert Counter(frame["accepted"]).keys() == {0, 1}
    with np.load(tmp_path / "a.npz") as arrays:
        posterior = arviz_base.from_dict({"posterior": dict(arrays)})["posterior"]
    assert dict(posterior.sizes) == {"chain": 4, "draw": 20_000}
    assert np.allclose(posterior["x"].values[2], frame["x"][frame["chain"] == 3], rtol=1e-12)
    counts = histogram_table(snapshot).columns[2]
    assert [counts.cell(row).value for row in range(1, len(edges))] == plotted.round().tolist()


@pytest.mark.parametrize("suffix", [".csv", ".npz"])
@pytest.mark.parametrize("thin", [1, 5])
def test_the_size_is_known_beforehand(suffix, thin, tmp_path):
    document, path, told = new_document(CYCLE), tmp_path / f"a{suffix}", []
    write_draws(start_run(document), 50_000, path, no_progress, thin, told.append)
    told.append(estimate_bytes(start_run(document), 50_000, no_progress, thin, suffix))
    assert told == pytest.approx([path.stat().st_size] * 2, rel=0.05)


@pytest.mark.parametrize(("steps", "thin", "cause"), [(10**15, 1, "the disk has"), (5, 6, "leaves none")])
def test_draws_that_cannot_be_written_are_refused_at_once(steps, thin, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        write_draws(start_run(new_document(CYCLE)), steps, tmp_path / "a.csv", no_progress, thin)
    assert not list(tmp_path.iterdir())
