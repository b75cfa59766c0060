"""Asks what kind of random items to make."""

from PySide6.QtWidgets import QWidget

from lilyhop.engine.knapsack.generate import KINDS, random_knapsack
from lilyhop.engine.knapsack.model import MAX_ITEMS, Knapsack
from lilyhop.engine.limits import MAX_SEED
from lilyhop.engine.numbers import count_text, read_count
from lilyhop.gui.widgets.form_dialog import FormDialog


class GenerateDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        about = "They take the place of the table. Weights are whole numbers from 1 to 1,000."
        super().__init__(parent, "Generate items", about, "Generate")
        self.count = self.add_field("Items", "50")
        self.kind = self.add_choice("Values", {kind: kind for kind in KINDS})
        self.percent = self.add_field("Percent of the weight that fits", "30")
        self.seed = self.add_field("Seed", "1")
        self.check()

    def read(self) -> str:
        self._asked = (
            read_count(self.count.text(), "The number of items", 1, MAX_ITEMS),
            self.kind.currentData(),
            read_count(self.seed.text(), "The seed", 0, MAX_SEED),
            read_count(self.percent.text().rstrip("% "), "The percent", 1, 100) / 100,
        )
        return f"{count_text(self._asked[0], 'item')}. The same seed gives the same items."

    def knapsack(self) -> Knapsack:
        return random_knapsack(*self._asked)
