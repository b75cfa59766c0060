import csv

import pytest
from command import lilyhop, refusal

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.knapsack.reading import read_items


def read(text):
    model, notes = read_items(text, ReadOptions())
    return [(item.name, item.value, item.weight) for item in model.items], " ".join(notes)


@pytest.mark.parametrize(
    "text",
    [
        "name,value,weight\nRope,3,1.5\nTent,1200,4\n",
        "Rope,3,1.5\nTent,1200,4\n",
        "Weight (kg)\tItem\tValue ($)\n1.5\tRope\t3\n4\tTent\t1200\n",
        "Gegenstand;Wert;Gewicht\nRope;3;1,5\nTent;1200;4\n",
        'Packing list\n\nitem,profit,cost\nRope,3,1.5\nTent,"1,200",4\nTotal,1203,5.5\n',
        ",name,value,weight,value/weight\n0,Rope,3,1.5,2\n1,Tent,1200,4,300\n",
        'item,value,weight\nRope,$3,1.5 kg\nTent,"$1,200",4 kg\n',
        "item,Rope,Tent\nvalue,3,1200\nweight,1.5,4\n",
        "Capacity,5\nname,value,weight\nRope,3,1.5\nTent,1200,4\n",
        "| name | value | weight |\n|---|---|---|\n| Rope | 3 | 1.5 |\n| Tent | 1200 | 4 |\n",
        '[{"name": "Rope", "value": 3, "weight": 1.5}, {"name": "Tent", "value": 1200, "weight": 4}]',
    ],
)
def test_the_same_items_however_they_are_written(text):
    assert read(text)[0] == [("Rope", "3", "1.5"), ("Tent", "1200", "4")]


def test_columns_read_by_position_and_columns_left_out_are_noted():
    assert read("3,1\n4,2\n") == (
        [("", "3", "1"), ("", "4", "2")],
        "Column 1 was read as the value. Column 2 was read as the weight.",
    )
    assert "Left out “pieces”" in read("item,weight,value,pieces\nMap,9,150,2\n")[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,value,weight\nRope,3,-1\n", 'weight of “Rope” in row 2 .*"-1"'),
        ("name,value,weight\nRope,3,1\nTent,lots,2\n", 'value of “Tent” in row 3 .*"lots"'),
        ("Rope,lots,1\nTent,3,2\n", "value of “Rope” in row 1"),
        ("name,value,weight\nRope,3,1\nTent,4,\n", "weight of “Tent” .* is missing"),
        ("name,value,weight\nRope,3,1 kg\nTent,4,500 g\n", "different units"),
        ("name,value\nRope,3\n", "No column is headed weight"),
        ("name,value 2020,value 2021,weight\nRope,3,4,1\n", "could each be the value"),
        ("name,value,weight\n", "no items"),
        pytest.param("name,value,weight\n" + "a,1,1\n" * 10_001, "limit is 10,000", id="too many"),
    ],
)
def test_bad_tables_are_refused_with_the_place(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


@pytest.fixture
def items(tmp_path):
    path = tmp_path / "items.csv"
    path.write_text("name,value,weight\nPen,0.1,0.1\nInk,0.2,0.2\nBox,0.25,0.21\n")
    return path


def test_the_command_runs_and_writes_draws(items, tmp_path):
    results = lilyhop("run --capacity 0.3 --steps 500", items, "--out", tmp_path / "draws.csv")
    assert (results["best_value"], results["best_weight"], results["best_items"]) == (
        0.3,
        0.3,
        ["Pen", "Ink"],
    )
    assert (results["greedy_value"], results["optimum"]) == (0.25, 0.3)
    with (tmp_path / "draws.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 2000
    assert {row["value"] for row in rows} <= {"0.0", "0.1", "0.2", "0.25", "0.3"}
    assert {row["put_in"] for row in rows} == {"", "Pen", "Ink", "Box"}


def test_a_saved_document_keeps_the_way_to_move(items, tmp_path):
    saved = tmp_path / "sack.lilyhop"
    lilyhop("export --capacity 0.3 --sampler metropolis --set temperature=2", items, saved)
    assert lilyhop("run --steps 10", saved)["temperature"] == 2
    assert lilyhop("analyze --capacity 1", saved)["optimum"] == 0.55


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--capacity -1", "--capacity"),
        ("--capacity 1 --sampler hmc", "annealing, metropolis, walk"),
        ("--capacity 1 --set temperature=2", "That is for metropolis"),
        ("--capacity 1 --sampler metropolis --set temperature=0", "temperature is 0"),
        ("--capacity 1 --set hot=1 --set cold=2", "must not be above"),
    ],
)
def test_bad_options_are_refused(items, options, words):
    assert words in refusal(f"run --steps 10 {options}", items)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_exported_items_read_back(suffix, tmp_path):
    lilyhop("export", "greedy-fails", str(out := tmp_path / f"out{suffix}"), "--view", "items")
    assert read(out) == ([("Laptop", "156", "52"), ("iPad", "100", "50"), ("Tablet", "98", "49")], "")
