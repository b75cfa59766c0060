"""What the window asks of the view of any kind of document."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from lilyhop.engine.run.runner import Status
from lilyhop.gui.export.figure import Figure
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme

# Up to this many steps a second, each one is drawn and explained.
EXPLAINED_SPEED = 10
SLOW_DOWN = f"Pause, or slow down to {EXPLAINED_SPEED} steps a second, to have each step explained."


def is_explained(status: Status) -> bool:
    return not status.playing or status.speed <= EXPLAINED_SPEED


class Workspace(QWidget):
    """It holds nothing that the document and the run do not, so a change of theme simply builds a new one."""

    # The card that a presentation leaves out until it is asked for.
    controls: QWidget

    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__()
        self.opened = opened
        self.theme = theme
        # Whether it may bring up the tab that suits the first answers.
        self.chooses_tabs = True
        # The actions that this workspace offers, by their keys in the table of actions.
        self.commands: dict[str, Callable[[], object]] = {}

    def show_document(self) -> None:
        """Called once it is built, and after every edit, undo and redo."""
        raise NotImplementedError

    def show_hiding(self) -> None:
        """Called once it is built, and whenever the exact answers are hidden or shown."""
        raise NotImplementedError

    def show_frame(self, status: Status) -> bool:
        """Called for each frame, and now and then at rest. Returns whether it wants the next frame soon."""
        raise NotImplementedError

    def figures(self) -> dict[str, Figure]:
        """What can be exported now, by the names that `--view` takes."""
        raise NotImplementedError

    def layout_name(self, name: str) -> str:
        """A presentation keeps dividers of its own."""
        return f"presenting/{name}" if self.theme.presenting else name
