"""The one kind of table: it sorts, copies, and works out a row only when it comes into view."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QTableView

from companion.ui import theme
from companion.ui.widgets.cells import Column, for_spreadsheet
from companion.ui.widgets.table_rows import CellPainter, Index, Items, Rows

WIDEST, LEAST_STRETCHED, ROWS_MEASURED = 420, 90, 50


class Table(QTableView):
    """A row stands for an item, which is what the signals give. Its number is the item's, however the rows are sorted.

    A click on a heading sorts, a second reverses, and a third restores the order given.
    """

    chosen = Signal(object)
    """A click, or Enter."""
    opened = Signal(object)
    """A double click, or Enter."""
    current_changed = Signal(object)
    """The user has moved to another row, with the mouse or the keys. `select` does not send it."""
    menu_opening = Signal(QMenu, object)
    """A right click on a row: add entries to the menu."""

    def __init__(
        self,
        columns: Sequence[str | Column],
        cells: Callable[[Any], Sequence[object]] = tuple,
        *,
        empty: str = "",
        wraps: bool = False,
        sort_values: Callable[[int], np.ndarray | None] = lambda column: None,
    ) -> None:
        """`cells` makes a row of an item. `empty` is said while there are no rows.

        A long table sorts quickly by the columns whose values `sort_values` gives as an array.
        """
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.empty, self._wraps, self._sort_values = empty, wraps, sort_values
        self._rows = Rows(cells)
        self._painter = CellPainter(self._rows, wraps)
        self._widths: list[int] = []
        self._quiet = False
        self.setModel(self._rows)
        self.setItemDelegate(self._painter)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() + 10)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(2 * theme.MARGIN)
        header.setSortIndicatorClearable(True)
        self.set_columns(columns)
        header.sortIndicatorChanged.connect(lambda: self.show_items(self.items))
        self.clicked.connect(lambda index: self.chosen.emit(self._item_at(index.row())))
        self.doubleClicked.connect(lambda index: self.opened.emit(self._item_at(index.row())))

    @property
    def items(self) -> Items:
        return self._rows.items

    @property
    def current(self) -> int | None:
        """The number of the selected row."""
        place = self.currentIndex().row()
        return self._rows.order[place] if place >= 0 and self.selectionModel().hasSelection() else None

    @property
    def item(self) -> Any:
        """That of the selected row, or None."""
        return None if self.current is None else self.items[self.current]

    def selected_items(self) -> list[Any]:
        return list(map(self._item_at, self._selected_places()))

    def text_at(self, number: int) -> list[str]:
        return [cell.text for cell in self._rows.cells(number)]

    def place_of(self, number: int) -> int:
        """How far down the screen a row is."""
        return self._rows.order.index(number)

    def set_columns(self, columns: Sequence[str | Column]) -> None:
        """Empties the table. A column of text may be only its heading."""
        self._rows.beginResetModel()
        self._rows.columns = [Column(each) if isinstance(each, str) else each for each in columns]
        self._rows.items = self._rows.order = ()
        self._rows.endResetModel()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.show_items(())

    def show_items(self, items: Items) -> None:
        """Unless there are fewer than before, the selection and the scrolling stay."""
        rows, header = self._rows, self.horizontalHeader()
        had, selected, column = len(rows.items), self.current, header.sortIndicatorSection()
        if len(items) < had:
            rows.beginResetModel()
        elif len(items) > had:
            rows.beginInsertRows(QModelIndex(), had, len(items) - 1)
        rows.items = items
        self.refresh()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        rows.arrange(column, descending, self._sort_values(column) if column >= 0 else None)
        header.setSortIndicatorShown(column >= 0)
        if len(items) < had:
            rows.endResetModel()
        elif len(items) > had:
            rows.endInsertRows()
        if len(items) >= had and selected != self.current:
            self.select(selected, scroll=False)
        self._measure(afresh=not ROWS_MEASURED <= had <= len(items))

    def refresh(self) -> None:
        """Works the cells out again, and leaves the rows in their order."""
        self._rows.cells.cache_clear()
        self.viewport().update()

    def select(self, number: int | None, *, scroll: bool = True) -> None:
        self._quiet = True
        if number is None or not 0 <= number < len(self.items):
            self.selectionModel().clear()
        else:
            how = QItemSelectionModel.SelectionFlag
            index = self._rows.index(self.place_of(number), max(self.columnAt(0), 0))
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(index, how.ClearAndSelect | how.Rows)
            self.setAutoScroll(True)
            if scroll:
                self.scrollTo(index)
        self._quiet = False

    def copy(self, *, everything: bool = False) -> None:
        """The selected rows, or all if none is, under their headings, ready to paste into a spreadsheet."""
        selected = [] if everything else self._selected_places()
        lines = [[column.heading for column in self._rows.columns]]
        lines += [self.text_at(self._rows.order[place]) for place in selected or range(len(self.items))]
        QGuiApplication.clipboard().setText("".join("\t".join(map(for_spreadsheet, line)) + "\n" for line in lines))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._quiet and current.isValid() and current.row() != previous.row():
            self.current_changed.emit(self._item_at(current.row()))

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would make the first row current, as if the user had moved to it."""
        self._quiet = True
        super().focusInEvent(event)
        self._quiet = False

    def event(self, event: QEvent) -> bool:
        """While it has the keyboard, Up and Down choose a row, and do not change the speed of playback."""
        is_arrow = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if is_arrow and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:  # the remembered cells hold the old colours
            self.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            item = self._item_at(self.currentIndex().row())
            self.chosen.emit(item)
            self.opened.emit(item)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.current is not None:
            self.menu_opening.emit(menu, self.item)
            menu.addSeparator()
            menu.addAction("Copy", self.copy)
        menu.addAction("Copy the whole table", lambda: self.copy(everything=True))
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
        if self.current is not None:
            self.scrollTo(self.currentIndex())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not len(self.items):
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.current().faint)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(theme.MARGIN, 0, -theme.MARGIN, 0), flags, self.empty)

    def _item_at(self, place: int) -> Any:
        return self.items[self._rows.order[place]]

    def _selected_places(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def _measure(self, *, afresh: bool) -> None:
        """Columns fit the first and last rows. They only widen while a long table grows, so that nothing jitters."""
        places = range(len(self.items))
        if afresh:
            width = self.fontMetrics().horizontalAdvance
            self._widths = [
                max(width(each.heading), width(each.room_for)) + 2 * theme.GAP + 4 for each in self._rows.columns
            ]
        for place in {*places[: ROWS_MEASURED if afresh else 0], *places[-5:]}:
            for column, least in enumerate(self._widths):
                self._widths[column] = min(max(least, self._painter.width_of(self._rows.cell(place, column))), WIDEST)
        self._share_width()

    def _share_width(self) -> None:
        columns, room = self._rows.columns, self.viewport().width()
        widths = dict(enumerate(self._widths))
        stretched = [number for number in widths if columns[number].stretch]
        least = widths | {number: min(widths[number], LEAST_STRETCHED) for number in stretched}
        for number in reversed(range(len(columns))):
            if columns[number].optional and sum(least.values()) > room:
                del widths[number], least[number]
        stretched = [number for number in stretched if number in widths] or list(widths)
        for left, number in enumerate(reversed(stretched)):
            share = (room - sum(widths.values())) // (len(stretched) - left)
            widths[number] = max(widths[number] + share, least[number])
        for number in range(len(columns)):
            self.setColumnHidden(number, number not in widths)
            self.setColumnWidth(number, widths.get(number, 0))
        for place in range(len(self.items)) if self._wraps else ():
            heights = (self._painter.height_of(self._rows.cell(place, number), widths[number]) for number in widths)
            self.setRowHeight(place, max(heights))
