"""A damaged file of any format gives one clear message, or something that can be saved and opened again."""

import copy
import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.density.model import DataColumn, Density
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import new_document, save_document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.laid_out import open_for_window
from lilyhop.engine.files.source import ReadOptions, read_columns
from lilyhop.engine.files.writing.chains import CHAIN_FORMATS, write_chain
from lilyhop.engine.knapsack.reading import read_items
from lilyhop.engine.run.job import no_progress

DOCUMENTS = sorted((Path(__file__).parents[1] / "files" / "format_1").glob("*.lilyhop"))
TYPED = {
    "matrix.csv": "Moves\n\n;A;B;Total\nA;30%;70%;100%\nB;0,6;2/5;1\nSource: our books\n",
    "log.csv": "date,state\n" + "".join(f"2024-01-0{day} 09:00,{'AB'[day % 2]}\n" for day in range(1, 8)),
    "items.csv": "name,value,weight\nring,$7,6 kg\nbook,$5,5 kg\nCapacity,10\n",
    "data.csv": 'x,y\n1.5,"2,000"\n1/4,"3,000"\n',
    "table.md": "| | A | B |\n|---|---|---|\n| **A** | 3 | 7 |\n| B | 6 | 4 |\n",
    "numpy.py": "states = ['A', 'B']\nP = np.array([[0.3, 0.7], [Fraction(3, 5), 0.4]], dtype=float).T",
    "rows.py": "P = {'A': {'A': 0.3, 'B': 7/10}, 'B': {'A': 1}}",
    "matlab.m": "P = [0.3 0.7; ...\n 3/5 2/5]';",
    "matrix.tex": r"\begin{pmatrix} \frac{1}{3} & 2/3 \\ 1 & 0 \end{pmatrix}",
    "matrix.r": 'P <- matrix(c(0.3, 0.7, 1, 0), 2, byrow = TRUE)\nrownames(P) <- c("A", "B")\nQ <- t(t(P))',
    "graph.json": '{"nodes": [{"id": 1, "x": 0, "y": 0}], "links": [{"source": 1, "target": 2, "w": 3}]}',
    "matrix.json": '{"states": ["A", "B"], "matrix": [[0.3, 0.7], [1, 0]]}',
    "nested.dot": 'strict graph g { node [shape=box]; a:n -- {b "c" + "d"} [label=<<b>3</b>>] /* e */ }',
    "rows.tra": "2 3\n0 0.5:0 0.5:1\n1 1:0\n",
    "chain.xml": "<MarkovChain><Item><ElementFrom>A</ElementFrom><ElementTo>A</ElementTo>"
    "<Probability>1</Probability></Item></MarkovChain>",
}
NAMES = [*TYPED, *(f"frog{suffix}" for suffix in (*CHAIN_FORMATS, ".npy", ".npz"))]
PIECES = [
    *',;\n"[]{}()<>:#%-=\\ \0',
    "1e999",
    "9" * 30,
    "nan",
    "²",
    "\\ud800",
    "\\u0000",
    "null",
    "-1",
    "\x1b",
]
VALUES = [None, -1, 0, 2**64, 1e308, "", "x", "A" * 12, [], [0], [[0, "1"], [0, "2"]], {}, True]


def sample(folder, name):
    path, matrix = folder / name, np.array([[0.3, 0.7], [1, 0]])
    if name in TYPED:
        path.write_text(TYPED[name], "utf-8")
    elif path.suffix == ".npy":
        np.save(path, matrix)
    elif path.suffix == ".npz":
        sparse.save_npz(path, sparse.csr_array(matrix))
    else:
        write_chain(examples()["frog"].model, path, no_progress)
    return path


def damaged(data, chance):
    """A zip's checksums would catch every change, so most changes to one are made inside it."""
    if data.startswith(b"PK") and chance.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
            chosen = chance.choice(old.namelist())
            for name in old.namelist():
                new.writestr(name, damaged(old.read(name), chance) if name == chosen else old.read(name))
        return out.getvalue()
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        new = chance.choice(
            [b"", chance.randbytes(1), data[other : other + 12], chance.choice(PIECES).encode()]
        )
        data = data[:at] + new + data[at + chance.choice([0, 1, len(new), 9]) :]
    return data


def with_a_wrong_value(content, chance):
    content = parent = copy.deepcopy(content)
    while True:
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (parent[key] and isinstance(parent[key], dict | list)) or chance.random() < 0.1:
            parent[key] = chance.choice(VALUES)
            return content
        parent = parent[key]


def as_a_document(path, options):
    document = open_for_window(path, options, no_progress).document
    if isinstance(document.model, ChainModel) and path.suffix != ".lilyhop":
        write_chain(document.model, path.with_name("out.json"), no_progress)
    return document


def as_data(path, options):
    columns = read_columns(path, options)
    return new_document(Density("0", data=tuple(DataColumn(*column) for column in columns.items())))


def as_items(path, options):
    return new_document(read_items(path, options)[0])


def check(path, reader=as_a_document, **options):
    try:
        document = reader(path, ReadOptions(**options))
    except InputError as error:
        message = str(error)
    else:
        save_document(document, path.with_name("out.lilyhop"))
        return
    assert message.startswith(path.name), message
    assert not [letter for letter in message if letter < " "], message
    assert len(message.encode()) < 2000


@pytest.fixture(autouse=True)
def with_no_wait_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)


@pytest.mark.parametrize("name", NAMES)
def test_damaged_bytes(tmp_path, name):
    path, chance = sample(tmp_path, name), random.Random(name)
    whole, reader = path.read_bytes(), {"items.csv": as_items, "data.csv": as_data}.get(name, as_a_document)
    assert reader(path, ReadOptions())
    for _ in range(25):
        path.write_bytes(damaged(whole, chance))
        check(path, reader)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.stem)
def test_a_document_with_a_wrong_value(tmp_path, document):
    path, chance, content = tmp_path / document.name, random.Random(1), json.loads(document.read_bytes())
    for _ in range(100):
        path.write_text(json.dumps(with_a_wrong_value(content, chance)))
        check(path)
