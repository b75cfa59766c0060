"""Every way in for a file or a pasted table: read in the background, and previewed unless it is clean."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lilyhop.engine.chain.carry import carry_over
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.files.laid_out import open_for_window
from lilyhop.engine.files.source import Ambiguity, Opened, ReadOptions, Refusal
from lilyhop.gui.background import describe
from lilyhop.gui.window.preview import PreviewDialog

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_HEAVY_BYTES = 300_000


def read(
    window: "MainWindow", source: Path | str, use: Callable[[Opened], object], *, ask: bool = False
) -> None:
    """`source` is a file, or pasted text. With `ask`, a clean table is previewed too."""
    name = "the pasted text" if isinstance(source, str) else source.name
    size = len(source) if isinstance(source, str) else source.stat().st_size if source.is_file() else 0
    reader, heavy = partial(open_for_window, source), size > _HEAVY_BYTES

    def preview(outcome: Opened | Exception) -> None:
        dialog = PreviewDialog(window, window.theme, name, reader, heavy=heavy)
        dialog.show_outcome(outcome)
        dialog.accepted.connect(lambda: dialog.opened and use(dialog.opened))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def done(opened: Opened) -> None:
        show = preview if opened.notes or (ask and opened.preview.state_count) else use
        show(opened)

    def failed(error: Exception) -> None:
        # A message that names an option needs the preview's controls.
        if isinstance(error, Ambiguity) or (
            isinstance(error, Refusal) and (error.preview.cells or "--" in str(error))
        ):
            preview(error)
        else:
            window.notice.tell("bad", f"Nothing was read from {name}", describe(error))

    window.work.start(f"Reading {name}", partial(reader, ReadOptions()), done, failed, heavy=heavy)


def read_into_view(window: "MainWindow", source: Path | str, *, ask: bool = False) -> None:
    """The table takes the place of the chain in view, as one undo step."""
    tab = window.tab

    def use(opened: Opened) -> None:
        new = opened.document.model
        old = tab.opened.document.model if tab in window.all_tabs else None
        if isinstance(old, ChainModel) and isinstance(new, ChainModel):
            tab.opened.edit_model(carry_over(old, new), "Import a table")
            if fit := tab.workspace.commands.get("fit"):
                fit()
        else:
            window.add_document(opened.document)

    read(window, source, use, ask=ask)
