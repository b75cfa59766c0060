"""Frames a second beside steps a second: the real window at full speed, under Xvfb at 1440 x 900.

Run it on an otherwise idle machine: .venv/bin/python tests/benchmarks/window.py [EXAMPLE:CHAINS ...]
"""

import sys
import time
from pathlib import Path

import lilyhop.gui.cli  # noqa: F401  (it sets the number of BLAS threads, as the command does)

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication
from virtual_screen import use_virtual_screen

from lilyhop.engine.files.examples import examples
from lilyhop.engine.run.pacing import FULL_SPEED
from lilyhop.gui.application import prepare, share_the_interpreter
from lilyhop.gui.knapsack.picture import SackPicture
from lilyhop.gui.plots.plot import Plot
from lilyhop.gui.theme import LIGHT
from lilyhop.gui.window.main_window import MainWindow

CASES = ["restaurant:1", "restaurant:64", "banana:4", "banana:64", "fifty-items:4"]
SECONDS = 6


class Paintings(QObject):
    """When a plot was painted."""

    def __init__(self, plot):
        super().__init__(plot)
        self.times = []
        (plot.viewport() if isinstance(plot, Plot) else plot).installEventFilter(self)

    def eventFilter(self, watched, event):  # noqa: N802
        if event.type() == QEvent.Type.Paint:
            self.times.append(time.perf_counter())
        return False


def wait(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def measure(name, chains):
    example = examples()[name]
    window = MainWindow(replace(example, run=replace(example.run, chains=chains)), LIGHT)
    window.show()
    runner = window.opened.runner
    window.run_bar.set_speed(FULL_SPEED)
    runner.play()
    while not (runner.status.snapshot and runner.status.snapshot.counted):
        wait(0.2)
    wait(1.5)
    pictures = [*window.findChildren(Plot), *window.findChildren(SackPicture)]
    watchers = [Paintings(picture) for picture in pictures if picture.isVisible()]
    first, began = runner.status.snapshot.taken, time.perf_counter()
    wait(SECONDS)
    steps, seconds = (runner.status.snapshot.taken - first) * chains, time.perf_counter() - began
    # The live histogram, or the sack, is the picture that is painted for every frame.
    gaps = np.diff(max((watcher.times for watcher in watchers), key=len))
    window.close()
    return 1 / gaps.mean(), 1000 * np.quantile(gaps, 0.99), steps / seconds / 1e6


def main():
    use_virtual_screen()
    _application = prepare(QApplication(["lilyhop"]))
    QApplication.setApplicationName("lilyhop-benchmark")
    _collector = share_the_interpreter()
    print("| Example | Chains | Frames/s | 99% of frames within | Steps/s |\n|---|---|---|---|---|")
    for name, chains in (case.split(":") for case in sys.argv[1:] or CASES):
        frames, slow, rate = measure(name, int(chains))
        print(f"| {name} | {chains} | {frames:.0f} | {slow:.0f} ms | {rate:.0f} M |", flush=True)


if __name__ == "__main__":
    main()
