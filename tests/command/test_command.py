import os
import re
import subprocess
import sys

import pytest
from command import lilyhop, printed, refusal

from lilyhop.engine.files.examples import examples

NO_DISPLAY = {
    k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def in_a_new_process(*words, before="", **environment):
    code = f"{before}\nfrom lilyhop.gui.cli.main import main\nmain()"
    command = [sys.executable, "-c", code, *map(str, words)]
    return subprocess.run(command, env=NO_DISPLAY | environment, capture_output=True, text=True, timeout=240)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_analyze_prints_fractions_for_people_and_for_programs():
    assert lilyhop("analyze frog --only stationary_exact") == {
        "stationary_exact": [{"Left": "5/12", "Right": "7/12"}],
        "notes": [],
    }
    assert re.search(r"Left +0\.416667 +5/12", printed("analyze frog"))


@pytest.mark.parametrize("name", examples())
def test_every_example_is_listed_analyzed_and_run(name):
    assert name in printed("examples")
    assert "notes" in lilyhop("analyze", name)
    assert printed("run --steps 50", name).strip()


def test_options_are_saved_in_the_document_and_give_the_same_run():
    options = "--steps 500 --seed 4 --chains 3 --burn-in 9 --start $1 --param p=0.6"
    lilyhop(f"export gamblers-ruin kept.lilyhop {options}")
    assert lilyhop("run kept.lilyhop") == lilyhop(f"run gamblers-ruin {options}")
    assert lilyhop("analyze kept.lilyhop")["long_run"]["Rich"] == pytest.approx(27 / 65)


def test_a_start_distribution_is_given_by_weights():
    result = lilyhop("analyze frog --start left=1 --start Right=3 --steps 0")
    assert result["distribution"] == {"Left": 0.25, "Right": 0.75}


def test_a_large_total_is_printed_in_full(tmp_path):
    (tmp_path / "items.csv").write_text("name,value,weight\nhouse,1853133.9,1\n")
    assert re.search(r"optimum +1853133\.9", printed("analyze items.csv --capacity 1"))


def test_names_are_not_read_as_markup(tmp_path):
    (tmp_path / "m.csv").write_text(",[bold]a,[/x]\n[bold]a,0.5,0.5\n[/x],0.5,0.5\n")
    assert "[bold]a, [/x]" in printed("analyze m.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("analyze", "Name a file or an example"),
        ("analyze toad", 'no file or example "toad"'),
        pytest.param("analyze " + "x" * 300, "no file or example", id="a long name"),
        pytest.param(f"export frog {'x' * 300}.csv", "Cannot write", id="a long name to write"),
        ("analyze frog --start Middle", 'no state "Middle". The states are Left, Right'),
        ("analyze frog --only statonary", 'no result "statonary"'),
        ("analyze frog --weight Left=-1", 'weight of "Left" is "-1"'),
        ("analyze frog --sampler gibbs", "--sampler is for a density"),
        ("analyze frog --param p=1", 'parameter "p"'),
        ("analyze banana --target A", "--target is for a chain"),
        ("run frog", "--steps N"),
        ("run frog --steps -5", '--steps must be a whole number .* not "-5"'),
        ("run frog --steps 5 --chains 100001", "from 1 to 100,000"),
        ("export frog", "the file to write"),
        ("export frog a.doc", "must end in"),
        ("export frog nowhere/a.csv", "folder nowhere does not exist"),
    ],
)
def test_bad_input_is_named(line, message, tmp_path):
    assert re.search(message, refusal(line))
    assert not list(tmp_path.iterdir())


def test_draws_never_replace_the_table_that_they_came_from(tmp_path):
    lilyhop("export frog m.csv")
    before = (tmp_path / "m.csv").read_text()
    assert "is the file being read" in refusal("run m.csv --steps 5 --out ./m.csv")
    assert (tmp_path / "m.csv").read_text() == before


@on_linux
@pytest.mark.parametrize("display", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_with_no_display_the_window_command_points_to_the_others(display):
    done = in_a_new_process("frog", **display)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "lilyhop analyze, run, export" in done.stderr


@pytest.mark.parametrize("name", ["frog", "banana"])
def test_a_figure_needs_no_display(name, tmp_path):
    done = in_a_new_process("export", name, "a.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_never_imports_qt():
    done = in_a_new_process("run", "frog", "--steps", 5, before="import sys; sys.modules['PySide6'] = None")
    assert (done.returncode, done.stderr) == (0, "")
