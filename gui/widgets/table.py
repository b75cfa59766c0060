"""Shows a `Table`, with shaded cells, editing in place and copying."""

import csv
import io
import math

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QTableView,
    QWidget,
)

from lilyhop.engine.files.writing.csv_text import as_text
from lilyhop.engine.tables import Table
from lilyhop.gui.theme import TYPE_PIXELS, Theme, font
from lilyhop.gui.widgets.basic import label
from lilyhop.gui.widgets.table_cells import CellPainter, Cells

_MOST_COPIED_CELLS = 200_000
_PADDING, _SPARE_PADDING = 24, 7


class TableView(QTableView):
    edited = Signal(int, int, str)
    pointed_at = Signal(int, int)  # -1, -1 when the pointer leaves

    def __init__(self, theme: Theme, name: str, least_width: int = 64) -> None:
        super().__init__()
        self._least_width, self._px, self.row_height = theme.px(least_width), theme.px, theme.px(28)
        self._cells = Cells(self, theme)
        self._widths: list[int] = []
        self._cut = 0
        self._corner = label(role="muted")
        self._corner.setParent(self)
        # Columns are measured before the style sheet has reached a new table.
        self.setFont(font(int(TYPE_PIXELS * theme.scale)))
        self.setModel(self._cells)
        self.setItemDelegate(CellPainter(self, theme))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setMouseTracking(True)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.row_height)
        self.verticalHeader().setMaximumWidth(theme.px(190))
        self.verticalHeader().setStyleSheet(f"QHeaderView::section {{ color: {theme.ink}; }}")
        self.horizontalHeader().setFixedHeight(self.row_height)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.entered.connect(lambda index: self.pointed_at.emit(index.row(), index.column()))
        self.viewportEntered.connect(lambda: self.pointed_at.emit(-1, -1))

    @property
    def table(self) -> Table:
        return self._cells.table

    @property
    def full_width(self) -> int:
        names = self.verticalHeader()
        names_width = 0 if names.isHidden() else max(names.minimumWidth(), names.sizeHint().width())
        return sum(self._widths) + names_width

    def show_table(self, table: Table) -> None:
        self._cells.replace(table)
        self._corner.setText(table.corner)
        self._corner.setGeometry(8, 0, self._corner.sizeHint().width(), self.row_height)
        self.verticalHeader().setMinimumWidth(self._corner.width() + 16)
        width_of = self.fontMetrics().horizontalAdvance
        sampled = range(min(table.rows, max(2, 600 // max(1, len(table.columns)))))
        self._widths = []
        for column in table.columns:
            widest = max((width_of(column.cell(row).text) for row in sampled), default=0)
            widest = max(widest, min(width_of(column.title), self._px(150)))
            self._widths.append(max(self._least_width, widest + self._px(_PADDING)))
        self._fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Otherwise a column keeps the width that it was dragged to.
        if self._cut != self._padding_to_cut():
            self._fit_columns()
        super().resizeEvent(event)

    def _fit_columns(self) -> None:
        self._cut = self._padding_to_cut()
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width - self._cut)

    def _padding_to_cut(self) -> int:
        """Columns give up some padding if that saves scrolling."""
        excess = max(0, sum(self._widths) - self.viewport().width())
        cut = math.ceil(excess / max(1, len(self._widths)))
        return cut if cut <= self._px(_SPARE_PADDING) else 0

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        # Enter goes down, as in a spreadsheet.
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed_at.emit(-1, -1)

    def event(self, event: QEvent) -> bool:
        # These keys belong to the table while it has the keyboard, and not to the window's menus.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            standard = QKeySequence.StandardKey
            claimed = event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace, Qt.Key.Key_F2)
            editable = bool(self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable)
            claimed |= event.key() == Qt.Key.Key_Period and editable
            if claimed or event.matches(standard.Copy) or event.matches(standard.SelectAll):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        editable = bool(current.flags() & Qt.ItemFlag.ItemIsEditable)
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and editable:
            self.edited.emit(current.row(), current.column(), "")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and editable:
            if self.state() != QTableView.State.EditingState:
                self.edit(current)
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        """The selected block with its headings, to paste into a spreadsheet."""
        blocks, table = self.selectionModel().selection(), self.table
        if blocks.isEmpty():
            return
        block = blocks.first()
        columns = table.columns[block.left() : block.right() + 1]
        rows = range(block.top(), block.bottom() + 1)[: _MOST_COPIED_CELLS // len(columns)]
        lines = [[table.corner, *(column.title for column in columns)]]
        lines += [[table.name(row).text, *(column.cell(row).copied for column in columns)] for row in rows]
        text = io.StringIO()
        csv.writer(text, dialect="excel-tab").writerows([map(as_text, line) for line in lines])
        QApplication.clipboard().setText(text.getvalue())
