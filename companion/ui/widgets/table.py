"""The one kind of table: it sorts, copies, and works out a row only when it comes into view."""

from collections.abc import Sequence

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QTableView

from companion.ui import theme
from companion.ui.widgets.cells import Cell, Column, as_cell, copy_for_spreadsheet
from companion.ui.widgets.table_rows import CellPainter, CellsOfRow, Index, Rows, SortValues

WIDEST, LEAST_STRETCHED, ROWS_MEASURED = 420, 110, 50


class Table(QTableView):
    """Rows are always named by their number as given, however the user has sorted them.

    A click on a heading sorts, a second reverses, and a third restores the order given.
    """

    chosen = Signal(int)
    """A click, or Enter."""
    opened = Signal(int)
    """A double click, or Enter."""
    current_changed = Signal(int)
    """The user has moved to another row, with the mouse or the keys. `select` does not send it."""
    menu_opening = Signal(QMenu, int)
    """A right click on a row: add entries to the menu."""

    def __init__(
        self, columns: Sequence[str | Column], numeric: Sequence[int] = (), *, empty: str = "", lines: int = 1
    ) -> None:
        """`empty` is said while there are no rows."""
        super().__init__()
        self.empty = empty
        self._rows = Rows([])
        self._painter = CellPainter(self._rows, lines)
        self._widths: list[int] = []
        self._quiet, self._height = False, 0
        self.setModel(self._rows)
        self.setItemDelegate(self._painter)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().lineSpacing() + 10)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(2 * theme.MARGIN)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.clicked.connect(lambda index: self.chosen.emit(self._rows.number_at(index.row())))
        self.doubleClicked.connect(lambda index: self.opened.emit(self._rows.number_at(index.row())))
        self.set_columns(columns, numeric)

    def __len__(self) -> int:
        return self._rows.count

    def __bool__(self) -> bool:
        return True

    @property
    def current(self) -> int | None:
        """The number of the selected row."""
        place = self.currentIndex().row()
        return self._rows.number_at(place) if place >= 0 and self.selectionModel().hasSelection() else None

    def text_at(self, number: int) -> list[str]:
        return [as_cell(value).text for value in self._rows.cells(number)]

    def place_of(self, number: int) -> int:
        """How far down the screen a row is."""
        return self._rows.place_of(number)

    def set_columns(self, columns: Sequence[str | Column], numeric: Sequence[int] = ()) -> None:
        """Empties the table. A column may be only its heading; `numeric` then lists those that hold figures."""
        self._rows.beginResetModel()
        self._rows.columns = [
            each if isinstance(each, Column) else Column(each, number in numeric) for number, each in enumerate(columns)
        ]
        self._rows.count = 0
        self._rows.endResetModel()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._measure(afresh=True)

    def show_rows(self, rows: Sequence[Sequence[object]], *, grown: bool = False) -> None:
        self.show_lazily(len(rows), rows.__getitem__, grown=grown)

    def show_lazily(
        self, count: int, cells: CellsOfRow, *, grown: bool = False, sort_values: SortValues | None = None
    ) -> None:
        """If the table has only `grown` at its end or changed its values, the selection and the scrolling stay.

        A long table sorts quickly if `sort_values` gives a column's values as an array.
        """
        rows, had, selected = self._rows, self._rows.count, self.current
        grown = grown and count >= had > 0
        if not grown:
            rows.beginResetModel()
        elif count > had:
            rows.beginInsertRows(QModelIndex(), had, count - 1)
        rows.count, rows.cells, rows.sort_values, rows.known = count, cells, sort_values, {}
        self._arrange()
        if not grown:
            rows.endResetModel()
        elif count > had:
            rows.endInsertRows()
        if grown and selected != self.current:
            self.select(selected, scroll=False)
        self._measure(afresh=not grown)
        self.viewport().update()

    def select(self, number: int | None, *, scroll: bool = True) -> None:
        self._quiet = True
        if number is None or not 0 <= number < len(self):
            self.selectionModel().clear()
        else:
            how = QItemSelectionModel.SelectionFlag
            index = self._rows.index(self.place_of(number), max(self.columnAt(0), 0))
            self.setAutoScroll(scroll)
            self.selectionModel().setCurrentIndex(index, how.ClearAndSelect | how.Rows)
            self.setAutoScroll(True)
            if scroll:  # again, in case the table has yet to be given its size
                QTimer.singleShot(0, self, lambda: self.scrollTo(self.currentIndex()))
        self._quiet = False

    def copy(self, *, everything: bool = False) -> None:
        """The selected rows, or all if none is, under their headings, ready to paste into a spreadsheet."""
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        selected = sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})
        places = range(len(self)) if everything or not selected else selected
        lines = [[column.heading for column in self._rows.columns]]
        lines += [self.text_at(self._rows.number_at(place)) for place in places]
        copy_for_spreadsheet(lines)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._quiet and current.isValid() and current.row() != previous.row():
            self.current_changed.emit(self._rows.number_at(current.row()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (number := self.current) is not None:
            self.chosen.emit(number)
            self.opened.emit(number)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu, place = QMenu(self), self.rowAt(event.pos().y())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if place >= 0:
            self.menu_opening.emit(menu, self._rows.number_at(place))
            menu.addSeparator()
            menu.addAction("Copy", self.copy)
        menu.addAction("Copy the whole table", lambda: self.copy(everything=True))
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The selected row stays in sight, if it was."""
        current = self.currentIndex()
        was_in_sight = current.isValid() and 0 <= self.rowViewportPosition(current.row()) < self._height
        super().resizeEvent(event)
        self._share_width()
        if was_in_sight and event.size().height() < self._height:
            self.scrollTo(self._rows.index(current.row(), max(self.columnAt(0), 0)))
        self._height = event.size().height()  # the event has no old size if the table was hidden meanwhile

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._rows.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(theme.current().faint)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(theme.MARGIN, 0, -theme.MARGIN, 0), flags, self.empty)

    def _arrange(self) -> None:
        header = self.horizontalHeader()
        self._rows.arrange(header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder)

    def _sort(self, column: int) -> None:
        selected = self.current
        self.horizontalHeader().setSortIndicatorShown(column >= 0)
        self._arrange()
        self.select(selected, scroll=False)
        self.viewport().update()

    def _measure(self, *, afresh: bool) -> None:
        """Columns fit the first and last rows. They only widen while the table grows, so that nothing jitters."""
        rows, count = self._rows, self._rows.count
        if afresh:
            self._widths = [
                max(
                    self.fontMetrics().horizontalAdvance(each.heading) + 2 * theme.GAP + 4,
                    self._painter.width_of(Cell(each.room_for, bold=True)),
                )
                for each in rows.columns
            ]
        first = range(min(count, ROWS_MEASURED)) if afresh or count < ROWS_MEASURED else ()
        for place in {*first, *range(max(count - 5, 0), count)}:
            for column, width in enumerate(self._widths):
                self._widths[column] = min(max(width, self._painter.width_of(rows.cell(place, column))), WIDEST)
        self._share_width()

    def _share_width(self) -> None:
        columns, widths = self._rows.columns, list(self._widths)
        if len(widths) != len(columns):
            return
        of_text = [number for number, column in enumerate(columns) if not column.numeric]
        stretched = [number for number, column in enumerate(columns) if column.stretch] or of_text[-1:]
        spare = self.viewport().width() - sum(widths)
        stretched = stretched or list(range(len(columns)))
        for number in stretched:
            widths[number] = max(widths[number] + spare // len(stretched), min(widths[number], LEAST_STRETCHED))
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width)
