"""A table's rows in the order shown, and their drawing."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from companion.ui import icons, theme
from companion.ui.glossary import explain
from companion.ui.widgets.cells import Cell, Column, as_cell, sorted_order
from companion.ui.widgets.text import LEFT, RIGHT, tooltip
from companion.ui.widgets.tiles import draw_bar

Index = QModelIndex | QPersistentModelIndex
CellsOfRow = Callable[[int], Sequence[object]]
SortValues = Callable[[int], np.ndarray | None]
ICON, LEAST_BAR, MOST_REMEMBERED = 14, 56, 2000
_Role = Qt.ItemDataRole


class Rows(QAbstractTableModel):
    """A row's number is its place as given; its place on screen differs once the table is sorted."""

    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.count = 0
        self.cells: CellsOfRow = lambda number: ()
        self.sort_values: SortValues | None = None
        self.known: dict[int, list[Cell]] = {}
        self._order: list[int] | None = None

    def number_at(self, place: int) -> int:
        return place if self._order is None or place < 0 else self._order[place]

    def place_of(self, number: int) -> int:
        return number if self._order is None else self._order.index(number)

    def cell(self, place: int, column: int) -> Cell:
        number = self.number_at(place)
        if number not in self.known:
            if len(self.known) > MOST_REMEMBERED:
                self.known.clear()
            self.known[number] = [as_cell(value) for value in self.cells(number)]
        return self.known[number][column]

    def arrange(self, column: int, descending: bool) -> None:
        """With no column, the rows are in the order given."""
        if not 0 <= column < len(self.columns):
            self._order = None
        elif self.sort_values and (values := self.sort_values(column)) is not None:
            order = np.argsort(values, kind="stable")
            self._order = (order[::-1] if descending else order).tolist()
        else:
            self._order = sorted_order([self.cells(number)[column] for number in range(self.count)], descending)

    def rowCount(self, parent: Index | None = None) -> int:
        return self.count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is not Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return RIGHT if column.numeric else LEFT
        if role == _Role.ToolTipRole:
            return tooltip(column.hint or explain(column.heading))
        return column.heading if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.DisplayRole:
            return self.cell(index.row(), index.column()).text
        if role == _Role.ToolTipRole:
            cell = self.cell(index.row(), index.column())
            return tooltip(cell.hint or explain(cell.text) or (cell.text if len(cell.text) > 16 else ""))
        return None


class CellPainter(QStyledItemDelegate):
    """Draws straight from the cells: Qt's own way asks the model seven questions about each."""

    def __init__(self, rows: Rows, lines: int) -> None:
        super().__init__(rows)
        self._rows, self._lines = rows, lines
        self._fonts = {bold: theme.font(bold=bold) for bold in (False, True)}
        self._metrics = {bold: QFontMetrics(font) for bold, font in self._fonts.items()}

    def width_of(self, cell: Cell) -> int:
        width = self._metrics[cell.bold].horizontalAdvance(cell.text[:200])
        if cell.bar is not None:
            width = self._room_beside_bar(cell) + LEAST_BAR
        return width + bool(cell.icon) * (ICON + theme.TIGHT) + 2 * theme.GAP + 2

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, cell = theme.current(), self._rows.cell(index.row(), index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colours.selection)
        elif index.row() % 2:
            painter.fillRect(option.rect, colours.stripe)
        place = QRectF(option.rect).adjusted(theme.GAP, 0, -theme.GAP, 0)
        ink, side = cell.colour or colours.text, RIGHT if self._rows.columns[index.column()].numeric else LEFT
        if cell.icon:
            icons.draw(painter, cell.icon, QRectF(place.left(), place.center().y() - ICON / 2, ICON, ICON), ink)
            place.adjust(ICON + theme.TIGHT, 0, 0, 0)
        if cell.bar is not None:
            room = self._room_beside_bar(cell)
            draw_bar(painter, place.adjusted(room, 0, 0, 0), cell.bar, cell.colour or colours.accent)
            place.setWidth(room - theme.GAP)
            ink, side = colours.text, RIGHT
        painter.setFont(self._fonts[cell.bold])
        painter.setPen(ink)
        # Wrapping leaves the ends of lines empty, so several lines hold less than their whole width.
        room = int(place.width() * (1 if self._lines == 1 else 0.88 * self._lines)) + 1
        text = self._metrics[cell.bold].elidedText(cell.text[:500], Qt.TextElideMode.ElideRight, room)
        painter.drawText(
            place, side | (Qt.TextFlag.TextWordWrap if self._lines > 1 else Qt.TextFlag.TextSingleLine), text
        )

    def _room_beside_bar(self, cell: Cell) -> int:
        """The same for most figures, so that the bars of a column begin in line."""
        if not cell.text:
            return 0
        return max(self._metrics[cell.bold].horizontalAdvance(text) for text in (cell.text, "+00.00")) + theme.GAP + 2
