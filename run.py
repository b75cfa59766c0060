"""Sets up .venv, then opens Lilyhop. `python run.py test` runs the tests; other arguments go to `lilyhop`."""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
# What Qt needs on Linux and its wheel leaves out, with the Debian package that holds it.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
}


def lacks(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return True
    return False


def install_system_packages(*, qt: bool, tests: bool) -> None:
    missing = [package for library, package in LIBRARIES.items() if qt and lacks(library)]
    missing += [program.lower() for program in ("Xvfb", "xdotool") if tests and not shutil.which(program)]
    missing += [] if importlib.util.find_spec("ensurepip") else [f"python3.{sys.version_info.minor}-venv"]
    if not missing:
        return
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if all(map(shutil.which, ["apt-get", *sudo])):
        print("Installing system packages:", *missing, file=sys.stderr)
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"], stdout=sys.stderr)
        if not subprocess.call([*apt, "install", "-y", *missing, *["fonts-inter"] * qt], stdout=sys.stderr):
            return
    print("Lilyhop needs these system packages (by their Debian names):", *missing, file=sys.stderr)


def install_project(*, tests: bool) -> None:
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / ("installed-with-tests" if tests else "installed")
    if stamp.exists() and stamp.read_text() == recipe:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr)
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    for command in ([sys.executable, "-m", "venv", ENVIRONMENT], [*pip, "-e", ".[test]" if tests else "."]):
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
            sys.exit("Setting up failed, for the reason above. Run this again to retry.")
    stamp.write_text(recipe)


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Lilyhop needs Python 3.11 or later.")
    tests = words[:1] == ["test"]
    if sys.platform == "linux":
        install_system_packages(qt=words[:1] not in (["analyze"], ["run"], ["examples"]), tests=tests)
    install_project(tests=tests)
    try:
        if tests:
            return subprocess.call([PROGRAMS / "pytest", *words[1:]], cwd=ROOT)
        return subprocess.call([PROGRAMS / "lilyhop", *words])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
