"""Edge lists and observed sequences."""

from fractions import Fraction

import pytest
from reading_checks import FROG, moves, noted, read, refusal, renamed

EDGES = "A,A,0.3\nA,B,0.7\nB,A,0.6\nB,B,0.4\n"
CYCLE = {"A": {"B": 1}, "B": {"C": 1}, "C": {"A": 1}}
HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    "text",
    [
        EDGES,
        "from,to,probability\n" + EDGES,
        "x,y,z\n" + EDGES,
        "Our edges\n\nSource,Target,Weight\n" + EDGES + "Total,,2\n\nMade by hand\n",
        "# a comment\nA A 0.3\nA B 0.7\n# another one\nB A 0.6\nB B 0.4\n",
        "# Directed graph\n# Nodes: 2 Edges: 4\n# FromNodeId\tToNodeId\tWeight\n" + EDGES.replace(",", "\t"),
        "A -> A 30\nA -> B 70\nB -> A 60\nB -> B 40\n",
        "A A {'weight': 3}\nA B {'weight': 7}\nB A {'weight': 6}\nB B {'weight': 4}\n",
        "count,to_state,from_state,year\n3,A,A,2020\n7,B,A,2020\n6,A,B,2020\n4,B,B,2020\n",
        ",from,to,trips\n0,A,A,3\n1,A,B,7\n2,B,A,6\n3,B,B,4\n",
        "A,a,0.3\nA,b,0.7\nB,a,0.6\nB,b,0.4\n",
        "from,to\n" + "A,A\n" * 3 + "A,B\n" * 7 + "B,A\n" * 3 + "B,B\n" * 2,
    ],
)
def test_edge_lists(text):
    assert moves(read(text)) == FROG


def test_numbered_edges_keep_their_numbers_and_order():
    opened = read("10 10 0.4\n10 2 0.6\n2 10 0.7\n2 2 0.3\n")
    assert moves(opened) == renamed(FROG, "2", "10")
    assert opened.preview.states == ("2", "10")


def test_a_square_table_of_numbers_is_a_matrix_unless_told_otherwise():
    text = "1,2,1\n2,3,1\n3,1,1\n"
    assert moves(read(text))["1"] == {"1": 0.25, "2": 0.5, "3": 0.25}
    assert moves(read(text, read_as="edges")) == renamed(CYCLE, *"123")


def test_numbers_that_read_both_ways_are_asked_about():
    choices = refusal("1,2,5\n2,3,1\n3,1,4\n1,3,2\n").choices
    assert [choice.options.read_as for choice in choices] == ["matrix", "edges"]


def test_unweighted_edges_are_counts_even_where_most_rows_sum_to_one():
    assert moves(read("A,B\nB,C\nC,A\nC,B\n"))["C"] == {"A": HALF, "B": HALF}


def test_edges_are_never_reversed_unasked():
    assert "sums to" in str(refusal("from,to,p\nA,A,0.3\nA,B,0.6\nB,A,0.7\nB,B,0.4\n"))


