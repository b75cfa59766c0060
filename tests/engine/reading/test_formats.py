"""Each format's own step."""

import io
import json
import shutil
import zipfile

import networkx as nx
import numpy as np
import pytest
import xlsxwriter
from reading_checks import FROG, moves, noted, read, refusal, renamed, written
from scipy import sparse

MATRIX = [[0.3, 0.7], [0.6, 0.4]]
ROWS = [["", "A", "B"], ["A", 0.3, 0.7], ["B", 0.6, 0.4]]
BY_STATE = {"A": {"A": 0.3, "B": 0.7}, "B": {"A": 0.6, "B": 0.4}}
LINKS = [(source, target, share) for source, row in BY_STATE.items() for target, share in row.items()]
NUMBERED = renamed(FROG, "1", "2")


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index + 2, 1, row)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(tmp_path, encoding):
    text = ";Schön;Trüb\r\nSchön;0,3;0,7\r\nTrüb;0,6;0,4\r\n"
    assert moves(read(written(tmp_path, "m.csv", text.encode(encoding)))) == renamed(FROG, "Schön", "Trüb")


@pytest.mark.parametrize(
    "text",
    [
        "[0.3 0.7; 0.6 0.4]",
        "% the frog\nP = [0.3, 0.7 % stays or hops\n     3/5  2 / 5];",
        "[0.3 0.6; 0.7 0.4]'",
        "import numpy as np\nP = np.array([[0.3, 0.7],  # A\n  [0.6, 0.4],\n], dtype=float)",
        "[[0.3 0.7]\n [0.6 0.4]]",
        "[0.3, 0.7]\n[0.6, 0.4]\n",
        "P =\n\n    0.3000    0.7000\n    0.6000    0.4000\n",
        "     [,1] [,2]\n[1,]  0.3  0.7\n[2,]  0.6  0.4\n",
        "[[Fraction(3, 10), Fraction(7, 10)], [3/5, 2/5]]",
        "{{3/10, 7/10}, {3/5, 2/5}}",
        r"P = \begin{pmatrix} 0.3 & 0.7 \\ \frac{3}{5} & \frac{2}{5} \end{pmatrix}",
        "```json\n[[0.3, 0.7], [0.6, 0.4]]\n```",
        "%%MatrixMarket matrix array real general\n2 2\n0.3\n0.6\n0.7\n0.4",
        "%%MatrixMarket matrix coordinate integer general\n% counts\n2 2 4\n1 1 3\n1 2 7\n2 1 6\n2 2 4\n",
    ],
)
def test_unlabelled_matrices(text):
    assert moves(read(text)) == NUMBERED


@pytest.mark.parametrize(
    "value",
    [
        ROWS,
        BY_STATE,
        [{"state_from": source, "state_to": target, "probability": share} for source, target, share in LINKS],
        [list(link) for link in LINKS],
        {"title": "Frog", "states": ["A", "B"], "matrix": MATRIX},
        {"states": ["A", "B"], "transitions": BY_STATE, "notes": []},
        {"columns": ["B", "A"], "index": ["A", "B"], "data": [row[::-1] for row in MATRIX]},
        dict(zip(("from", "to", "p"), map(list, zip(*LINKS, strict=True)), strict=True)),
        {
            "directed": True,
            "nodes": [{"id": "A"}, {"id": "B"}],
            "links": [
                {"source": source, "target": target, "weight": share} for source, target, share in LINKS
            ],
        },
    ],
)
def test_json_and_python_shapes(value):
    assert moves(read(json.dumps(value, indent=1))) == FROG
    assert moves(read(repr(value))) == FROG


def test_names_assigned_above_a_literal():
    assert moves(read("states = ['A', 'B']\nP = np.array([[0.3, 0.7], [0.6, 0.4]])")) == FROG


def test_pydtmc_xml():
    items = "".join(f'<Item element_from="{a}" element_to="{b}" probability="{p}"/>' for a, b, p in LINKS)
    assert moves(read(f"<?xml version='1.0' encoding='utf-8'?>\n<MarkovChain>{items}</MarkovChain>")) == FROG


@pytest.mark.parametrize(
    "text",
    [
        "2 4\n0 0 0.3\n0 1 0.7 hop\n1 0 3/5\n1 1 0.4\n",
        "# Transitions (DTMC)\n2 4\n0 0.3:0 0.7:1\n1 0.6:0 0.4:1\n",
        "dtmc\n0 0 0.3\n0 1 0.7\n1 0 0.6\n1 1 0.4\n",
    ],
)
def test_prism(tmp_path, text):
    assert moves(read(written(tmp_path, "m.tra", text))) == renamed(FROG, "0", "1")


