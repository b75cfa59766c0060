"""The rules for a table that is a matrix."""

from fractions import Fraction

import pytest
from reading_checks import FROG, moves, noted, read, refusal, renamed

CLEAN = ",A,B\nA,0.3,0.7\nB,0.6,0.4\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "From/To,A,B\nA,3e-1,7/10\nB,60%,.4",
        ";A;B\r\nA;0,3;0,7\r\nB;0,6;0,4\r\n",
        "\tA\tB\rA\t30 %\t70 %\rB\t0,6\t0,4\r",
        ',A,B\nA,"0,3","0,7"\nB,"0,6","0,4"\n',
        "     A    B\nA  0.3  0.7\nB  0.6  0.4\n",
        '"A","B"\n"A",0.3,0.7\n"B",0.6,0.4\n',
        "| | A | B |\n|---|:-:|---|\n| A | 0.3 | 0.7 |\n| B | 0.6 | 0.4 |\n",
        "A,B\n0.3,0.7\n0.6,0.4\n",
        "# A,B\n0.3,0.7\n0.6,0.4\n",
        "A,0.3,0.7\nB,0.6,0.4\n",
        ",B,A\nA,0.7,0.3\nB,0.4,0.6\n",
        "A,B,From\n0.3,0.7,A\n0.6,0.4,B\n",
        ",,,,\n,,A,B,\n\n,A,0.3,0.7,\n,B,0.6,0.4,\n",
    ],
)
def test_a_clean_table_needs_no_note(text):
    opened = read(text)
    assert moves(opened) == FROG
    assert opened.notes == ()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (",b , a\nA,0.7,0.3\nB,0.4,0.6\n", "spelled"),
        (",x,y\nA,0.3,0.7\nB,0.6,0.4\n", "by position"),
        (",A,B\nA,30,70\nB,60,40\n", "percents"),
        (",A,B\nA,3,7\nB,12,8\n", "counts"),
        (',A,B\nA,"3,000","7,000"\nB,600,400\n', "thousands"),
        (";A;B\nA;3.000;7.000\nB;600;400\n", "thousands"),
        (";A;B\nA;3 000;7 000\nB;600;400\n", "counts"),
        (";A;B\nA;30,000;70,000\nB;60;40\n", "percents"),
        (",A,B\nA,0.3,0.6\nB,0.7,0.4\n", "transposed"),
        (",A,B\nA,30,60\nB,70,40\n", "transposed"),
        (",A,B,C\nA,0.3,0.7,-\nB,0.6,0.4,–\nC,,,\n", "dropped"),
        ("Moves, by year\n\n" + CLEAN, "Moves, by year"),
        ("Moves,,\n,To,\n" + CLEAN, "above"),
        ("sep=;\n;A;B\nA;0,3;0,7\nB;0,6;0,4\n", "above"),
        ("The moves of a small frog\n\nA B\nA 0.3 0.7\nB 0.6 0.4\n", "above"),
        (",,A,B\nFrom,A,0.3,0.7\n,B,0.6,0.4\n", "From"),
        (",from,A,B\n0,A,0.3,0.7\n1,B,0.6,0.4\n", "left of"),
        ("to,A,B\nfrom,,\nA,3,7\nB,6,4\n", "counts"),
        (CLEAN + "\nSource: our books, 2020\n", "Source"),
        (CLEAN + "All figures are rounded\n", "below"),
        (",A,B,Comment\nA,0.3,0.7,checked\nB,0.6,0.4,\n", "checked"),
        (",A,B,Total\nA,3,7,10\nB,12,8,20\nTotal,15,15,30\n", "totals"),
        (",A,B,Total\nA,15,35,50\nB,30,20,50\n", "totals"),
        (",A,B,All\nA,3,7,10\nB,12,8,20\nAll,15,15,\n", "totals"),
        (",A,B,\nA,0.3,0.7,1\nB,0.6,0.4,1\n,0.9,1.1,\n", "totals"),
        (",A,B,Yhteensä\nA,3,7,10\nB,12,8,20\n", "totals"),
        (",A,B\nA,0.3,0.6\nB,0.7,0.4\nSum,1,1\n", "totals"),
        (",N,A,B\nA,812,30,70\nB,95,60,40\n", "“N”"),
        ("A,B,Total\n3,7,10\n12,8,20\n", "totals"),
    ],
)
def test_a_repair_is_noted(text, note):
    opened = read(text)
    assert moves(opened) == FROG
    assert noted(opened, note)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("0.3,0.7\n0.6,0.4", "12"),
        ("0,3;0,7\n0,6;0,4", "12"),
        ("0,3 0,7\n0,6 0,4", "12"),
        ("3 7\n6 4", "12"),
        ("3,7,10\n12,8,20\n15,15,30", "12"),
        ("0.3,0.7,1\n0.6,0.4,1", "12"),
        ("0,1\n0.3,0.7\n0.6,0.4", "01"),
        ("0,1\n3,7\n6,4", "01"),
        (",5,9\n5,3,7\n9,6,4", "59"),
        ("From,5,9\n5,3,7\n9,6,4", "59"),
        ("     0    1\n0  0.3  0.7\n1  0.6  0.4", "01"),
        ("Moves in a year, by state\n\n3/10;7/10\n3/5;2/5\n\nSource: our books", "12"),
        ("Transition matrix for 2020\n0.3 0.7\n0.6 0.4\nFigures may be rounded", "12"),
        ("1,0.3,0.7\n2,0.6,0.4", "12"),
        (",NA,nan\nNA,0.3,0.7\nnan,0.6,0.4", ("NA", "nan")),
        (",d,D\nd,0.3,0.7\nD,0.6,0.4", "dD"),
        (",Start,End\nStart,0.3,0.7\nEnd,0.6,0.4", ("Start", "End")),
        (",from,to\nfrom,3,7\nto,6,4", ("from", "to")),
        (",Part,Total\nPart,0.3,0.7\nTotal,0.6,0.4", ("Part", "Total")),
        (",[0-9],[10-19]\n[0-9],0.3,0.7\n[10-19],0.6,0.4", ("[0-9]", "[10-19]")),
        ("[0-9],[10-19]\n0.3,0.7\n0.6,0.4", ("[0-9]", "[10-19]")),
        (",+,-\n+,0.3,0.7\n-,0.6,0.4", "+-"),
        (",Stage: one,Stage: two\nStage: one,0.3,0.7\nStage: two,0.6,0.4", ("Stage: one", "Stage: two")),
        ("Stage: one,Stage: two\n0.3,0.7\n0.6,0.4", ("Stage: one", "Stage: two")),
        (",'=1+1,''@b\n'=1+1,0.3,0.7\n''@b,0.6,0.4", ("=1+1", "'@b")),
        (',"a, b","c ""d"""\n"a, b",0.3,0.7\n"c ""d""",0.6,0.4', ("a, b", 'c "d"')),
    ],
)
def test_labels(text, names):
    assert moves(read(text)) == renamed(FROG, *names)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",A,B\nA,0.3,0.7\nB,0.5,0.4\n", ["“B”", "0.9", "--read-as weights"]),
        (",A,B,C\nA,50,30,20\nB,10,80,10\nC,20,20,50\n", ["“C”", "90"]),
        (",A,B\nA,0.3,0.7\nB,0.4950,0.4950\n", ["“B”", "0.99"]),
        (",A,B,C\nA,0.3,0.7,0\nB,0.4950,0.4950,0\n", ["“B”", "0.99"]),
        (",A,B\nA,0.3,0.7\nB,1/2,49/100\n", ["“B”"]),
        (",A,B\nA,30%,70%\nB,100%,100%\n", ["“B”"]),
        (",A,B,C\nA,.5,.2,.1\nB,.3,.2,.1\nC,.2,.6,.7\n", ["column of “C”", "0.9"]),
        (",A,B\nA,1.2,-0.2\nB,0.5,0.5\n", ["-0.2", "C2", "negative"]),
        (",A,B\nA,0.5,0.5\nB,#DIV/0!,0.5\n", ["#DIV/0!", "B3"]),
        (",A,B\nA,0.5,0.5\nB,#DIV/0!,#DIV/0!\n", ["#DIV/0!", "B3"]),
        (",A,B\nA,#DIV/0!,#DIV/0!\nB,0.5,0.5\n", ["#DIV/0!", "B2"]),
        (",A,B\nA,0.5,0.5\nB,nan,1_0\n", ["nan"]),
        (",A,B\nA,1e999,1\nB,1,1\n", ["too large"]),
        (",A,B\nA,0.3,0.7\nA,0.6,0.4\n", ["repeated", "2 and 3"]),
        (",A,A\nA,0.3,0.7\nB,0.6,0.4\n", ["repeated", "B and C"]),
        (",A,B\nA,0,3,0,7\nB,0,6,0,4\n", ["no label"]),
        (",A,B,Total\nA,3,7,10\nB,12,8,21\n", ["Total", "sums"]),
        (",x,y,z\nA,1,2,3\nB,4,5,6\n", ["No row label"]),
        ("0.5,0.5\n0.1,0.9\n0.2,0.8\n", ["square"]),
        ("0.5,0.5\n0.1,0.9\n0.2,0.8\n0.3,0.7\n", ["square"]),
        (",A,B\nA,0,0\nB,0,0\n", ["no transitions"]),
        (',A,B\n"A,0.3,0.7\nB,0.6,0.4\n', ["quotation"]),
        ("0.2 0.3 0.5\n0.5 0.5\n0.1 0.1 0.8\n", ["Row 2", "zeros"]),
        (CLEAN + CLEAN, ["Row 4", "several tables"]),
        ("\n , \n", ["empty"]),
    ],
)
def test_a_refusal_names_the_place(text, words):
    message = str(refusal(text))
    assert all(word in message for word in words), message


