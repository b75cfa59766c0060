"""Shows a `Table`, with shaded cells, editing in place and copying."""

import csv
import io
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from lilyhop.engine.files.writing.csv_text import as_text
from lilyhop.engine.tables import Cell, Table
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import label, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag

ROW_HEIGHT = 28
_EMPTY = Table(0, lambda _: Cell(), ())
_TOP = QModelIndex()
_MOST_COPIED_CELLS = 200_000


class TableView(QTableView):
    edited = Signal(int, int, str)
    pointed_at = Signal(int, int)  # -1, -1 when the pointer leaves

    def __init__(self, theme: Theme, name: str, least_width: int = 64) -> None:
        super().__init__()
        self._least_width = least_width
        self._cells = _Cells(self, theme)
        self._corner = label(role="muted")
        self._corner.setParent(self)
        self.setModel(self._cells)
        self.setItemDelegate(_CellPainter(self, theme))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setMouseTracking(True)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().setMaximumWidth(190)
        self.verticalHeader().setStyleSheet(f"QHeaderView::section {{ color: {theme.ink}; }}")
        self.horizontalHeader().setFixedHeight(ROW_HEIGHT)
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
        return self.horizontalHeader().length() + names_width

    def show_table(self, table: Table) -> None:
        self._cells.replace(table)
        self._corner.setText(table.corner)
        self._corner.setGeometry(8, 0, self._corner.sizeHint().width(), ROW_HEIGHT)
        self.verticalHeader().setMinimumWidth(self._corner.width() + 16)
        width_of = self.fontMetrics().horizontalAdvance
        sampled = range(min(table.rows, max(2, 600 // max(1, len(table.columns)))))
        for place, column in enumerate(table.columns):
            widest = max((width_of(column.cell(row).text) for row in sampled), default=0)
            self.setColumnWidth(
                place, max(self._least_width, widest + 24, min(width_of(column.title), 150) + 24)
            )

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


class _Cells(QAbstractTableModel):
    def __init__(self, view: TableView, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme
        self.table = _EMPTY

    def replace(self, table: Table) -> None:
        """The selection, the scrolling and an open editor survive if the shape does, or all but."""
        if table.columns and len(table.columns) == len(self.table.columns):
            self._follow_last_row(table)
        if (table.rows, len(table.columns)) != (self.table.rows, len(self.table.columns)):
            self.beginResetModel()
            self.table = table
            self.endResetModel()
        elif table.rows and table.columns:
            self.table = table
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(table.columns) - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, table.rows - 1)
            self._view.viewport().update()

    def _follow_last_row(self, table: Table) -> None:
        """Typing may add a row or empty one, while its editor is still open."""
        if table.rows == self.table.rows + 1:
            self.beginInsertRows(_TOP, self.table.rows, self.table.rows)
            self.table = table
            self.endInsertRows()
        elif table.rows == self.table.rows - 1:
            self.beginRemoveRows(_TOP, table.rows, table.rows)
            self.table = table
            self.endRemoveRows()

    def cell(self, index: Index) -> Cell:
        return self.table.columns[index.column()].cell(index.row())

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self.table.rows

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.cell(index).typed is not None
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.cell(index).text
        if role == Role.EditRole:
            return self.cell(index).typed
        return plain_tip(self.cell(index).tip) if role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.cell(index).typed:
            self._view.edited.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.DecorationRole, Role.TextAlignmentRole):
            return None
        across = orientation == Qt.Orientation.Horizontal
        if not 0 <= section < (len(self.table.columns) if across else self.table.rows):
            return None
        column = self.table.columns[section] if across else None
        if role == Role.TextAlignmentRole:
            return Align.AlignVCenter | (Align.AlignRight if column and not column.words else Align.AlignLeft)
        cell = Cell(column.title, tip=column.tip) if column else self.table.name(section)
        if role == Role.DecorationRole:
            return None if cell.colour is None else self._dot(cell.colour)
        return cell.text if role == Role.DisplayRole else plain_tip(cell.tip)

    def _dot(self, colour: int) -> QPixmap:
        dot = QPixmap(28, 20)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme.series(colour))
            painter.drawEllipse(1, 1, 18, 18)
        dot.setDevicePixelRatio(2)
        return dot


class _CellPainter(QStyledItemDelegate):
    def __init__(self, view: TableView, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, column = self._theme, self._view.table.columns[index.column()]
        cell, area = column.cell(index.row()), QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5)
        chosen = option.state & QStyle.StateFlag.State_Selected and self._view.hasFocus()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.accent), 1.5) if chosen else Qt.PenStyle.NoPen)
        painter.setBrush(
            QColor(theme.card) if cell.shade is None else theme.tint(theme.accent, 0.04 + 0.3 * cell.shade)
        )
        painter.drawRoundedRect(area, 4, 4)
        painter.setPen(
            QColor({"": theme.ink, "muted": theme.muted, "good": theme.good, "bad": theme.bad}[cell.tone])
        )
        text = option.fontMetrics.elidedText(cell.text, Qt.TextElideMode.ElideRight, int(area.width()) - 14)
        side = Align.AlignLeft if column.words else Align.AlignRight
        painter.drawText(
            area.adjusted(7, 0, -7, 0), Align.AlignVCenter | side | Qt.TextFlag.TextSingleLine, text
        )
        painter.restore()
