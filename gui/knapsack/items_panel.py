"""The capacity and the table of items, with the ways to fill it."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QApplication, QHeaderView, QWidget

from lilyhop.engine.errors import InputError
from lilyhop.engine.files.reading.options import ReadOptions
from lilyhop.engine.knapsack import edits
from lilyhop.engine.knapsack.model import Knapsack
from lilyhop.engine.knapsack.problem import read_amount
from lilyhop.engine.knapsack.reading import read_items
from lilyhop.engine.numbers import count_text
from lilyhop.gui.background import Latest, describe
from lilyhop.gui.export.panels import FormTable
from lilyhop.gui.knapsack.generate_dialog import GenerateDialog
from lilyhop.gui.open_document import OpenDocument
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import button, column, label, row, term_label, with_role
from lilyhop.gui.widgets.fields import Field
from lilyhop.gui.widgets.file_dialogs import ask_for_file


class ItemsPanel(QWidget):
    def __init__(self, opened: OpenDocument, theme: Theme) -> None:
        super().__init__()
        self._opened = opened
        self._model = Knapsack()
        self.reading = Latest(self)
        self._heading = label(role="heading")
        self.capacity = Field("Capacity", self._set_capacity, 96)
        self.table = FormTable(theme, "Items", 58)
        self.table.contents = edits.item_list(self._model)
        self.table.edited.connect(self._set_cell)
        self.table.selectionModel().selectionChanged.connect(self._offer_removal)
        self._remove = button("Remove", self.remove_selected, "small", "Remove the selected rows")
        buttons = row(
            button("Paste", self.paste, "small", "Take the items from a table on the clipboard"),
            button("Open…", self.ask_for_items, "small", "Take the items from a file"),
            button("Generate…", self.generate, "small", "Make random items"),
            self._remove,
            spacing=4,
        )
        top = row(self._heading, None, term_label("Capacity"), self.capacity)
        self.setLayout(column(top, (self.table, 1), buttons))

    def show_model(self, model: Knapsack) -> None:
        self._model = model
        self._heading.setText(count_text(len(model.items), "item") if model.items else "Items")
        self.capacity.show_text(model.capacity)
        try:
            read_amount(model.capacity, "The capacity")
        except InputError:
            with_role(self.capacity, "invalid" if model.items else "")
        else:
            with_role(self.capacity, "")
        self.table.contents = edits.item_list(model)
        self.table.show_table(edits.items_table(model))
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._offer_removal()

    def paste(self) -> None:
        text, current = QApplication.clipboard().text(), self.table.currentIndex()
        is_one_cell = text.strip() and not any(mark in text.strip() for mark in "\t\n")
        if is_one_cell and self.table.hasFocus() and current.isValid():
            self._set_cell(current.row(), current.column(), text)
        else:
            self._read(text, "Paste items", "Nothing was pasted")

    def ask_for_items(self) -> None:
        if path := ask_for_file(self, "Open a table of items"):
            self._read(path, "Open items", f"{path.name} was not opened")

    def generate(self) -> None:
        dialog = GenerateDialog(self.window())
        if dialog.exec():
            self._opened.edit_model(dialog.knapsack(), "Generate items")
        dialog.deleteLater()

    def remove_selected(self) -> None:
        rows, scrolled = self._selected_rows(), self.table.verticalScrollBar().value()
        self.table.clearSelection()
        self._opened.edit_model(edits.remove_items(self._model, rows), "Remove items")
        self.table.verticalScrollBar().setValue(scrolled)

    def _selected_rows(self) -> set[int]:
        blocks = self.table.selectionModel().selection()
        spans = (blocks.at(place) for place in range(blocks.count()))
        return {
            at for span in spans for at in range(span.top(), min(span.bottom() + 1, len(self._model.items)))
        }

    def _offer_removal(self) -> None:
        self._remove.setEnabled(bool(self._selected_rows()))

    def _read(self, source: Path | str, name: str, failure: str) -> None:
        def done(read: tuple[Knapsack, tuple[str, ...]]) -> None:
            model, notes = read
            self._opened.edit_model(replace(model, capacity=model.capacity or self._model.capacity), name)
            if notes:
                self._opened.noticed.emit("info", "How the table was read", " ".join(notes))

        self.reading.request(
            lambda _: read_items(source, ReadOptions()),
            done,
            lambda error: self._opened.noticed.emit("bad", failure, describe(error)),
        )

    def _set_capacity(self, text: str) -> None:
        self._opened.edit_model(replace(self._model, capacity=text), "Set the capacity")

    def _set_cell(self, at: int, place: int, text: str) -> None:
        key = self.table.table.columns[place].key
        self._opened.edit_model(edits.set_text(self._model, at, key, text), f"Set a {key}")