def test_fractions_keep_their_spelling():
    model = read(",A,B\nA,1/3,2/3\nB,25%,3/4\n").document.model
    assert [arrow.text for arrow in model.arrows] == ["1/3", "2/3", "0.25", "3/4"]


def test_floating_point_noise_is_no_repair():
    opened = read("0.3333333333333333,0.6666666666666666\n2.999999999999999889e-01,6.999999999999999556e-01")
    texts = [arrow.text for arrow in opened.document.model.arrows]
    assert texts == ["0.3333333333333333", "0.6666666666666666", "0.3", "0.7"]
    assert opened.notes == ()


def test_a_tiny_probability_stays_positive():
    assert moves(read(",A,B\nA,1,1e-400\nB,1,0\n"))["A"]["B"] > 0


def test_rounded_rows_are_rescaled_exactly():
    opened = read(",A,B,C\nA,0.333,0.333,0.333\nB,1,,\nC,,1,\n")
    assert moves(opened)["A"] == dict.fromkeys("ABC", Fraction(1, 3))
    assert noted(opened, "rescaled")


def test_exact_columns_beat_rounded_rows():
    assert moves(read(",A,B\nA,0.90,0.11\nB,0.10,0.89\n"))["B"]["A"] == Fraction(11, 100)


def test_a_table_that_sums_both_ways_is_read_by_row():
    assert moves(read("0,1,0\n0,0,1\n1,0,0"))["1"] == {"2": 1}


