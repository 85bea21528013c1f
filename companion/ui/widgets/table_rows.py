"""A table's rows in the order shown, and their drawing."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from companion.ui import icons, theme
from companion.ui.glossary import explain
from companion.ui.widgets.cells import Cell, Column, as_cell, sorted_order
from companion.ui.widgets.text import LEFT, RIGHT, tooltip

Index = QModelIndex | QPersistentModelIndex
Items = Sequence[Any] | np.ndarray
ICON, BAR_HEIGHT, LEAST_BAR, MOST_REMEMBERED = 18, 6, 56, 2000
_Role = Qt.ItemDataRole


class Rows(QAbstractTableModel):
    """A row's number is its item's place as given; its place on screen differs once the table is sorted."""

    def __init__(self, cells: Callable[[Any], Sequence[object]]) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self.items: Items = ()
        self.order: Sequence[int] = ()
        """The number of the row at each place."""
        self.cells = lru_cache(MOST_REMEMBERED)(lambda number: list(map(as_cell, cells(self.items[number]))))

    def cell(self, place: int, column: int) -> Cell:
        return self.cells(self.order[place])[column]

    def arrange(self, column: int, descending: bool, values: np.ndarray | None) -> None:
        """With no column, the rows are in the order given. With `values`, no row need be worked out."""
        numbers = range(len(self.items))
        if column < 0:
            self.order = numbers
        elif values is None:
            self.order = sorted_order([self.cells(number)[column] for number in numbers], descending)
        else:
            order = np.argsort(values, kind="stable")
            self.order = (order[::-1] if descending else order).tolist()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return RIGHT if column.numeric else LEFT
        if role == _Role.ToolTipRole:
            return tooltip(column.hint or explain(column.heading))
        return column.heading if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = self.cell(index.row(), index.column())
        if role == _Role.ToolTipRole:
            return tooltip(cell.hint or explain(cell.text) or (cell.text if len(cell.text) > 16 else ""))
        return cell.text if role == _Role.DisplayRole else None


class CellPainter(QStyledItemDelegate):
    """Draws straight from the cells: Qt's own way asks the model seven questions about each."""

    def __init__(self, rows: Rows, wraps: bool) -> None:
        super().__init__(rows)
        self._rows, self._wraps = rows, wraps
        self._fonts = {bold: theme.font(bold=bold) for bold in (False, True)}
        self._metrics = {bold: QFontMetrics(font) for bold, font in self._fonts.items()}

    def width_of(self, cell: Cell) -> int:
        if cell.bar is not None:
            return self._room_beside_bar(cell) + LEAST_BAR + _padding(cell)
        return self._metrics[cell.bold].horizontalAdvance(cell.text[:200]) + _padding(cell) + 2

    def height_of(self, cell: Cell, width: int) -> int:
        """Once it is wrapped."""
        room = QRect(0, 0, width - _padding(cell), 0)
        return self._metrics[cell.bold].boundingRect(room, Qt.TextFlag.TextWordWrap, cell.text[:500]).height() + 10

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, cell = theme.current(), self._rows.cell(index.row(), index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colours.selection)
        elif index.row() % 2:
            painter.fillRect(option.rect, colours.stripe)
        place = QRectF(option.rect).adjusted(theme.GAP, 0, -theme.GAP, 0)
        ink, side = cell.colour or colours.text, RIGHT if self._rows.columns[index.column()].numeric else LEFT
        if cell.icon:
            size = ICON - theme.TIGHT
            icons.draw(painter, cell.icon, QRectF(place.left(), place.center().y() - size / 2, size, size), ink)
            place.adjust(ICON, 0, 0, 0)
        if cell.bar is not None:
            room = self._room_beside_bar(cell)
            bar = QRectF(place.left() + room, place.center().y() - BAR_HEIGHT / 2, place.width() - room, BAR_HEIGHT)
            painter.fillRect(bar, theme.translucent(colours.guide, 0.3))
            bar.setWidth(bar.width() * cell.bar)
            painter.fillRect(bar, cell.colour or colours.accent)
            place.setWidth(room - theme.GAP)
            ink, side = colours.text, RIGHT
        painter.setFont(self._fonts[cell.bold])
        painter.setPen(ink)
        if self._wraps:
            painter.drawText(place, side | Qt.TextFlag.TextWordWrap, cell.text[:500])
        else:
            text = painter.fontMetrics().elidedText(
                cell.text[:500], Qt.TextElideMode.ElideRight, int(place.width()) + 1
            )
            painter.drawText(place, side | Qt.TextFlag.TextSingleLine, text)

    def _room_beside_bar(self, cell: Cell) -> int:
        """The same for most figures, so that the bars of a column begin in line."""
        return max(map(self._metrics[cell.bold].horizontalAdvance, (cell.text, "00.00"))) + theme.GAP + 2


def _padding(cell: Cell) -> int:
    return 2 * theme.GAP + (ICON if cell.icon else 0)
