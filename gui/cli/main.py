"""The commands. Each imports what it needs when it runs, so that the others start quickly."""

import sys
from pathlib import Path
from typing import Any

import click

from lilyhop.engine.density.model import Density
from lilyhop.engine.errors import InputError, NoAnswer
from lilyhop.engine.files.document import SUFFIX, Document
from lilyhop.engine.files.examples import examples
from lilyhop.engine.files.kinds import kind_of
from lilyhop.engine.numbers import read_count
from lilyhop.engine.report import Report
from lilyhop.engine.run.pacing import FULL_SPEED
from lilyhop.gui.cli import work
from lilyhop.gui.cli.exporting import export
from lilyhop.gui.cli.loading import load, open_unchanged, protect_inputs
from lilyhop.gui.cli.options import FILE, Options, given, model_options, output_options, thin_option
from lilyhop.gui.cli.printing import print_results, print_table
from lilyhop.gui.cli.qt import require_display, start_qt


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="lilyhop")
def commands() -> None:
    """A desktop simulator for Markov chains and MCMC.

    With no command, lilyhop [SOURCE] opens the window. SOURCE is a file or an example's name;
    --density or --log-density stands in for it.
    """


@commands.command()
@click.argument("source", required=False)
@click.option("--play", is_flag=True, help="Start playing at once.")
@click.option("--speed", metavar="N|max", help="Steps a second.")
@model_options
def window(source: str | None, play: bool, speed: str | None, **options: Any) -> None:
    """Open the window."""
    require_display()
    rate = FULL_SPEED if speed == "max" else read_count(speed, "--speed", 1, 10**12) if speed else None
    changed = given(options, tuple(options))
    # Options make it a different document, which Save must not write over the file.
    path = Path(source) if source and Path(source).is_file() and not changed else None
    document: Document | None
    if path and path.suffix.lower() == SUFFIX:
        document, notes = open_unchanged(str(path), options)
    elif not path and (source or changed):
        document, notes = load(source, options)
    else:
        document, notes = None, ()  # the window reads a table itself, or reopens the last document
    application = start_qt()
    from lilyhop.gui.application import open_window

    open_window(application, document, path, notes, play=play, speed=rate)


@commands.command(name="examples")
@click.option("--json", "as_json", is_flag=True, help="Print strict JSON alone.")
def list_examples(as_json: bool) -> None:
    """List the examples."""
    rows = [
        [name, kind_of(example.model), example.title, example.note] for name, example in examples().items()
    ]
    header = ["name", "kind", "title", "note"]
    if as_json:
        listed = [dict(zip(header, row, strict=True)) for row in rows]
        print_results({"examples": listed, "notes": []}, "example", as_json=True)
    else:
        print_table("", header[:3], [row[:3] for row in rows])


@commands.command()
@click.argument("source", required=False)
@model_options
@output_options
def analyze(source: str | None, **options: Any) -> None:
    """Print the exact answers."""
    document, notes = load(source, options)
    _print(work.analysis(document, options["steps"]), document, notes, options)


@commands.command()
@click.argument("source", required=False)
@click.option("--out", type=FILE, metavar="FILE", help="Write every draw, as .csv or .npz.")
@thin_option
@model_options
@output_options
def run(source: str | None, out: Path | None, thin: int | None, **options: Any) -> None:
    """Simulate, and print the results."""
    document, notes = load(source, options)
    if out:
        protect_inputs(out, source, options)
    elif thin:
        raise InputError("--thin is for the draws that --out writes. The results always use every step.")
    _print(work.run_results(document, work.simulate(document, out, thin or 1)), document, notes, options)


commands.add_command(export)


def _print(report: Report, document: Document, notes: tuple[str, ...], options: Options) -> None:
    report.notes[:0] = notes
    results = report.collect([key.strip() for key in (options["only"] or "").split(",") if key.strip()])
    subject = "variable" if isinstance(document.model, Density) else "state"
    print_results(results, subject, as_json=options["as_json"])


def main() -> None:
    words = sys.argv[1:]
    if not words or words[0] not in (*commands.commands, "-h", "--help", "--version"):
        words = ["window", *words]
    try:
        commands(words, prog_name="lilyhop")
    except (InputError, NoAnswer) as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit("There is not enough memory for this.")
