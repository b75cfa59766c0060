"""Files as other programs and their users write them."""

import struct
from fractions import Fraction
from itertools import pairwise

import pytest
from reading_checks import FROG, moves, noted, read, refusal, renamed, written

from lilyhop.engine.files.source import open_source

CYCLE = {"A": {"B": 1}, "B": {"C": 1}, "C": {"A": 1}}
NAMES = 'dimnames = list(c("A", "B"), c("A", "B"))'


@pytest.mark.parametrize(
    "text",
    [
        f"P <- matrix(c(0.3, 0.7,  # from A\n 3/5, .4), nrow = 2, byrow = TRUE, {NAMES})",
        f"matrix(c(3L, 6L, 7L, 4L), 2, 2, {NAMES})",
        f"t(matrix(c(3, 7, 6, 4), ncol = 2, {NAMES}))",
        f"structure(c(0.3, 0.6, 0.7, 0.4), dim = c(2L, 2L), {NAMES})",
        "rbind(A = c(3, 7), B = c(6, 4))",
        "cbind(A = c(3, 6), B = c(7, 4))",
        "s <- c('A', 'B')\nP <- matrix(c(3, 6, 7, 4), 2)\nrownames(P) <- colnames(P) <- s\nP",
        'library(markovchain)\nnew("markovchain", states = c("A", "B"), byrow = FALSE,\n'
        "transitionMatrix = matrix(c(.3, .7, .6, .4), 2))",
        '"","A","B"\n"1",0.3,0.7\n"2",0.6,0.4\n',
        '"","Var1","Var2","Freq"\n"1","A","A",3\n"2","B","A",6\n"3","A","B",7\n"4","B","B",4\n',
        "A -> A: 0.3\nA -> B: 0.7\nB -> A: 0.6\nB -> B: 0.4\n",
        ",To A,To B\nFrom A,3,7\nFrom B,6,4\n",
        "| | A | B |\n|---|--:|--:|\n| **A** | 0.3 | 0.7 |\n| **B** | 0.6 | 0.4 |\n",
        ",A,B*\nA,30,70\nB,60,40\n* few cases\n",
        ",A,B\nA,0.3,0.7\nB,0.6,0.4\nStationary,0.4615,0.5385\n",
        '{"A": {"A": {"weight": 3}, "B": {"weight": 7}}, "B": {"A": {"weight": 6}, "B": {"weight": 4}}}',
        "digraph { A; B; A -> A [label=.3]; A -> B [label=.7 /* ] */][color=red]\n"
        'edge [label="2/5"]; B -> B; "B" -> A [label=<<i>0.6</i>>]; size="4,4" }',
        "strict digraph { A -> A [p=.3]; A -> B [p=.1]; A -> B [p=.7]; B -> A [p=.6]; B -> B [p=.4] }",
    ],
)
def test_the_frog(text):
    assert moves(read(text)) == FROG


@pytest.mark.parametrize(
    "text", ["matrix([[0.3, 0.7],\n        [0.6, 0.4]])", "2×2 Matrix{Float64}:\n 0.3  0.7\n 0.6  0.4\n"]
)
def test_printed_matrices(text):
    assert moves(read(text)) == renamed(FROG, "1", "2")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("P <- matrix(c(1, 0, 0, 1), 2)\nP[1, 2] <- 3", "Line 2"),
        ("P <- matrix(c(p, q, 0, 1), 2)", "“p”"),
        ("P <- matrix(runif(4), 2)", "runif()"),
        ("P <- matrix(c(0.5, 0.5), 2, 2)", "2 by 2"),
        ("P <- matrix(c(1, 0, 0, 1), 2)\nQ <- matrix(c(0, 1, 1, 0), 2)", "one matrix"),
        ("a <- c(1, 1)\n" + "a <- c(a, a)\n" * 60, "repetition"),
        pytest.param("a <- c(" + "1:999999, " * 5000 + "1)", "repetition", id="ranges"),
        ("digraph {\n a -> ;\n}", "Line 2"),
        ("digraph {" + "{" * 5000 + "a" + "}" * 5001, "nested"),
    ],
)
def test_code_that_is_no_plain_chain(text, words):
    assert words in str(refusal(text))


def test_a_long_dot_file_reports_its_progress():
    text = "digraph {\n" + "".join(f'"s{n}" -> "s{(n + 1) % 9000}" [label="1"];\n' for n in range(9000)) + "}"
    shares = []
    assert open_source(text, progress=shares.append).preview.state_count == 9000
    assert shares == sorted(shares)
    assert len(set(shares)) > 5


@pytest.mark.parametrize(
    "text",
    [
        ",,From,\n,,A,B\nTo,A,3,6\n,B,7,4\n",
        ",From A,From B\nTo A,3,6\nTo B,7,4\n",
        "from,A,B\nto,,\nA,3,6\nB,7,4\n",
    ],
)
def test_counts_whose_rows_are_captioned_to_are_asked_about(text):
    assert "--orientation" in str(refusal(text))
    assert moves(read(text, orientation="columns")) == FROG


def test_keyed_counts_say_which_way_they_were_read():
    text = '{"A": {"A": 3, "B": 6}, "B": {"A": 7, "B": 4}}'
    assert noted(read(text), "outer key")
    assert moves(read(text, orientation="columns")) == FROG


@pytest.mark.parametrize(
    "header",
    [
        "page,previous_page",
        "next_page,page",
        "today,yesterday",
        "s_t+1,s_t",
        "state,lag_state",
        "page,referrer",
    ],
)
def test_the_later_state_may_come_first(header):
    assert moves(read(f"{header},n\nB,A,1\nC,B,1\nA,C,1\n")) == CYCLE


