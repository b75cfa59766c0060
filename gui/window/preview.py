"""Shows a table as it was understood, lists the repairs, and lets the user read it another way."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QFrame, QScrollArea, QWidget

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.preview_tables import chain_table, counts_table, raw_table, reading_sentence
from lilyhop.engine.files.source import PASTED, Ambiguity, Opened, Preview, ReadOptions, Refusal
from lilyhop.engine.numbers import parse_number
from lilyhop.engine.run.job import Progress
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import button, column, frame, label, row, split
from lilyhop.gui.widgets.cards import Banner, TabbedCard
from lilyhop.gui.widgets.fields import Field
from lilyhop.gui.widgets.table import TableView
from lilyhop.gui.window.preview_words import (
    ENCODINGS,
    HEADERS,
    KINDS,
    NO_COLUMN,
    ORIENTATIONS,
    SEPARATORS,
    TITLES,
    in_window_words,
)

Read = Callable[[ReadOptions, Progress], Opened]

_MOST_BUTTONS = 4


class PreviewDialog(QDialog):
    def __init__(self, parent: QWidget, theme: Theme, name: str, read: Read, *, heavy: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Read {name}")
        self.resize(min(1120, parent.width() - 60), min(760, parent.height() - 60))
        self._name = name
        self.opened: Opened | None = None
        self._read, self._heavy, self._options = read, heavy, ReadOptions()
        self._reading = Latest(self)
        self.choices: dict[str, QComboBox] = {}
        self._values: dict[str, list[Any]] = {}  # what each entry of a choice sets its option to
        self._holders: dict[str, QFrame] = {}
        self.cell_range = Field(TITLES["cell_range"], lambda text: self._change("cell_range", text or None))
        self.smoothing = Field(TITLES["smoothing"], self._smooth)
        self.smoothing.setPlaceholderText("0")
        fields = {"cell_range": self.cell_range, "smoothing": self.smoothing}
        holders = [self._holder(option, fields.get(option) or self._choice(option)) for option in TITLES]
        controls = column(*holders, None, spacing=7)
        self.banner = Banner()
        self.raw = TableView(theme, "The file", least_width=44)
        self.chain, self.counts = TableView(theme, "The chain"), TableView(theme, "Counts")
        self._results = TabbedCard({"As it was understood": self.chain, "Counts and intervals": self.counts})
        self.accept_button = button("Open", self.accept, "primary")
        buttons = row(
            button("Start over", partial(self._read_as, ReadOptions())), None, button("Cancel", self.reject)
        )
        buttons.addWidget(self.accept_button)
        tables = split(Qt.Orientation.Vertical, (TabbedCard({"As it is": self.raw}), 4), (self._results, 5))
        side = QScrollArea(widgetResizable=True)
        side.setWidget(frame(controls))
        side.setFixedWidth(235)
        body = row(side, (column(self.banner, (tables, 1), spacing=10), 1), spacing=14)
        self.setLayout(column((body, 1), buttons, spacing=12, margins=(16, 16, 16, 14)))
        self.accept_button.setDefault(True)
        self.finished.connect(lambda: self._reading.cancel())
        self._ticks = QTimer(self, interval=100)
        self._ticks.timeout.connect(self._show_progress)

    def show_outcome(self, outcome: Opened | Exception) -> None:
        self._ticks.stop()
        self.opened = outcome if isinstance(outcome, Opened) else None
        self.accept_button.setEnabled(self.opened is not None)
        preview = outcome.preview if isinstance(outcome, Opened | Refusal) else Preview()
        if isinstance(outcome, Opened):
            repairs = (
                "\n".join(f"• {in_window_words(note)}" for note in outcome.notes) or "Nothing needed repair."
            )
            self.banner.say("info" if outcome.notes else "good", reading_sentence(preview), repairs)
        elif isinstance(outcome, Ambiguity):
            answers = {
                each.label: partial(self._read_as, each.options) for each in outcome.choices[:_MOST_BUTTONS]
            }
            self.banner.say("warning", "This needs your decision", self._reason(outcome), answers)
        else:
            self.banner.say("bad", "This does not give a chain", self._reason(outcome))
        self.raw.show_table(raw_table(preview))
        self.chain.show_table(chain_table(preview))
        self._results.setVisible(self.opened is not None)
        self.counts.show_table(counts_table(preview))
        self._results.tabs.setTabVisible(1, bool(preview.estimates))
        self._show_controls(preview)

    def _reason(self, error: Exception) -> str:
        """Without the source's name, which is in the title."""
        return in_window_words(describe(error).removeprefix(f"{self._name}: ").removeprefix(f"{PASTED}: "))

    def _show_controls(self, preview: Preview) -> None:
        options, columns = self._options, {name: name for name in preview.column_names}
        is_log = "sequence" in (preview.layout, options.read_as)
        is_list = is_log or preview.layout != "matrix"
        sheets = {name: name for name in preview.sheets if len(preview.sheets) > 1}
        self._offer("sheet", sheets, preview.sheet)
        self._offer("read_as", KINDS, KINDS.get(preview.layout or ""))
        self._offer("orientation", ORIENTATIONS, ORIENTATIONS.get(preview.orientation or ""))
        self._offer("column", columns if is_list else {}, preview.column)
        for option, found in (("by", None), ("order_by", preview.order_by)):
            self._offer(option, {"": NO_COLUMN[option], **columns} if is_log else {}, found)
        self._offer("header", HEADERS if is_list else {}, None)
        for option in ("drop", "absorb"):
            # Each pick adds to the states already chosen.
            chosen = getattr(options, option)
            more = {
                (*chosen, name): f"{'and ' * bool(chosen)}{name}"
                for name in preview.states
                if name not in chosen
            }
            self._offer(option, ({chosen: ", ".join(chosen)} if chosen else {}) | more, None)
        self._offer("separator", {} if preview.sheets else SEPARATORS, None)
        self._offer("encoding", ENCODINGS if preview.encoding else {}, None)
        self._holders["smoothing"].setVisible(is_log or preview.unit == "counts" or bool(options.smoothing))
        self.smoothing.show_text(f"{options.smoothing:g}" if options.smoothing else "")
        self.cell_range.show_text(options.cell_range or "")
        self.cell_range.setPlaceholderText(preview.cell_range or "such as B2:F6")

    def _holder(self, option: str, control: QWidget) -> QFrame:
        self._holders[option] = frame(column(label(TITLES[option], "muted"), control, spacing=2))
        return self._holders[option]

    def _choice(self, option: str) -> QComboBox:
        choice = self.choices[option] = QComboBox(minimumContentsLength=8)
        choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        choice.setAccessibleName(TITLES[option])
        choice.activated.connect(lambda: self._change(option, self._values[option][choice.currentIndex()]))
        return choice

    def _offer(self, option: str, titles: Mapping[Any, str], found: str | None) -> None:
        choice, chosen, unset = (
            self.choices[option],
            getattr(self._options, option),
            getattr(ReadOptions(), option),
        )
        first = "No state" if unset == () else f"{found} (found)" if found and chosen is None else "Automatic"
        values = self._values[option] = [unset, *titles]
        choice.clear()
        choice.addItems([first, *titles.values()])
        choice.setCurrentIndex(values.index(chosen) if chosen in values else 0)
        self._holders[option].setVisible(bool(titles))

    def _smooth(self, text: str) -> None:
        count = parse_number(text or "0")
        if count is None or not 0 <= count <= 10**9:
            raise InputError(f'The count to add must be a number of 0 or more, not "{text}".')
        self._change("smoothing", float(count))

    def _change(self, option: str, value: Any) -> None:
        # What was chosen for one sheet means nothing on another.
        self._read_as(replace(ReadOptions() if option == "sheet" else self._options, **{option: value}))

    def _read_as(self, options: ReadOptions) -> None:
        self._options, self.opened = options, None
        self.accept_button.setEnabled(False)
        self._reading.request(
            partial(self._read, options), self.show_outcome, self.show_outcome, heavy=self._heavy
        )
        self._ticks.start()

    def _show_progress(self) -> None:
        if self._reading.slow:
            self.banner.say("info", "Reading…", f"{self._reading.fraction or 0:.0%}")