def test_a_repeated_edge_is_refused_or_added_on_request():
    text = "from,to,n\nA,B,1\nA,A,2\nA,B,1\n"
    assert "in row 2 and in row 4" in str(refusal(text))
    assert moves(read(text, read_as="counts"))["A"] == {"A": HALF, "B": HALF}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("from,to,p\nA,B,1\nB,,1\n", "B3"),
        ("from,to,p\nA,B,often\nB,A,1\nC,A,1\n", "“often”"),
        ("A,B,often\nB,A,1\nC,A,1\n", "“often”"),
        ("from,to,p\nA,B,1\nB,A,-1\n", "row 3"),
        ("from,to,p\nA,A,0,3\nA,B,0,7\nB,A,1\n", "too many"),
        ("from,to,cars,buses\nA,B,1,2\nB,A,3,4\n", "--column cars"),
    ],
)
def test_faulty_edges(text, words):
    assert words in str(refusal(text))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("A\nB\nC\nA\n", {}),
        ("weather\nA\nB\nC\nA\n", {}),
        ("A,B,C,A", {}),
        ("A B C A", {}),
        ("ABCABC", {"read_as": "sequence"}),
        ("A > B > C\nC > A\n", {"read_as": "sequence"}),
        ("A,B\nB,C,A,B\nC,A\n", {"read_as": "sequence"}),
        ("id,2020,2021,2022\nx,A,B,C\ny,C,A,\nz,B,,B\n", {"read_as": "sequence"}),
        ("id,2022,2021,2020\nx,C,B,A\ny,,A,C\n", {"read_as": "sequence"}),
        ("Oslo,Rome\nA,B\nB,C\nC,A\n", {"read_as": "sequence", "orientation": "columns"}),
        ("x,y\n1,A\n2,B\n3,C\n4,A\n", {"column": "y"}),
        ("1,A\n2,B\n3,C\n4,A\n", {"column": "2"}),
        ("user,page\n1,A\n2,C\n1,B\n2,A\n1,C\n", {"column": "page", "by": "user"}),
        ("user,page\n1,A\n2,C\n1,B\n2,A\n1,C\n", {"by": "user"}),
        ("state\nA\nB\n\nB\nC\nN/A\nC\nA\n", {}),
        ("day,state\n1,A\n2,B\n3,\n4,B\n5,C\n6,A\n", {"read_as": "sequence"}),
        ("A\n\nB\n\nC\n\nA\n", {}),
        ("state\nA\nB\nstate\nB\nC\nA\n", {}),
        ("k,state\n10,A\n9,C\n2,B\n1,A\n", {"order_by": "k"}),
        (
            "date,state\n2024-01-04,A\n2024-01-03,B\n2024-01-02,C\n2024-01-01,A\n",
            {"column": "state", "order_by": ""},
        ),
    ],
)
def test_sequences(text, options):
    assert moves(read(text, **options)) == CYCLE


@pytest.mark.parametrize(
    "times",
    [
        ("2024-01-02", "2024-01-01", "2023-12-31", "2023-12-30"),
        ("02/01/2024", "01/01/2024", "31/12/2023", "30/12/2023"),
        ("1/2/2024", "1/1/2024", "12/31/2023", "12/30/2023"),
        ("02.01.2024 09:00", "01.01.2024 10:00", "01.01.2024 09:30", "01.01.2024 08:00"),
        ("1/1/2024 1:00 PM", "1/1/2024 12:00 PM", "1/1/2024 11:00 AM", "1/1/2024 10:00 AM"),
        ("2024-01-01T03:00Z", "2024-01-01T04:00+02:00", "2024-01-01T01:00Z", "2024-01-01T00:00Z"),
        ("2 Feb 2024", "2 Jan 2024", "2 Dec 2023", "2 Nov 2023"),
        ("Feb-24", "Jan-24", "Dec-23", "Nov-23"),
        ("Q2 2024", "Q1 2024", "Q4 2023", "Q3 2023"),
        ("week 11", "week 10", "week 9", "week 8"),
        ("202402", "202401", "202312", "202311"),
        ("11", "10", "9", "8"),
    ],
)
def test_a_newest_first_log_is_not_reversed(times):
    text = "time,state\n" + "".join(f"{time},{state}\n" for time, state in zip(times, "ACBA", strict=True))
    opened = read(text, column="state")
    assert moves(opened) == CYCLE
    assert noted(opened, "newest first")


def test_time_may_take_several_columns():
    dated = "date,time,s\n2024-01-02,01:00,C\n2024-01-01,23:00,B\n2024-01-02,09:00,A\n2024-01-01,08:00,A\n"
    monthly = "year,month,s\n2024,1,C\n2023,12,B\n2024,2,A\n2023,11,A\n"
    assert moves(read(dated, column="s")) == moves(read(monthly, column="s")) == CYCLE


def test_a_date_that_stands_still_is_no_time():
    text = "id,born,year,s\n1,1950-01-01,2002,B\n1,1950-01-01,2001,A\n"
    text += "2,1940-01-01,2003,A\n2,1940-01-01,2002,C\n2,1940-01-01,2001,B\n"
    assert moves(read(text, column="s", by="id")) == CYCLE


