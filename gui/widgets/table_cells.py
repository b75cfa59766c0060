"""A `Table` as Qt's model of it, and the painting of one cell."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from lilyhop.engine.tables import Cell, Table
from lilyhop.gui.terms import TERMS
from lilyhop.gui.theme import Theme
from lilyhop.gui.widgets.basic import plain_tip

if TYPE_CHECKING:
    from lilyhop.gui.widgets.table import TableView

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag

_EMPTY = Table(0, lambda _: Cell(), ())
_TOP = QModelIndex()


class Cells(QAbstractTableModel):
    def __init__(self, view: "TableView", theme: Theme) -> None:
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
        return cell.text if role == Role.DisplayRole else plain_tip(cell.tip or TERMS.get(cell.text, ""))

    def _dot(self, colour: int) -> QPixmap:
        dot = QPixmap(56, 40)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme.series(colour))
            painter.drawEllipse(2, 2, 36, 36)
        dot.setDevicePixelRatio(4 / self._theme.scale)
        return dot


class CellPainter(QStyledItemDelegate):
    def __init__(self, view: "TableView", theme: Theme) -> None:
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