def test_dot_with_subgraphs_defaults_and_a_start_arrow():
    opened = read("""
        // the frog
        digraph {
            start [shape=point]; start -> a
            a [label="A", pos="0,0!"]; "b:c" [label=<<b>B</b>>, pos="0,1"]
            subgraph cluster { edge [label="0.3"]; a:n -> a:s }
            a -> {"b:c"} [label="70%"]
            "b:c" -> a [label="3/5", weight=9]; "b:c" -> "b:c" [label=0.4]
        }""")
    assert moves(opened) == FROG
    (_, low), (_, high) = (state.position for state in opened.document.model.states)
    assert low - high > 80


@pytest.mark.parametrize("end", ["", ";", " // a remark"])
def test_a_dot_statement_may_go_on_in_the_next_line(end):
    statements = [
        "a [label=A]",
        "b\n[label=B]",
        "a -> a\n[label=0.3]",
        "a\n-> subgraph s {b} [label=0.7]",
        "edge [label=0.4]",
        "b -> a /* back */ [color=red] [label=0.6]",
        "b -> b\n:n",
        "rankdir\n= LR",
    ]
    assert moves(read("digraph {\n" + "".join(f"{each}{end}\n" for each in statements) + "}")) == FROG


def test_graphml_as_yed_writes_it():
    def node(name, x):
        shape = f'<y:Geometry x="{x}" y="5"/><y:NodeLabel>{name.upper()}</y:NodeLabel>'
        return f'<node id="{name}"><data key="d0"><y:ShapeNode>{shape}</y:ShapeNode></data></node>'

    def edge(source, target, label):
        line = f"<y:PolyLineEdge><y:EdgeLabel>{label}</y:EdgeLabel></y:PolyLineEdge>"
        return f'<edge source="{source}" target="{target}"><data key="d1">{line}</data></edge>'

    opened = read(f"""<?xml version="1.0" encoding="ISO-8859-1"?>
        <graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
        <key for="node" id="d0" yfiles.type="nodegraphics"/>
        <key for="edge" id="d1" yfiles.type="edgegraphics"/>
        <graph edgedefault="directed">{node("é", 0)}
        <node id="group" yfiles.foldertype="group">
        <graph edgedefault="directed">{node("b", 200)}</graph></node>
        {edge("é", "é", 0.3)}{edge("é", "b", 0.7)}{edge("b", "é", "60%")}{edge("b", "b", "2/5")}
        </graph></graphml>""")
    assert moves(opened) == renamed(FROG, "É", "B")
    assert [state.position for state in opened.document.model.states] == [(0, 5), (200, 5)]


def test_graphml_with_a_default_weight_and_no_direction():
    opened = read("""<graphml><key id="w" for="edge" attr.name="weight"><default>3</default></key>
        <graph edgedefault="undirected"><edge source="a" target="b"/>
        <edge source="b" target="c"><data key="w">1</data></edge></graph></graphml>""")
    assert moves(opened)["b"] == {"a": 0.75, "c": 0.25}


def test_undirected_edges_count_both_ways():
    assert moves(read("graph { a -- b -- c }"))["b"] == {"a": 0.5, "c": 0.5}
    pattern = "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n"
    assert moves(read(pattern))["2"] == {"1": 0.5, "3": 0.5}


def test_graphml_keeps_names_and_a_roomy_drawing():
    graph = nx.DiGraph()
    graph.add_node("n0", label="A", x=10.0, y=20.0)
    graph.add_node("n1", label="B", x=210.0, y=20.0)
    graph.add_weighted_edges_from((f"n{i}", f"n{j}", MATRIX[i][j]) for i in (0, 1) for j in (0, 1))
    opened = read("\n".join(nx.generate_graphml(graph)))
    assert moves(opened) == FROG
    assert [state.position for state in opened.document.model.states] == [(10, 20), (210, 20)]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("m.txt", "[1 2; 3 4] / 10", "/ 10"),
        ("m.txt", "[[0.5, 0.5], [1 - p, p]]", "“1 - p”"),
        ("m.txt", "[[0.5, 0.5], [1, 0]", "never closed|no part"),
        ("m.txt", "[[1, 2, 3], [4, 5], [6, 7, 8]]", "Row 2"),
        ("m.txt", "{'A': {'A': print(1)}}", "print(1)"),
        ("m.json", '{"A": {"A": 1, "A": 2}}', "repeated"),
        ("m.json", "[[0.5, 0.5],\n[1, oops]]", "line 2"),
        ("m.json", '{"states": ["A"], "matrix": [[1, 0], [0, 1]]}', "2 by 2"),
        ("m.json", r'{"A\ud83d": {"B": 1}}', "half of a Unicode character"),
        ("m.json", '// exported\n{"A": {"A": 1}}', "JSON is damaged"),
        ("m.json", "[" * 100_000, "nested"),
        ("m.tra", "2 3\n0 1 1\n1 0 1\n", "announces 3"),
        ("m.tra", "2 2\n0 1 1\n1 2 1\n", "Line 3"),
        ("m.tra", "2 2 2\n0 0 1 1\n1 0 0 1\n", "choices"),
        ("m.tra", "# Transitions (CTMC)\n2 1\n0 1 3\n", "CTMC"),
        ("m.tra", "2000000 1\n0 0 1\n", "limit"),
        ("m.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 0,3\n", "Line 3"),
        ("m.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n1 2 1\n", "repeated"),
        ("m.mtx", "%%MatrixMarket matrix coordinate real general\n9 9 99000000\n1 1 1\n", "limit"),
        ("m.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 3 1\n", "Line 3"),
        ("m.dot", "digraph {\n a -> b [label=1]\n b -> a\n}", "from “b” to “a”"),
        ("m.dot", "digraph {\n a -> b\n b -> -> a\n}", "Line 3"),
        ("m.graphml", '<!DOCTYPE g [<!ENTITY a "x">]><graphml>&a;</graphml>', "entities"),
        ("m.graphml", "<graphml><graph>", "damaged"),
        ("m.graphml", "<graphml><graph/><graph/></graphml>", "2 graphs"),
        ("m.graphml", '<graphml><graph><edge source="a"/></graph></graphml>', "no target"),
        ("m.xlsx", "PK\x03\x04 and no more", "damaged"),
        ("m.csv", "", "empty"),
    ],
    ids=lambda text: text[:30],
)
def test_faulty_files(tmp_path, name, text, words):
    message = str(refusal(written(tmp_path, name, text)))
    assert message.startswith(name)
    assert any(word in message for word in words.split("|")), message


