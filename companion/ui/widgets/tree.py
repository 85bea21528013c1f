"""A table whose rows are in groups. It sorts and copies as `Table` does."""

from collections.abc import Iterator, Sequence
from itertools import count

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem
from shiboken6 import Shiboken

from companion.ui.widgets.cells import copy_for_spreadsheet, sorted_order
from companion.ui.widgets.text import RIGHT, tooltip

NUMBER_AS_GIVEN = Qt.ItemDataRole.UserRole + 1


class Tree(QTreeWidget):
    """The first column is a name, and the others are figures."""

    every_row_wanted = Signal()
    """Before sorting or copying, for an owner that fills in only the rows in view."""
    menu_opening = Signal(QMenu, QTreeWidgetItem)
    """A right click on a row: add entries to the menu."""

    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__()
        self._numbers = count()
        self.setUniformRowHeights(True)
        self.setIndentation(12)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setHeaderItem(QTreeWidgetItem(list(headings)))
        self._align(self.headerItem())
        self.root = self.invisibleRootItem()
        # PySide is not told when Qt frees the root, and would take the next object at its address for it.
        self.destroyed.connect(lambda _=None, root=self.root: Shiboken.invalidate(root))
        header = self.header()
        header.setSectionsClickable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(lambda *_: self.sort())

    def add(self, parent: QTreeWidgetItem, name: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [name])
        item.setData(0, NUMBER_AS_GIVEN, next(self._numbers))
        item.setToolTip(0, tooltip(name))
        self._align(item)
        return item

    def sort(self) -> None:
        """Within each group, by the figures as they are now: rows do not jump about while the game goes on."""
        header, root = self.header(), self.root
        column, descending = header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        header.setSortIndicatorShown(column >= 0)
        self.every_row_wanted.emit()
        # Qt forgets these of a row that is taken out and put back.
        states = [(item, item.isHidden(), item.isExpanded(), item.isSelected()) for item in _below(root)]
        for group in (root, *(item for item, *_ in states if item.childCount())):
            rows = sorted(group.takeChildren(), key=lambda item: item.data(0, NUMBER_AS_GIVEN))
            if column >= 0:
                rows = [rows[number] for number in sorted_order([item.text(column) for item in rows], descending)]
            group.addChildren(rows)
        for item, hidden, expanded, selected in states:
            item.setHidden(hidden)
            item.setExpanded(expanded)
            item.setSelected(selected)

    def copy(self, *, everything: bool = False) -> None:
        """The selected rows, or all that are listed if none is."""
        self.every_row_wanted.emit()
        listed = [item for item in _below(self.root) if not item.isHidden()]
        rows = listed if everything else [item for item in listed if item.isSelected()] or listed
        copy_for_spreadsheet([list(map(item.text, range(self.columnCount()))) for item in (self.headerItem(), *rows)])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item := self.itemAt(event.pos()):
            self.menu_opening.emit(menu, item)
            menu.addSeparator()
            menu.addAction("Copy", self.copy)
        menu.addAction("Copy the whole table", lambda: self.copy(everything=True))
        menu.popup(event.globalPos())

    def _align(self, item: QTreeWidgetItem) -> None:
        for column in range(1, self.columnCount()):
            item.setTextAlignment(column, RIGHT)


def children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return list(filter(None, map(item.child, range(item.childCount()))))


def _below(item: QTreeWidgetItem) -> Iterator[QTreeWidgetItem]:
    for child in children(item):
        yield child
        yield from _below(child)
