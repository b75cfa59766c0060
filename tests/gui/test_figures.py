"""Figures, animations and reports from the command, judged by other programs."""

import base64
import getpass
import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdfium2
import pytest
import resvg_py
from command import lilyhop, refusal
from PIL import Image, ImageFilter, ImageSequence

from lilyhop.engine.chain.walk import Walk

pytestmark = pytest.mark.usefixtures("application")

LONG = "Hospitalization with complications"
MARKED_UP = f",<b>&</b>,{LONG}\n<b>&</b>,1/4,3/4\n{LONG},1/3,2/3\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.csv").write_text(MARKED_UP)
    return tmp_path


def softened(image, size):
    """Renderers differ by less than a pixel, and by the width of a letter where they pick other fonts."""
    return np.asarray(image.convert("RGB").resize(size).filter(ImageFilter.GaussianBlur(3)), dtype=float)


def texts_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    "figure",
    [
        "m.csv --view graph",
        "restaurant --view visits",
        "restaurant --view shares --steps 1e6",
        "restaurant --view eigenvalues",
        "gamblers-ruin --view matrix",
        "normal --steps 300",
        "normal --steps 30000",
        "normal --view trace --steps 50 --burn-in 20",
    ],
)
def test_svg_and_pdf_look_like_the_png_in_independent_renderers(figure, folder):
    for suffix in ("png", "svg", "pdf"):
        lilyhop(f"export {figure} a.{suffix} --size 6x4in --dpi 150")
    png, svg = Image.open("a.png").copy(), (folder / "a.svg").read_text("utf-8")
    from_svg = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg, width=900, dpi=96))))
    with pypdfium2.PdfDocument("a.pdf") as pdf:
        assert pdf[0].get_size() == (432, 288)
        assert pdf[0].get_textpage().get_text_range().strip()
        bitmaps = len(list(pdf[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])))
        from_pdf = pdf[0].render(scale=150 / 72).to_pil()
    assert bitmaps == svg.count("<image") == ("matrix" in figure or "30000" in figure)
    assert texts_in(svg)
    expected = softened(png, png.size)
    ink = np.abs(255 - expected).mean()
    assert ink > 0.5
    for other in (from_svg, from_pdf):
        assert np.abs(softened(other, png.size) - expected).mean() < 0.2 * ink + 0.3
    pixels = np.asarray(png.convert("L"))
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255


def test_lines_and_type_scale_with_the_size():
    lilyhop("export restaurant small.png --view distance --size 600x400")
    lilyhop("export restaurant large.png --view distance --size 2400x1600 --dpi 600")
    with Image.open("small.png") as small, Image.open("large.png") as large:
        assert (small.size, large.size) == ((600, 400), (2400, 1600))
        assert large.info["dpi"] == pytest.approx((600, 600), abs=0.1)
        inks = [(255 - np.asarray(each.convert("L"))).mean() for each in (small, large)]
    assert inks[1] == pytest.approx(inks[0], rel=0.15)


@pytest.mark.parametrize(("background", "corner"), [("dark", (30, 36, 44, 255)), ("none", (0, 0, 0, 0))])
def test_other_backgrounds(background, corner):
    lilyhop(f"export frog a.png --view visits --size 300 --background {background}")
    with Image.open("a.png") as image:
        assert image.convert("RGBA").getpixel((20, 12)) == corner


def test_names_are_whole_and_stay_text_in_svg(folder):
    lilyhop("export m.csv a.svg")
    texts = texts_in((folder / "a.svg").read_bytes())
    assert "<b>&</b>" in texts
    assert LONG in " ".join(texts)
    lilyhop("export m.csv b.svg --view visits --size 8cm --text-size 150")
    assert LONG in " ".join(" ".join(texts_in((folder / "b.svg").read_bytes())).split())


