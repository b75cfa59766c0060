"""TikZ and tables: what they say, and that a real pdflatex compiles them."""

import random
import re
import shutil
import subprocess

import numpy as np
import pypdfium2
import pytest
from command import lilyhop
from drawn import drawn, random_drawn
from msgspec.structs import replace

from lilyhop.engine.chain.drawing.drawing import draw
from lilyhop.engine.chain.drawing.layout import lay_out
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.writing.answers import TOPICS, every_reply, walked_matrix
from lilyhop.engine.files.writing.latex import latex_number, latex_table, latex_text, write_latex
from lilyhop.engine.files.writing.tables import as_table, numbers_table
from lilyhop.engine.files.writing.tikz import tikz_picture
from lilyhop.engine.run.job import no_progress
from lilyhop.engine.tables import Table

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

NAMES = [
    *(
        "R&D <b>_$5%",
        "#1 {a} ~^",
        "\\input{x}",
        "[1]",
        "*",
        "a\n\nb",
        "}",
        "cycle",
        "a.b,c:(d);",
        "día Ångström",
    ),
    *("Şţőș", "晴れ", "Ясно", "🐸", "α→Ω", "e\u0301\u0301", "--", "!`", '"', "\x07", "x" * 300, "a", "A"),
]


def tikz(model):
    return tikz_picture(draw(model if model.states[0].position else lay_out(model)), lambda _: "#0072b2")


def compiled(body, folder):
    """The text of the PDF."""
    write_latex(body, folder / "a.tex")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout[-1500:]
    with pypdfium2.PdfDocument(folder / "a.pdf") as pdf:
        return " ".join(page.get_textpage().get_text_range() for page in pdf)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("5/12 = 0.4167", r"$\frac{5}{12}$"),
        ("-1/3", r"$-\frac{1}{3}$"),
        ("1,200", "$1{,}200$"),
        ("2.5e-07", r"$2.5 \times 10^{-7}$"),
        ("25%", r"25\%"),
        ("∞", r"$\infty$"),
    ],
)
def test_numbers_are_set_as_mathematics(text, latex):
    assert latex_number(text) == latex


def test_the_drawing_has_named_nodes_and_arrows_between_them():
    picture = tikz(drawn([["1/3", "2/3"], ["1", None]], ["Sunny day", "R&D"]))
    assert re.findall(r"\\node\S+ \((\w+)\) at .* \{(.*)\};", picture) == [
        ("SunnyDay", "Sunny day"),
        ("RD", r"R\&D"),
    ]
    assert re.search(r"\(SunnyDay\) to\[bend left=\d+\] node\S+ \{\$\\frac\{2\}\{3\}\$\} \(RD\);", picture)


def test_tables_keep_their_fractions(tmp_path):
    assert r"$\frac{10}{123}$ & $\frac{113}{123}$" in latex_table(
        walked_matrix(drawn([["10/123", "113/123"], []]))
    )
    lilyhop("export restaurant --view stationary", tmp_path / "a.tex")
    assert r"Burger & $\frac{25}{71}$" in (tmp_path / "a.tex").read_text()


def test_a_table_too_long_for_a_page_is_refused():
    with pytest.raises(InputError, match="Use CSV"):
        latex_table(numbers_table("", ["a"] * 5000, {"b": np.zeros(5000)}))


@needs_pdflatex
def test_the_drawing_and_the_matrix_compile_with_any_names(tmp_path):
    model = random_drawn(np.random.default_rng(1), len(NAMES))
    states = (replace(state, name=name) for state, name in zip(model.states, NAMES, strict=True))
    model = replace(model, states=tuple(states), targets=(1,))
    compiled(tikz(model), tmp_path)
    text = compiled(latex_table(walked_matrix(model)), tmp_path)
    for part in ("R&D", "input", "[1]", "U+6674"):
        assert part in text


@needs_pdflatex
@pytest.mark.parametrize("apart", [0, 1, 81, 1e7])
def test_the_drawing_compiles_however_far_apart_its_states_are(apart, tmp_path):
    model = drawn([["", ""], ["", ""]], ["Left", "Right"])
    states = tuple(replace(state, position=(state.id * apart, 0)) for state in model.states)
    assert "Left" in compiled(tikz(replace(model, states=states)), tmp_path)


@needs_pdflatex
def test_every_letter_compiles(tmp_path):
    codes = [*range(0x500), *range(0x1E00, 0x2300), *random.Random(1).sample(range(0xE000, 0x110000), 300)]
    letters = "\n\n".join(latex_text(f"a{chr(code)}{chr(code)}") for code in codes)
    table = latex_table(numbers_table("晴", [], {}))
    assert "a&&" in compiled(table + letters, tmp_path)


@needs_pdflatex
def test_every_exact_answer_compiles(tmp_path):
    model = drawn([["1/3", "2/3", None], ["0.5", None, "0.5"], []], NAMES[:3], targets=(2,))
    replies = every_reply(model, no_progress)
    assert len(replies) > len(TOPICS) / 2
    exhibits = [
        each for reply in replies.values() for each in reply.exhibits if isinstance(each, Table | str)
    ]
    assert "mean steps" in compiled("\n".join(latex_table(as_table(each)) for each in exhibits), tmp_path)
