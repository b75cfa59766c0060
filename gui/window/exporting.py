"""The Export menu, and the same choices in each panel's context menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QWidget

from lilyhop.engine.chain.model import ChainModel, DrawnChain
from lilyhop.engine.chain.resolve import faults
from lilyhop.engine.errors import InputError
from lilyhop.engine.files.writing.chains import CHAIN_FORMATS, write_chain
from lilyhop.engine.files.writing.latex import latex_table, write_latex
from lilyhop.engine.files.writing.sizes import Page, page_for
from lilyhop.engine.files.writing.tables import TABLE_FORMATS, as_table, pasted_text, write_table
from lilyhop.engine.run.job import Progress
from lilyhop.engine.run.start import start_run
from lilyhop.engine.tables import Table
from lilyhop.gui.background import describe
from lilyhop.gui.export.figure import Figure, numbers_behind
from lilyhop.gui.export.figure_dialog import FigureDialog
from lilyhop.gui.export.marks import Sketch
from lilyhop.gui.export.panels import Offer, offer_at, tables_in_view
from lilyhop.gui.export.pictures import PICTURE_FORMATS, image_of, save_picture, svg_of
from lilyhop.gui.export.recording import on_window_thread, record
from lilyhop.gui.widgets.file_dialogs import ask_for_new_file
from lilyhop.gui.window.actions import finish_typing

if TYPE_CHECKING:
    from lilyhop.gui.window.main_window import MainWindow

_STEPS_OF_NO_RUN = 1000


def add_export_choices(menu: QMenu, panel: QWidget) -> None:
    """For a panel that has a context menu of its own."""
    if exporting := panel.window().findChild(Exporting):
        menu.addSeparator()
        exporting.fill_for(menu, panel)


class Exporting(QObject):
    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._menu = window, menu
        menu.aboutToShow.connect(self._fill_main_menu)
        # A right click that no panel takes for itself comes up to the tabs.
        window.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.tabs.customContextMenuRequested.connect(self._pop_up)

    def fill_for(self, menu: QMenu, widget: QWidget | None) -> None:
        finish_typing()
        figures = self._window.tab.workspace.figures()
        if offer := offer_at(widget, figures):
            self._add_offer(menu, offer)
        else:
            self._add_everything(menu, figures)

    def _pop_up(self, at: QPoint) -> None:
        tabs = self._window.tabs
        menu = QMenu(tabs)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_for(menu, tabs.childAt(at))
        menu.popup(tabs.mapToGlobal(at))

    def _fill_main_menu(self) -> None:
        finish_typing()
        for submenu in self._menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        self._menu.clear()
        self._add_everything(self._menu, self._window.tab.workspace.figures())

    def _add_everything(self, menu: QMenu, figures: dict[str, Figure]) -> None:
        window = self._window
        pictures = [Offer(each.title, each, partial(_numbers_of, each)) for each in figures.values()]
        for offers in (pictures, tables_in_view(window.tab.workspace)):
            for offer in offers:
                self._add_offer(menu.addMenu(offer.title.replace("&", "&&")), offer)
            menu.addSeparator()
        if isinstance(model := window.opened.document.model, ChainModel):
            formats = menu.addMenu("The chain")
            for suffix, kind in CHAIN_FORMATS.items():
                formats.addAction(f"{kind}…", partial(self._chain, model, suffix))
        runs = window.opened.runner.status.snapshot is not None
        menu.addAction("Draws…", self._draws)
        menu.addAction("Animation as GIF…", partial(self._animation, figures)).setEnabled(
            runs and bool(figures)
        )
        why_not = " (show the answers first)" * window.hides_answers
        menu.addAction(f"Report as HTML…{why_not}", self._report).setEnabled(not why_not)

    def _add_offer(self, menu: QMenu, offer: Offer) -> None:
        if figure := offer.figure:
            menu.addAction("Export the figure…", partial(self._figure, figure))
            menu.addAction("Copy the figure", partial(self._copy_figure, figure))
            menu.addSeparator()
        if figure and (tikz := figure.tikz):
            save = partial(
                self._write, offer.title, "LaTeX", ".tex", lambda path, _: write_latex(tikz(), path)
            )
            menu.addAction("Export as TikZ…", save)
            menu.addAction("Copy as TikZ", partial(self._copy_text, "the drawing as TikZ", tikz))
            menu.addSeparator()
        if numbers := offer.numbers:
            for suffix, kind in TABLE_FORMATS.items():
                menu.addAction(
                    f"Export the numbers as {kind}…", partial(self._table, offer.title, numbers, suffix)
                )
            for text, spell in (("for a spreadsheet", pasted_text), ("as LaTeX", latex_table)):
                copy = partial(self._copy_text, f"the numbers {text}", partial(_spelled, spell, numbers))
                menu.addAction(f"Copy the numbers {text}", copy)

    def _figure(self, figure: Figure) -> None:
        if not _accepted(dialog := FigureDialog(self._window, figure)):
            return
        sketch, page, suffix, copies = dialog.sketch, dialog.page, dialog.format.currentData(), dialog.copies
        if copies:
            self._copy_picture(sketch, page)
        else:
            self._write(figure.title, PICTURE_FORMATS[suffix], suffix, partial(save_picture, sketch, page))

    def _copy_figure(self, figure: Figure) -> None:
        page = page_for(figure.size)
        self._copy_picture(record(figure, page.layout), page)

    def _copy_picture(self, sketch: Sketch, page: Page) -> None:
        def copy(pictures: tuple[QImage, bytes]) -> None:
            held = QMimeData()
            held.setImageData(pictures[0])
            held.setData("image/svg+xml", pictures[1])
            QApplication.clipboard().setMimeData(held)
            self._window.notice.tell("good", "Copied the figure")

        self._window.work.start(
            "Copying", lambda _: (image_of(sketch, page), svg_of(sketch, page)), copy, self._failed
        )

    def _copy_text(self, what: str, make: Callable[[], str]) -> None:
        def copy(text: str) -> None:
            QApplication.clipboard().setText(text)
            self._window.notice.tell("good", f"Copied {what}")

        self._window.work.start("Copying", lambda _: make(), copy, self._failed)

    def _table(self, title: str, numbers: Callable[[], Table], suffix: str) -> None:
        self._write(
            title,
            TABLE_FORMATS[suffix],
            suffix,
            lambda path, progress: write_table(numbers(), path, progress),
        )

    def _chain(self, model: ChainModel, suffix: str) -> None:
        """An unfinished chain is refused before a file's name is asked for."""
        if isinstance(model, DrawnChain) and (fault := next(faults(model), None)):
            self._failed(InputError(fault.message))
        else:
            self._write("chain", CHAIN_FORMATS[suffix], suffix, partial(write_chain, model))

    def _draws(self) -> None:
        from lilyhop.engine.files.writing.draws import DRAW_FORMATS, write_draws
        from lilyhop.gui.export.draws_dialog import DrawsDialog

        opened = self._window.opened
        opened.runner.pause()
        document = opened.document

        def steps_so_far() -> int:
            snapshot = opened.runner.status.snapshot
            return (snapshot and snapshot.counted) or document.run.stop_at or _STEPS_OF_NO_RUN

        if _accepted(dialog := DrawsDialog(self._window, document, steps_so_far)):
            steps, thin, suffix = dialog.steps, dialog.thin, dialog.format.currentData()
            self._write(
                "draws",
                DRAW_FORMATS[suffix],
                suffix,
                lambda path, progress: write_draws(start_run(document), steps, path, progress, thin),
            )

    def _animation(self, figures: dict[str, Figure]) -> None:
        from lilyhop.gui.export.animation import save_animation
        from lilyhop.gui.export.animation_dialog import AnimationDialog

        document = self._window.opened.document
        if _accepted(dialog := AnimationDialog(self._window, document, figures)):
            film = replace(dialog.film, hides_answers=self._window.hides_answers)
            self._write("run", "GIF", ".gif", partial(save_animation, document, film, beside_window=True))

    def _report(self) -> None:
        from lilyhop.gui.export.report import save_report
        from lilyhop.gui.kinds import document_figures

        opened = self._window.opened
        document, title, snapshot = opened.document, opened.title, opened.runner.status.snapshot
        if snapshot is None and (error := opened.runner.status.error):
            self._failed(error)
            return

        def write(path: Path, progress: Progress) -> None:
            moment = snapshot or start_run(document).snapshot()
            save_report(document, title, moment, document_figures(document, moment), path, progress)

        self._write("report", "HTML", ".html", write)

    def _write(self, what: str, kind: str, suffix: str, work: Callable[[Path, Progress], None]) -> None:
        window = self._window
        if path := ask_for_new_file(window, "Export", f"{window.opened.title}, {what.lower()}", kind, suffix):
            done = partial(window.notice.tell, "good", f"Exported to {path}")
            window.work.start(f"Writing {path.name}", partial(work, path), lambda _: done(), self._failed)

    def _failed(self, error: Exception) -> None:
        self._window.notice.tell("bad", "Nothing was exported", describe(error))


def _accepted(dialog: QDialog) -> bool:
    """The dialog can still be read, until events are next handled."""
    accepted = dialog.exec()
    dialog.deleteLater()
    return bool(accepted)


def _numbers_of(figure: Figure) -> Table:
    numbers = figure.numbers() if figure.numbers else on_window_thread(partial(numbers_behind, figure))
    if numbers is None:
        raise InputError(f"{figure.title} is a picture alone.")
    return as_table(numbers)


def _spelled(spell: Callable[[Table], str], numbers: Callable[[], Table]) -> str:
    return spell(numbers())