def test_the_drawing_and_exact_answers_need_no_run(monkeypatch, folder):
    monkeypatch.delattr(Walk, "_take")
    lilyhop("export restaurant a.pdf --view graph --steps 1e15")
    lilyhop("export restaurant a.svg --view mixing")
    assert "total variation" in " ".join(texts_in((folder / "a.svg").read_bytes()))
    lilyhop("export m.csv a.csv --view power --steps 3")
    cubed = np.linalg.matrix_power([[1 / 4, 3 / 4], [1 / 3, 2 / 3]], 3)
    assert pd.read_csv("a.csv", index_col=0).to_numpy() == pytest.approx(cubed, rel=1e-14)


def test_the_numbers_behind_a_plot_are_those_of_the_run():
    lilyhop("export restaurant a.csv --view visits --steps 500")
    shares = pd.read_csv("a.csv", index_col=0)["share of visits"].to_dict()
    assert shares == pytest.approx(lilyhop("run restaurant --steps 500")["frequencies"], rel=1e-14)
    lilyhop("export normal b.csv --view trace --steps 50 --burn-in 0 --chains 1")
    lilyhop("export normal c.csv --steps 50 --burn-in 0 --chains 1")
    trace = pd.read_csv("b.csv").groupby("series")["value"].apply(list)
    assert trace["y, series 1"][1:] == pd.read_csv("c.csv")["y"].tolist()


@pytest.mark.parametrize("run", ["frog --steps 3", "frog --steps 1e6 --view shares", "normal --steps 4"])
def test_an_animation_has_the_chosen_length_and_size(run):
    lilyhop(f"export {run} a.gif --seconds 1 --size 480x270")
    with Image.open("a.gif") as film:
        frames = [(each.info["duration"], each.convert("RGB")) for each in ImageSequence.Iterator(film)]
    assert sum(duration for duration, _ in frames) == 1000
    assert len({frame.tobytes() for _, frame in frames}) >= 5
    assert {(frame.size, frame.getpixel((0, 0))) for _, frame in frames} == {((480, 270), (255, 255, 255))}


def test_the_report_is_whole_in_itself_and_tells_nothing_of_the_machine(folder):
    lilyhop("export", folder / "m.csv", "a.html", "--seed", 2**62 + 1, "--steps", 100, "--target", LONG)
    page = (folder / "a.html").read_text("utf-8")
    for fact in ("&lt;b&gt;&amp;&lt;/b&gt;", str(2**62 + 1), "4/13 = 0.3077", "Reaching the target"):
        assert fact in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    figures = [base64.b64decode(each.removeprefix("data:image/svg+xml;base64,")) for each in sources]
    assert len(figures) >= 7
    assert all(map(texts_in, figures))
    words = re.sub(r'src="[^"]*"', "", page)
    assert not re.search(rf"<b>|<script|{re.escape(str(folder))}|\b{getpass.getuser()}\b", words)


def test_a_samplers_report_holds_its_formula_and_both_answers(folder):
    lilyhop("export a.html --density 'exp(-x^2/2)*(x<9)' --steps 200")
    page = (folder / "a.html").read_text("utf-8")
    for fact in ("exp(-x^2/2)*(x&lt;9)", "metropolis", "rhat", "0.918939"):
        assert fact in page


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("frog a.bmp", ".graphml"),
        ("frog gone/a.gif", "gone does not exist"),
        ("frog a.png --view nope", "visits, walkers"),
        ("frog a.png --view classes", "no plot"),
        ("frog a.png --view results", "is a table"),
        ("frog a.png --view draws --steps 5", ".csv or .npz"),
        ("frog a.csv --view hitting", "--target"),
        ("frog a.csv --view absorption", "No state is transient"),
        ("frog a.csv --view mixing:3", "mixing:1"),
        ("frog a.json --view visits", "--view"),
        ("frog a.png --size wide", "1920x1080"),
        ("frog a.png --size 99999x99999", "20,000"),
        ("frog a.csv --dpi 100", "--dpi is for"),
        ("frog a.csv --thin 2", "--steps"),
        ("frog a.npz", "--steps"),
        ("normal a.graphml", "is for a chain"),
    ],
)
def test_what_cannot_be_written_is_refused_and_leaves_no_file(line, cause, folder):
    assert cause in refusal(f"export {line}")
    assert [each.name for each in folder.iterdir()] == ["m.csv"]
