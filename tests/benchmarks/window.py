"""Frames a second beside steps a second: the real window at full speed.

Run it on an otherwise idle machine: .venv/bin/python tests/benchmarks/window.py [EXAMPLE:CHAINS ...]
"""

import sys
import time

from on_screen import Paintings, application, playing, wait
from samplers import rate_with_no_window

from lilyhop.engine.files.examples import examples
from lilyhop.gui.knapsack.picture import SackPicture
from lilyhop.gui.plots.plot import Plot

CASES = ["restaurant:1", "restaurant:64", "banana:4", "banana:64", "fifty-items:4"]
SECONDS = 6


def measure(name, chains):
    with playing(examples()[name], chains=chains) as user:
        pictures = [*user.window.findChildren(Plot), *user.window.findChildren(SackPicture)]
        watchers = [Paintings(picture) for picture in pictures if picture.isVisible()]
        first, began = user.status.snapshot.taken, time.perf_counter()
        wait(SECONDS)
        rate = (user.status.snapshot.taken - first) * chains / (time.perf_counter() - began) / 1e6
        # The live histogram, or the sack, is the picture that is painted for every frame.
        frames = max(watchers, key=lambda watcher: len(watcher.times)).cells
        document = user.document
    return *frames, f"{rate:.0f} M", f"{rate / rate_with_no_window(document):.0%}"


def main():
    print("| Example | Chains | Frames/s | 99% of frames within | Steps/s | Of the command's, on one core |")
    print("|---|---|---|---|---|---|")
    with application():
        for name, chains in (case.split(":") for case in sys.argv[1:] or CASES):
            print(f"| {name} | {chains} | {' | '.join(measure(name, int(chains)))} |", flush=True)


if __name__ == "__main__":
    main()
