"""The report: the model, the settings, the figures and the answers, on one HTML page."""

from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec

from lilyhop.engine.chain.model import ChainModel, DrawnChain, LargeChain
from lilyhop.engine.chain.topics.question import Exhibit
from lilyhop.engine.chain.views.matrix import matrix_table
from lilyhop.engine.files.atomic import replacing
from lilyhop.engine.files.document import SUFFIX, Document
from lilyhop.engine.files.writing.answers import every_reply
from lilyhop.engine.files.writing.facts import model_facts, run_facts
from lilyhop.engine.files.writing.html_page import Listing, Part, Picture, Section, html_page
from lilyhop.engine.files.writing.results import remarks, result_tables
from lilyhop.engine.files.writing.sizes import page_for
from lilyhop.engine.plots import Lines
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.simulation import Snapshot
from lilyhop.gui.cli.work import analysis, run_results
from lilyhop.gui.export.apart import in_a_process
from lilyhop.gui.export.figure import Figure, plot_figure
from lilyhop.gui.export.pictures import svg_of
from lilyhop.gui.export.recording import record

_LONGEST_LISTED_DOCUMENT = 6000


def save_report(
    document: Document,
    title: str,
    snapshot: Snapshot | None,
    figures: Mapping[str, Figure],
    path: Path,
    progress: Progress,
) -> None:
    """Without counted steps, it holds the model and the exact answers alone."""
    model, counted = document.model, snapshot.counted if snapshot else 0
    pictures: list[Part] = []
    for figure in list(figures.values())[: None if counted else 1]:
        progress(0.5 * len(pictures) / len(figures))
        pictures.append(_picture(figure))
    described: list[Part] = [*pictures[:1], *result_tables(model_facts(model)).values()]
    if isinstance(model, ChainModel):
        described.insert(1, matrix_table(model))
    sections = [
        Section("The model", described),
        Section("Settings", [*result_tables(run_facts(document.run, counted)).values()]),
    ]
    if snapshot and counted:
        sections.append(
            Section("The run", [*_parts(run_results(document, snapshot).collect()), *pictures[1:]])
        )
    sections += _answers(document, lambda done: progress(0.5 + 0.5 * done))
    if (
        not isinstance(model, LargeChain)
        and len(text := msgspec.json.encode(document)) < _LONGEST_LISTED_DOCUMENT
    ):
        about = f"Saved as a {SUFFIX} file, this gives the same run again."
        sections.append(Section("The document", [about, Listing(text.decode())]))
    page = html_page(title, document.note, sections, f"Made with Lilyhop {version('lilyhop')}")
    with replacing(path) as file:
        file.write(page.encode())
        progress(1.0)


def _answers(document: Document, progress: Progress) -> Iterator[Section]:
    model = document.model
    if not isinstance(model, ChainModel):
        yield Section("Exact answers", _parts(analysis(document, None).collect()))
        return
    yield Section("Exact answers", [])
    ask = partial(every_reply, model)
    replies = ask(progress) if isinstance(model, DrawnChain) else in_a_process(ask, progress)
    for title, reply in replies.items():
        progress(1.0)
        yield Section(title, [reply.sentence, *(_exhibit(title, each) for each in reply.exhibits)], level=3)


def _parts(results: Mapping[str, Any]) -> list[Part]:
    return [*result_tables(results).values(), *remarks(results)]


def _exhibit(title: str, exhibit: Exhibit) -> Part:
    if isinstance(exhibit, Lines):
        return _picture(plot_figure(title, exhibit)) if exhibit.series else exhibit.empty
    return Listing(exhibit) if isinstance(exhibit, str) else exhibit


def _picture(figure: Figure) -> Picture:
    # Two stand side by side, so their type is made larger.
    page = page_for(figure.size, text=120)
    return Picture(figure.title, svg_of(record(figure, page.layout), page))
