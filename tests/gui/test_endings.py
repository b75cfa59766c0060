"""A fault leaves the document editable, and closing waits for no work."""

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QLabel, QMessageBox
from real_window import real_window

from lilyhop.engine.density.model import Density
from lilyhop.engine.files.document import new_document, save_document
from lilyhop.engine.run.pacing import Batches

COMPILING = """
from numba.core.compiler_lock import global_compiler_lock as lock

def compiling():
    if free := lock._lock.acquire(blocking=False):
        lock._lock.release()
    return not free

when(compiling, window.close)
"""
EXPORTING = """
from lilyhop.engine.files.writing.draws import write_draws
from lilyhop.engine.run.start import start_run

(out := folder / "out").mkdir()
document = window.opened.document
export = lambda progress: write_draws(start_run(document), 10**13, out / "draws.csv", progress, 10**9)
window.work.start("Writing", export, print, print)
taken = lambda: (snapshot := window.opened.runner.status.snapshot) and snapshot.taken
when(lambda: taken() and list(out.iterdir()), window.close)
"""
FAULTY = """
def carry_on():
    print(window.notice.detail.text(), window.opened.runner.status.playing, flush=True)
    window.opened.edit_run("Seed", seed=77)
    window.opened.save(folder / "after.lilyhop")
    window.close()

when(window.notice.isVisible, carry_on)
1 / 0
"""


def ended(process):
    output, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    return output, errors


def test_closing_during_a_compilation(tmp_path):
    with real_window(tmp_path, COMPILING, "banana", "--play", compiles=True) as process:
        assert "Traceback" not in ended(process)[1]


def test_closing_during_a_run_and_an_export_leaves_no_file(tmp_path):
    with real_window(tmp_path, EXPORTING, "frog", "--play", "--speed", "max") as process:
        assert "Traceback" not in ended(process)[1]
    assert list((tmp_path / "out").iterdir()) == []


def test_an_error_in_a_handler_stops_the_run_and_leaves_the_document_editable(tmp_path):
    with real_window(tmp_path, FAULTY, "frog", "--play") as process:
        said = ended(process)[0]
    assert "ZeroDivisionError" in said
    assert said.split()[-1] == "False"
    assert '"seed": 77' in (tmp_path / "after.lilyhop").read_text("utf-8")


@pytest.mark.parametrize("example", ["frog", "banana", "greedy-fails"])
def test_an_error_in_the_engine_is_told_and_an_edit_starts_a_new_run(start, monkeypatch, example):
    def fail(*_):
        raise IndexError("a slip")

    user = start(example)
    user.until_at_rest()
    with monkeypatch.context() as patch:
        patch.setattr(Batches, "advance", fail)
        user.press("Space")
        labels = user.window.findChildren
        user.until(lambda: any("a slip" in each.text() and each.isVisible() for each in labels(QLabel)))
        assert not user.status.working
    user.press("Ctrl+Shift+R")
    user.until(lambda: user.status.snapshot)
    assert user.window.opened.modified


def test_a_half_typed_formula_opens_from_the_command_line(tmp_path):
    save_document(new_document(Density("-x^2 + sin(")), path := tmp_path / "half.lilyhop")
    script = "print(window.opened.document.model.formula, flush=True)\nwindow.close()"
    with real_window(tmp_path, script, str(path)) as process:
        assert ended(process)[0].strip() == "-x^2 + sin("


def test_the_document_in_view_is_remembered_though_another_is_asked_about(start, tmp_path):
    user = start("frog")
    user.window.opened.edit_run("Seed", seed=5)
    user.window.add_document(new_document(Density("-x^2")), tmp_path / "in view.lilyhop")
    user.answering(lambda box: box.button(QMessageBox.StandardButton.Discard).click(), by=user.window.close)
    assert QSettings().value("last_document") == str(tmp_path / "in view.lilyhop")