def test_words_that_change_places_are_rows_of_states():
    opened = read("home cart pay\nhome exit\ncart exit\nexit\n", read_as="sequence")
    assert moves(opened)["home"] == {"cart": HALF, "exit": HALF}


def test_a_first_value_that_never_recurs_may_be_either():
    text = "Start\nRain\nSun\nRain\n"
    assert noted(read(text), "--header")
    assert list(moves(read(text))) == ["Start", "Rain", "Sun"]
    assert list(moves(read(text, header=True))) == ["Rain", "Sun"]


def test_no_move_is_counted_across_missing_days():
    days = zip((1, 2, 3, 4, 5, 9, 10), "ABCABBC", strict=True)
    opened = read("date,s\n" + "".join(f"2024-01-{day:02},{state}\n" for day, state in days), column="s")
    assert moves(opened) == CYCLE
    assert noted(opened, "gap")


def test_a_weekend_is_no_gap_in_trading_days():
    days = zip((1, 2, 3, 4, 5, 8), "AAAAAB", strict=True)
    opened = read("date,s\n" + "".join(f"2024-01-{day:02},{state}\n" for day, state in days), column="s")
    assert moves(opened)["A"]["B"] == Fraction(1, 5)


def test_names_with_spaces_stay_whole():
    opened = read("light rain\nsun\nlight rain\nsun\n", read_as="sequence")
    assert moves(opened) == {"light rain": {"sun": 1}, "sun": {"light rain": 1}}


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("date,wind,sky\n" + "2024-01-01,3.5,sun\n2024-01-02,2.5,fog\n" * 4, {}, "--column sky"),
        ("chain,step,state\n1,1,A\n1,2,B\n2,1,B\n2,2,A\n", {"column": "state"}, "--by chain"),
        ("date,s\n01/02/2024,A\n03/01/2024,B\n02/03/2024,C\n01/01/2024,A\n", {"column": "s"}, "day may"),
        ("date,s\n2024-01-01,A\nlater,B\n2024-01-03,A\n", {"column": "s"}, "“later” in row 3"),
        ("month,s\n11,A\n12,B\n1,C\n2,A\n3,B\n", {"column": "s"}, "--order-by month"),
        ("time,s\n23:00,A\n23:30,B\n00:00,C\n", {"column": "s"}, "--order-by time"),
        ("response time,s\n3.2,A\n1.5,B\n2.7,C\n", {"column": "s"}, "not in order"),
        ("user,s\n1,A\n,B\n", {"column": "s", "by": "user"}, "A3"),
        ("user,s\n1,A\n2,B\n", {"column": "s", "by": "user"}, "no move"),
        ("user,s\n1,A\n1,B\n", {"column": "page"}, "“user” and “s”"),
        ("Oslo,Rome\nA,B\nB,C\nC,A\n", {"read_as": "sequence"}, "--orientation"),
    ],
)
def test_sequences_that_need_more(text, options, words):
    assert words in str(refusal(text, **options))


def test_counts_come_with_wilson_intervals():
    estimates = read("from,to,n\nA,A,3\nA,B,7\nB,B,5\n").preview.estimates
    stay, _, never, always = estimates
    assert (stay.source, stay.target, stay.count, stay.total) == ("A", "A", 3, 10)
    assert (stay.low, stay.high) == pytest.approx((0.10779, 0.60322), abs=1e-5)
    assert (never.low, never.high, always.high) == pytest.approx((0, 0.43448, 1), abs=1e-5)


def test_smoothing_adds_to_every_count():
    opened = read("A\nA\nA\nB\n", smoothing=0.5)
    assert moves(opened) == {"A": {"A": Fraction(5, 8), "B": Fraction(3, 8)}, "B": {"A": HALF, "B": HALF}}
    assert opened.preview.estimates[0].count == 2
    assert "counts" in str(refusal(EDGES, smoothing=1))
