"""How soon the real window answers, and what it costs at rest. Linux only.

Run it on an otherwise idle machine: .venv/bin/python tests/benchmarks/responses.py [WORD ...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from on_screen import Drawer, Paintings, application, playing, seconds_until, wait
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from lilyhop.engine.chain.families import family_chain
from lilyhop.engine.files.document import new_document
from lilyhop.engine.files.examples import examples

COMMAND = Path(sys.executable).with_name("lilyhop")
FORMULAS = [
    "-(x^2 + y^2 - 9)^2/20 - x/3",
    "-abs(x) - (y - sin(2x))^2",
    "-3 log(1 + x^2 + x y + y^2)",
    "log(exp(-(x-2)^2 - y^2) + exp(-(x+2)^2 - 3(y-1)^2))",
    "x - exp(x) - cosh(y - x)",
]


def spread(seconds):
    return f"{1000 * np.median(seconds):.0f} ms, at most {1000 * max(seconds):.0f}"


def start():
    def seconds_to_window(home):
        folders = {f"XDG_{kind}_HOME": home for kind in ("CACHE", "CONFIG", "STATE")}
        began = time.perf_counter()
        with subprocess.Popen([COMMAND], env=os.environ | folders) as process:
            search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
            while subprocess.run(search, capture_output=True).returncode:
                time.sleep(0.02)
            seconds = time.perf_counter() - began
            time.sleep(4)  # in which the first start compiles its kernels
            process.kill()
        return seconds

    with tempfile.TemporaryDirectory() as home:
        yield "The first start, until the window is up", f"{1000 * seconds_to_window(home):.0f} ms"
        yield "A later start", spread([seconds_to_window(home) for _ in range(3)])


def pause():
    seconds, idle = [], []
    for name in ("restaurant", "banana", "fifty-items"):
        with playing(examples()[name]) as user:
            for _ in range(10):
                seconds.append(seconds_until(lambda: not user.status.working, lambda: user.press("Space")))
                user.press("Space")
                wait(0.2)
            user.press("Space")
            wait(1.5)
            began = time.process_time()
            wait(3)
            idle.append((time.process_time() - began) / 3)
    yield "Pause at full speed, in each workspace", spread(seconds)
    yield "Processor time while paused", f"at most {max(idle):.1%} of a core"


def until_sampling_anew(user, act):
    """Until the plot holds counted draws from another target."""
    pane = user.workspace.stage.panes[0]
    old = pane.snapshot.reference
    seconds = seconds_until(
        lambda: pane.snapshot and pane.snapshot.reference is not old and pane.snapshot.counted, act
    )
    wait(0.4)
    return seconds


def formula():
    with playing(examples()["banana"]) as user:
        slider = user.workspace.target.parameters.sliders["b"].findChild(QSlider)
        moves = [until_sampling_anew(user, lambda: slider.setValue(slider.value() + 7)) for _ in range(10)]
        yield "A slider of the banana, until new draws show", spread(moves)
        editor, seconds = user.workspace.target.formula, []
        for text in FORMULAS:
            user.click(editor)
            user.press("Ctrl+A")
            user.type(text)
            seconds.append(until_sampling_anew(user, lambda: user.press("Return")))
        yield "A new formula, from Enter until its draws show", spread(seconds)


def drag():
    with playing(new_document(family_chain("grid", 10))) as user:
        drawer, handle = Drawer(user), user.window.windowHandle()
        at, began = drawer.state(user.model.states[44].name), time.perf_counter()
        QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=at)
        paintings = Paintings(drawer.canvas)
        while (angle := 3 * (time.perf_counter() - began)) < 12:
            QTest.mouseMove(handle, at + QPoint(round(90 * np.sin(angle)), round(90 - 90 * np.cos(angle))))
            wait(0.008)
        frames, within = paintings.cells
        QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=at + QPoint(20, 20))
        assert user.window.opened.modified
    yield "Dragging one of 100 states, at full speed", f"{frames} frames/s, 99% within {within}"


def memory():
    def megabytes_at(user, steps):
        while user.status.snapshot.taken * 64 < steps:
            wait(0.2)
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 10**6

    for name in ("restaurant", "banana", "fifty-items"):
        with playing(examples()[name], chains=64) as user:
            sizes = [megabytes_at(user, steps) for steps in (1e8, 1e10)]
        yield f"Memory past 10⁸ and 10¹⁰ steps of {name}", "{} and {} MB".format(*sizes)


def main(*words):
    print("| What | Measured |\n|---|---|")
    with application():
        for measure in (start, memory, pause, formula, drag):
            for cells in measure() if not words or measure.__name__ in words else ():
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