@pytest.mark.parametrize("kind", ["zip", "gztar", "bztar", "xztar"])
def test_a_compressed_table_is_named_as_such(tmp_path, kind):
    written(tmp_path, "m.csv", "0.3,0.7\n0.6,0.4\n")
    archive = shutil.make_archive(tmp_path / "sent", kind, tmp_path, "m.csv")
    assert "Unpack it" in str(refusal(tmp_path / archive))


def test_a_workbook_with_a_cover_sheet(tmp_path):
    opened = read(workbook(tmp_path / "m.xlsx", Cover=[["About the frog"]], Moves=ROWS, Blank=[]))
    assert moves(opened) == FROG
    assert (opened.preview.sheet, opened.preview.cell_range) == ("Moves", "B3:D5")


def test_several_sheets_are_asked_about(tmp_path):
    path = workbook(tmp_path / "m.xlsx", Old=[[1, 0], [0, 1]], New=ROWS)
    question = refusal(path)
    assert question.preview.sheets == ("Old", "New")
    assert moves(read(path, **vars(question.choices[1].options))) == FROG


def test_an_error_cell_is_not_a_blank(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [3, 7])
        sheet.write(1, 0, 6)
        sheet.write_formula(1, 1, "=1/0", value="#DIV/0!")
    assert "“#DIV/0!” in row 2 (cell B2)" in str(refusal(tmp_path / "m.xlsx"))


def test_a_sheet_with_a_far_off_cell_is_refused_before_it_is_laid_out(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(1_000_000, 16_000, 1)
    assert "limit" in str(refusal(tmp_path / "m.xlsx"))


def test_ods(tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    with zipfile.ZipFile(tmp_path / "m.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Moves">{rows}</table:table>')
    assert moves(read(tmp_path / "m.ods")) == FROG


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_numpy_and_scipy(tmp_path, dtype):
    matrix = np.array(MATRIX, dtype)
    np.save(tmp_path / "m.npy", matrix)
    np.savez(tmp_path / "dense.npz", P=matrix)
    sparse.save_npz(tmp_path / "sparse.npz", sparse.csc_array(matrix))
    assert [moves(read(path)) for path in tmp_path.iterdir()] == [NUMBERED] * 3


def test_an_array_of_observed_states(tmp_path):
    np.save(tmp_path / "m.npy", np.array([0, 1, 0, 1]))
    opened = read(tmp_path / "m.npy")
    assert moves(opened) == {"0": {"1": 1}, "1": {"0": 1}}
    assert noted(opened, "3 observed moves")


@pytest.mark.parametrize(("name", "save"), [("m.npy", np.save), ("m.npz", np.savez)])
def test_nothing_is_unpickled(tmp_path, name, save):
    save(tmp_path / name, np.array([[{}]], dtype=object))
    assert "never loaded" in str(refusal(tmp_path / name))


def test_sparse_indices_are_not_trusted(tmp_path):
    np.savez(
        tmp_path / "m.npz", format="csr", shape=[2, 2], data=[1.0, 1.0], indices=[0, 9], indptr=[0, 1, 2]
    )
    assert "cannot be read" in str(refusal(tmp_path / "m.npz"))


def test_an_archive_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr("lilyhop.engine.files.reading.dispatch.MAX_FILE_BYTES", 5000)
    data = io.BytesIO()
    np.savez_compressed(data, np.eye(100))
    assert "unpacks" in str(refusal(written(tmp_path, "m.npz", data.getvalue())))
