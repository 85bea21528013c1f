"""Putting widgets beside and above each other."""

import math
from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QLayoutItem,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from companion.ui import theme
from companion.ui.widgets.text import label

Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None
STACKED_HEIGHT, WIDEST_TEXT = 260, 560
WINDOW_FRAME = QSize(16, 48)


def _filled(box: Box, parts: Sequence[QWidget | QLayout | None], margin: int, grow: QWidget | QLayout | None) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(theme.GAP)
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


def card(title: str, content: QWidget | QLayout, *beside_title: QWidget) -> QFrame:
    """A titled surface on a page. The title may be empty."""
    frame = QFrame()
    frame.setObjectName("card")
    layout = column(content, margin=theme.GAP, grow=content)
    if title:
        heading = row(label(title, bold=True), STRETCH, *beside_title)
        heading.setContentsMargins(theme.GAP, theme.TIGHT, 0, 0)
        layout.insertLayout(0, heading)
    frame.setLayout(layout)
    return frame


def centred_card(*parts: QWidget | QLayout) -> QFrame:
    """A few words and buttons in the middle of an otherwise empty page."""
    text = column(*parts)
    text.setSpacing(theme.MARGIN + theme.TIGHT)
    middle = holding(text)
    middle.setMaximumWidth(WIDEST_TEXT)
    across = row(STRETCH, middle, STRETCH, margin=theme.MARGIN)
    across.setStretch(1, 100)
    return card("", column(STRETCH, across, STRETCH))


class _Scrolled(QWidget):
    def heightForWidth(self, width: int) -> int:
        """The least height that will do. Qt would use the preferred one, and scroll a page that could still shrink."""
        layout = self.layout()
        return layout.totalMinimumHeightForWidth(width) if layout else -1


def scrolling(layout: QLayout) -> QScrollArea:
    """What does not fit is scrolled to, so that it never forces the window to grow."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content = _Scrolled()
    content.setLayout(layout)
    area.setWidget(content)
    return area


class Split(QSplitter):
    """Widgets side by side in the given shares, or above each other when `upright` or in a narrow window."""

    def __init__(self, *parts: QWidget, shares: Sequence[int] = (), upright: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=theme.GAP)
        self._parts, self._upright = parts, upright
        self._narrow: bool | None = None
        self._shares = [1000 * share for share in shares or [1] * len(parts)]
        for part in parts:
            self.addWidget(part)
        self.setSizes(self._shares)

    def minimumSizeHint(self) -> QSize:
        """A narrow page is scrolled, rather than have every part squeezed."""
        if self._in_narrow_window():
            width = max(part.minimumSizeHint().width() for part in self._parts)
            return QSize(width, sum(self._stacked_heights()) + theme.GAP * (len(self._parts) - 1))
        return super().minimumSizeHint().expandedTo(QSize(0, max(map(_least_height, self._parts))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (narrow := self._in_narrow_window()) != self._narrow:
            self._narrow = narrow
            self.setOrientation(Qt.Orientation.Vertical if narrow or self._upright else Qt.Orientation.Horizontal)
            self.setSizes(self._shares)
        super().resizeEvent(event)
        if narrow:
            self.setSizes(self._stacked_heights())
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def _in_narrow_window(self) -> bool:
        return self.window().width() < theme.NARROW

    def _stacked_heights(self) -> list[int]:
        least = min(self._shares)
        return [
            max(round(STACKED_HEIGHT * min(share / least, 1.6)), _least_height(part))
            for part, share in zip(self._parts, self._shares, strict=True)
        ]


def _least_height(part: QWidget) -> int:
    """At its present width. A splitter does not know by itself that what wraps needs more height when narrow."""
    layout = part.layout()
    wrapped = layout.totalMinimumHeightForWidth(part.width()) if layout and layout.hasHeightForWidth() else 0
    return max(wrapped, part.minimumSizeHint().height(), part.minimumHeight()) if not part.isHidden() else 0


class Flow(QLayout):
    """A row that goes on in the next line when it is out of room. With `fill`, each line's widgets share its width."""

    def __init__(self, *widgets: QWidget, fill: bool = False) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._fill = fill
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max(sum(_height(line) + theme.GAP for line in self._lines(width)) - theme.GAP, 0)

    def sizeHint(self) -> QSize:
        return QSize(_width(self._items), _height(self._items))

    def minimumSize(self) -> QSize:
        return QSize(max((item.minimumSize().width() for item in self._items), default=0), _height(self._items))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        top = area.top()
        for line in self._lines(area.width()):
            left, spare = area.left(), (area.width() - _width(line)) // len(line) if self._fill else 0
            for item in line:
                width = min(item.sizeHint().width() + spare, area.width())
                item.setGeometry(QRect(left, top, width, _height(line)))
                left += width + theme.GAP
            top += _height(line) + theme.GAP

    def _lines(self, width: int) -> list[list[QLayoutItem]]:
        lines: list[list[QLayoutItem]] = []
        for item in self._items:
            if item.isEmpty():
                continue
            if lines and _width([*lines[-1], item]) <= width:
                lines[-1].append(item)
            else:
                lines.append([item])
        if self._fill and len(lines) > 1:  # two and two looks better than three and one
            items = [item for line in lines for item in line]
            each = math.ceil(len(items) / len(lines))
            even = [items[first : first + each] for first in range(0, len(items), each)]
            return even if all(_width(line) <= width for line in even) else lines
        return lines


def _width(items: Sequence[QLayoutItem]) -> int:
    return sum(item.sizeHint().width() + theme.GAP for item in items) - theme.GAP


def _height(items: Sequence[QLayoutItem]) -> int:
    return max((item.sizeHint().height() for item in items), default=0)
