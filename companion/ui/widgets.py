"""Small parts that many views use. Text is always plain: some of it comes from strangers' files."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QVBoxLayout,
    QWidget,
)

Index = QModelIndex | QPersistentModelIndex
Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None
PADDING = 6
WINDOW_FRAME = QSize(16, 48)
_DISPLAY, _TOOLTIP, _ALIGNMENT = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
    Qt.ItemDataRole.TextAlignmentRole.value,
)
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def label(text: str = "", *, scale: float = 1.0, bold: bool = False, faint: bool = False, wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    return styled(widget, scale=scale, bold=bold, faint=faint)


def styled(widget: QLabel, *, scale: float = 1.0, bold: bool = False, faint: bool = False) -> QLabel:
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    widget.setFont(font)
    if faint:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def tint(widget: QLabel, colour: QColor) -> None:
    palette = widget.palette()
    if palette.color(widget.foregroundRole()) != colour:
        palette.setColor(widget.foregroundRole(), colour)
        widget.setPalette(palette)


def tooltip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>"


def button(text: str, action: Callable[[], object], hint: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(hint)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: action())
    return widget


def _filled(box: Box, parts: Sequence[QWidget | QLayout | None], margin: int, grow: QWidget | QLayout | None) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, int(part is grow))
        else:
            box.addWidget(part, int(part is grow))
    return box


def row(*parts: QWidget | QLayout | None, margin: int = 0, grow: QWidget | QLayout | None = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, grow)


def column(*parts: QWidget | QLayout | None, margin: int = 0, grow: QWidget | QLayout | None = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, grow)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def fitting(window: QWidget, width: int, height: int) -> QSize:
    """That size, or less on a small screen: a window's foot must not begin below the screen's."""
    return QSize(width, height).boundedTo(window.screen().availableSize() - WINDOW_FRAME)


class Line(QWidget):
    """One line of changing text. It shortens itself to fit, and never makes the window lay itself out again."""

    def __init__(self, *, right: bool = False, scale: float = 1.0, bold: bool = False, room_for: str = "") -> None:
        super().__init__()
        self._text, self._room_for = "", room_for
        self._colour: QColor | None = None
        self._alignment = RIGHT if right else Qt.AlignmentFlag.AlignVCenter
        self.setFont(label(scale=scale, bold=bold).font())
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def show_text(self, text: str, colour: QColor | None = None) -> None:
        if (text, colour) != (self._text, self._colour):
            self._text, self._colour = text, colour
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._room_for) + 2, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._colour is not None:
                painter.setPen(self._colour)
            text = self.fontMetrics().elidedText(self._text[:500], Qt.TextElideMode.ElideMiddle, self.width())
            painter.drawText(self.rect(), self._alignment | Qt.TextFlag.TextSingleLine, text)


class _Rows(QAbstractTableModel):
    def __init__(self, headings: Sequence[str], numeric: Sequence[int]) -> None:
        super().__init__()
        self.headings, self.numeric = headings, numeric
        self.count = 0
        self.cells: Callable[[int], Sequence[object]] = lambda number: ()
        self.known: dict[int, Sequence[object]] = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return self.count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT:
            return RIGHT if section in self.numeric else Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return self.headings[section] if role == _DISPLAY and orientation is Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGNMENT and index.column() in self.numeric:
            return RIGHT
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        if index.row() not in self.known:
            self.known[index.row()] = self.cells(index.row())
        text = str(self.known[index.row()][index.column()])
        return text if role == _DISPLAY else tooltip(text) if len(text) > 24 else None


class _Padded(QStyledItemDelegate):
    """Without room at its sides, a number runs into the text of the next column."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        option.widget.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        option.rect = option.rect.adjusted(PADDING - 2, 0, 2 - PADDING, 0)
        option.state &= ~QStyle.StateFlag.State_HasFocus
        super().paint(painter, option, index)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(2 * PADDING, 0)


class Table(QTableView):
    """Read-only rows, worked out only when they come into view."""

    chosen = Signal(int)

    def __init__(
        self, headings: Sequence[str], numeric: Sequence[int] = (), *, empty: str = "", lines: int = 1
    ) -> None:
        super().__init__()
        self.empty = empty
        self._rows = _Rows(headings, numeric)
        self.setModel(self._rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(lines > 1)
        self.setItemDelegate(_Padded(self))
        self.horizontalHeader().setStyleSheet(f"QHeaderView::section {{ padding: 2px {PADDING}px; }}")
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().lineSpacing() + 7)
        # The last column stretches, but never shrinks below the width that it has now.
        self.setColumnWidth(len(headings) - 1, self.horizontalHeader().sectionSizeHint(len(headings) - 1))
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        self.activated.connect(lambda index: self.chosen.emit(index.row()))

    def __len__(self) -> int:
        return self._rows.count

    def __bool__(self) -> bool:
        return True

    def text_at(self, number: int) -> list[str]:
        return [str(cell) for cell in self._rows.cells(number)]

    def show_rows(self, rows: Sequence[Sequence[object]]) -> None:
        self.show_lazily(len(rows), rows.__getitem__)

    def show_lazily(self, count: int, cells: Callable[[int], Sequence[object]], *, grown: bool = False) -> None:
        """If the table has only `grown`, the selection and the scroll position stay."""
        rows, had = self._rows, self._rows.count
        if grown and count >= had > 0:
            rows.cells, rows.known = cells, {}
            if count > had:
                rows.beginInsertRows(QModelIndex(), had, count - 1)
                rows.count = count
                rows.endInsertRows()
            self.viewport().update()
            return
        rows.beginResetModel()
        rows.count, rows.cells, rows.known = count, cells, {}
        rows.endResetModel()
        for number in range(len(rows.headings) - 1):
            needed = max(self.sizeHintForColumn(number), self.horizontalHeader().sectionSizeHint(number))
            self.setColumnWidth(number, min(needed + 2, 440))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._rows.count:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(12, 4, -12, -4), flags, self.empty)
