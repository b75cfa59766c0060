"""What every way in shares: files, documents, the preview, large chains and data tables."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from reading_checks import FROG, moves, read, refusal, written

from lilyhop.engine.chain.integrity import check_integrity
from lilyhop.engine.chain.large import stored_matrix
from lilyhop.engine.chain.model import Arrow, DrawnChain, State
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import new_document, save_document
from lilyhop.engine.files.source import Ambiguity, open_source, read_columns
from lilyhop.engine.limits import MAX_DATA_ROWS, MAX_FILE_BYTES

RING = "from,to,n\n" + "".join(f"s{i},s{(i + 1) % 400},3\ns{i},end,1\n" for i in range(400))


def test_a_file_gives_its_name_to_the_document(tmp_path):
    opened = read(written(tmp_path, "frog.csv", ",A,B\nA,0.3,0.7\nB,0.6,0.4\n"))
    assert (opened.document.title, moves(opened)) == ("frog", FROG)


def test_unreadable_files_are_named(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "huge.csv: The file is larger" in str(refusal(tmp_path / "huge.csv"))
    assert "absent.csv" in str(refusal(tmp_path / "absent.csv"))
    assert tmp_path.name in str(refusal(tmp_path))
    assert "not text" in str(refusal(written(tmp_path, "a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))))


def test_a_matrix_past_the_limit_is_refused_before_it_is_split(monkeypatch):
    for module in ("formats.text", "entries"):
        monkeypatch.setattr(f"lilyhop.engine.files.reading.{module}.MAX_TRANSITIONS", 200)
    too_many = refusal(("1," * 19 + "1\n") * 20)
    assert "more than 200 transitions" in str(too_many)
    assert too_many.preview.cells == ()
    assert read(("0," * 19 + "1\n") * 20).preview.state_count == 20


def test_the_preview_says_what_was_understood():
    preview = read("Title\n,A,B\nA,30,60\nB,70,40\n").preview
    assert (preview.layout, preview.unit, preview.orientation) == ("matrix", "percents", "columns")
    assert (preview.cell_range, preview.cells[0][0]) == ("A2:C4", "Title")
    assert preview.probabilities == ((0.3, 0.7), (0.6, 0.4))


def test_results_and_questions_cross_to_another_process():
    opened, question = read("3,7\n6,4"), refusal(",A,NR\nA,80,20\n")
    assert pickle.loads(pickle.dumps(opened)) == opened
    copy = pickle.loads(pickle.dumps(question))
    assert isinstance(copy, Ambiguity)
    assert (str(copy), copy.choices) == (str(question), question.choices)
    assert copy.preview.cells == (("", "A", "NR"), ("A", "80", "20"))


def test_a_large_chain_is_sparse_with_a_bounded_preview(tmp_path):
    shares = []
    opened = open_source(written(tmp_path, "ring.csv", RING), progress=shares.append)
    check_integrity(opened.document.model)
    matrix = stored_matrix(opened.document.model)
    assert (matrix[0, 1], matrix[0, 400], matrix[400, 400]) == (0.75, 0.25, 1)
    assert opened.preview.state_count == 401 > len(opened.preview.states)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_saved_drawing_can_lose_a_state_and_keep_the_rest(tmp_path):
    states = (State(4, "A", (0, 0)), State(7, "B", (200, 0)), State(9, "C"))
    arrows = (Arrow(4, 4, "1/4"), Arrow(4, 7, "1/2"), Arrow(4, 9), Arrow(7, 4, "1 - 0"), Arrow(9, 4))
    document = new_document(DrawnChain(states=states, arrows=arrows, targets=(7, 9)), "Saved")
    save_document(document, path := tmp_path / "a.lilyhop")
    assert read(path).document == document
    model = read(path, drop=("C",)).document.model
    assert model == DrawnChain(
        states=states[:2], arrows=(Arrow(4, 4, "1/3"), Arrow(4, 7, "2/3"), arrows[3]), targets=(7,)
    )
    assert Arrow(7, 7, "1") in read(path, absorb=("B",)).document.model.arrows


def test_a_saved_large_chain_can_lose_a_state(tmp_path):
    save_document(read(RING).document, path := tmp_path / "a.lilyhop")
    matrix = stored_matrix(read(path, drop=("end",)).document.model)
    assert np.array_equal(matrix.toarray(), np.roll(np.eye(400), 1, axis=1))


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nfirst,1.5,-2000\nsecond,1/4,3e3\n",
        "Our trial\n\nname;x;y\nfirst;1,5;-2.000,0\nsecond;0,25;3.000,0\nTotal;1,75;1.000,0\n",
        ',x,y\n0,1.5,"-2,000"\n1,0.25,"3,000"\n',
    ],
)
def test_data_columns(tmp_path, text):
    expected = {"x": (1.5, Fraction(1, 4)), "y": (-2000, 3000)}
    assert read_columns(text) == read_columns(written(tmp_path, "data.csv", text)) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y\n1,2\n3,n/a\n5,6\n", r"“y” in row 3 \(cell B3\) holds “n/a”"),
        ("x,y\n1,2\n3,\n5,6\n", "B3.*empty"),
        ("x,y\n1,2\n3,4,5\n5,6\n", "C3.*no name"),
        ("x,x\n1,2\n", "Two columns"),
        ("1,2\n3,4\n", "name the columns"),
        ("x\ty\n1,250\t2\n3\t4\n", "thousands or decimals"),
        ("x\n" + "1\n" * (MAX_DATA_ROWS + 1), "limit"),
    ],
    ids=lambda text: text[:20],
)
def test_faulty_data(text, words):
    with pytest.raises(InputError, match=words):
        read_columns(text)