@pytest.mark.parametrize("source", ["# 1", "#start", "// x", "Note: x", "Start:"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_source_may_look_like_a_comment(source, place):
    rows = ["A,B,1", "B,A,1"]
    rows.insert(place, f"{source},A,1")
    assert moves(read("\n".join(["from,to,p", *rows])))[source] == {"A": 1}


def test_an_edge_may_be_commented_out():
    assert moves(read("from,to,n\nA,B,1\n# A,C,5\nB,C,1\nC,A,1\n")) == CYCLE
    assert noted(read("from,to,n\nA,B,1\n#A,C,5\nB,C,1\nC,A,1\n"), "“#A”")


def test_a_column_of_counts_may_hold_mostly_ones():
    assert moves(read("from,to,count\nA,B,1\nB,C,1\nC,A,1\nC,B,2\n"))["C"]["A"] == Fraction(1, 3)


def log(heading, times, states="ACBA"):
    return f"{heading},sky\n" + "".join(
        f"{time},{state}\n" for time, state in zip(times, states, strict=True)
    )


@pytest.mark.parametrize(
    ("heading", "times"),
    [
        ("date", "20240102 20240101 20231231 20231230"),
        ("month", "202402 202401 202312 202311"),
        ("month", "2/2024 1/2024 12/2023 11/2023"),
        ("month", "02.2024 01.2024 12.2023 11.2023"),
        ("month", "Apr Mar Feb Jan"),
        ("week", "2024-W02 2024-W01 2023-W52 2023-W51"),
        ("Season", "2013/14 2012/13 2011/12 2010/11"),
        ("Jahr", "2013 2012 2011 2010"),
        ("日付", "2024年1月2日 2024年1月1日 2023年12月31日 2023年12月30日"),
        ("at", "02/Jan/2024:01:00:00 01/Jan/2024:13:00:00 01/Jan/2024:01:00:00 31/Dec/2023:13:00:00"),
    ],
)
def test_more_logs_that_run_newest_first(heading, times):
    opened = read(log(heading, times.split()), column="sky")
    assert moves(opened) == CYCLE
    assert not noted(opened, "gap")


def test_times_beside_words_need_no_option_and_times_beside_prices_do():
    days = [f"2024-01-0{day}" for day in range(7, 0, -1)]
    assert moves(read(log("date", days, "ACBACBA"))) == CYCLE
    assert "--column" in str(refusal(log("date", days, [f"{price}.5" for price in range(7)])))


def test_an_unknown_order_is_asked_about_or_noted():
    assert "--order-by entry" in str(refusal(log("entry", "4321"), column="sky"))
    assert "not a date" in str(refusal(log("day", ["2/1", "1/31", "1/30", "1/29"]), column="sky"))
    assert noted(read(log("day", ["Thu", "Wed", "Tue", "Mon"]), column="sky"), "top down")


@pytest.mark.parametrize("text", ["id,Jan,Dec,Nov\nx,C,B,A\ny,A,C,B\n", "id,Dec,Jan\nx,A,B\ny,B,C\nz,C,A\n"])
def test_months_across_the_top_may_pass_the_new_year(text):
    assert moves(read(text, read_as="sequence")) == CYCLE


def test_quoted_and_bare_text_split_alike_across_batches():
    rows = [f" s{n} ,s{(n + 1) % 9000}" + ",," * (n % 7 == 0) for n in range(9000)]
    bare, quoted = ("\n".join([header, *rows]) for header in ("from,to", '"from",to'))
    assert read(bare).preview == read(quoted).preview
    assert read(bare).preview.state_count == 9000


def xls(rows):
    """The least that Excel 97 would open: BIFF8 records as the one stream of a compound file."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def part(kind, *records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + b"".join(records) + record(0x0A)

    def cell(row, column, value):
        if isinstance(value, str):
            return record(0x204, struct.pack("<4HB", row, column, 0, len(value), 0) + value.encode())
        return record(0x203, struct.pack("<3Hd", row, column, 0, value))

    def book(offset):
        return part(5, record(0x85, struct.pack("<I4B", offset, 0, 0, 5, 0) + b"Moves"))

    def entry(name, kind, child, start, size):
        title = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36xiQ", title, len(title), kind, 1, -1, -1, child, start, size)

    cells = (cell(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row))
    stream = (book(len(book(0))) + part(0x10, *cells)).ljust(4096, b"\0")
    # Sector 0 is the table of sectors, 1 the directory, and 2 to 9 the stream.
    header = struct.pack("<8s16x5H6x9i", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6,
                         0, 1, 1, 0, 4096, -2, 0, -2, 0)  # fmt: skip
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(stream))
    return (
        (header + bytes(4)).ljust(512, b"\xff")
        + sectors.ljust(512, b"\xff")
        + directory.ljust(512, b"\0")
        + stream
    )


def test_xls(tmp_path):
    content = xls([["from", "A", "B"], ["A", 0.3, 0.7], ["B", 0.6, 0.4]])
    opened = read(written(tmp_path, "m.xls", content))
    assert (moves(opened), opened.preview.sheet) == (FROG, "Moves")
    assert "workbook" in str(refusal(written(tmp_path, "cut.xls", content[:700])))


@pytest.mark.parametrize("header", ["from,to,probability", "source,target,weight"])
def test_a_long_edge_list_reports_progress_throughout(header):
    shares = []
    open_source(
        "\n".join([header, *(f"s{n},s{(n + 1) % 40_000},1" for n in range(40_000))]), progress=shares.append
    )
    assert max(later - earlier for earlier, later in pairwise([0, *shares])) < 0.2
    assert shares[-1] == 1