def test_blanks_keep_their_places_without_labels():
    assert moves(read(",1,\n,,\n,0.5,0.5\n")) == {"1": {"2": 1}, "2": {"2": 1}, "3": {"2": 0.5, "3": 0.5}}
    assert moves(read(",1\n1,\n")) == {"1": {"2": 1}, "2": {"1": 1}}


@pytest.mark.parametrize("text", ["1", ",A\nA,1"])
def test_one_state(text):
    assert [list(row.values()) for row in moves(read(text)).values()] == [[1]]


@pytest.mark.parametrize("last_row", ["", "D,,\n", "D,0,0\n"])
def test_a_state_with_no_row_absorbs(last_row):
    opened = read(",A,D\nA,0.9,0.1\n" + last_row)
    assert moves(opened)["D"] == {"D": 1}
    assert noted(opened, "absorbing")


def test_a_state_that_happens_to_equal_the_others_is_no_total():
    assert set(moves(read(",A,B,D\nA,25,25,50\nB,10,40,50\n"))) == {"A", "B", "D"}
    assert moves(read(",A,Sum\nA,0.25,0.75\nSum,0.25,0.75\n"))["Sum"] == {"A": 0.25, "Sum": 0.75}


def test_weights_are_rescaled_on_request():
    assert moves(read(",A,B\nA,0.15,0.35\nB,1.5,1\n", read_as="weights")) == FROG


def test_the_orientation_of_counts_can_be_chosen():
    text = "To \\ From,A,B\nA,3,12\nB,7,8\n"
    assert [choice.options.orientation for choice in refusal(text).choices] == ["columns", "rows"]
    assert moves(read(text, orientation="columns")) == FROG


def test_withdrawn_ratings_are_asked_about():
    text = ",A,D,N.R.\nA,72,8,20\n"
    question = refusal(text)
    assert "--drop N.R." in str(question)
    dropped, absorbed = (moves(read(text, **vars(choice.options))) for choice in question.choices)
    assert dropped["A"] == {"A": Fraction(9, 10), "D": Fraction(1, 10)}
    assert absorbed["N.R."] == {"N.R.": 1}


def test_an_absorbed_row_need_not_sum_to_one():
    assert moves(read(",A,B\nA,0.3,0.7\nB,0.2,0.2\n", absorb=("b",)))["B"] == {"B": 1}


def test_an_unknown_state_cannot_be_dropped():
    assert "“A” and “B”" in str(refusal(CLEAN, drop=("C",)))


@pytest.mark.parametrize(
    ("text", "ranges"),
    [
        (CLEAN + "\n,A,B\nA,1,0\nB,0,1\n", ["A1:C3", "A5:C7"]),
        (CLEAN + "\n,C,D\nC,1,0\nD,0,1\n", ["A1:C3", "A5:C7"]),
        (",A,B,,,A,B\nA,0.3,0.7,,A,1,0\nB,0.6,0.4,,B,0,1\n", ["A1:C3", "E1:G3"]),
    ],
)
def test_several_tables_are_offered_by_range(text, ranges):
    assert [choice.options.cell_range for choice in refusal(text).choices] == ranges
    assert moves(read(text, cell_range=ranges[0])) == FROG
