"""Reading for the window, which needs a position for every state."""

from dataclasses import replace
from pathlib import Path

from lilyhop.engine.chain.drawing.layout import with_positions
from lilyhop.engine.files.source import Opened, ReadOptions, open_source
from lilyhop.engine.run.job import Progress


def open_for_window(source: Path | str, options: ReadOptions, progress: Progress) -> Opened:
    """`source` is a file, or pasted text."""
    opened = open_source(source, options, progress)
    return replace(opened, document=with_positions(opened.document))
