"""Asks for a family of chains and a size."""

from functools import partial

from PySide6.QtWidgets import QWidget

from lilyhop.engine.chain.families import FAMILIES, family_chain
from lilyhop.engine.chain.model import ChainModel
from lilyhop.engine.files.document import Document
from lilyhop.engine.limits import MAX_SEED
from lilyhop.engine.numbers import read_count
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.settings import RunSettings
from lilyhop.gui.background import Latest
from lilyhop.gui.widgets.form_dialog import FormDialog

# From this size on, building holds the GIL for longer than a process takes to start.
_HEAVY_SIZE = 300


def ask_for_chain(parent: QWidget) -> Document | None:
    dialog = NewChainDialog(parent)
    dialog.exec()
    dialog.building.cancel()
    dialog.deleteLater()
    return dialog.made


class NewChainDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(
            parent, "New chain from a family", "You can edit it afterwards like any other.", "Create"
        )
        self.made: Document | None = None
        self.building = Latest(self)
        self.family = self.add_choice("Family", {name: family.title for name, family in FAMILIES.items()})
        self.count = self.add_field("Size", "")
        self.seed = self.add_field("Seed", "1")
        self.family.currentIndexChanged.connect(self._suit_family)
        self._suit_family()

    def read(self) -> str:
        self.building.cancel()
        name = self.family.currentData()
        family = FAMILIES[name]
        size = read_count(self.count.text(), family.size_name, family.least, family.most)
        self._asked = (
            name,
            size,
            read_count(self.seed.text(), "The seed", 0, MAX_SEED) if name == "random" else 0,
        )
        return f"{family.about} {family.size_name}: {size:,}."

    def accept(self) -> None:
        if self.is_valid:
            self.summary.setText("Building the chain…")
            heavy = self._asked[1] > _HEAVY_SIZE
            self.building.request(partial(_build, *self._asked), self._built, self.refuse, heavy=heavy)

    def _built(self, model: ChainModel) -> None:
        self.made = Document(title=self.family.currentText(), model=model, run=RunSettings(chains=1))
        super().accept()

    def _suit_family(self) -> None:
        self.count.setText(str(FAMILIES[self.family.currentData()].usual))
        self.seed.setEnabled(self.family.currentData() == "random")
        self.check()


def _build(name: str, size: int, seed: int, _: Progress) -> ChainModel:
    return family_chain(name, size, seed)
