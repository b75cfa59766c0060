"""A private X server, so that tests and benchmarks never touch the user's screen or mouse."""

import os
import shutil
import subprocess

_servers = []


def has_virtual_screen():
    return all(map(shutil.which, ("Xvfb", "xdotool")))


def use_virtual_screen():
    """Point Qt at a new Xvfb, which ends by itself when this process lets go of it."""
    reading, writing = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(writing),
        "-screen",
        "0",
        "1440x900x24",
        "-nolisten",
        "tcp",
        "-terminate",
    ]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _servers.append(subprocess.Popen(command, pass_fds=[writing], **quiet))
    os.close(writing)
    with os.fdopen(reading) as announced:
        number = announced.readline().strip()
    assert number, "Xvfb did not start"
    os.environ.update(DISPLAY=f":{number}", QT_QPA_PLATFORM="xcb")
