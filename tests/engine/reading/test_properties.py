"""One matrix reads the same however it is written, and any text gives a chain or a refusal."""

import csv
import io
import json
from fractions import Fraction
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st
from reading_checks import moves, read, renamed

from lilyhop.engine.chain.integrity import check_integrity
from lilyhop.engine.chain.resolve import resolve
from lilyhop.engine.errors import InputError

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=150)
NAMES = ["A", "b", "B", "Hot dog", "día", "NA", "R&D <b>", "a, b", "it's", "晴れ", "x;y", "30+ days", "End"]


@st.composite
def chains(draw):
    """Names, and rows of thousandths."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    cuts = st.lists(
        st.sampled_from([0, 125, 200, 500, 730, 1000]), min_size=len(names) - 1, max_size=len(names) - 1
    )
    edges = [[0, *sorted(draw(cuts)), 1000] for _ in names]
    return names, [[high - low for low, high in pairwise(row)] for row in edges]


def expected(names, rows):
    return {
        source: {target: Fraction(count, 1000) for target, count in zip(names, row, strict=True) if count}
        for source, row in zip(names, rows, strict=True)
    }


SPELLINGS = [
    lambda count: str(count / 1000),
    lambda count: str(count / 1000).replace(".", ","),
    lambda count: f"{count / 1000:.3e}",
    lambda count: str(Fraction(count, 1000)),
    lambda count: f"{count / 10:g}%",
    lambda count: f"{count / 10:.2f}",
    lambda count: f"{count * 7:,}",
]


def separated(rows, separator, line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


@SEEDED
@given(chains(), st.sampled_from(SPELLINGS), st.sampled_from(",;\t|"), st.data())
def test_a_labelled_table(chain, spell, separator, data):
    names, rows = chain
    order = data.draw(st.permutations(range(len(names))))
    blank, totals, title, notes = (data.draw(st.booleans()) for _ in range(4))
    table = [[data.draw(st.sampled_from(["", "From/To"])), *(names[j] for j in order), *["Total"] * totals]]
    for name, row in zip(names, rows, strict=True):
        cells = ["" if blank and not row[j] else spell(row[j]) for j in order]
        table.append([name, *cells, *[spell(1000)] * totals])
    table = [["Moves in a year"], []] * title + table + [[], ["Source: our books"]] * notes
    text = separated(table, separator, data.draw(st.sampled_from(["\n", "\r\n"])))
    assert moves(read(text)) == expected(names, rows)


@SEEDED
@given(chains(), st.sampled_from(SPELLINGS), st.sampled_from(",;\t "))
def test_a_bare_table(chain, spell, separator):
    names, rows = chain
    text = separated([map(spell, row) for row in rows], separator)
    assert moves(read(text)) == renamed(expected(names, rows), *"12345"[: len(names)])


@settings(SEEDED, max_examples=40)
@given(chains())
def test_lists_and_graphs(chain):
    truth = expected(*chain)
    links = [(source, target, str(share)) for source, row in truth.items() for target, share in row.items()]
    for text in (
        separated([("from", "to", "p"), *links], ","),
        separated(links, "\t"),
        json.dumps({"states": chain[0], "counts": chain[1]}),
        json.dumps([dict(zip(("source", "target", "weight"), link, strict=True)) for link in links]),
        "digraph {" + "".join(f'"{a}" -> "{b}" [label="{share}"];' for a, b, share in links) + "}",
    ):
        assert moves(read(text)) == truth


PIECES = [
    *',,,;\t\n\n\n "[]{}:#%-',
    "A",
    "B",
    "0",
    "1",
    "0.5",
    "1/2",
    "100",
    "1e400",
    "3,000",
    "Total",
    "from",
    "to",
]
PIECES += ["date", "2024-01-01", "1/2/2024", "NR", "digraph{", "->", "<graphml>", "P = "]


@settings(SEEDED, max_examples=600)
@given(
    st.one_of(st.text(max_size=40), st.lists(st.sampled_from(PIECES), max_size=40).map("".join)),
    st.sampled_from([None, None, "matrix", "counts", "weights", "edges", "sequence"]),
)
def test_any_text_gives_a_chain_or_a_refusal(text, read_as):
    try:
        model = read(text, read_as=read_as).document.model
    except InputError as error:
        message = str(error)
    else:
        check_integrity(model)
        assert all(resolve(model).names)
        return
    assert message.startswith("The pasted text: ")
    assert "\n" not in message
