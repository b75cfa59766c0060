"""The export command."""

from pathlib import Path
from typing import Any

import click

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.document import SUFFIX
from lilyhop.engine.files.writing.frames import LEAST_SECONDS, MOST_SECONDS
from lilyhop.engine.files.writing.sizes import LEAST_DPI, LEAST_TEXT, MOST_DPI, MOST_TEXT
from lilyhop.gui.cli.loading import load, protect_inputs
from lilyhop.gui.cli.options import count_option, given, model_options, thin_option
from lilyhop.gui.cli.printing import print_results


@click.command()
@click.argument("names", nargs=-1, metavar="SOURCE OUT")
@click.option("--view", metavar="NAME", help="The picture, plot or table. A wrong name lists them all.")
@click.option(
    "--size", metavar="SIZE", help="Of a picture: 1920x1080, 16x9cm, or a width alone, as in 3.5in."
)
@count_option("--dpi", LEAST_DPI, MOST_DPI, "Pixels to the inch. Default: 300.")
@count_option("--text-size", LEAST_TEXT, MOST_TEXT, "A plot's type and lines, in percent. Default: 100.")
@click.option("--background", type=click.Choice(["light", "dark", "none"]), help="Default: light.")
@count_option("--seconds", LEAST_SECONDS, MOST_SECONDS, "The length of a GIF. Default: 8.")
@thin_option
@model_options
@click.option("--json", "as_json", is_flag=True, help="Print strict JSON alone.")
def export(names: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Convert or draw, by OUT's extension.

    \b
    Figures    .png .svg .pdf, and .gif for a run
    LaTeX      .tex: the drawing, or a table with its fractions
    The chain  .csv .xlsx .json .graphml .dot .mtx .tra .lilyhop
    Draws      .csv .npz, with --steps
    Numbers    .csv .xlsx, with --view
    A report   .html
    """
    if len(names) != 2 and not (len(names) == 1 and given(options, ("density", "log_density"))):
        raise InputError("Give a SOURCE and the file to write, as in: lilyhop export frog frog.png")
    from lilyhop.gui.cli.outputs import write

    source, out = names[0] if len(names) == 2 else None, Path(names[-1])
    document, notes = load(source, options)
    if out.suffix.lower() != SUFFIX:
        protect_inputs(out, source, options)
    more = write(document, out, options)
    print_results({"written": str(out), "notes": [*notes, *more]}, "file", as_json=as_json)
