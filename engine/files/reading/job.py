"""One read in progress: its options, and what it has to tell the user."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.printable import printable
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.files.reading.preview import PREVIEW_SIZE, Ambiguity, Choice, Preview, Refusal
from lilyhop.engine.run.job import Progress, no_progress


@dataclass
class Job:
    options: ReadOptions = field(default_factory=ReadOptions)
    progress: Progress = no_progress
    notes: list[str] = field(default_factory=list)
    preview: Preview = field(default_factory=Preview)
    _reported: float = field(default=0.0, init=False)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def show(self, **understood: Any) -> None:
        self.preview = replace(self.preview, **understood)

    def advance(self, share: float) -> None:
        """A report may cross to another process, so small steps are kept back."""
        if share >= min(self._reported + 0.005, 1):
            self._reported = share
            self.progress(share)

    def ask(self, message: str, choices: Mapping[str, Mapping[str, Any]]) -> Ambiguity:
        """Each choice is a label and the options that it changes."""
        offered = list(choices.items())[:PREVIEW_SIZE]
        return Ambiguity(message, tuple(Choice(label, replace(self.options, **to)) for label, to in offered))

    @contextmanager
    def refusing_as(self, name: str) -> Iterator[None]:
        """Give every refusal the source's name and the preview so far."""
        try:
            yield
        except InputError as error:
            refusal = error if isinstance(error, Refusal) else Refusal()
            refusal.args = (printable(f"{name}: {error}", 1500),)  # libraries quote the file as it is
            refusal.preview = self.preview
            raise refusal from None


def quoted(text: str) -> str:
    return f"“{printable(text, 60)}”"


def listed(texts: Sequence[str], most: int = 6) -> str:
    """The first few, quoted, as a phrase."""
    shown = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        shown.append(f"{len(texts) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def as_argument(name: str) -> str:
    """A name as it is typed after an option."""
    return name if name.replace(".", "").replace("_", "").isalnum() else f'"{name}"'
